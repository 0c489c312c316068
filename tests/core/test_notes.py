"""Notes and captions: which are kept, which is up, and what the face does about them."""

from collections import Counter
from itertools import groupby, pairwise

import pytest

from mochiface import MochifaceError
from mochiface.core.model.effects import Play
from mochiface.core.model.events import STATUSES
from mochiface.core.model.frames import Frame
from mochiface.core.notes import MAX_NOTES
from mochiface.testing import Simulation
from tests.driving import Driver, bits, box, pixels

LONG = "The parcel from the bookshop has been left with the people at number twelve"


@pytest.fixture
def robot(packs):
    return Driver(packs)


def ids(robot):
    return [note.fields["id"] for note in robot.character.notes.standing]


def up(robot, after_ms=1000):
    robot.wait(after_ms)
    note = robot.frame().note
    return note and note.text


def turns(robot, ms):
    texts = (frame.note and frame.note.text for frame in robot.frames(ms, 200))
    return [text for text, _ in groupby(texts)]


def note_alone(frame):
    return pixels(Frame((), (), frame.palette, note=frame.note))


def test_a_note_outlasts_speech_reactions_modes_and_a_fault(robot):
    robot.send("show", text="3 new mails", id="mail")
    for event, fields in [
        ("say", {"text": "Hello"}),
        ("audio_finished", {}),
        ("shaken", {}),
        ("mode", {"name": "cat"}),
        ("wake_word", {}),
        ("cancel", {}),
    ]:
        robot.send(event, **fields)
        assert up(robot) == "3 new mails"
    robot.send("fault", name="left_motor")
    assert up(robot) == "left motor"
    robot.send("reset")
    assert up(robot) == "3 new mails"
    assert robot.send("hide", id="mail").accepted
    assert up(robot) is None
    assert robot.send("hide", id="mail").reason == "no such note"


def test_seconds_count_from_the_latest_show(robot):
    robot.send("show", text="a", seconds=2)
    robot.wait(1500)
    robot.send("show", text="b", seconds=2)
    assert (up(robot, 1999), ids(robot)) == ("b", ["note"])
    robot.wait(1)
    assert ids(robot) == []


def test_the_eyes_make_room_smoothly_stay_alive_and_come_back(packs, robot):
    def eyes(frame):
        return {(x, y) for x, y in pixels(frame) - (note_alone(frame) if frame.note else set())}

    robot.send("show", text="Hello there")
    boxes = [box(eyes(frame)) for frame in robot.frames(600)]
    bottoms = [top + height for _, top, _, height in boxes]
    assert max(abs(a - b) for a, b in pairwise(bottoms)) <= 5
    assert bottoms[-1] <= box(note_alone(robot.frame()))[1]
    assert min(box(eyes(frame))[3] for frame in robot.frames(8000)) < boxes[-1][3] - 5, "a blink"
    robot.send("hide")
    robot.wait(400)
    assert robot.frame().note is None
    assert box(pixels(robot.frame()))[2] > 70


def test_thirty_updates_a_second_move_only_the_progress(robot):
    robot.send("show", text="Copying", progress=0)
    robot.wait(1000)
    views = []
    for step in range(1, 61):
        robot.send("show", text="Copying", progress=step / 60)
        robot.wait(33)
        views.append(robot.frame().note)
    assert {(view.room, view.presence) for view in views} == {(256, 256)}
    assert all(0 < b.arc[1] - a.arc[1] < 30 for a, b in pairwise(views))
    robot.wait(200)
    assert robot.frame().note.arc == (0, 1024)


def test_a_flood_of_updates_pushes_nothing_else_out(robot):
    robot.post("say", text="Hello")
    for step in range(1000):
        robot.post("show", id="ab"[step % 2], progress=step / 1000)
    robot.wait(0)
    assert (robot.state, ids(robot), robot.character.inbox.dropped) == ("talking", ["a", "b"], 0)


def test_several_take_turns_and_news_goes_first(robot):
    for name in "abc":
        robot.send("show", id=name, text=name)
    assert turns(robot, 13_000)[:4] == ["c", "a", "b", "c"]
    robot.send("show", id="d", text="d")
    assert up(robot, 400) == "d"


def test_their_number_is_bounded_and_the_least_urgent_gives_way(robot):
    robot.send("show", id="first", status="waiting")
    for index in range(100):
        robot.send("show", id=str(index))
    assert ids(robot) == ["first", *map(str, range(101 - MAX_NOTES, 100))]
    for index in range(MAX_NOTES):
        robot.send("show", id=f"job {index}", status="failed")
    assert "more urgent" in robot.send("show", id="late").reason


def test_the_most_urgent_status_wins_the_face_and_none_changes_the_state(robot):
    for status in reversed(STATUSES):
        robot.send("show", id=status, text=status, status=status)
    assert turns(robot, 20_000) == ["waiting"]
    for status in reversed(STATUSES):
        robot.wait(300)
        assert robot.showing == status
        robot.send("hide", id=status)
    robot.wait(300)
    assert (robot.showing, robot.names("state")) == ("neutral", [])


def test_a_note_that_waits_for_long_lets_the_others_be_seen(robot):
    robot.send("show", id="a", text="a", status="waiting")
    robot.send("show", id="b", text="b")
    assert "b" in turns(robot, 40_000)


def test_a_conversation_takes_the_face_from_a_status(robot):
    robot.send("show", status="working")
    robot.wait(500)
    robot.send("wake_word")
    assert robot.showing == "listening"


@pytest.mark.parametrize(("mode", "sound"), [("cat", "cat"), ("hal", "mochi")])
def test_waiting_calls_once_and_not_over_a_conversation(packs, mode, sound):
    robot = Driver(packs, mode)
    robot.send("ask")
    robot.send("show", text="May I?", status="waiting")
    robot.wait(5000)
    assert robot.names("sound") == []
    robot.send("cancel")
    robot.wait(20_000)
    robot.send("show", text="May I, please?", status="waiting")
    assert robot.names("sound") == [f"{sound}/attention"]


def test_waiting_is_silent_at_night(robot):
    robot.send("clock", time="03:00")
    robot.send("show", status="waiting")
    assert robot.names("sound") == []


def test_news_wakes_it_and_an_update_does_not(robot):
    robot.send("show", text="9:59")
    robot.send("sleep")
    robot.send("show", text="9:58")
    robot.wait(2000)
    assert robot.showing == "asleep"
    robot.send("show", text="Done", status="done")
    assert robot.showing == "done"


def test_no_card_takes_the_eyes_away_from_a_note(robot):
    robot.send("clock", time="12:00")
    robot.send("show", text="4:59")
    robot.wait(600_000)
    assert {name.partition("/")[0] for name in robot.names("ambient")} == {"mochi"}


def test_a_short_note_at_rest_asks_for_few_frames(robot):
    robot.send("show", text="4:59 pasta", icon="timer", progress=0.5)
    robot.wait(2000)
    assert len({frame.note for frame in robot.frames(20_000)}) < 15


def test_a_note_leaves_as_it_was(robot):
    robot.send("show", text=LONG)
    robot.wait(3000)
    before = robot.frame().note
    robot.send("show", id="next", text="Hello")
    robot.wait(50)
    assert (robot.frame().note.text, robot.frame().note.read_ms) == (LONG, before.read_ms)


def test_long_text_scrolls_to_its_end_and_starts_again(robot):
    robot.send("show", text=LONG)
    robot.wait(500)
    pages = [frozenset(note_alone(frame)) for frame in robot.frames(9000, 100)]
    held = [page for page, run in groupby(pages) if len(list(run)) > 4]
    assert len(held) >= 4
    assert held[0] in held[3:]


@pytest.mark.parametrize(
    "events",
    [
        [("fault", {"name": "microphone"})],
        [("settings", {"theme": "plain"}), ("fault", {"name": "microphone"})],
        [("mode", {"name": "johnny5"}), ("show", {"text": "3 new mails", "icon": "mail"})],
        [("show", {"text": "Backing up photos", "progress": 1})],
        [("show", {"text": LONG, "status": "waiting"})],
        [("show", {"icon": "heart", "status": "working"})],
    ],
)
def test_over_eight_hours_no_pixel_is_lit_a_fifth_of_the_time(robot, events):
    for event, fields in events:
        robot.send(event, **fields)
    lit, frames = Counter(), list(robot.frames(8 * 3_600_000, 9700))
    for frame in frames:
        lit.update(pixels(frame))
    assert max(lit.values()) / len(frames) <= 0.2
    assert any(frame.note and note_alone(frame) for frame in frames[-100:])


def test_an_hours_countdown_stays_up_and_a_days_spares_the_screen(robot):
    frames = []
    for left in range(8 * 3600, 0, -10):
        text = f"{left // 3600}:{left // 60 % 60:02}:{left % 60:02}"
        robot.send("show", text=text, icon="timer", progress=left / (8 * 3600))
        robot.wait(10_000)
        frames.append(robot.frame())
    lit = Counter(pixel for frame in frames for pixel in pixels(frame))
    assert sum(not (frame.note and frame.note.text) for frame in frames[:360]) <= 2, (
        "only while it changes places"
    )
    assert max(lit.values()) / len(frames) <= 0.2


def test_a_touch_brings_back_a_note_that_is_resting(robot):
    robot.send("show", text="Water the plants")
    robot.wait(2 * 3_600_000)
    while up(robot):
        pass
    assert not up(robot, 5000)
    robot.send("touched")
    assert up(robot) == "Water the plants"
    assert turns(robot, 60_000) == ["Water the plants"]


def test_every_card_that_can_be_asked_for_draws_something(packs, robot):
    for name in packs.library.cards:
        if robot.send("scene", name=name).accepted:
            robot.wait(1000)
            assert bits(robot.frame()), name
    assert robot.names("ignored") == ["scene"]


@pytest.mark.parametrize(
    ("mode", "settings", "silent", "is_drawn"),
    [
        ("mochi", {}, False, False),
        ("mochi", {}, True, True),
        ("mochi", {"mute": True}, False, True),
        ("wall-e", {}, False, True),
        ("mochi", {"captions": "always"}, False, True),
        ("wall-e", {"captions": "never", "mute": True}, True, False),
    ],
)
def test_an_answer_is_drawn_when_it_would_reach_no_one(packs, mode, settings, silent, is_drawn):
    robot = Driver(packs, mode, **settings)
    robot.send("ask")
    robot.send("reply_ready", text="It is 391.")
    robot.send("sound_started")
    robot.send("audio_level", level=0.5, silent=silent)
    assert up(robot) == ("It is 391." if is_drawn else None)


@pytest.mark.parametrize(("mode", "event"), [("wall-e", "say"), ("glados", "stroked")])
@pytest.mark.parametrize("has_speaker", [True, False])
def test_sounds_and_lines_are_drawn_only_if_no_speaker_starts_them(packs, mode, event, has_speaker):
    robot = Driver(packs, mode)
    robot.send(event, **{"text": "Hello there"} if event == "say" else {})
    robot.wait(200)
    if has_speaker:
        robot.send("sound_started", clip=robot.made(Play)[0].clip)
    assert any(frame.note for frame in robot.frames(1000)) != has_speaker


def test_a_caption_stays_to_be_read_then_gives_the_note_back(packs):
    robot = Driver(packs, mute=True)
    robot.send("show", text="4:59")
    robot.send("say", text="One.")
    assert up(robot) == "One."
    robot.send("sentence", text=LONG)
    robot.send("audio_finished")
    assert (up(robot, 6000), up(robot, 2000), ids(robot)) == (LONG, "4:59", ["note"])
    robot.send("say", text=LONG)
    robot.send("cancel")
    assert up(robot) == "4:59"


def test_a_robot_with_no_voice_draws_what_it_says():
    with Simulation() as robot:
        robot.say("Hello there, how are you?")
        robot.advance(1)
        assert robot.image().crop((0, 40, 128, 64)).getbbox()[2] > 95


def test_a_misspelt_icon_is_refused_with_a_suggestion():
    with Simulation() as robot, pytest.raises(MochifaceError, match="'mail'"):
        robot.show("Hello", icon="mial")
