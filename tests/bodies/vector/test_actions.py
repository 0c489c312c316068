from concurrent.futures import ThreadPoolExecutor

import pytest

from mochiface import MochifaceError
from tests.bodies.vector.firmware import CALM, CLIFF, ON_CHARGER, PICKED_UP
from tests.driving import until

ROUTINE = ("VersionState", "BatteryState", "ConnectCube")


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr("mochiface.bodies.vector.actions._POSE_SECONDS", 0.02)


def done(vector):
    return [name for name, _ in vector.calls if name not in ROUTINE]


def intents(vector):
    return [request.intent for request in vector.asked("AppIntent")]


@pytest.mark.parametrize(
    ("gesture", "calls"),
    [
        ("tilt_head", ["SetHeadAngle"] * 2),
        ("raise_lift", ["SetLiftHeight"] * 2),
        ("roll_cube", ["RollBlock"]),
        ("seek_cube", ["EnableMarkerDetection", "SetHeadAngle", *["TurnInPlace"] * 8]),
    ],
)
def test_a_gesture_takes_control_and_gives_it_back(vector, body, gesture, calls):
    body.gesture("wag_tail")
    body.gesture(gesture)
    until(lambda: "release" in done(vector))
    assert done(vector) == ["control", *calls, "release"]


def test_seeking_drives_up_to_the_cube_once_he_sees_it(vector, body):
    def shown():
        vector.emit(object_event={"robot_observed_object": {"object_type": 6, "object_id": 3}})
        vector.emit(object_event={"robot_observed_object": {"object_type": 2, "object_id": 7}})
        vector.emit(robot_observed_face={})
        return "face_seen" in body.events

    until(shown)
    body.gesture("seek_cube")
    until(lambda: "release" in done(vector))
    assert [request.object_id for request in vector.asked("GoToObject")] == [7]


@pytest.mark.parametrize("status", [ON_CHARGER, CALM, ON_CHARGER | CALM, PICKED_UP, CLIFF])
def test_no_gesture_disturbs_him_at_rest_in_hand_or_at_an_edge(vector, connect, status):
    vector.status = status
    body = connect()
    for gesture in ("tilt_head", "raise_lift", "roll_cube", "seek_cube"):
        body.gesture(gesture)
    body.play(b"", 0.5, lambda _: True)
    assert done(vector) == []


def test_a_gesture_that_never_ends_meets_its_deadline(vector, connect, monkeypatch):
    monkeypatch.setattr("mochiface.bodies.vector.actions._CUBE_SECONDS", 0.1)
    vector.stalled, body = True, connect()
    body.gesture("roll_cube")
    until(lambda: "release" in done(vector))
    assert not vector.has_control
    body.check()


@pytest.mark.parametrize("how", ["lifted", "closed"])
def test_a_gesture_is_given_up_at_once(vector, body, how):
    vector.stalled, vector.longest_hold_seconds = True, 10
    body.gesture("roll_cube")
    until(lambda: vector.asked("RollBlock"))
    if how == "lifted":
        vector.status = PICKED_UP
    else:
        body.close()
    until(lambda: "release" in done(vector), 10)


def test_rolling_the_cube_does_not_set_off_another_roll(vector, body):
    vector.stalled = True
    body.gesture("roll_cube")
    until(lambda: vector.asked("RollBlock") and vector.has_cube)
    body.gesture("tilt_head")
    vector.emit_cube(object_moved={})
    for _ in range(2):
        vector.emit(robot_observed_face={"face_id": 1})
    until(lambda: body.events)
    assert body.events[0] == "face_seen"
    assert done(vector) == ["control", "RollBlock"]


def test_a_nap_sends_him_home_and_then_to_sleep(vector, body):
    body.gesture("nap")
    until(lambda: intents(vector))
    vector.status = ON_CHARGER
    until(lambda: intents(vector) == ["intent_system_charger", "intent_system_sleep"])
    assert vector.asked("control") == []


def test_the_quiet_preset_waits_until_he_is_up_and_ends_with_its_mode(vector, connect, modes):
    vector.status = CALM
    body = connect()
    body.wear(modes["hal"])
    body.gesture("nap")
    body.gesture("go_quiet")
    body.play(b"", 0.5, lambda _: True)
    assert intents(vector) == []
    vector.status = 0
    until(lambda: body.check() or intents(vector))
    for name in ("hal", "cat", "k9"):
        body.wear(modes[name])
    assert intents(vector) == ["intent_imperative_quiet", "explore_start"]
    body.gesture("go_quiet")
    until(lambda: intents(vector)[2:] == ["intent_imperative_quiet"])


def test_he_says_words_in_his_own_voice_in_parts_that_fit(vector, body):
    text = " ".join(["déjà"] * 300)
    body.talk(text, 0.5, lambda _: True)
    assert done(vector) == ["control", "SayText", "SayText", "SayText", "release"]
    assert " ".join(request.text for request in vector.asked("SayText")) == text
    assert all(request.use_vector_voice for request in vector.asked("SayText"))


def test_words_cut_a_gesture_short_and_can_be_stopped(vector, body):
    vector.stalled = True
    body.gesture("roll_cube")
    until(lambda: vector.asked("RollBlock"))
    with ThreadPoolExecutor() as pool:
        pool.submit(body.talk, "Hi.", 0.5, lambda _: not vector.asked("SayText")).result(10)
    assert done(vector) == ["control", "RollBlock", "release", "control", "SayText", "release"]


def test_control_that_is_not_granted_is_not_waited_for(vector, body, monkeypatch):
    monkeypatch.setattr("mochiface.bodies.vector.control._GRANT_SECONDS", 0.1)
    vector.grants = False
    with pytest.raises(MochifaceError, match="will not speak while"):
        body.talk("Hi.", 0.5, lambda _: True)
    until(lambda: done(vector) == ["control", "release"])
