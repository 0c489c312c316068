"""Every event that the character understands, and the fields that each may carry."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .errors import MochifaceError
from .rules import FLAG, MAX_TEXT, NAME, SECONDS, number, one_of, parse_time, parsed_by, text, whole
from .settings import SETTINGS

if TYPE_CHECKING:
    from typing import Any

    from .rules import Rule

IDLE, LISTENING, THINKING, TALKING = "idle", "listening", "thinking", "talking"
HAPPY, SAD, ERROR = "happy", "sad", "error"
STATES = (IDLE, LISTENING, THINKING, TALKING, HAPPY, SAD, ERROR)
IN_CONVERSATION = (LISTENING, THINKING, TALKING)

CONVERSATION, LOOKS, HEALTH, SENSES, WORLD = "conversation", "looks", "health", "senses", "world"
NOTES = "notes"

STATUSES = ("working", "done", "failed", "waiting")  # Of a note, from least to most urgent.
UNNAMED_NOTE = "note"  # The id of a note that was given none.

_WORDS = text(MAX_TEXT)
_ANY_WORDS = text(MAX_TEXT, blank=True)
_COUNT = whole(0, 1_000_000_000)
_SIDE = number(-1, 1)
_LEVEL = number(0, 1)

# Any event may carry these. They tie it to one session, or to one entry into a state.
STAMPS = {"session": _COUNT, "entry": _COUNT}

# Shared, since each would take a board's memory.
_NONE: dict[str, Rule] = {}
_SENSE = (SENSES, _NONE, _NONE)

# Each event's group, its required fields and its optional ones.
EVENTS: dict[str, tuple[str, dict[str, Rule], dict[str, Rule]]] = {
    "wake_word": (CONVERSATION, _NONE, {"own_ears": FLAG, "quiet": FLAG, "seconds": SECONDS}),
    "speech_end": (CONVERSATION, _NONE, _NONE),
    "ask": (CONVERSATION, _NONE, {"text": _WORDS, "spoken": FLAG}),
    "reply_ready": (CONVERSATION, _NONE, {"text": _ANY_WORDS, "feeling": NAME}),
    "sentence": (CONVERSATION, _NONE, {"text": _ANY_WORDS, "feeling": NAME}),
    "say": (CONVERSATION, {"text": _WORDS}, {"feeling": NAME, "audio_seconds": SECONDS}),
    "audio_level": (
        CONVERSATION,
        {"level": _LEVEL},
        {"shape": _SIDE, "clip": _COUNT, "silent": FLAG, "seconds": SECONDS},
    ),
    "audio_finished": (CONVERSATION, _NONE, _NONE),
    "failed": (CONVERSATION, _NONE, {"reason": _ANY_WORDS}),
    "activity": (CONVERSATION, {"state": one_of(IDLE, *IN_CONVERSATION)}, {"seconds": SECONDS}),
    "cancel": (CONVERSATION, _NONE, _NONE),
    "timeout": (CONVERSATION, _NONE, _NONE),
    "positive_feedback": (LOOKS, _NONE, _NONE),
    "negative_feedback": (LOOKS, _NONE, _NONE),
    "express": (LOOKS, {"name": NAME}, {"seconds": SECONDS}),
    "face_at": (LOOKS, {"x": _SIDE, "y": _SIDE}, {"glance": FLAG}),
    "look_at": (LOOKS, _NONE, {"x": _SIDE, "y": _SIDE, "seconds": SECONDS}),
    "blink": (LOOKS, _NONE, _NONE),
    "scene": (LOOKS, {"name": NAME}, {"seconds": SECONDS}),
    "sleep": (LOOKS, _NONE, _NONE),
    "gesture": (LOOKS, {"name": NAME}, _NONE),
    "show": (
        NOTES,
        _NONE,
        {
            "text": _ANY_WORDS,
            "id": NAME,
            "icon": NAME,
            "progress": _LEVEL,
            "status": one_of(*STATUSES),
            "seconds": SECONDS,
        },
    ),
    "hide": (NOTES, _NONE, {"id": NAME}),
    "fault": (HEALTH, {"name": NAME}, _NONE),
    "recovered": (HEALTH, {"name": NAME}, _NONE),
    "reset": (HEALTH, _NONE, _NONE),
    "touched": _SENSE,
    "stroked": _SENSE,
    "shaken": _SENSE,
    "picked_up": _SENSE,
    "put_down": _SENSE,
    "docked": _SENSE,
    "undocked": _SENSE,
    "face_seen": _SENSE,
    "face_lost": _SENSE,
    "cube_tapped": _SENSE,
    "cube_moved": _SENSE,
    "battery_low": _SENSE,
    "mode": (WORLD, {"name": NAME}, _NONE),
    "weather": (WORLD, _NONE, {"temperature_c": number(-100, 100), "code": whole(0, 99)}),
    "clock": (WORLD, _NONE, {"time": parsed_by('a time of day such as "09:41"', parse_time)}),
    "settings": (WORLD, _NONE, {name: entry[1] for name, entry in SETTINGS.items()}),
    "play": (WORLD, {"name": NAME}, {"volume": _LEVEL}),
    "next_line": (WORLD, {"about": NAME, "text": _WORDS}, {"mode": NAME}),
    "sound_started": (WORLD, _NONE, {"clip": _COUNT}),
    "sound_finished": (WORLD, _NONE, {"clip": _COUNT}),
}


class Event:
    """Something that happened. `session` and `entry` are None where it is not stamped."""

    __slots__ = ("entry", "fields", "group", "name", "session")

    def __init__(self, name: str, fields: dict[str, Any]) -> None:
        self.name = name
        self.group = EVENTS[name][0]
        self.fields = fields
        self.session: int | None = fields.get("session")
        self.entry: int | None = fields.get("entry")

    def __repr__(self) -> str:
        return f"Event({self.name}, {self.fields})"


def rule_for(name: str, field: str) -> Rule | None:
    _, required, optional = EVENTS[name]
    return required.get(field) or optional.get(field) or STAMPS.get(field)


def checked_event(name: str, fields: dict[str, Any]) -> Event:
    """An event from outside. A field of None is left out, except that it resets a setting."""
    if name not in EVENTS:
        raise MochifaceError(f"Unknown event {name[:64]}.")
    kept = {}
    _, required, optional = EVENTS[name]
    for field, value in fields.items():
        rule = required.get(field) or optional.get(field) or STAMPS.get(field)
        if rule is None:
            raise MochifaceError(f"The event {name} has no field {field[:64]}.")
        if value is not None and not rule.allows(value):
            rule.check(f"{field} of {name}", value)
        if value is not None or name == "settings":
            kept[field] = value
    for field in required:
        if field not in kept:
            rule = required[field]
            raise MochifaceError(f"The event {name} needs the field {field}: {rule.wanted}.")
    return Event(name, kept)
