"""The exported folder gives CPython's trace and pixels, in a board's memory."""

import random

import pytest

from mochiface.core.model.events import EVENTS, SENSES, STATUSES
from mochiface.export.board import export_board
from mochiface.packs.library import load_packs
from mochiface.runtime.settings import load_settings
from tests.board.rig import START, Glass, assert_same, on_cpython
from tests.server.belongings import wav

HOUR_MS = 3_600_000
SENSE_EVENTS = [name for name, entry in EVENTS.items() if entry[0] == SENSES]


def tour(library):
    """Every expression, scene, card and mode, at gaps that cut some short."""
    chance = random.Random(1)
    events = [("clock", {"time": "09:41"}), ("weather", {"temperature_c": -3.5, "code": 71})]
    events += [("express", {"name": name}) for name in library.expressions]
    events += [("scene", {"name": name}) for name in (*library.scenes, *library.cards)]
    for mode in (*library.modes, "cat"):
        feeling = chance.choice(list(library.expressions))
        events += [("mode", {"name": mode}), ("stroked", {}), ("look_at", {"x": -0.3, "y": 1})]
        events += [("say", {"text": "I am Mochi. Größe 3, 猫 😻!", "feeling": feeling})]
    for index, status in enumerate((None, *STATUSES)):
        note = {"id": str(index), "text": "Привет, Büro: 5 @ €. " * index, "status": status}
        events += [("show", note | {"seconds": 9}), ("blink", {})]
        events += [("show", {"text": f"4:5{index} pasta", "icon": "timer", "progress": index / 8})]
        events += [("show", {"id": "bar", "text": "Copying", "progress": index / 4, "seconds": 3})]
    events += [("hide", {}), ("show", {"id": "sky", "icon": "rain", "text": "Rain at 5"})]
    events += [("fault", {"name": "the left motor of the base is not turning"}), ("blink", {})]
    events += [("fault", {"name": "lidar"}), ("cancel", {}), ("reset", {})]
    at_ms = 0
    return [(at_ms := at_ms + chance.choice((90, 700, 2500)), *event) for event in events]


def hour(library):
    """The tour, then talk, handling and neglect, a long fault, and sleep."""
    events, chance = tour(library), random.Random(2)
    at_ms = events[-1][0] + 60_000
    events.append((at_ms, "hide", {"id": "sky"}))
    while (at_ms := at_ms + chance.choice((1000, 4000, 9000, 20_000, 200_000))) < 1_500_000:
        if chance.random() < 0.6:
            events.append((at_ms, chance.choice(SENSE_EVENTS), {}))
            continue
        feeling = chance.choice(list(library.expressions))
        events += [(at_ms, "wake_word", {}), (at_ms + 1500, "speech_end", {})]
        events += [(at_ms + 3000, "reply_ready", {"feeling": feeling})]
        for at_ms in range(at_ms + 3000, at_ms + 6000, 40):  # noqa: B020
            events.append((at_ms, "audio_level", {"level": chance.randrange(101) / 100}))
        events.append((at_ms, "audio_finished", {"session": chance.choice((1, None))}))
    events += [(1_499_000, "show", {"id": "sky", "status": "working", "seconds": 700})]
    events += [(1_500_000, "fault", {"name": "microphone"}), (1_580_000, "reset", {})]
    return [*events, (HOUR_MS - 20_000, "touched", {})]


@pytest.mark.timeout(400)
def test_an_hour_across_the_wrap_of_the_ticks_fits_in_256_kb(rig, packs):
    rig.configure(AMPLIFIER_PINS=(26, 25, 27))
    events = hour(packs.library)
    run = rig.run([START, *events], HOUR_MS, heap_kb=256, first_tick=2**30 - 60_000)

    # Only the cat's sounds were exported.
    run.errors = [error for error in run.errors if error["name"] != "sound"]
    assert_same(run, on_cpython(packs, "cat", events, HOUR_MS))
    assert run.glass.rewritten == 0
    assert len(run.pictures) > 10_000
    kinds = {"state", "ignored", "expression", "gesture", "mode", "ambient", "sound", "line"}
    assert {record["kind"] for record in run.trace} == kinds
    slots = {r["name"].partition("/")[0] for r in run.trace if r["kind"] == "ambient"}
    assert slots == {"mochi", "clock", "clock_eyes", "weather", "asleep", "off"}


@pytest.mark.parametrize(("display", "height", "offset"), [("sh1106", 64, 2), ("ssd1306", 32, 0)])
def test_other_panels_show_the_same(rig, packs, display, height, offset):
    rig.configure(DISPLAY=display, DISPLAY_HEIGHT=height, UPSIDE_DOWN=True)
    events = tour(packs.library)
    until_ms = events[-1][0]
    run = rig.run([START, *events], until_ms, glass=Glass(height, offset))

    assert_same(run, on_cpython(packs, "cat", events, until_ms, height))
    pump = {0xAD: 0x8B} if display == "sh1106" else {0x8D: 0x14, 0x20: 2}
    assert run.glass.values.items() >= {0xA8: height - 1, **pump}.items()
    assert run.glass.seen & {0xA0, 0xA1, 0xC0, 0xC8} == {0xA0, 0xC0}


def test_the_users_own_files_and_settings_go_too(rig, home, write):
    line = "'\"\\\n{0} import os, é 😻"
    keys = [{"x": i % 40 - 20, "width": 20 + i % 23, "hold_ms": i % 3 * 40} for i in range(500)]
    edges = [{"glyph": "heart", "size": 6}, {"glyph": "ripple", "x": -62, "y": -26, "size": 3}]
    write("scenes/long.json", {"keys": keys})
    write("expressions/wide.json", {"pose": {"width": 128}, "marks": edges, "emoji": "🐙"})
    write("modes/owl/mode.json", {"name": "owl", "lines": {"shaken": [line]}})
    write("settings.toml", "speed = 2\nhappy_seconds = 3\n")
    packs = load_packs(home)
    assert packs.problems == []
    export_board(rig.folder, packs, load_settings(home), "owl", alphabets=["latin"])

    events = [(0, "scene", {"name": "long", "seconds": 12}), (13_000, "shaken", {})]
    events += [(16_000, "positive_feedback", {})]
    run = rig.run([START, *events, (20_000, "express", {"name": "🐙"})], 23_000)
    events += [(20_000, "express", {"name": "wide"})]
    assert_same(run, on_cpython(packs, "owl", events, 23_000, speed=2, happy_seconds=3))
    assert line in [record.get("text") for record in run.trace]


def test_names_in_any_script_work_on_a_board(rig, home, write):
    rig.configure(AMPLIFIER_PINS=(26, 25, 27))
    write("expressions/微笑.json", {"pose": {"smile": 1}})
    write("sounds/猫/बिल्ली.wav", wav(300))
    reactions = {"shaken": {"sound": "बिल्ली", "expression": "微笑"}}
    write("modes/кот/mode.json", {"name": "кот", "sounds": "猫", "reactions": reactions})
    packs = load_packs(home)
    export_board(rig.folder, packs, load_settings(home), "кот")
    assert all(path.name.isascii() for path in rig.folder.rglob("*"))

    events = [(0, "shaken", {})]
    run = rig.run([START, *events], 3000)
    assert_same(run, on_cpython(packs, "кот", events, 3000))
    assert {"微笑", "猫/बिल्ली"} <= {record["name"] for record in run.trace}
