from itertools import pairwise

import pytest

from mochiface.packs.library import load_packs
from mochiface.packs.modes import SENSE_EVENTS
from tests.driving import Driver

MODES = list(load_packs().library.modes)
HOUR_MS = 3_600_000


def doings(robot):
    done = [robot.names(kind) for kind in ("sound", "expression", "gesture", "line")]
    robot.effects.clear()
    return [name for names in done for name in names]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("event", SENSE_EVENTS)
def test_every_mode_and_every_sense(packs, mode, event):
    robot, written = Driver(packs, mode), packs.entries["mode"][mode].spec
    assert robot.send(event).accepted
    robot.wait(8000)
    claimed = event in written.reactions
    unconditional = [r for r in written.reactions.get(event, ()) if not r.when.away_seconds]
    sounds = [f"{written.sounds}/{sound}" for r in unconditional[:1] for sound in r.sound]
    assert robot.names("sound") == sounds
    assert robot.names("line") == ([event] if not claimed and event in written.lines else [])
    assert robot.names("state") == []


@pytest.mark.parametrize("mode", MODES)
def test_no_sense_makes_a_sound_during_a_conversation(packs, mode):
    robot = Driver(packs, mode)
    robot.send("ask")
    for event in SENSE_EVENTS:
        robot.send(event)
    robot.send("activity", state="idle")
    robot.wait(5000)
    assert robot.names("sound") == robot.names("line") == []


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        ("stroked", ["cat/purr"]),
        ("cube_tapped", ["cat/mew", "roll_cube"]),
        ("cube_moved", ["cat/mew", "roll_cube"]),
        ("picked_up", ["cat/hiss"]),
        ("put_down", ["cat/grumble"]),
        ("docked", ["cat/yawn", "nap"]),
        ("face_seen", []),
    ],
)
def test_the_cat(packs, event, expected):
    cat = Driver(packs, "cat")
    cat.send(event)
    assert doings(cat) == expected


def test_the_cat_greets_only_someone_who_was_away_for_an_hour(packs):
    cat = Driver(packs, "cat")
    for away_ms, expected in ((HOUR_MS - 1, []), (HOUR_MS, ["cat/trill", "slow_blink"])):
        cat.wait(away_ms)
        cat.send("face_seen")
        cat.send("face_lost")
        assert doings(cat) == expected


def test_the_cat_asks_for_attention_while_someone_in_view_ignores_it(packs):
    cat = Driver(packs, "cat")
    cat.send("face_seen")
    cat.wait(60_000)
    cat.send("touched")
    cat.wait(400_000)
    cat.send("face_lost")
    cat.wait(400_000)
    assert cat.timed("sound") == [(150_000, "cat/question"), (330_000, "cat/question")]
    assert cat.names("gesture") == ["tilt_head"] * 2


def test_the_docked_cat_naps_and_answers_only_a_stroke(packs):
    cat = Driver(packs, "cat")
    cat.send("docked")
    cat.wait(2 * HOUR_MS)
    assert cat.timed("ambient") == [(0, "asleep")]
    doings(cat)
    for event in SENSE_EVENTS:
        if event not in ("undocked", "face_lost"):
            cat.send(event)
            cat.wait(200_000)
    assert doings(cat) == ["cat/purr"]
    cat.send("face_lost")
    cat.send("undocked")
    cat.send("picked_up")
    assert doings(cat) == ["cat/hiss"]


def test_wall_e_greets_a_face_and_goes_looking_for_the_cube(packs):
    robot = Driver(packs, "wall-e")
    robot.send("face_seen")
    robot.wait(300_000)
    assert robot.names("sound") == ["wall-e/greeting"]
    assert robot.names("gesture")[-1] == "seek_cube"


def test_a_claimed_event_gets_no_words_even_when_its_sound_is_missing_or_limited(home, write):
    reactions = {"touched": {"sound": "absent"}, "stroked": {"sound": "cat/mew"}}
    lines = dict.fromkeys(("touched", "stroked", "shaken"), "Words.")
    write(
        "modes/a/mode.json", {"name": "a", "sounds": "cat", "reactions": reactions, "lines": lines}
    )
    robot = Driver(load_packs(home), "a")
    for event in ("touched", "stroked", "stroked", "shaken"):
        robot.send(event)
        robot.wait(3000)
    assert doings(robot) == ["cat/mew", "shaken"]


def test_a_line_moves_the_mouth_and_leaves_the_state_and_idle_timer_alone(packs):
    robot = Driver(packs, "vector")
    robot.wait(59_000)
    robot.send("battery_low")
    assert robot.frame().caption == robot.records("line")[0]["text"]
    assert len({frame.blobs[2][2] for frame in list(robot.frames(900))[4:]}) > 5
    robot.wait(5000)
    assert (robot.names("state"), robot.timed("ambient")[0][0]) == ([], 60_000)
    assert robot.frame().caption == ""


def test_an_event_gets_a_line_at_most_once_in_eight_seconds(packs):
    robot = Driver(packs, "hal")
    for _ in range(5):
        robot.send("touched")
        robot.wait(4000)
    assert [at_ms for at_ms, _ in robot.timed("line")] == [0, 8000, 16_000]


@pytest.mark.parametrize("rest", ["docked", "sleep"])
def test_a_resting_robot_makes_no_remark(packs, rest):
    robot = Driver(packs, "hal")
    robot.send(rest)
    robot.wait(10_000)
    robot.send("battery_low")
    assert "battery_low" not in robot.names("line")


@pytest.mark.parametrize("mode", ["wall-e", "hal"])
def test_nothing_gets_a_reaction_during_a_fault(packs, mode):
    robot = Driver(packs, mode)
    robot.send("fault", name="x")
    robot.wait(5000)
    doings(robot)
    for event in SENSE_EVENTS:
        robot.send(event)
    assert doings(robot) == []


@pytest.mark.parametrize("event", ["touched", "stroked", "picked_up", "put_down", "shaken"])
def test_any_handling_counts_as_attention(packs, event):
    cat = Driver(packs, "cat")
    cat.send("face_seen")
    cat.wait(60_000)
    cat.send(event)
    cat.wait(90_000)
    assert cat.timed("gesture") == [(150_000, "tilt_head")]


def test_chatter_is_irregular_and_does_not_repeat_itself_soon(packs):
    robot = Driver(packs, "vector", sleep_seconds=86400)
    robot.wait(6 * HOUR_MS)
    lines = robot.records("line")
    gaps = [b["at_ms"] - a["at_ms"] for a, b in pairwise(lines)]
    assert 120_000 <= min(gaps) < max(gaps) <= 420_000
    assert len(set(gaps)) > len(gaps) * 0.9
    texts = [line["text"] for line in lines]
    assert all(len(set(texts[i : i + 6])) == 6 for i in range(len(texts) - 6))


@pytest.mark.parametrize(
    ("event", "fields"),
    [
        ("docked", {}),
        ("sleep", {}),
        ("settings", {"mute": True}),
        ("clock", {"time": "22:00"}),
        ("clock", {"time": "07:00"}),
        ("activity", {"state": "listening", "seconds": 9999}),
        ("fault", {"name": "x"}),
        ("mode", {"name": "hal"}),
    ],
)
def test_when_there_is_no_chatter(packs, event, fields):
    robot = Driver(packs, "vector")
    robot.send(event, **fields)
    robot.wait(HOUR_MS - 1)
    assert "chatter" not in robot.names("line")


@pytest.mark.parametrize(
    ("time", "hours", "quiet"),
    [
        ("23:30", None, True),
        ("08:00", None, False),
        ("23:30", "", False),
        ("13:30", "13:00-14:00", True),
    ],
)
def test_quiet_hours_silence_only_what_nobody_asked_for(packs, time, hours, quiet):
    robot = Driver(packs, quiet_hours=hours)
    robot.send("clock", time=time)
    for event in ("face_seen", "stroked"):
        robot.send(event)
        robot.wait(3000)
    assert robot.names("sound") == ["mochi/hello"] * (not quiet) + ["mochi/coo"]


def test_the_preset_says_how_readily_it_gestures(home, write):
    reactions = {"touched": {"gesture": "nod"}}
    counts = []
    for preset in ("quiet", "calm", None):
        write("modes/a/mode.json", {"name": "a", "preset": preset, "reactions": reactions})
        robot = Driver(load_packs(home), "a")
        for _ in range(100):
            robot.send("touched")
        counts.append(len(robot.names("gesture")))
    assert counts == [0, pytest.approx(40, abs=15), 100]


@pytest.mark.parametrize("previous", MODES)
def test_a_switch_keeps_the_conversation_and_nothing_of_the_last_mode(packs, previous):
    def run(start):
        robot = Driver(packs, start)
        robot.send("activity", state="listening", seconds=5)
        robot.send("mode", name="k9")
        robot.wait(1000)
        assert robot.state == "listening"
        frame = robot.frame()
        return frame.blobs, frame.stamps, frame.palette

    assert run(previous) == run("k9")
