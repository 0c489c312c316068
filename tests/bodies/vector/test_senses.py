import pytest

from mochiface.bodies.vector.senses import CARRYING, HELD, ON_CHARGER, PICKED_UP, Senses
from tests.driving import until


class Feeler:
    """His senses on a hand-driven clock, at his own tick of 60 ms."""

    def __init__(self):
        self.events, self.now = [], 0.0
        self.senses = Senses(self.events.append)

    def hold(self, ticks, status=0, touched=False):
        for _ in range(ticks):
            self.now += 0.06
            self.senses.state(status, touched, self.now)


@pytest.fixture
def feeler():
    return Feeler()


@pytest.mark.parametrize(
    ("spells", "events"),
    [
        ([(1, 0, True)], []),
        ([(4, 0, True)], ["touched"]),
        ([(20, 0, True)], ["stroked"]),
        ([(5, 0, True), (1, 0, False)] * 4, ["stroked"]),
        ([(60, 0, True)], ["stroked", "stroked"]),
        ([(2, PICKED_UP, False), (2, 0, False)] * 5, []),
        ([(9, PICKED_UP, False), (4, 0, False), (9, HELD, False)], ["picked_up", "put_down"]),
        ([(9, ON_CHARGER, False), (5, 0, False)] * 3, ["docked", "undocked"]),
        (
            [(9, HELD, False), (30, ON_CHARGER, False), (30, HELD, False)],
            ["picked_up", "docked", "put_down", "picked_up", "undocked", "put_down"],
        ),
    ],
)
def test_edges_count_and_flicker_does_not(feeler, spells, events):
    for spell in [*spells, (30, 0, False)]:
        feeler.hold(*spell)
    assert feeler.events == events


def test_a_face_needs_two_sightings_and_survives_a_glance_away(feeler):
    for ticks, events in [(50, []), (5, []), (150, ["face_seen"]), (150, ["face_seen"])]:
        feeler.senses.face(feeler.now)
        feeler.hold(ticks)
        assert feeler.events == events
    feeler.hold(150)
    assert feeler.events == ["face_seen", "face_lost"]


def test_a_burst_from_the_cube_is_one_event_and_his_own_handling_none(feeler):
    senses = feeler.senses
    for now in (0, 0.2, 0.4):
        senses.cube_tapped(now)
        senses.cube_moved(now + 0.1)
    for now in range(10, 20):
        senses.cube_moved(now)
    senses.state(CARRYING, False, 30)
    senses.cube_moved(30.1)
    senses.cube_tapped(30.2)
    assert feeler.events == ["cube_tapped", "cube_moved"]


def test_a_low_battery_is_told_once_a_charge_and_a_dip_is_not(feeler):
    for levels, told in [((1, 2, 1, 2), 0), ((1, 1, 1, 2, 1, 1), 1)]:
        for level in levels:
            feeler.senses.battery(level, False)
        assert feeler.events == ["battery_low"] * told
    for is_charging in (True, True, False, False):
        feeler.senses.battery(1, is_charging)
    assert feeler.events == ["battery_low"] * 2


def test_a_lost_connection_loses_the_face_and_invents_no_touch(feeler):
    feeler.senses.face(0)
    feeler.senses.face(0)
    feeler.hold(7, ON_CHARGER, True)
    feeler.senses.disconnected()
    feeler.hold(30, ON_CHARGER)
    assert feeler.events == ["face_seen", "docked", "face_lost"]


def test_each_of_his_reports_reaches_the_character(vector, connect, monkeypatch):
    monkeypatch.setattr("mochiface.bodies.vector.event_stream._BATTERY_SECONDS", 0.01)
    body = connect()
    until(lambda: vector.has_cube)
    vector.emit_cube(object_moved={"object_id": 1})
    vector.emit_cube(object_tapped={"object_id": 1})
    vector.emit(robot_observed_face={"face_id": 1})
    vector.emit(robot_observed_face={"face_id": 1})
    vector.emit(wake_word={"wake_word_begin": {}})
    vector.status, vector.touched, vector.battery = PICKED_UP, True, 1
    wanted = {"cube_moved", "cube_tapped", "face_seen", "wake_word", "picked_up", "stroked"}
    until(lambda: set(body.events) == wanted | {"battery_low"})


def test_an_event_stream_that_he_ends_is_opened_again(vector, body):
    vector.streams[0].put(None)
    until(lambda: not vector.streams or vector.streams[0].empty())
    vector.status = ON_CHARGER
    until(lambda: body.events == ["docked"])
    body.check()
