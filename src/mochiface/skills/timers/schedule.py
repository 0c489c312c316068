"""The stored timers, alarms and reminders of one home folder, as one robot sees them."""

import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Any

from mochiface.core.model.errors import MochifaceError
from mochiface.disk.locks import locked
from mochiface.runtime.warnings import log
from mochiface.skills.context import Context, Service
from mochiface.skills.store import Store, StoreError
from mochiface.skills.timers.entries import MOST_ENTRIES, Entry, Now, TimersFile
from mochiface.skills.timers.uptime import boot_id, uptime

_RETRY_SECONDS = 30


class Schedule(Service):
    """Any thread may use it. `uptime` and `boot` are here so that a test can replace them."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.uptime: Callable[[], float] = uptime
        self.boot: Callable[[], str] = boot_id
        self._store = Store(context, "timers", TimersFile)
        self._lock = threading.RLock()
        self._ring_lock: ExitStack | None = None
        # What has rung and could not be saved as such, with its next time if it repeats.
        self._unsaved: dict[tuple[str, object], Entry | None] = {}
        self._retry_at = 0.0

    def now(self) -> Now:
        is_known = self.context.runtime.snapshot().time_of_day_ms is not None
        return Now(self.context.clock(), is_known, self.uptime(), self.boot())

    def entries(self) -> list[Entry]:
        """In the order in which they were set. Raises StoreError if the file cannot be read."""
        with self._lock:
            return self._current(self._store.read())

    def known_entries(self) -> list[Entry]:
        """Like `entries`, but if the file cannot be read, it gives what the file last held."""
        with self._lock:
            with suppress(StoreError):
                self._store.read()
            return self._current(self._store.last_good)

    def seconds_until_due(self) -> float | None:
        """Until the next of them rings. It reads a file."""
        now = self.now()
        lefts = [each.left(now) for each in self.known_entries() if not each.is_paused]
        return min((left for left in lefts if left is not None), default=None)

    def change(self, edit: Callable[[list[Entry]], Sequence[Entry]]) -> None:
        """Saves what `edit` makes of the newest entries, or raises with nothing changed."""

        def edited(file: TimersFile) -> TimersFile:
            entries = edit(self._current(file))
            if len(entries) > MOST_ENTRIES:
                raise MochifaceError(self.context.say("timer.too_many", count=MOST_ENTRIES))
            return TimersFile(timers=tuple(entries))

        with self._lock:
            self._store.change(edited)
            self._unsaved.clear()
        self._wake()

    def replace(self, old: Sequence[Entry], new: Sequence[Entry] = ()) -> None:
        """Puts each of `new` in the place of the old one with its id, or else at the end.

        It raises if one of `old` has ended or been changed meanwhile.
        """

        def edit(entries: list[Entry]) -> list[Entry]:
            if not {each.key for each in old} <= {each.key for each in entries}:
                raise MochifaceError(self.context.say("timer.gone"))
            by_id = {each.id: each for each in (*entries, *new)}
            removed = {each.id for each in old} - {each.id for each in new}
            return [each for each in by_id.values() if each.id not in removed]

        self.change(edit)

    def listing(self) -> list[dict[str, Any]]:
        """As `GET /api/timers` gives them, the soonest first."""
        now = self.now()
        return [
            {"id": each.id, "kind": each.kind, "label": each.label}
            | {"due": each.due(now).isoformat(), "repeat": each.repeat, "paused": each.is_paused}
            for each in sorted(self.entries(), key=lambda each: each.due(now))
        ]

    def delete(self, entry_id: str) -> bool:
        """Whether there was such an entry."""
        if not any(each.id == entry_id for each in self.entries()):
            return False
        self.change(lambda entries: [each for each in entries if each.id != entry_id])
        return True

    def _wake(self) -> None:
        """Called after each change."""

    def _current(self, file: TimersFile | None) -> list[Entry]:
        entries = [self._unsaved.get(each.key, each) for each in (file.timers if file else ())]
        # One that repeats may have rung several times since it could last be saved.
        while any(each and each.key in self._unsaved for each in entries):
            entries = [each and self._unsaved.get(each.key, each) for each in entries]
        return [each for each in entries if each]

    def _acquire(self) -> None:
        """Takes the right to ring, unless another robot has it."""
        held, path = ExitStack(), self._store.path.with_name(".ringing")
        try:
            path.touch(0o600)
            held.enter_context(locked(path, wait=False))
        except (BlockingIOError, TimeoutError):
            return
        except OSError as error:
            # Ringing twice is better than never.
            log.warning("Cannot tell whether another robot is ringing: %s.", error.strerror)
        self._ring_lock = held

    def _release(self) -> None:
        if self._ring_lock:
            self._ring_lock.close()
            self._ring_lock = None

    def _save_corrections(self, entries: list[Entry], now: Now) -> None:
        is_stale = self._unsaved or any(each.corrected(now) != each for each in entries)
        if is_stale and now.uptime >= self._retry_at:
            try:
                self.change(lambda entries: [each.corrected(now) for each in entries])
            except StoreError:
                self._retry_at = now.uptime + _RETRY_SECONDS
