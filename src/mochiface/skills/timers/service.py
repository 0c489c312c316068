"""One robot's timers, alarms and reminders: it sees that each rings, and rings once.

An entry stays in the file until its ringing has ended, so one that a killed robot was ringing for
is not lost. Of the robots that share a home folder, the one that holds a lock does the ringing.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mochiface.core.model.effects import Outcome, Traced
from mochiface.runtime.periodic import PeriodicTask
from mochiface.skills.context import Context
from mochiface.skills.declaration import Result
from mochiface.skills.timers.entries import Entry, Now
from mochiface.skills.timers.notes import Countdowns, Missed
from mochiface.skills.timers.ringer import Ring, Ringer
from mochiface.skills.timers.schedule import Schedule

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect

_RINGING_POLL_SECONDS = 0.2
# A wait does not count a suspend or a change of the clock, so none is longer than this.
_LONGEST_WAIT_SECONDS = 5.0
_TIME_GRACE_SECONDS = 60
_RECENT_SECONDS = 90
_STOPPING_EVENTS = ("touched", "stroked", "cancel")


class Timers(Schedule):
    """Any thread may use it. Its own thread starts only once there is a file.

    `offered` are the ids among which the user was last asked to choose.
    """

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.offered: list[str] = []
        self.missed = Missed(context.runtime)
        self._ringer, self._countdowns = Ringer(context), Countdowns(context.runtime)
        self._task: PeriodicTask | None = None
        self._is_running = self._is_told_to_stop = False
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

    @property
    def is_ringing(self) -> bool:
        """Whether this robot is ringing, or announcing what it missed. It never waits."""
        return bool(self._ringer.rings)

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

    def _give_up(self, rings: list[Ring], now: Now) -> None:
        for ring in rings:
            self.missed.add(ring.entry, now)
        self._finish([ring.entry for ring in rings], now)

    def _finish(self, entries: Sequence[Entry], now: Now) -> None:
        rings = {ring.entry.key: ring for ring in self._ringer.rings}
        standing = {each.key for each in self.known_entries()}
        for entry in [each for each in entries if each.key in standing]:
            seen = rings[entry.key].seen if entry.key in rings else now
            self._unsaved[entry.key] = entry.next_after(max(entry.at or seen.local, seen.local))
            if entry.key in rings:
                self._ringer.remove(rings[entry.key])
        self._retry_at = 0
        self._save_corrections([], now)

    def _warn_of_unknown_time(self, entries: list[Entry], now: Now) -> None:
        warnings = self.context.runtime.warnings
        if all(each.left(now) is not None for each in entries):
            self._waiting_since = None
            warnings.clear("alarms")
        elif self._waiting_since is None:
            self._waiting_since = now.uptime
        elif now.uptime - self._waiting_since >= _TIME_GRACE_SECONDS:
            warnings.warn("alarms", "The time is not known, so alarms and reminders cannot ring.")
