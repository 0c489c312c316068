"""The only place where the state changes. It keeps the deadline and the `say`s that wait."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.events import ERROR, IDLE, IN_CONVERSATION, LISTENING, TALKING, Event
from ..model.numbers import NEVER, to_ms
from .transitions import STAY, TABLE, Status, reduce

if TYPE_CHECKING:
    from ..model.context import Context

MAX_WAITING = 8
SPEECH_LEVEL = 0.1
_HEARS_LEVELS = [state for state in TABLE if TABLE[state].get("audio_level") == STAY]


def cancels(event: Event, state: str) -> bool:
    return event.name == "cancel" or (event.name == "touched" and state == TALKING)


class Controller:
    """`cause` is the event that led to the current state, and `waiting` the queued `say`s."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.status = Status()
        self.cause: Event | None = None
        self.waiting: list[Event] = []
        self.deadline_ms = NEVER
        self._renewal_ms = 0
        self._last_deadline_ms = NEVER

    def handle(self, event: Event, now_ms: int) -> str | None:
        """Applies an event, and returns the reason if it is ignored."""
        if event.name == "audio_level":
            return self.hear(event, now_ms)
        before = self.status
        after = reduce(before, event)
        if isinstance(after, str):
            return after
        self.status = after
        if after.entry != before.entry:
            if after.state == ERROR or cancels(event, before.state):
                self.waiting = []
            self._enter(event, now_ms)
        elif event.name == "say":
            if len(self.waiting) == MAX_WAITING:
                return f"{MAX_WAITING} says are already waiting"
            self.waiting.append(event)
        return None

    def hear(self, level: Event, now_ms: int) -> str | None:
        """As `handle`, for an `audio_level`. It may put off the deadline, and changes no state."""
        state, fields = self.status.state, level.fields
        # Levels come thick and fast, and these states accept any that has no stamps.
        if not (level.session is None and level.entry is None and state in _HEARS_LEVELS):
            reason = reduce(self.status, level)
            if isinstance(reason, str):
                return reason
        if self._renewal_ms and (state == TALKING or fields["level"] > SPEECH_LEVEL):
            # With `seconds`, a speaker says how long its next level may take.
            seconds = fields.get("seconds")
            due_ms = now_ms + ((seconds and to_ms(seconds)) or self._renewal_ms)
            if due_ms > self.deadline_ms:
                last_ms = self._last_deadline_ms
                self.deadline_ms = due_ms if due_ms < last_ms else last_ms
        return None

    def overdue(self, now_ms: int) -> Event | None:
        if now_ms < self.deadline_ms:
            return None
        return Event("timeout", {"entry": self.status.entry})

    def release(self, now_ms: int) -> Event | None:
        """Starts the oldest waiting `say` if the conversation has ended, and returns it."""
        if not self.waiting or self.status.state in IN_CONVERSATION:
            return None
        event = self.waiting.pop(0)
        # Its stamps were checked when it arrived. Other sessions may have passed since.
        self.handle(Event("say", {}), now_ms)
        self.cause = event
        return event

    def _enter(self, event: Event, now_ms: int) -> None:
        context, state = self._context, self.status.state
        self.cause = event
        self._renewal_ms, self._last_deadline_ms = 0, NEVER
        if state in (IDLE, ERROR):
            self.deadline_ms = NEVER
        elif "seconds" in event.fields and event.name != "wake_word":
            self.deadline_ms = now_ms + to_ms(event.fields["seconds"])
        else:
            self._renewal_ms = context.ms(state + "_seconds")
            # A wake word's `seconds` are the wait for the first speech.
            wait_ms = to_ms(event.fields.get("seconds", 0))
            if state == LISTENING:
                self._last_deadline_ms = now_ms + wait_ms + context.ms("listening_total_seconds")
            self.deadline_ms = min(now_ms + (wait_ms or self._renewal_ms), self._last_deadline_ms)
        context.trace(now_ms, "state", state, self.status.entry, session=self.status.session)
