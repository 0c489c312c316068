"""One robot's timers, alarms and reminders: it keeps the file, and sees that each rings once.

An entry stays in the file until its ringing has ended, so one that a killed robot was ringing for
is not lost. Of the robots that share a home folder, the one that holds a lock does the ringing.
"""

import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any

from mochiface.core.model.effects import Outcome, Traced
from mochiface.core.model.errors import MochifaceError
from mochiface.disk.locks import locked
from mochiface.runtime.periodic import PeriodicTask
from mochiface.runtime.warnings import log
from mochiface.skills.context import Context, Service
from mochiface.skills.declaration import Result
from mochiface.skills.store import Store, StoreError
from mochiface.skills.timers.entries import MOST_ENTRIES, Entry, Now, TimersFile
from mochiface.skills.timers.notes import Countdowns, Missed
from mochiface.skills.timers.ringer import Ring, Ringer
from mochiface.skills.timers.uptime import boot_id, uptime

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect

_RINGING_POLL_SECONDS = 0.2
# A wait does not count a suspend or a change of the clock, so none is longer than this.
_LONGEST_WAIT_SECONDS = 5.0
_RETRY_SECONDS = 30
_TIME_GRACE_SECONDS = 60
_RECENT_SECONDS = 90
_STOPPING_EVENTS = ("touched", "stroked", "cancel")


class Timers(Service):
    """Any thread may use it. Its own thread starts only once there is a file.

    `uptime` and `boot` are here so that a test can replace them. `offered` are the ids among which
    the user was last asked to choose.
    """

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.uptime: Callable[[], float] = uptime
        self.boot: Callable[[], str] = boot_id
        self.offered: list[str] = []
        self.missed = Missed(context.runtime)
        self._store = Store(context, "timers", TimersFile)
        self._ringer, self._countdowns = Ringer(context), Countdowns(context.runtime)
        self._lock = threading.RLock()
        self._task: PeriodicTask | None = None
        self._is_running = self._is_told_to_stop = False
        self._ring_lock: ExitStack | None = None
        # What has rung and could not be saved as such, with its next time if it repeats.
        self._unsaved: dict[tuple[str, object], Entry | None] = {}
        self._retry_at = 0.0
        self._waiting_since: float | None = None
        self._stopped: tuple[list[Entry], float] = ([], 0)
        self._recent: tuple[str, Result, float] | None = None

    def start(self) -> None:
        self._is_running = True
        self.context.runtime.watcher.watch(self._store.path, self._wake)

    def close(self) -> None:
        with self._lock:
            self._is_running = False
        if self._task:
            self._task.close()
        with self._lock:
            self._release()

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

    def ringing(self) -> list[Entry]:
        """Those that have fallen due, whichever robot rings for them."""
        with self._lock:
            now, keys = self.now(), [ring.entry.key for ring in self._ringer.rings]
            return [each for each in self.known_entries() if each.key in keys or each.is_due(now)]

    def just_stopped(self) -> list[Entry]:
        entries, at = self._stopped
        return entries if self.uptime() - at < _RECENT_SECONDS else []

    def stop(self, entries: Sequence[Entry], *, is_snoozed: bool = False) -> None:
        """Ends their ringing, even if that cannot be saved. One that repeats will ring again."""
        with self._lock:
            self._finish(entries, self.now())
            self._stopped = ([] if is_snoozed else list(entries), self.uptime())
            self.missed.clear()

    def mention(self, entry: Entry, result: Result) -> Result:
        """Notes that `result` is about `entry`, so that "cancel that" can follow it."""
        self._recent = (entry.id, result, self.uptime())
        return result

    def just_mentioned(self) -> Entry | None:
        if self._recent is None:
            return None
        entry_id, result, at = self._recent
        if self.context.last_result is not result or self.uptime() - at > _RECENT_SECONDS:
            return None
        return next((each for each in self.known_entries() if each.id == entry_id), None)

    def on_effect(self, effect: "Effect") -> None:
        """Runs on the loop's thread, so it takes no lock."""
        if isinstance(effect, Traced) and effect.record["kind"] == "state":
            self._ringer.note_activity(self.uptime())
        elif isinstance(effect, Outcome) and effect.event is not self._ringer.own_cancel:
            is_stop = effect.event.name in _STOPPING_EVENTS
            if is_stop:
                self._is_told_to_stop = True
            if self._task and (is_stop or effect.event.name == "clock"):
                self._task.poke()

    def check(self) -> float | None:
        """Does what is due, and gives the seconds until there may be more, if ever."""
        with self._lock:
            now = self.now()
            if self._is_told_to_stop:
                self._is_told_to_stop = False
                # A touch that ends a conversation must not end what has not been heard yet.
                self.missed.clear()
                if heard := [r.entry for r in self._ringer.rings if r.first_sounded is not None]:
                    self.stop(heard)
            entries = self._follow_file(now)
            if self._ringer.rings and (over := self._ringer.update(now)):
                self._give_up(over, now)
            self._save_corrections(entries, now)
            self._warn_of_unknown_time(entries, now)
            tick = self._countdowns.update(entries, now)
            if self._ringer.rings:
                return _RINGING_POLL_SECONDS
            if not self._unsaved:
                self._release()
            lefts = [each.left(now) for each in entries if not each.is_paused]
            # One that is overdue is being rung by another robot, which may be killed.
            waits = [left if left > 0 else 1 for left in lefts if left is not None]
            if not (lefts or self._unsaved):
                return None
            return min(tick or _LONGEST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS, *waits)

    def _wake(self) -> None:
        with self._lock:
            if self._task:
                self._task.poke()
            elif self._is_running:
                self.context.runtime.loop.subscribe(self.on_effect)
                self._task = PeriodicTask("timers", self.check)
                self._task.start()

    def _current(self, file: TimersFile | None) -> list[Entry]:
        entries = [self._unsaved.get(each.key, each) for each in (file.timers if file else ())]
        # One that repeats may have rung several times since it could last be saved.
        while any(each and each.key in self._unsaved for each in entries):
            entries = [each and self._unsaved.get(each.key, each) for each in entries]
        return [each for each in entries if each]

    def _follow_file(self, now: Now) -> list[Entry]:
        """Starts and ends rings to match the file, and gives its entries."""
        entries = self.known_entries()
        if not self._ring_lock and any(each.is_due(now) for each in entries):
            self._acquire()
            entries = self.known_entries()
        keys = {each.key for each in entries}
        for ring in [ring for ring in self._ringer.rings if ring.entry.key not in keys]:
            self._ringer.remove(ring)
        keys -= {ring.entry.key for ring in self._ringer.rings}
        for entry in entries:
            if self._ring_lock and entry.key in keys and entry.is_due(now):
                self._ringer.add(entry, now)
        return entries

    def _acquire(self) -> None:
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

    def _give_up(self, rings: list[Ring], now: Now) -> None:
        for ring in rings:
            self.missed.add(ring.entry, now)
        self._finish([ring.entry for ring in rings], now)

    def _finish(self, entries: Sequence[Entry], now: Now) -> None:
        rings = {ring.entry.key: ring for ring in self._ringer.rings}
        standing = {each.key for each in self.known_entries()}
        for entry in [each for each in entries if each.key in standing]:
            seen = rings[entry.key].seen if entry.key in rings else now
            self._unsaved[entry.key] = entry.at and entry.next_after(max(entry.at, seen.local))
            if entry.key in rings:
                self._ringer.remove(rings[entry.key])
        self._retry_at = 0
        self._save_corrections([], now)

    def _save_corrections(self, entries: list[Entry], now: Now) -> None:
        is_stale = self._unsaved or any(each.corrected(now) != each for each in entries)
        if is_stale and now.uptime >= self._retry_at:
            try:
                self.change(lambda entries: [each.corrected(now) for each in entries])
            except StoreError:
                self._retry_at = now.uptime + _RETRY_SECONDS

    def _warn_of_unknown_time(self, entries: list[Entry], now: Now) -> None:
        warnings = self.context.runtime.warnings
        if all(each.left(now) is not None for each in entries):
            self._waiting_since = None
            warnings.clear("alarms")
        elif self._waiting_since is None:
            self._waiting_since = now.uptime
        elif now.uptime - self._waiting_since >= _TIME_GRACE_SECONDS:
            warnings.warn("alarms", "The time is not known, so alarms and reminders cannot ring.")
