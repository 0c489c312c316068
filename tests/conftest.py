import os
import shutil

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home folder, so that no test sees or touches the user's own."""
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("MOCHIFACE_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def program():
    """Finds a program on PATH. A missing one skips the test for a user, and fails it in CI."""

    def find(name):
        if path := shutil.which(name):
            return path
        if os.environ.get("CI"):
            pytest.fail(f"{name} is not installed")
        return pytest.skip(f"{name} is not installed")

    return find
