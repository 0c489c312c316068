"""What must hold after any sequence of events, in any mode."""

from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from mochiface.core.model.effects import Outcome, Play, Speak, StopClip, Traced
from mochiface.core.model.events import EVENTS, STATUSES
from tests.driving import Driver

MODES = st.sampled_from(["mochi", "cat", "wall-e", "marvin"])
CONVERSATION = ["wake_word", "speech_end", "ask", "reply_ready", "cancel", "audio_finished"]
FIELDS = {
    "say": {"text": st.just("aside")},
    "audio_level": {"level": st.floats(0, 1)},
    "activity": {"state": st.sampled_from(["idle", "listening", "thinking", "talking"])},
    "express": {"name": st.sampled_from(["dizzy", "hiccup"])},
    "scene": {"name": st.sampled_from(["merge", "clock"])},
    "fault": {"name": st.sampled_from("ab")},
    "recovered": {"name": st.sampled_from("ab")},
    "mode": {"name": MODES},
    "show": {
        "id": st.sampled_from("ab"),
        "text": st.sampled_from(["4:59", "A text that is long enough to scroll on a small screen"]),
        "progress": st.sampled_from([None, 0.2, 1]),
        "status": st.sampled_from([None, *STATUSES]),
        "seconds": st.sampled_from([0.1, 5]),
    },
    "hide": {"id": st.sampled_from("ab")},
    "face_at": {"x": st.just(0.5), "y": st.just(-1)},
    "gesture": {"name": st.just("nod")},
    "weather": {"temperature_c": st.just(4)},
    "next_line": {"about": st.sampled_from(["chatter", "shaken"]), "text": st.just("Fresh.")},
    "play": {"name": st.just("cat/purr")},
    "settings": {"mute": st.booleans()},
}


@st.composite
def steps(draw):
    """An event, how many sessions ago it was stamped, and the wait after it (None for none)."""
    name = draw(st.sampled_from(CONVERSATION) | st.sampled_from(list(EVENTS)))
    waits = st.sampled_from([None, 0, 40, 300, 1200, 10_000, 31_000])
    fields = draw(st.fixed_dictionaries(FIELDS.get(name, {})))
    return name, fields, draw(st.sampled_from([0, 0, 0, 1])), draw(waits)


def play(packs, mode, script, frame_ms=None):
    robot = Driver(packs, mode)
    for name, fields, age, wait_ms in script:
        session = max(robot.character.controller.status.session - age, 0)
        words = {"text": f"reply to {session}"} if name == "reply_ready" else {}
        robot.post(name, session=session, **fields, **words)
        if wait_ms is not None:
            robot.wait(0)
            end_ms = robot.now_ms + wait_ms
            if frame_ms:
                list(robot.frames(min(wait_ms, 2000), frame_ms))
            robot.wait(end_ms - robot.now_ms)
    robot.wait(0)
    return robot


SCRIPTS = st.lists(steps(), max_size=40)


@settings(max_examples=200)
@given(MODES, SCRIPTS)
def test_nothing_leaves_it_stuck(packs, mode, script):
    robot = play(packs, mode, script)
    robot.wait(200_000)
    faults = robot.character.controller.status.faults
    assert robot.state == ("error" if faults else "idle")
    for fault in faults:
        robot.send("recovered", name=fault)
    # Attention puts off the reactions that come of being ignored, which could be due just now.
    robot.send("cancel")
    robot.send("positive_feedback")
    robot.wait(1500)
    assert (robot.state, robot.showing, robot.frame().caption) == ("idle", "neutral", "")


@settings(max_examples=200)
@given(MODES, SCRIPTS)
def test_a_reply_is_spoken_only_to_the_question_still_being_thought_about(packs, mode, script):
    robot, states = play(packs, mode, script), []
    for effect in robot.effects:
        if isinstance(effect, Traced) and effect.record["kind"] == "state":
            states.append((effect.record["name"], effect.record["session"]))
        elif isinstance(effect, Speak) and effect.text != "aside":
            asked = int(effect.text.split()[-1])
            assert states[-2:] == [("thinking", asked), ("talking", asked)]
    outcomes = [each for each in robot.made(Outcome) if not each.has_waited]
    answered = [each.event for each in outcomes if "session" in each.event.fields]
    assert len(answered) == len(set(answered)) == len(script)


@given(MODES, SCRIPTS)
def test_clips_never_overlap(packs, mode, script):
    robot, heard = play(packs, mode, script), []
    for effect, following in pairwise(robot.effects):
        if isinstance(following, Play):
            heard.append((effect.record["at_ms"], effect.record.get("duration_ms", 0)))
        ended = isinstance(following, Outcome) and following.event.name == "sound_finished"
        if isinstance(following, StopClip) or (ended and following.accepted):
            heard[-1] = (heard[-1][0], 0)
    assert all(start + length <= then for (start, length), (then, _) in pairwise(heard))


@settings(max_examples=40)
@given(MODES, SCRIPTS)
def test_the_frame_rate_changes_neither_the_trace_nor_the_face(packs, mode, script):
    unwatched, watched = play(packs, mode, script), play(packs, mode, script, frame_ms=33)
    assert unwatched.made(Traced) == watched.made(Traced)
    assert unwatched.frame().blobs == watched.frame().blobs
