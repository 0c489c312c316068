import subprocess
import sys

import pytest
from PIL import Image
from typer.testing import CliRunner

from mochiface.cli.theme import app
from mochiface.core.model.errors import MochifaceError


@pytest.fixture
def pack(tmp_path):
    folder = tmp_path / "pack"
    folder.mkdir()
    for name in ("Idle.png", "[big] smile.png", "logo.png"):
        Image.new("RGB", (16, 16)).save(folder / name)
    return str(folder)


def test_import_prints_what_serves_what_and_what_falls_back(pack, home):
    result = CliRunner().invoke(app, ["import", pack, "mine"], catch_exceptions=False)
    lines = [" ".join(line.split()) for line in result.output.splitlines()]
    assert "idle neutral Idle.png still" in lines
    assert "talking talking Idle.png falls back to neutral" in lines
    assert "laughing [big] smile.png falls back to happy" in lines
    assert "logo.png: its name is not that of an expression" in lines
    assert (home / "themes/mine/theme.json").exists()


def test_a_second_import_needs_replace(pack):
    runner, command = CliRunner(), ["import", pack, "mine"]
    assert runner.invoke(app, command).exit_code == 0
    assert isinstance(runner.invoke(app, command).exception, MochifaceError)
    assert runner.invoke(app, [*command, "--replace"]).exit_code == 0


def test_the_command_loads_no_image_library_until_it_runs():
    script = "import sys, mochiface.cli.theme; print({'PIL', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
