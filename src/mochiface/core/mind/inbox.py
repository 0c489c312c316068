"""The bounded queue between everything that sends events and the one loop that takes them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.events import CONVERSATION, HEALTH, LOOKS, SENSES

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..model.events import Event

CAPACITY = 128
_COALESCED = ("audio_level", "face_at", "look_at", "show")


class Inbox:
    """Health events go first, in order, and are never dropped. `dropped` counts overflow."""

    def __init__(self, capacity: int = CAPACITY) -> None:
        self.dropped = 0
        self._capacity = capacity
        self._health: list[Event] = []
        self._others: list[Event] = []
        self._removed: list[tuple[Event, str | None]] = []

    def post(self, event: Event) -> None:
        if event.group == HEALTH:
            self._post_health(event)
            return
        others = self._others
        if others and event.name in _COALESCED:
            for old in others:
                if old.name == event.name and _stamps(old) == _stamps(event):
                    self._remove(old, None)
                    break
        others.append(event)
        if len(others) > self._capacity:
            self.dropped += 1
            self._remove(self._least_missed(), "the inbox is full")

    def take(self) -> tuple[list[Event], Sequence[tuple[Event, str | None]]]:
        """The events to handle, then those taken out, each with why or None if it coalesced."""
        events, self._others = self._others, []
        if self._health:
            events, self._health = self._health + events, []
        if not self._removed:
            return events, ()
        removed, self._removed = self._removed, []
        return events, removed

    def _post_health(self, event: Event) -> None:
        if event.name == "fault":
            for old in [old for old in self._others if old.group == CONVERSATION]:
                self._remove(old, "discarded by a fault")
            if self._repeats(event):
                self._removed.append((event, None))
                return
        self._health.append(event)

    def _repeats(self, fault: Event) -> bool:
        """Whether this fault is queued already, with nothing since that could have cleared it."""
        for old in reversed(self._health[-self._capacity :]):
            if old.name == "reset" or old.fields["name"] == fault.fields["name"]:
                return old.name == "fault"
        return False

    def _least_missed(self) -> Event:
        for group in (SENSES, LOOKS):
            for event in self._others:
                if event.group == group:
                    return event
        # A flood of says must not push out the cancel that came before it.
        for event in self._others:
            if event.name != "cancel":
                return event
        return self._others[0]

    def _remove(self, event: Event, reason: str | None) -> None:
        self._others.remove(event)
        self._removed.append((event, reason))


def _stamps(event: Event) -> tuple[object, ...]:
    return event.session, event.entry, event.fields.get("clip"), event.fields.get("id")
