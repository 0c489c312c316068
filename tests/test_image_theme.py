"""An imported pack, from the command line to a conversation."""

import pytest
from PIL import Image, ImageDraw

from mochiface.testing import Simulation

NAMES = ("neutral", "listening", "happy")


def dot(x, y):
    picture = Image.new("RGB", (128, 64))
    ImageDraw.Draw(picture).rectangle((x, y, x + 9, y + 9), "white")
    return picture


@pytest.fixture
def robot(command, tmp_path):
    """Each clip is a dot at its own x, which hops between two heights every 200 ms."""
    (tmp_path / "pack").mkdir()
    for index, name in enumerate(NAMES):
        first, second = dot(20 * index, 0), dot(20 * index, 20)
        first.save(tmp_path / "pack" / f"{name}.gif", append_images=[second], duration=200)
    assert command("theme", "import", tmp_path / "pack", "dots").code == 0
    robot = Simulation("vector")
    robot.send("settings", theme="dots")
    return robot


def showing(robot, color=False):
    x, y, _, _ = robot.image(color=color).getbbox()
    return NAMES[x // 20], y // 20


@pytest.mark.parametrize("color", [False, True])
def test_states_play_their_clips_and_fall_back(robot, color):
    robot.advance(0.3)
    assert showing(robot, color) == ("neutral", 1)
    robot.send("wake_word")
    assert showing(robot, color) == ("listening", 0)
    robot.advance(0.45)
    assert showing(robot, color) == ("listening", 0)
    robot.express("laughing")
    assert showing(robot, color) == ("happy", 0)


def test_happy_plays_once_and_holds_its_last_picture(robot):
    robot.send("positive_feedback")
    robot.advance(0.85)
    assert showing(robot) == ("happy", 1)


def test_a_fault_is_named_over_the_picture_and_sleep_is_drawn(robot):
    robot.fault("motor")
    robot.advance(1)
    assert robot.image().crop((0, 44, 128, 64)).getbbox()
    robot.recover("motor")
    robot.advance(100)
    assert showing(robot)[0] == "neutral"
    robot.advance(1800)
    assert robot._loop.frame().picture is None
