"""Script lines: what they mean, and those that are waiting for their time."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import checked_event
from mochiface.core.model.numbers import NEVER
from mochiface.core.model.rules import NAME, number, whole

if TYPE_CHECKING:
    from typing import Any

    from mochiface.core.model.events import Event

    from .pack import Pack

MAX_WAITING = 16
_MAX_WAITING_BYTES = 2048
_AT_MS = number(0, 3660 * 86_400_000)


def parse_line(line: bytes, pack: Pack) -> tuple[int | None, Event, dict[str, Any] | None]:
    """The time, the event, and the seed and mode if this is the first line of a recording."""
    try:
        # MicroPython 1.24 would read a line that has lost its end.
        fields = json.loads(line.decode()) if line.endswith(b"}") else None
    except UnicodeError:
        raise MochifaceError("This is not UTF-8 text.") from None
    except ValueError:
        fields = None
    if not isinstance(fields, dict) or not isinstance(fields.get("event"), str):
        raise MochifaceError('Send a JSON object that names the event: {"event": "wake_word"}.')
    for field in fields:
        if not isinstance(field, str) or isinstance(fields[field], (dict, list)):
            raise MochifaceError("Fields have names in quotes, and hold no lists or objects.")
    if b"\\ud" in line or b"\\uD" in line:
        fields = {_joined(field): _joined(fields[field]) for field in fields}

    name, at_ms = fields.pop("event"), fields.pop("at_ms", None)
    if at_ms is not None:
        _AT_MS.check("at_ms", at_ms)
        at_ms = round(at_ms)
    start = _take_start(fields, pack) if name == "settings" else None
    event = checked_event(name, fields)
    face = "name" if name == "express" else "feeling"
    if face in event.fields:
        event.fields[face] = pack.emoji.get(fields[face].replace("\ufe0f", ""), fields[face])
    return at_ms, event, start


def _take_start(fields: dict[str, Any], pack: Pack) -> dict[str, Any] | None:
    if not any(field in fields for field in ("format", "seed", "mode")):
        return None
    if fields.pop("format", 1) != 1:
        raise MochifaceError("A later mochiface made this recording. Export again to play it.")
    seed, mode = fields.pop("seed", 0), fields.pop("mode", pack.mode)
    whole(0, 1 << 63).check("seed", seed)
    NAME.check("mode", mode)
    if mode not in pack.library.modes:
        raise MochifaceError(f"Unknown mode {mode[:64]}.")
    return {"seed": int(seed), "mode": mode}


def _joined(value: Any) -> Any:
    """JSON may write an emoji as two halves, which MicroPython leaves apart."""
    if not isinstance(value, str):
        return value
    codes: list[int] = []
    for code in map(ord, value):
        if codes and 0xD800 <= codes[-1] < 0xDC00 <= code < 0xE000:
            code = 0x10000 + (codes.pop() - 0xD800 << 10) + code - 0xDC00
        codes.append(code)
    return "".join("?" if 0xD800 <= code < 0xE000 else chr(code) for code in codes)


class Timeline:
    """Events in order of time. `due_ms` is the time of the first."""

    def __init__(self) -> None:
        self.due_ms = NEVER
        self._waiting: list[tuple[int, Event, int]] = []
        self._bytes = 0

    def add(self, at_ms: int, event: Event, size: int = 0) -> None:
        waiting = self._waiting
        place = len(waiting)
        while place and waiting[place - 1][0] > at_ms:
            place -= 1
        waiting.insert(place, (at_ms, event, size))
        self.due_ms = waiting[0][0]
        self._bytes += size

    def take(self) -> Event:
        _, event, size = self._waiting.pop(0)
        self.due_ms = self._waiting[0][0] if self._waiting else NEVER
        self._bytes -= size
        return event

    def has_room(self) -> bool:
        return len(self._waiting) < MAX_WAITING and self._bytes < _MAX_WAITING_BYTES
