from itertools import pairwise

import pytest

from mochiface.core.model.effects import Missing, Play, Speak, StopClip
from mochiface.packs.library import load_packs
from tests.driving import Driver


@pytest.fixture
def cat(packs):
    return Driver(packs, "cat")


def hold_the_speaker(robot, sound="cat/yawn"):
    robot.send("play", name=sound)
    robot.send("sound_started")


def test_a_sound_plays_at_most_once_in_eight_seconds(cat):
    for _ in range(17):
        cat.send("picked_up")
        cat.wait(1000)
    assert [at for at, _ in cat.timed("sound")] == [0, 8000, 16_000]


def test_takes_are_random_and_never_the_same_twice_running(cat):
    for _ in range(60):
        cat.send("stroked")
        cat.wait(8000)
    takes = [record["take"] for record in cat.records("sound")]
    assert all(first != second for first, second in pairwise(takes))
    assert len(set(pairwise(takes))) >= 6


@pytest.mark.parametrize(("waited_ms", "plays"), [(1999, True), (2000, False)])
def test_a_reaction_is_dropped_once_it_has_waited_two_seconds(cat, waited_ms, plays):
    hold_the_speaker(cat)
    cat.send("picked_up")
    cat.wait(waited_ms)
    cat.send("sound_finished")
    assert ("cat/hiss" in cat.names("sound")) == plays


def test_a_sequence_is_one_turn_that_nothing_comes_between(packs):
    robot = Driver(packs, "wall-e")
    robot.send("touched")
    robot.send("shaken")
    robot.send("play", name="happy", volume=0.1)
    for _ in range(4):
        robot.send("sound_finished")
    assert [name[7:] for name in robot.names("sound")] == ["click", "name", "happy", "alarm"]
    assert [clip.volume for clip in robot.made(Play)] == [0.5, 0.5, 0.1, 0.5]


@pytest.mark.parametrize(
    ("event", "fields", "cuts"),
    [
        ("settings", {"mute": True}, True),
        ("cancel", {}, True),
        ("fault", {"name": "x"}, True),
        ("ask", {}, True),
        ("mode", {"name": "hal"}, False),
        ("positive_feedback", {}, False),
        ("touched", {}, False),
    ],
)
def test_what_cuts_a_clip_short(cat, event, fields, cuts):
    cat.send("stroked")
    cat.send(event, **fields)
    assert bool(cat.made(StopClip)) == cuts


def test_a_mode_switch_drops_queued_sounds(cat):
    hold_the_speaker(cat)
    cat.send("picked_up")
    cat.send("mode", name="mochi")
    cat.send("sound_finished")
    assert cat.names("sound") == ["cat/yawn"]


def test_a_fault_has_its_cue_and_mute_silences_even_that(packs):
    for mute in (False, True):
        robot = Driver(packs, mute=mute)
        robot.send("fault", name="x")
        assert robot.send("play", name="coo").accepted != mute
        assert robot.names("sound") == ([] if mute else ["mochi/fault"])


def test_a_sound_asked_for_waits_for_speech(cat):
    cat.send("say", text="Hello")
    cat.send("play", name="mew")
    cat.wait(5000)
    cat.send("audio_finished")
    assert cat.timed("sound") == [(5000, "cat/mew")]


def test_a_speaker_that_never_reports_back_does_not_block_for_ever(cat):
    hold_the_speaker(cat)
    cat.send("play", name="mew")
    assert not cat.send("sound_finished", clip=99).accepted
    cat.wait(60_000)
    first, second = cat.records("sound")
    assert second["at_ms"] == first["duration_ms"] + 10_000


def test_the_queue_is_bounded(cat):
    assert [cat.send("play", name="mew").accepted for _ in range(18)] == [True] * 17 + [False]


def test_a_missing_sound_is_skipped_and_reported_once():
    cat = Driver(load_packs(starters=False), "cat")
    for _ in range(3):
        cat.send("stroked")
        cat.wait(9000)
    assert (cat.names("sound"), cat.made(Missing)) == ([], [Missing(sound="cat/purr")])


@pytest.mark.parametrize(("mode", "noise"), [("wall-e", "motor"), ("astromech", "beep")])
def test_a_wordless_mode_speaks_in_sounds_that_fit_the_feeling_and_length(packs, mode, noise):
    robot = Driver(packs, mode)
    robot.send("say", text="word " * 20, feeling="sad")
    robot.wait(9000)
    (speech,), heard = robot.made(Speak), robot.records("sound")
    assert [record["name"] for record in heard[:3]] == [
        f"{mode}/{n}" for n in ("sad", noise, noise)
    ]
    assert speech.wordless
    assert speech.duration_ms == sum(record["duration_ms"] for record in heard)
    assert speech.duration_ms == pytest.approx(6500, abs=800)
    assert robot.frame().caption == speech.text


@pytest.mark.parametrize("name", ["WALL-E", "Mochi"])
def test_two_notes_stand_for_wall_es_name(packs, name):
    robot = Driver(packs, "wall-e")
    robot.send("say", text=f"Hello, I am {name}!")
    robot.wait(9000)
    assert robot.names("sound").count("wall-e/name") == 1
