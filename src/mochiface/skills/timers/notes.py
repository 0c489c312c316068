"""What stands on the face while nothing rings: the countdowns, and what was missed."""

from collections.abc import Sequence
from typing import Any

from mochiface.packs.wordings import phrase
from mochiface.runtime.runtime import Runtime
from mochiface.skills.timers.entries import Entry, Now
from mochiface.skills.timers.phrases import MOST_SAID, digits_left, face_name

MOST_COUNTDOWNS = 4
MISSED_SECONDS = 12 * 3600
_MISSED_NOTE = "missed"
_LONGEST_LABEL = 20


class Countdowns:
    """A note for each of the timers that end soonest."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._shown: dict[str, dict[str, Any]] = {}

    def update(self, entries: Sequence[Entry], now: Now) -> float | None:
        """Gives the seconds until the soonest next changes."""
        timers = [(each.left(now) or 0, each) for each in entries if each.kind == "timer"]
        timers = sorted((pair for pair in timers if pair[0] > 0), key=lambda pair: pair[0])
        notes = {f"timer-{each.id}": _note(each, left) for left, each in timers[:MOST_COUNTDOWNS]}
        for note_id in self._shown.keys() - notes.keys():
            self._runtime.post("hide", id=note_id)
        for note_id, fields in notes.items():
            if fields != self._shown.get(note_id):
                self._runtime.post("show", id=note_id, **fields)
        self._shown = notes
        return next(((left - 0.01) % 1 + 0.01 for left, each in timers if not each.is_paused), None)


def _note(entry: Entry, left: float) -> dict[str, Any]:
    assert entry.countdown
    label = entry.label if len(entry.label) <= _LONGEST_LABEL else ""
    text = f"{digits_left(left)} {phrase('note.paused') if entry.is_paused else label}".strip()
    progress = min(1, round(left) / entry.countdown.seconds)
    return {"text": text, "icon": "timer", "progress": round(progress, 3)}


class Missed:
    """The latest that nobody answered. They share one note, until it is dismissed or grows old."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._entries: list[Entry] = []
        self._until = 0.0

    def entries(self, now: Now) -> list[Entry]:
        return self._entries if now.uptime < self._until else []

    def add(self, entry: Entry, now: Now) -> None:
        self._entries = [*self.entries(now), entry][-MOST_SAID:]
        self._until = now.uptime + MISSED_SECONDS
        names = phrase("list.separator").join(face_name(each, now) for each in self._entries)
        text = phrase("note.missed", names=names)
        self._runtime.post("show", id=_MISSED_NOTE, text=text, icon="bell", seconds=MISSED_SECONDS)

    def clear(self) -> None:
        if self._entries:
            self._entries = []
            self._runtime.post("hide", id=_MISSED_NOTE)
