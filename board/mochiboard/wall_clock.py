"""The time of day, from NTP over Wi-Fi. A board's own calendar starts from nothing at power-on."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any

    from .console import Console

_JOIN_MS, _AGAIN_MS, _LONGEST_WAIT_MS = 30_000, 3_600_000, 900_000
_EARLIEST_YEAR = 2025
_NO_RADIO = "Wi-Fi does not start. A board without PSRAM may lack the memory"

# Summer time starts and ends on the first Sunday from this month and day, at this hour of winter
# time. Europe alone goes by UTC.
_SUMMERS = {
    "eu": ((3, 25, 1), (10, 25, 1)),
    "us": ((3, 8, 2), (11, 1, 1)),
    "au": ((10, 1, 2), (4, 1, 2)),
    "nz": ((9, 24, 2), (4, 1, 2)),
}


class WallClock:
    """`due_ms` is the uptime at which `poll` next does anything.

    Raises ImportError on a board with no Wi-Fi.
    """

    def __init__(self, options: dict[str, Any], console: Console) -> None:
        import network
        import ntptime

        self._network, self._ntp = network, ntptime
        self.due_ms = 0
        self._options, self._console = options, console
        self._station: Any = None
        self._joining_until_ms: int | None = None
        self._wait_ms = 15_000
        self._advice = ""
        self._is_lost = False

    def poll(self, uptime_ms: int) -> int | None:
        """Milliseconds since local midnight, each time that a server has told them."""
        if uptime_ms < self.due_ms:
            return None
        try:
            if not self._join(uptime_ms):
                self.due_ms = uptime_ms + 500
                return None
            self._advice = "Check NTP_HOST in config.py"
            self._ntp.host = self._options["NTP_HOST"]
            utc = self._ntp.time()
            # `ntptime` counts from the same year as `gmtime`, which is 1970 or 2000.
            if time.gmtime(utc)[0] < _EARLIEST_YEAR:
                raise OSError
        except (OSError, RuntimeError, OverflowError, ValueError, IndexError):
            self._give_up(uptime_ms)
            return None
        self._is_lost, self._wait_ms = False, 15_000
        winter = utc + round(self._options["UTC_OFFSET_HOURS"] * 60) * 60
        rule = self._options["SUMMER_TIME"]
        summer = rule and _is_summer(rule, utc if rule == "eu" else winter)
        # Asking just after each hour catches the change to and from summer time.
        self.due_ms = uptime_ms + _AGAIN_MS - winter % 3600 * 1000 + 5000
        return int((winter + (3600 if summer else 0)) % 86400 * 1000)

    def _join(self, uptime_ms: int) -> bool:
        self._advice = _NO_RADIO
        station = self._station = self._station or self._network.WLAN(self._network.STA_IF)
        station.active(True)
        self._advice = "Check WIFI_NAME and WIFI_PASSWORD in config.py"
        if station.isconnected():
            self._joining_until_ms = None
            return True
        if self._joining_until_ms is None:
            self._joining_until_ms = uptime_ms + _JOIN_MS
            # The driver refuses to connect while it is still trying to.
            station.disconnect()
            station.connect(self._options["WIFI_NAME"], self._options["WIFI_PASSWORD"])
        elif uptime_ms >= self._joining_until_ms:
            raise OSError
        return False

    def _give_up(self, uptime_ms: int) -> None:
        self._joining_until_ms = None
        self.due_ms = uptime_ms + self._wait_ms
        self._wait_ms = min(2 * self._wait_ms, _LONGEST_WAIT_MS)
        if not self._is_lost:
            self._is_lost = True
            self._console.complain("time", f"Cannot learn the time. {self._advice}. Trying again.")


def _is_summer(rule: str, seconds: int) -> bool:
    _, month, day, hour, _, _, weekday = time.gmtime(seconds)[:7]

    def has_come(in_month: int, from_day: int, at_hour: int) -> bool:
        sunday = from_day + (day + 6 - weekday - from_day) % 7
        return (month, day, hour) >= (in_month, sunday, at_hour)

    start, end = _SUMMERS[rule]
    return (has_come(*start) != has_come(*end)) == (start < end)
