"""Keeps the character's weather reading true: of the place that is set, and recent."""

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from mochiface.bodies.body import Post
from mochiface.core.mind.world import WEATHER_KEEPS_MS
from mochiface.core.model.effects import Outcome
from mochiface.core.model.errors import MochifaceError
from mochiface.runtime.clock import WATCH_SECONDS
from mochiface.runtime.periodic import PeriodicTask
from mochiface.runtime.settings import Settings
from mochiface.runtime.warnings import Warnings

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect
    from mochiface.runtime.open_meteo import Place

REFRESH_SECONDS = 1800
FIRST_RETRY_SECONDS = 60


class Weather:
    """Fetches readings once a place is set, and withdraws any reading that has gone bad.

    Ages are by the wall clock, `now`, since the character's own time stops during a suspend.
    """

    def __init__(
        self,
        settings: Callable[[], Settings],
        post: Post,
        warnings: Warnings,
        now: Callable[[], float] = time.time,
    ) -> None:
        self._settings, self._post, self._warnings, self._now = settings, post, warnings, now
        self.task = PeriodicTask("weather", self.check)
        self._lock = threading.Lock()
        self._found: tuple[object, Place] | None = None
        self._reading: tuple[object, float, dict[str, Any]] | None = None
        self._tried_at = self._wait_seconds = 0.0
        self._retry_seconds = FIRST_RETRY_SECONDS

    def reading(self) -> dict[str, Any] | None:
        """The fields of the latest `weather` event, whoever sent it, while it is good."""
        source, read_at, fields = self._reading or (None, 0, None)
        is_recent = abs(self._now() - read_at) * 1000 < WEATHER_KEEPS_MS
        return fields if is_recent and source == _source(self._settings()) else None

    def home(self, settings: Settings) -> "Place":
        """Where the place of these settings is. It is searched for once."""
        from mochiface.runtime.open_meteo import locate

        found = self._found
        if not found or found[0] != _source(settings):
            found = self._found = (_source(settings), locate(settings.place, settings.weather))
        return found[1]

    def on_effect(self, effect: "Effect") -> None:
        if isinstance(effect, Outcome) and effect.accepted and effect.event.name == "weather":
            reading = (_source(self._settings()), self._now(), effect.event.fields)
            self._reading = reading if "temperature_c" in effect.event.fields else None

    def on_settings(self, old: Settings, new: Settings) -> None:
        if _source(old) != _source(new):
            with self._lock:
                self._withdraw()
                self._retry_seconds = FIRST_RETRY_SECONDS
                self._warnings.clear("weather")
            self.task.poke()

    def check(self) -> float:
        if self._reading and not self.reading():
            self._withdraw()
        settings = self._settings()
        if settings.place.strip() and not 0 <= self._now() - self._tried_at < self._wait_seconds:
            self._fetch(settings)
        return WATCH_SECONDS

    def _withdraw(self) -> None:
        self._reading, self._wait_seconds = None, 0
        self._post("weather")

    def _fetch(self, settings: Settings) -> None:
        from mochiface.runtime.open_meteo import current_weather

        fields, problem = None, ""
        self._tried_at, self._wait_seconds = self._now(), self._retry_seconds
        try:
            fields = current_weather(self.home(settings), settings.weather)
        except MochifaceError as error:
            problem = f"No weather for {settings.place.strip()}. {error}"
        with self._lock:
            if _source(settings) != _source(self._settings()):
                self._wait_seconds = 0  # The place was changed while the service was answering.
            elif fields:
                self._post("weather", **fields)
                self._warnings.clear("weather")
                self._wait_seconds, self._retry_seconds = REFRESH_SECONDS, FIRST_RETRY_SECONDS
            else:
                self._warnings.warn("weather", problem)
                self._retry_seconds = min(2 * self._retry_seconds, REFRESH_SECONDS)


def _source(settings: Settings) -> object:
    return settings.place.strip(), settings.weather
