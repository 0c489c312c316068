"""Starts a user's file from a working example."""

from pathlib import Path
from typing import Any

from mochiface.core.model.errors import MochifaceError
from mochiface.disk import write_atomically
from mochiface.packs.documents import as_json, read_object
from mochiface.packs.entries import find_files, path_of
from mochiface.packs.home import BUILT_IN
from mochiface.packs.names import checked_name, unknown

_EXAMPLES: dict[str, dict[str, Any]] = {
    "mode": {
        "description": "Watches quietly.",
        "preset": "calm",
        "eyes": {"scale": 1.1, "spacing": -2, "angle": 0, "radius": 1, "upper_lid": 0.15},
        "persona": "You are a small, patient desk robot.",
        "sounds": None,
        "chatter": False,
        "lines": {"touched": ["Hello there."], "chatter": ["What a fine day for sitting."]},
    },
    "scene": {
        "description": "A glance to the side.",
        "keys": [
            {"hold_ms": 900},
            {"hold_ms": 140},
            {"x": 8, "turn": 0.6, "hold_ms": 700},
            {"x": 8, "turn": 0.6, "hold_ms": 180},
            {"squash": 0.4, "hold_ms": 240},
            {"hold_ms": 900},
        ],
    },
    "expression": {
        "description": "Pleased with itself.",
        "pose": {"lid": 0.25, "tilt": 2, "mouth_width": 20, "smile": 1},
        "motions": [{"field": "squash", "amount": 0.2, "period_ms": 1000, "wave": "pulse"}],
        "marks": [{"glyph": "sparkle", "at": "right", "x": 22, "y": -12}],
    },
    "gesture": {
        "description": "A slow bow.",
        "keys": [{"hold_ms": 600}, {"tilt": 0.9, "hold_ms": 700}, {"tilt": 0.9, "hold_ms": 600}],
    },
    "glyph": {
        "description": "A crescent: a round dot, with a smaller one cut out of it.",
        "parts": [{"path": "M0 0", "pen": 14}, {"path": "M4 -3", "pen": 12, "ink": "cut"}],
    },
    "theme": {
        "description": "Warm amber.",
        "eye_color": "#ffb347",
        "background": "#000000",
        "glow": 0.7,
        "states": {"thinking": {"expression": "curious", "accent": "#ffe08a"}},
    },
}


def start_file(home: Path, kind: str, name: str) -> Path:
    """Writes a copy of the built-in file of that name, or else an example."""
    if kind not in _EXAMPLES:
        raise unknown("kind of file", kind, _EXAMPLES)
    name = checked_name(name, kind)
    path = dict(find_files(home, kind)).get(name)
    if path:
        raise MochifaceError(f"{path} exists. Edit it, or choose another name.")
    like = dict(find_files(BUILT_IN, kind)).get(name)
    content = read_object(like) if like else _EXAMPLES[kind]
    path = path_of(home, kind, name)
    write_atomically(path, as_json({"name": name} | content | {"name": name}))
    return path
