"""From moving pictures to events, in simulated time."""

import math

import pytest
from PIL import Image, ImageChops, ImageEnhance

from mochiface.runtime.sight.detector import Detector
from mochiface.testing import Simulation
from tests.sight.room import Lens, room, sample


@pytest.fixture
def lens():
    return Lens(room())


@pytest.fixture
def robot(lens):
    robot = Simulation(body=lens, seed=3)
    robot.comings, robot.places = [], []
    for name in ("face_seen", "face_lost"):
        robot.on(name, lambda event: robot.comings.append(event.event))
    robot.on("face_at", lambda event: robot.places.append((event.x, event.y)))
    yield robot
    robot.close()
    assert not lens.is_watching


def show(robot, lens, picture, seconds):
    lens.picture = picture
    robot.advance(seconds)


@pytest.mark.parametrize("width", [52, 100, 260])
def test_it_finds_a_face_near_or_far_and_looks_at_it_within_200_ms(robot, lens, width):
    robot.advance(2.03)
    for place in [(0.55, -0.2), (-0.5, 0.3)]:
        show(robot, lens, room(place, width=width), 0.3)  # The next picture is due in 0.1 s.
        assert robot.places[-1] == pytest.approx(place, abs=0.06)
        assert robot._loop.frame().gaze == pytest.approx(place, abs=0.12)
    assert robot.comings == ["face_seen"]


@pytest.mark.parametrize(
    "change",
    [
        lambda picture: ImageEnhance.Brightness(picture).enhance(0.3),
        lambda picture: picture.convert("P"),
        lambda picture: picture.convert("RGBA").resize((1920, 1440)),
        lambda picture: picture.crop((0, 60, 640, 420)),
        lambda picture: picture.resize((160, 120)),
    ],
)
def test_any_kind_of_picture_will_do(robot, lens, change):
    show(robot, lens, change(room((0.4, 0), width=120, noise=1)), 0.5)
    assert robot.places[-1] == pytest.approx((0.4, 0), abs=0.06)


def test_things_are_not_people(robot, lens):
    for name in ("coffee.png", "gravel.png", "motorcycle_left.png", "rocket.jpg", "coins.png"):
        show(robot, lens, sample(name), 4)
    show(robot, lens, Image.new("L", (1, 900)), 4)
    assert robot.comings == robot.places == []


def test_it_follows_someone_who_walks_and_leans(robot, lens):
    for step in range(40):
        place = (0.6 * math.sin(step / 6), 0.2 * math.cos(step / 4))
        show(robot, lens, room(place, lean=min(step, 30), noise=step), 0.1)
        assert robot.places[-1] == pytest.approx(place, abs=0.12)


def test_a_glance_away_is_no_departure_and_someone_who_returns_wakes_it(robot, lens):
    for seconds in (0.1, 4):
        show(robot, lens, room((0, 0)), 1)
        show(robot, lens, room(), seconds)
    assert robot.comings == ["face_seen"]
    robot.send("sleep")
    robot.advance(10)
    assert robot.comings == ["face_seen", "face_lost"]
    assert ambient(robot)[-1] == "asleep"
    show(robot, lens, room((0.3, 0)), 0.3)
    assert ambient(robot)[-1] == "off"


def test_someone_who_turns_away_and_keeps_moving_is_still_there(robot, lens):
    show(robot, lens, room((0, 0)), 1)
    for step in range(15):
        show(robot, lens, room((0.03 * (step % 2), 0), lean=180), 1)
    assert robot.comings == ["face_seen"]


def ambient(robot):
    return [record["name"] for record in robot.log if record["kind"] == "ambient"]


def test_following_is_not_interaction_and_leaves_no_trace(robot, lens):
    robot.send("settings", ambient_seconds=5, sleep_seconds=10)
    show(robot, lens, room((0.3, 0)), 12)
    assert ambient(robot)[0].startswith("mochi/")
    assert ambient(robot)[-1] == "asleep"
    robot.send("fault", name="motor")
    robot.advance(2)
    assert not [record for record in robot.log if record["name"] == "face_at"]


def test_it_keeps_to_one_person_and_now_and_then_looks_at_another(robot, lens):
    show(robot, lens, room((0.5, 0)), 1)
    show(robot, lens, room((0.5, 0), (-0.5, 0)), 30)
    assert 0.03 < sum(x < 0 for x, _ in robot.places) / len(robot.places) < 0.2
    show(robot, lens, room((-0.5, 0)), 10)
    assert all(x < 0 for x, _ in robot.places[-70:])
    assert robot.comings == ["face_seen"]


def test_two_cameras_make_one_arrival_and_one_departure(robot, lens):
    show(robot, lens, room((0.5, 0)), 1)
    robot.attach(second := Lens(room((-0.5, 0))))
    robot.advance(3)
    assert all(x > 0 for x, _ in robot.places)
    show(robot, lens, room(), 8)
    assert robot.places[-1][0] < 0
    robot.detach(second)
    robot.advance(0.1)
    assert robot.comings == ["face_seen", "face_lost"]


@pytest.mark.parametrize(("shift", "most"), [(0, 3), (9, 14)])
def test_an_empty_room_is_seldom_searched(robot, lens, monkeypatch, shift, most):
    searches = []
    monkeypatch.setattr(Detector, "search", lambda *_: searches.append(0.5) or [])
    walls = [ImageChops.offset(room(noise=1 + step), shift * step, 0) for step in range(3)]
    show(robot, lens, lambda: walls[robot.now_ms // 100 % 3], 20)
    assert 1 <= sum(searches) <= most


class Turret(Lens):
    """A camera on a head."""

    def __init__(self, *people):
        self.pans, self.tilt = [0], 0
        super().__init__(
            lambda: room(*[(x - 1.3 * self.pans[-1], y - 1.3 * self.tilt) for x, y in people])
        )

    def move(self, pan, tilt):
        self.pans.append(pan)
        self.tilt = tilt


@pytest.mark.parametrize("others", [[], [(-0.1, -0.3)]])
def test_a_camera_on_the_head_centres_the_person_without_hunting(others):
    turret = Turret((0.6, -0.3), *others)
    robot = Simulation(body=turret, seed=1)
    robot.advance(6)
    assert min(abs(x - 1.3 * turret.pans[-1]) for x, _ in [(0.6, 0), *others]) < 0.14
    assert abs(-0.3 - 1.3 * turret.tilt) < 0.14
    steps = len(turret.pans)
    robot.advance(14)
    assert len(turret.pans) == steps
    robot.close()


def test_a_cameras_failure_reaches_the_test(robot, lens):
    with pytest.raises(ZeroDivisionError):
        show(robot, lens, lambda: 1 / 0, 1)
    lens.is_watching = False
