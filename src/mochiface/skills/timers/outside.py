"""Timers that another system keeps. They count down on the face and ring as the robot's own do."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from hashlib import sha256

from mochiface.runtime.runtime import Runtime
from mochiface.skills.context import Context
from mochiface.skills.free_text import tidy
from mochiface.skills.timers.entries import (
    MOST_ENTRIES,
    MOST_LABEL,
    MOST_SECONDS,
    Countdown,
    Entry,
)
from mochiface.skills.timers.service import Timers


class OutsideTimers(Timers):
    """They are not saved. Each rings on time, even if nothing more is heard of it."""

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(Context(runtime))
        self._entries: list[Entry] = []
        self._rung: dict[str, None] = {}
        self._is_running = True

    def set(self, key: str, label: str, seconds: int, left: int, is_paused: bool) -> None:
        """Starts or changes the one called `key`. With none `left`, it rings once."""
        entry_id, now = _id_for(key), self.now()
        with self._lock:
            old = next((each for each in self._entries if each.id == entry_id), None)
            if not left and (entry_id in self._rung or (old and old.is_due(now))):
                return None
            if left > MOST_SECONDS:
                return self.cancel(key)
            self._rung.pop(entry_id, None)
            countdown = Countdown.start(min(max(seconds, left, 1), MOST_SECONDS), now, left)
            countdown = countdown.model_copy(update={"paused_left": left if is_paused else None})
            label = tidy(label[:MOST_LABEL])[:MOST_LABEL]
            entry = Entry(id=entry_id, kind="timer", label=label, countdown=countdown)
            return self.change(lambda was: [*(e for e in was if e.id != entry_id), entry])

    def cancel(self, key: str) -> None:
        self.change(lambda entries: [each for each in entries if each.id != _id_for(key)])

    def cancel_all(self) -> None:
        if self._entries:
            self.change(lambda _: [])

    def entries(self) -> list[Entry]:
        with self._lock:
            return [each for each in self._entries if each.key not in self._unsaved]

    def known_entries(self) -> list[Entry]:
        return self.entries()

    def change(self, edit: Callable[[list[Entry]], Sequence[Entry]]) -> None:
        with self._lock:
            rung = [*self._rung, *(entry_id for entry_id, _ in self._unsaved)]
            self._rung = dict.fromkeys(rung[-MOST_ENTRIES:])
            self._entries = list(edit(self.entries()))[-MOST_ENTRIES:]
            self._unsaved.clear()
        self._wake()

    def _acquire(self) -> None:
        """No other robot has these."""
        self._ring_lock = ExitStack()


def _id_for(key: str) -> str:
    return sha256(key.encode()).hexdigest()[:8]
