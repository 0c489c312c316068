"""The core, unchanged, on MicroPython."""

import json
import string
import subprocess
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest

import mochiface
from mochiface.core.model.events import EVENTS
from mochiface.core.model.notes import LETTER_SIZES

ROOT = Path(__file__).parents[2]
WORDS = "Büro: 猫 4:59, and enough more words to make it scroll"

# Both interpreters run this, with LIBRARY, SCRIPT and START_MS set ahead of it.
PROGRAM = """
import json
from mochiface.core.character import Character
from mochiface.core.face.mono import MonoPainter
from mochiface.core.model.effects import Traced
from mochiface.core.model.events import checked_event

character, painter = Character(LIBRARY, "cat", 7, None, START_MS), MonoPainter()
for now_ms in range(0, 400000, 100):
    for name, values in SCRIPT.get(now_ms, ()):
        character.post(checked_event(name, values))
    for effect in character.step(START_MS + now_ms):
        if isinstance(effect, Traced):
            print(json.dumps(dict(effect.record, at_ms=effect.record["at_ms"] - START_MS)))
    print(painter.paint(character.frame(START_MS + now_ms)) % 2305843009213693951)
"""
IMPORTS = "".join(
    f"from mochiface.core.model.{module} import *\n"
    for module in ("animations", "frames", "library", "modes", "sounds", "themes")
)


def source_of(value):
    if is_dataclass(value):
        given = ", ".join(f"{f.name}={source_of(getattr(value, f.name))}" for f in fields(value))
        return f"{type(value).__name__}({given})"
    if callable(value):
        known = {*WORDS, *string.printable}
        letters = {(each, size): value(each, size) for each in known for size in LETTER_SIZES}
        return f"(lambda letters: lambda *key: letters[key])({letters!r})"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{k!r}: {source_of(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "(" + "".join(f"{source_of(item)}, " for item in value) + ")"
    return repr(value)


def script(library):
    events = [(name, {}) for name, (_, required, _) in EVENTS.items() if not required]
    events += [("express", {"name": name}) for name in library.expressions]
    for mode in library.modes:
        events += [("mode", {"name": mode}), ("stroked", {}), ("say", {"text": "I am Mochi."})]
        events += [("audio_level", {"level": 0.6}), ("audio_finished", {"session": 1})]
        events += [("audio_finished", {}), ("look_at", {"x": -0.3, "y": 1})]
    events += [("show", {"text": WORDS, "icon": "mail", "status": "working", "seconds": 6})] * 4
    events += [("fault", {"name": "left_motor"}), ("cancel", {}), ("reset", {})]
    events += [("clock", {"time": "09:41"}), ("weather", {"temperature_c": -3.5, "code": 71})]
    events += [("settings", {"slot_seconds": 4, "ambient_seconds": 2})]
    return {700 * (index + 1): [event] for index, event in enumerate(events)}


def on_micropython(program, path):
    folders = f"{ROOT / 'board' / 'lib'}:{Path(mochiface.__file__).parents[1]}"
    board = subprocess.run(
        [program("micropython"), "-X", "heapsize=16m", path],
        env={"MICROPYPATH": folders},
        capture_output=True,
        text=True,
    )
    assert board.returncode == 0, board.stdout[-1000:] + board.stderr
    return [json.loads(line) for line in board.stdout.splitlines()]


# After 12 days a 32-bit board's time no longer fits a machine word. Here that takes 2^64 ms.
@pytest.mark.parametrize("start_ms", [0, 2**70])
def test_a_script_gives_the_same_trace_and_frames_as_on_cpython(
    program, packs, tmp_path, capsys, start_ms
):
    events = script(packs.library)
    path = tmp_path / "main.py"
    far = "from mochiface.core.model import numbers\nnumbers.NEVER = 1 << 90\n"
    given = f"LIBRARY = {source_of(packs.library)}\nSCRIPT = {events!r}\nSTART_MS = {start_ms}\n"
    path.write_text(far + IMPORTS + given + PROGRAM)

    # All the face's own rhythms, which go by the clock, come round together in this time.
    cycle_ms = 4000 * 43 * 61
    exec(PROGRAM, {"LIBRARY": packs.library, "SCRIPT": events, "START_MS": start_ms % cycle_ms})
    expected = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert on_micropython(program, path) == expected
    kinds = {record["kind"] for record in expected if isinstance(record, dict)}
    assert kinds >= {
        "state",
        "ignored",
        "expression",
        "gesture",
        "mode",
        "ambient",
        "sound",
        "line",
    }
