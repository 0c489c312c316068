"""A mute that ends by itself, and that timers, alarms and reminders ring through.

Its end is kept in a file, because the mute is saved in the settings and so outlasts a restart.
"""

import threading
from contextlib import suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from pydantic import AwareDatetime

from mochiface.core.model.effects import Outcome
from mochiface.core.model.events import Event
from mochiface.packs.documents import Spec
from mochiface.runtime.periodic import PeriodicTask
from mochiface.skills.context import Context, Service
from mochiface.skills.store import Store, StoreError
from mochiface.skills.timers.service import Timers

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect

_POLL_SECONDS = 2.0
# The sound is back this long before something rings, so that its first words are heard.
_LEAD_SECONDS = 3.0


class MuteFile(Spec):
    until: AwareDatetime | None = None


class TimedMute(Service):
    """Any thread may use it. Its own thread starts only once there has been such a mute."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._store = Store(context, "mute", MuteFile)
        self._lock = threading.Lock()
        self._task: PeriodicTask | None = None
        self._until: float | None = None
        self._is_running = self._is_muting = self._is_overruled = False
        self._sent: set[Event] = set()

    def start(self) -> None:
        with self._lock, suppress(StoreError):
            self._is_running = True
            if (saved := self._store.read()) and saved.until:
                self._is_muting = self.context.runtime.snapshot().settings["mute"]
                self._is_overruled = not (self._is_muting or self._is_ring_near())
                self._follow(saved.until.timestamp())

    def close(self) -> None:
        with self._lock:
            self._is_running = False
        if self._task:
            self._task.close()

    def begin(self, seconds: float) -> None:
        """If its end cannot be saved, it raises a `StoreError` and does not mute."""
        until = self.context.clock() + seconds
        with self._lock:
            self._store.change(lambda _: MuteFile(until=datetime.fromtimestamp(round(until), UTC)))
            self._is_overruled = False
            self._follow(until)
            self._set_mute(not self._is_ring_near())
        self.context.runtime.loop.wait_until_handled()

    def seconds_left(self) -> float | None:
        until = None if self._is_overruled else self._until
        return None if until is None else max(1, until - self.context.clock())

    def on_effect(self, effect: "Effect") -> None:
        """Anyone else's word on the mute stands. It runs on the loop's thread, with no lock."""
        if isinstance(effect, Outcome) and effect.event.name == "settings":
            if effect.event in self._sent:
                self._sent.remove(effect.event)
                if not effect.accepted:
                    self._is_muting = not effect.event.fields["mute"]  # So it is sent again.
            elif effect.accepted and "mute" in effect.event.fields and self._task:
                self._is_overruled = True
                self._task.poke()

    def check(self) -> float | None:
        """Does what is due, and gives the seconds until there may be more, if ever."""
        with self._lock:
            if self._until is None:
                return None
            left = self._until - self.context.clock()
            is_wanted = left > 0 and not self._is_ring_near()
            if not self._is_overruled and is_wanted != self._is_muting:
                self._set_mute(is_wanted)
                # The end stays in the file until the settings have been saved.
                return _POLL_SECONDS
            if left > 0 and not self._is_overruled:
                return min(left, _POLL_SECONDS)
            self._until = None
            with suppress(StoreError):
                self._store.change(lambda _: MuteFile())
            return None

    def _follow(self, until: float) -> None:
        self._until = until
        if self._task:
            self._task.poke()
            return
        self._task = PeriodicTask("mute", self.check)
        self.context.runtime.loop.subscribe(self.on_effect)
        if self._is_running:
            self._task.start()

    def _is_ring_near(self) -> bool:
        """One that is ringing is still due."""
        seconds = self.context.service(Timers).seconds_until_due()
        return seconds is not None and seconds <= _LEAD_SECONDS

    def _set_mute(self, is_on: bool) -> None:
        self._is_muting, event = is_on, self.context.runtime.event("settings", {"mute": is_on})
        self._sent.add(event)
        self.context.runtime.loop.post(event)
