"""The notes that programs have put on the face."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .model.events import STATUSES, UNNAMED_NOTE
from .model.numbers import NEVER, to_ms

if TYPE_CHECKING:
    from typing import Any

    from .model.context import Context
    from .model.events import Event

MAX_NOTES = 16


class Note:
    """`fields` are those of its latest `show`. A higher `urgency` wins."""

    def __init__(self, fields: dict[str, Any], now_ms: int) -> None:
        self.fields, self.shown_ms = fields, now_ms
        self.urgency = STATUSES.index(fields["status"]) + 1 if "status" in fields else 0
        self.until_ms = now_ms + to_ms(fields["seconds"]) if "seconds" in fields else NEVER


class Notes:
    """`standing` holds them in the order in which they first came."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.standing: list[Note] = []

    def handle(self, event: Event, now_ms: int) -> str | None:
        """Takes a `show` or a `hide`, and returns the reason if it is ignored."""
        fields = {"id": UNNAMED_NOTE, "text": ""}
        fields.update({k: v for k, v in event.fields.items() if k not in ("session", "entry")})
        standing, note = self.standing, Note(fields, now_ms)
        old = [each for each in standing if each.fields["id"] == fields["id"]]
        if event.name == "hide":
            if not old:
                return "no such note"
            standing.remove(old[0])
        elif old:
            standing[standing.index(old[0])] = note
        else:
            if len(standing) == MAX_NOTES:
                least = min(standing, key=lambda each: (each.urgency, each.shown_ms))
                if least.urgency > note.urgency:
                    return f"{MAX_NOTES} more urgent notes are showing"
                standing.remove(least)
            standing.append(note)
        return None

    def update(self, now_ms: int) -> int:
        """Drops the notes whose time is up, and returns when to ask again."""
        self.standing = [note for note in self.standing if note.until_ms > now_ms]
        return min([NEVER] + [note.until_ms for note in self.standing])
