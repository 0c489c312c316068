import json

import pytest
from PIL import Image

LINES = [
    '{"at_ms": 0, "event": "wake_word"}',
    '{"at_ms": 400, "event": "speech_end", "session": 1}',
    '{"at_ms": 500, "event": "ask", "text": "Où?"}',
    '{"at_ms": 900, "event": "reply_ready", "session": 1}',
    '{"at_ms": 950, "event": "reply_ready", "session": 2, "text": "Ici."}',
    '{"at_ms": 2000, "event": "audio_finished", "session": 2}',
]
TRACE = [
    {"at_ms": 0, "kind": "state", "name": "listening", "session": 1},
    {"at_ms": 0, "kind": "sound", "name": "mochi/wake", "take": "1", "duration_ms": 235},
    {"at_ms": 400, "kind": "state", "name": "thinking", "session": 1},
    {"at_ms": 500, "kind": "state", "name": "thinking", "session": 2},
    {"at_ms": 900, "kind": "ignored", "name": "reply_ready", "reason": "stale: session 1 is over"},
    {"at_ms": 950, "kind": "state", "name": "talking", "session": 2},
    {"at_ms": 2000, "kind": "state", "name": "idle", "session": 2},
]


@pytest.fixture
def replay(command, write):
    def run(text, *options):
        result = command("replay", write("script.jsonl", text), "--mode", "vector", *options)
        result.trace = [json.loads(line) for line in result.out.splitlines()]
        return result

    return run


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(LINES),
        "\ufeff" + "\r\n".join(LINES) + "\r\n",
        "\n \n".join(LINES) + "\n\n",
        "\n".join(reversed(LINES)),
    ],
)
def test_a_script_gives_its_trace_however_it_was_saved(replay, text):
    assert replay(text).trace == TRACE


def test_events_at_one_time_are_in_the_inbox_together(replay):
    trace = replay(
        '{"at_ms": 5, "event": "wake_word"}\n{"at_ms": 5, "event": "fault", "name": "x"}'
    ).trace
    assert [(r["kind"], r["name"]) for r in trace] == [("ignored", "wake_word"), ("state", "error")]


def test_it_stops_five_seconds_after_the_last_event_or_when_told(replay):
    assert len(replay(LINES[0]).trace) == 2
    assert replay(LINES[0], "--until-ms", 10_000).trace[-1]["at_ms"] == 10_000
    assert replay("\n".join(LINES), "--until-ms", 450).trace == TRACE[:3]


def test_the_time_is_unknown_unless_it_is_given_and_the_seed_decides_the_rest(replay):
    def names(*options):
        return [record["name"] for record in replay("", "--until-ms", 900_000, *options).trace]

    assert "clock" not in names()
    assert "clock" in names("--clock", "9:30")
    assert names("--seed", 1) == names("--seed", 1) != names("--seed", 2)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"at_ms": 1, "event": "wake"}', "Did you mean 'wake_word'"),
        ('{"event": "blink"}', "Give the time"),
        ('{"at_ms": -1, "event": "blink"}', "at_ms must be"),
        ('{"at_ms": 1e300, "event": "blink"}', "at_ms must be"),
        ('{"at_ms": true, "event": "blink"}', "at_ms must be"),
        ('{"at_ms": 1, "event": "express"}', "needs the field name"),
        ('{"at_ms": 1, "event": "blink"', "Not valid JSON. It ends too soon"),
        ('[{"at_ms": 1, "event": "blink"},', "not a JSON list"),
        ('{"at_ms": "1", "event": "blink"}', "not the text '1'"),
        ("x" * 1_000_001, "limit of 1 MB"),
    ],
    ids=range(10),
)
def test_a_bad_line_is_reported_with_its_number_before_anything_runs(replay, line, message):
    result = replay(f"{LINES[0]}\n\n{line}\n")
    assert (result.code, result.out) == (1, "")
    assert "script.jsonl, line 3: " in result.err
    assert message in result.err


def test_a_script_over_the_limit_or_not_there_is_refused(command, tmp_path):
    assert "No such file" in command("replay", tmp_path / "big.jsonl").err
    with (tmp_path / "big.jsonl").open("wb") as file:
        file.truncate(100_000_001)
    assert "limit of 100 MB" in command("replay", tmp_path / "big.jsonl").err


def test_a_gif_is_as_long_as_the_run_and_leaves_the_trace_the_same(replay, tmp_path):
    assert replay("\n".join(LINES), "--gif", tmp_path / "a.gif").trace == TRACE
    with Image.open(tmp_path / "a.gif") as film:
        lengths = [(film.seek(i), film.info["duration"])[1] for i in range(film.n_frames)]
    assert (len(lengths) > 30, sum(lengths)) == (True, 7040)
    assert "too many" in replay("", "--gif", tmp_path / "b.gif", "--until-ms", 10**9).err


def test_a_film_is_never_written_over_the_script(replay, home):
    result = replay(LINES[0], "--gif", home / "script.jsonl")
    assert (result.code, result.err) == (1, "Name a .gif file with --gif.\n")
    assert (home / "script.jsonl").read_text() == LINES[0]
