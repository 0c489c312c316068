"""What the eyes make of `face_at`."""

import math
from itertools import groupby

import pytest

from mochiface.testing import Simulation

PLACE = (0.3, -0.2)


@pytest.fixture
def robot():
    robot = Simulation(seed=2)
    robot.send("settings", ambient_seconds=600)
    return robot


def gazes(robot, seconds, place=PLACE):
    seen = []
    for _ in range(round(seconds * 10)):
        robot.send("face_at", x=place[0], y=place[1])
        robot.advance(0.1)
        seen.append(robot._loop.frame().gaze)
    return seen


def contact(seen):
    return [math.dist(gaze, PLACE) < 0.2 for gaze in seen]


def test_the_eyes_rest_between_small_jumps_and_break_contact(robot):
    seen = gazes(robot, 60)
    assert 30 < len(list(groupby(seen))) < 120
    assert 0.75 < sum(contact(seen)) / len(seen) < 0.95
    breaks = [len(list(run)) for is_on, run in groupby(contact(seen)) if not is_on]
    assert len(breaks) >= 5
    assert max(breaks) <= 15


def test_it_attends_more_while_listening(robot):
    robot.send("activity", state="listening", seconds=60)
    assert sum(contact(gazes(robot, 50))) / 500 > 0.95


def test_a_look_that_is_asked_for_wins_until_it_ends(robot):
    gazes(robot, 1)
    robot.look_at(-1, 0, seconds=3)
    assert all(x < -0.9 for x, _ in gazes(robot, 2.9))
    assert contact(gazes(robot, 0.4))[-1]


def test_it_looks_away_to_think(robot):
    gazes(robot, 1)
    robot.send("activity", state="thinking", seconds=20)
    assert sum(contact(gazes(robot, 15))) < 75
