import random
import threading
from itertools import pairwise

import pytest

from mochiface import Robot
from mochiface.runtime import body_runner
from mochiface.runtime.head.smoothing import MOST_ACCELERATION, MOST_SPEED, STEP_SECONDS, Smoother
from mochiface.testing import Simulation
from tests.driving import until


class Neck:
    def __init__(self):
        self.path, self.opened, self.fails_beyond = [], 0, 2

    def open(self, post):
        self.opened += 1

    def close(self):
        self.closed_at = self.path[-1]

    def move(self, pan, tilt):
        self.path.append((pan, tilt))
        if pan > self.fails_beyond:
            self.fails_beyond = 2
            raise OSError("the bus has gone")


def assert_smooth(path):
    assert path[0] == (0, 0)
    for places in zip(*path, strict=True):
        speeds = [(after - before) / STEP_SECONDS for before, after in pairwise(places)]
        assert max(map(abs, places)) <= 1
        assert max(map(abs, speeds)) <= MOST_SPEED + 1e-9
        changes = [abs(after - before) for before, after in pairwise([0, *speeds, 0])]
        assert max(changes) <= MOST_ACCELERATION * STEP_SECONDS + 1e-9


def turns_back(places):
    """How often it changes direction."""
    steps = [after - before for before, after in pairwise(places) if abs(after - before) > 1e-4]
    return sum(one * other < 0 for one, other in pairwise(steps))


@pytest.fixture
def neck():
    return Neck()


@pytest.fixture
def robot(home, neck):
    with Simulation(body=neck) as robot:
        robot.advance(0.1)
        yield robot


def test_no_run_of_targets_breaks_the_bounds():
    chance, smoother, path = random.Random(1), Smoother(), [(0, 0)]
    for _ in range(1500):
        target = chance.choice([-1, 1, chance.uniform(-1, 1)]), chance.uniform(-1, 1)
        for _ in range(chance.randint(1, 40)):
            smoother.step(target)
            path.append(smoother.position)
    assert_smooth([*path, *smoother.way_home()])
    assert smoother.position == (0, 0)


def test_the_eyes_lead_and_the_head_follows_and_goes_home(robot, neck):
    robot.send("look_at", x=1, y=-1, seconds=30)
    robot.advance(0.14)
    assert (robot._loop.frame().gaze, neck.path) == ((1, -1), [(0, 0)])
    robot.advance(1.5)
    assert neck.path[-1] == (0.75, -0.75)
    robot.close()
    assert neck.closed_at == (0, 0)
    assert_smooth(neck.path)


def test_the_glances_of_a_resting_face_leave_the_head_still(robot, neck):
    robot.advance(15)
    assert neck.path == [(0, 0)]


@pytest.mark.parametrize(
    ("event", "name", "axis", "least", "most", "turns"),
    [
        ("gesture", "nod", 1, 0, 0.35, 3),
        ("gesture", "shake", 0, -0.2, 0.2, 4),
        ("gesture", "tilt_head", 1, -0.35, 0, 1),
        ("express", "surprised", 1, -0.5, 0, 1),
        ("express", "sad", 1, 0, 0.8, 1),
        ("scene", "dance", 0, -0.4, 0.4, 2),
    ],
)
def test_a_gesture_is_made_and_ends_at_rest(robot, neck, event, name, axis, least, most, turns):
    robot.send(event, name=name)
    robot.advance(6)
    places = [each[axis] for each in neck.path]
    assert (min(places) <= least, max(places) >= most, turns_back(places) >= turns) == (True,) * 3
    assert neck.path[-1] == (0, 0)
    assert_smooth(neck.path)


def test_the_sway_lasts_as_long_as_the_dance(robot, neck):
    robot.send("scene", name="dance", seconds=60)
    robot.advance(7.2)
    neck.path.clear()
    robot.advance(2)
    assert max(pan for pan, _ in neck.path) > 0.3
    robot.send("express", name="neutral")
    robot.advance(1.5)
    assert neck.path[-1] == (0, 0)


def test_a_reactions_gesture_wins_over_its_expressions(robot, neck):
    robot.send("touched")  # A nod, though `happy` alone would perk up.
    robot.advance(3)
    tilts = [tilt for _, tilt in neck.path]
    assert min(tilts) > -0.2
    assert max(tilts) > 0.35


def test_a_gesture_that_only_a_vector_knows_moves_no_head(robot, neck):
    assert robot.send("gesture", name="raise_lift")
    robot.advance(2)
    assert neck.path == [(0, 0)]


def test_a_running_robot_reopens_a_head_that_raises_and_parks_it(silent_home, neck, monkeypatch):
    monkeypatch.setattr(body_runner, "FIRST_RETRY_SECONDS", 0.01)
    neck.fails_beyond = 0.3
    with Robot(body=neck) as robot:
        until(lambda: neck.path)
        robot.send("look_at", x=1, y=0, seconds=60)
        until(lambda: neck.opened == 2 and neck.path[-1][0] > 0.5)
    assert neck.closed_at == (0, 0)
    assert max(abs(b[0] - a[0]) for a, b in pairwise(neck.path)) <= MOST_SPEED * STEP_SECONDS + 1e-9
    assert "mochiface head" not in [thread.name for thread in threading.enumerate()]


def test_a_robot_with_no_head_makes_no_aim(silent_home):
    with Robot(body=[]) as robot:
        robot.send("gesture", name="nod")
        assert robot._runtime.bodies._head_aim is None
