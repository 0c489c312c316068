import pytest

from tests.skills.rig import Rig
from tests.skills.wall_clock import in_london  # noqa: F401


@pytest.fixture
def start(silent_home, write):
    """Starts a `Rig`. Its usual mode has no wordings of its own, so answers are the plain ones."""
    write("modes/plain/mode.json", {"name": "plain"})
    rigs = []

    def start(mode="plain", **options):
        rigs.append(Rig(silent_home, mode, **options))
        return rigs[-1]

    yield start
    for rig in rigs:
        rig.close()


@pytest.fixture
def rig(start):
    return start()
