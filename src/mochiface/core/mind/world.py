"""What the character knows of its surroundings. It never guesses at what it has not been told."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.numbers import NEVER, TURN, fixed
from ..model.rules import parse_hours, parse_time

if TYPE_CHECKING:
    from ..model.context import Context
    from ..model.events import Event
    from ..model.looks import Values

WEATHER_KEEPS_MS = 2 * 3_600_000
_MINUTE_MS = 60_000
_DAY_MS = 24 * 3_600_000

# The glyph for each range of WMO weather codes.
SKIES = (
    (0, 1, "sun"),
    (2, 3, "cloud"),
    (45, 48, "fog"),
    (51, 57, "drizzle"),
    (61, 67, "rain"),
    (71, 77, "snow"),
    (80, 82, "rain"),
    (85, 86, "snow"),
    (95, 99, "thunder"),
)


class World:
    """`attended_ms` is the last touch or talk. `away_ms` is how long the latest face was away."""

    def __init__(self, context: Context, now_ms: int) -> None:
        self._context = context
        self.docked = False
        self.in_view_since_ms: int | None = None
        self.away_ms = 0
        self.attended_ms = now_ms
        self.weather_until_ms = -NEVER
        self._lost_ms = now_ms
        self._midnight_ms: int | None = None
        self._weather: tuple[int, int] = (0, -1)

    def notice(self, event: Event, now_ms: int) -> None:
        name, fields = event.name, event.fields
        if name == "face_seen" and self.in_view_since_ms is None:
            self.in_view_since_ms, self.away_ms = now_ms, now_ms - self._lost_ms
        elif name == "face_seen":
            self.away_ms = 0
        elif name == "face_lost" and self.in_view_since_ms is not None:
            self.in_view_since_ms, self._lost_ms = None, now_ms
        elif name == "clock":
            self._midnight_ms = now_ms - parse_time(fields["time"]) if "time" in fields else None
        elif name == "weather" and "temperature_c" not in fields:
            self.weather_until_ms = -NEVER
        elif name == "weather":
            self._weather = (fixed(fields["temperature_c"]), int(fields.get("code", -1)))
            self.weather_until_ms = now_ms + WEATHER_KEEPS_MS

    def note_handling(self, event: Event, now_ms: int) -> None:
        """Comes after the event's own reaction, whose conditions are about the time before it."""
        if event.name in ("docked", "undocked"):
            self.docked = event.name == "docked"
        elif event.name in ("touched", "stroked", "picked_up", "put_down", "shaken"):
            self.attended_ms = now_ms

    def time_of_day_ms(self, now_ms: int) -> int | None:
        return None if self._midnight_ms is None else (now_ms - self._midnight_ms) % _DAY_MS

    def is_quiet(self, now_ms: int) -> bool:
        time_ms = self.time_of_day_ms(now_ms)
        start_ms, end_ms = parse_hours(self._context.settings["quiet_hours"])
        if time_ms is None:
            return False
        return (time_ms - start_ms) % _DAY_MS < (end_ms - start_ms) % _DAY_MS

    def readings(self, now_ms: int) -> tuple[Values, int]:
        """The values that cards show, and when they next change."""
        settings, glyphs = self._context.settings, self._context.library.glyphs
        values: Values = {"time": "--:--", "half": "", "hour": 0, "minute": 0}
        values.update({"temperature": "--", "sky": glyphs["thermometer"]})
        due_ms = NEVER

        time_ms = self.time_of_day_ms(now_ms)
        if time_ms is not None:
            minutes = time_ms // _MINUTE_MS
            hour, minute = divmod(minutes, 60)
            if settings["clock_hours"] == 12:
                values["time"] = f"{(hour - 1) % 12 + 1}:{minute:02d}"
                values["half"] = "AM" if hour < 12 else "PM"
            else:
                values["time"] = f"{hour:02d}:{minute:02d}"
            values["hour"], values["minute"] = minutes % 720 * TURN // 720, minute * TURN // 60
            due_ms = now_ms + _MINUTE_MS - time_ms % _MINUTE_MS

        if now_ms < self.weather_until_ms:
            degrees, code = self._weather
            if settings["units"] == "fahrenheit":
                values["temperature"] = f"{(degrees * 9 // 5 + 128 >> 8) + 32}°F"
            else:
                values["temperature"] = f"{degrees + 128 >> 8}°C"
            for first, last, sky in SKIES:
                if first <= code <= last:
                    values["sky"] = glyphs[sky]
            due_ms = min(due_ms, self.weather_until_ms)
        return values, due_ms
