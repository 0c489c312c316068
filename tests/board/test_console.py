"""Script lines in, and the trace out."""

import json
import random

import pytest

from tests.board.rig import START, assert_same, on_cpython


def states(run):
    return [(r["at_ms"], r["name"]) for r in run.trace if r["kind"] == "state"]


def test_a_line_plays_at_its_time_or_else_at_once(rig):
    lines = [START, (900, "cancel", {}), (500, "speech_end", {}), b'{"event": "wake_word"}\r']
    assert states(rig.run(lines, 2000)) == [(0, "listening"), (500, "thinking"), (900, "idle")]


def test_a_line_whose_time_has_passed_plays_at_once(rig):
    late = 'board.controller.take_line(b\'{"at_ms": 5, "event": "wake_word"}\')'
    assert states(rig.run([START], 2000, [(1000, late)])) == [(990, "listening")]


def test_a_say_ends_by_itself(rig):
    run = rig.run([START, (0, "mode", {"name": "hal"}), (100, "say", {"text": "Hello."})], 3000)
    assert states(run) == [(100, "talking"), (960, "idle")]


def test_a_recording_starts_the_character_afresh(rig, packs):
    events = [(400, "stroked", {}), (4000, "positive_feedback", {})]
    first = (0, "settings", {"format": 1, "seed": 7, "mode": "wall-e", "happy_seconds": 2})
    run = rig.run([b'{"event": "fault", "name": "x"}', first, *events], 7000)
    assert_same(run, on_cpython(packs, "wall-e", events, 7000, happy_seconds=2))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (b"wake_word", "JSON object"),
        (b'["wake_word"]', "JSON object"),
        (b'{"event": 3}', "JSON object"),
        (b'{"event": "wake_word"', "JSON object"),
        (b'{"event": "dance"}', "Unknown event dance"),
        (b'{"event": "say"}', "needs the field text"),
        (b'{"event": "say", "text": "\xff\xfe"}', "UTF-8"),
        (b'{"event": "say", "text": "' + b"a" * 5000 + b'"}', "at most 1024 bytes"),
        (b'{"event": "blink", "at_ms": -1}', "at_ms must be"),
        (b'{"event": "blink", 1: 2}', "names in quotes"),
        (b'{"event": "look_at", "x": 1e999}', "from -1 to 1"),
        (b'{"event": "say", "text": ' + b"[" * 400 + b"]" * 400 + b"}", "no lists"),
        (b'{"event": "\\ud83d"}', "Unknown event ?"),
        (b'{"event": "settings", "mode": "dog"}', "Unknown mode dog"),
        (b'{"event": "settings", "format": 2}', "later mochiface"),
    ],
    ids=range(15),
)
def test_a_bad_line_is_reported_once_and_skipped(rig, line, words):
    run = rig.run([START, line, (500, "wake_word", {})], 1000)
    assert [words in error["message"] for error in run.errors] == [True]
    assert states(run) == [(500, "listening")]


def test_a_line_cut_short_is_refused_where_json_would_take_it(rig):
    rig.extra_modules.mkdir()
    (rig.extra_modules / "lenient.py").write_text(
        "import json\ndef loads(text): return json.loads(text + '}')"
    )
    plan = [(0, "import lenient; sys.modules['mochiboard.tasks'].json = lenient")]
    run = rig.run([b'{"event": "wake_word"'], 100, plan)
    assert ["JSON object" in error["message"] for error in run.errors] == [True]
    assert states(run) == []


def test_mangled_lines_never_stop_it(rig):
    chance = random.Random(3)
    good = [
        {"event": "say", "text": "héllo 😻", "feeling": "happy"},
        {"event": "settings", "quiet_hours": "22:00–08:00", "eye_color": "#fff", "speed": 2},
        {"event": "clock", "time": "09:41"},
        {"event": "play", "name": "cat/purr/1", "volume": 0.5},
        {"event": "weather", "temperature_c": 12.5, "code": 3},
        {"event": "express", "name": "é" * 30, "seconds": 1, "session": 0},
    ]
    lines = []
    for _ in range(2000):
        line = bytearray(
            json.dumps(chance.choice(good), ensure_ascii=chance.random() < 0.5), "utf8"
        )
        line[chance.randrange(1, len(line))] = chance.choice(b'\0\t"\\{}[]:,-.019eu/\x80\xc3\xff')
        lines.append(bytes(line))
    run = rig.run([*lines, (9000, "fault", {"name": "end"})], 10_000)
    assert {error["name"] for error in run.errors} == {"line"}
    assert states(run)[-1] == (9000, "error")


def test_a_wrong_value_in_the_config_is_reported_and_the_rest_is_used(rig):
    rig.configure(DISPLAY="st7789", TOUCH_PIN=45, SDA=3, CONTRAST=99, WIFI_PASSWORD=12345678)
    run = rig.run([], 100)
    named = sorted(error["message"].split()[0] for error in run.errors)
    assert named == ["DISPLAY", "SDA", "TOUCH_PIN", "WIFI_PASSWORD"]
    assert run.pictures[0][1][1] == 99
    assert "12345678" not in run.output


@pytest.mark.parametrize("password", ["hunter2", '"hunter2'])
def test_a_broken_config_gives_its_line_and_not_the_password(rig, password):
    (rig.folder / "config.py").write_text(f'WIFI_NAME = "home"\nWIFI_PASSWORD = {password}\n')
    run = rig.run([], 100)
    assert ["at line 2" in error["message"] for error in run.errors] == [True]
    assert "hunter2" not in run.output
    assert run.pictures
