"""The head and a person whom a camera sees."""

import random
from collections import deque

import pytest

from tests.runtime.test_head import neck, robot, turns_back  # noqa: F401

# ruff: noqa: F811


def test_in_quiet_hours_it_moves_only_when_asked(robot, neck):
    robot.send("settings", quiet_hours="22:00-08:00")
    robot.send("clock", time="23:30")
    robot.send("face_seen")
    robot.send("face_at", x=0.8, y=0)
    robot.advance(200)
    assert neck.path == [(0, 0)]
    robot.send("scene", name="dance")
    robot.advance(3)
    assert len(neck.path) > 30


def watch(robot, neck, person, seconds, shift=1.3, late=1, noise=0.015):
    """Ten pictures a second, each `late` pictures old, which the head moves by `shift`."""
    chance, pictures = random.Random(2), deque(maxlen=late + 1)
    for tenth in range(seconds * 10):
        places = zip(person(tenth / 10), neck.path[-1], strict=True)
        pictures.append([at - shift * head + chance.uniform(-noise, noise) for at, head in places])
        if max(map(abs, pictures[0])) <= 1:
            robot.send("face_at", x=pictures[0][0], y=pictures[0][1])
        robot.advance(0.1)
    return pictures[-1]


@pytest.mark.parametrize("late", [0, 2, 4])
@pytest.mark.parametrize("shift", [0.7, 1.3, 2.8])
def test_a_camera_on_the_head_centres_the_person_without_hunting(robot, neck, shift, late):
    for person in [(0.6, -0.3), (-0.2, 0.3)]:
        began = len(neck.path) - 1
        seen = watch(robot, neck, lambda _, at=person: at, 5, shift, late)
        assert max(map(abs, seen)) < 0.14
        assert turns_back([pan for pan, _ in neck.path[began:]]) <= 1
        steps = len(neck.path)
        watch(robot, neck, lambda _, at=person: at, 3, shift, late)
        assert len(neck.path) == steps


@pytest.mark.parametrize("speed", [0.05, 0.12, 0.25, 0.5])
def test_it_keeps_up_with_someone_who_walks_and_never_turns_back(robot, neck, speed):
    watch(robot, neck, lambda _: (-0.7, 0), 5)
    began, seconds = len(neck.path), round(1.6 / speed) + 3
    seen = watch(robot, neck, lambda time: (min(-0.7 + speed * time, 0.9), 0), min(seconds, 12))
    assert abs(seen[0]) < 0.25
    assert turns_back([pan for pan, _ in neck.path[began:]]) <= (speed > 0.2)


def test_a_camera_on_the_desk_does_not_wind_the_head_to_its_limit(robot, neck):
    for x in (0.6, -0.5, 0.3):
        watch(robot, neck, lambda _, x=x: (x, 0), 4, shift=0)
        assert neck.path[-1][0] == pytest.approx(0.7 * x, abs=0.03)
    robot.send("face_lost")
    robot.advance(2)
    assert neck.path[-1] == (0, 0)


def test_it_notices_when_the_camera_is_taken_off_the_head(robot, neck):
    watch(robot, neck, lambda _: (0.6, 0), 5)
    watch(robot, neck, lambda _: (-0.3, 0), 20, shift=0)
    assert neck.path[-1][0] == pytest.approx(-0.21, abs=0.03)
