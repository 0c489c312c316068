import errno
import os
import time

import pytest

from tests.skills.by_hand import HandRobot, Machine


@pytest.fixture
def zone():
    """Sets the machine's time zone, which is London until then."""
    with pytest.MonkeyPatch.context() as patch:

        def zone(name):
            patch.setenv("TZ", name)
            time.tzset()

        zone("Europe/London")
        yield zone
    time.tzset()


@pytest.fixture
def machine(zone):
    """It is ten past three on a Wednesday afternoon."""
    machine = Machine(0)
    machine.set_clock("2027-03-10T15:10")
    return machine


@pytest.fixture
def boot(silent_home, write, machine):
    """Starts a `HandRobot`. Closing one saves nothing, so it stands for a kill too."""
    write("modes/plain/mode.json", {"name": "plain"})
    robots = []

    def boot(**options):
        robots.append(HandRobot(silent_home, machine, **options))
        return robots[-1]

    yield boot
    for robot in robots:
        robot.close()


@pytest.fixture
def robot(boot):
    return boot()


@pytest.fixture
def full_disk():
    """Call it to fill the disk, and what it gives to empty the disk again."""

    def refuse(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.MonkeyPatch.context() as patch:

        def fill():
            patch.setattr(os, "fsync", refuse)
            return patch.undo

        yield fill
