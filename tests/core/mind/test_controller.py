import pytest

from mochiface.core.model.effects import Speak, StopSpeech
from tests.driving import Driver


@pytest.fixture
def robot(packs):
    return Driver(packs, "vector")


@pytest.mark.parametrize(
    ("event", "fields", "expected"),
    [
        ("wake_word", {}, [(10_000, "idle")]),
        ("ask", {}, [(30_000, "sad"), (31_400, "idle")]),
        ("say", {"text": "Hi"}, [(10_000, "idle")]),
        ("positive_feedback", {}, [(1200, "idle")]),
        ("negative_feedback", {}, [(1400, "idle")]),
        ("activity", {"state": "talking"}, [(10_000, "idle")]),
        ("activity", {"state": "listening", "seconds": 45}, [(45_000, "idle")]),
        ("fault", {"name": "motor"}, []),
    ],
)
def test_deadlines_fire_on_the_millisecond_however_late_the_step(robot, event, fields, expected):
    robot.send(event, **fields)
    robot.wait(3_600_000)
    assert robot.timed("state")[1:] == expected


def test_deadlines_are_settings(packs):
    robot = Driver(packs, thinking_seconds=2, sad_seconds=0.5)
    robot.send("ask")
    robot.wait(9000)
    assert robot.timed("state") == [(0, "thinking"), (2000, "sad"), (2500, "idle")]


@pytest.mark.parametrize(
    ("start", "level", "ends_ms"),
    [("wake_word", 0.1, 10_000), ("wake_word", 0.11, 30_000), ("say", 0, 50_000)],
)
def test_levels_renew_a_deadline(robot, start, level, ends_ms):
    robot.send(start, **({"text": "Hi"} if start == "say" else {}))
    for _ in range(10):
        robot.wait(4000)
        robot.send("audio_level", level=level)
    robot.wait(60_000)
    assert robot.timed("state")[1] == (ends_ms, "idle")


def test_the_deadline_of_an_earlier_entry_does_nothing(robot):
    first = robot.send("positive_feedback")
    robot.wait(1000)
    robot.send("positive_feedback")
    assert not robot.send("timeout", entry=first.entry).accepted
    robot.wait(5000)
    assert robot.timed("state")[-1] == (2200, "idle")


def test_eight_says_wait_their_turn_and_a_ninth_is_refused(robot):
    robot.send("wake_word")
    outcomes = [robot.send("say", text=str(number), session=1) for number in range(9)]
    assert [outcome.accepted for outcome in outcomes] == [True] * 8 + [False]
    robot.send("ask")
    robot.send("reply_ready", text="reply")
    for _ in range(9):
        robot.send("audio_finished")
    spoken = [(speech.text, speech.session) for speech in robot.made(Speak)]
    assert spoken == [("reply", 2)] + [(str(number), number + 3) for number in range(8)]
    assert robot.state == "idle"


@pytest.mark.parametrize(
    ("event", "fields"), [("cancel", {}), ("touched", {}), ("fault", {"name": "x"})]
)
def test_cancel_and_fault_stop_the_speech_and_discard_what_waits(robot, event, fields):
    robot.send("say", text="first")
    robot.send("say", text="second")
    robot.send(event, **fields)
    assert len(robot.made(StopSpeech)) == 1
    robot.send("reset")
    robot.wait(20_000)
    assert [speech.text for speech in robot.made(Speak)] == ["first"]


def test_a_reply_without_text_leaves_the_audio_to_its_sender(robot):
    robot.send("ask")
    robot.send("reply_ready")
    robot.send("sentence", text="One.", feeling="happy")
    assert (robot.state, robot.made(Speak), robot.frame().caption) == ("talking", [], "One.")
    robot.send("audio_finished")
    assert robot.frame().caption == ""


def test_a_failure_says_why(robot):
    robot.send("ask")
    robot.send("failed", reason="The server is down.")
    assert (robot.state, robot.frame().caption) == ("sad", "The server is down.")


def test_no_say_of_a_full_queue_outlasts_a_short_fault(packs):
    robot = Driver(packs)
    robot.send("ask")
    for _ in range(8):
        robot.send("say", text="Too late.")
    robot.send("fault", name="x")
    robot.send("recovered", name="x")
    assert robot.names("state") == ["thinking", "error", "idle"]


def test_a_level_can_say_how_long_the_next_may_take_and_no_later_one_shortens_that(robot):
    robot.send("say", text="Hi")
    robot.send("audio_level", level=0, seconds=25)
    robot.wait(1000)
    robot.send("audio_level", level=0.5)
    robot.wait(60_000)
    assert robot.timed("state")[1:] == [(25_000, "idle")]


def test_the_words_of_a_spoken_question_start_no_session(robot):
    robot.send("wake_word")
    thinking = robot.send("speech_end")
    asked = robot.send("ask", text="Why?", spoken=True)
    assert (asked.accepted, asked.session, asked.entry) == (True, thinking.session, thinking.entry)
    assert robot.send("ask", text="Why?").session == thinking.session + 1
