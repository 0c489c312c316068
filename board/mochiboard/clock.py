"""Time that never wraps, from ticks that do."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable

# A board's ticks wrap at 2^30. Where they wrap later, their low bits behave the same.
_TICKS = 0x3FFFFFFF


class Clock:
    """`uptime_ms` counts from the start, and `now_ms` is the character's time, which can pause."""

    def __init__(self, ticks_ms: Callable[[], int]) -> None:
        self.ticks_ms = ticks_ms
        self._ticks = ticks_ms() & _TICKS
        self.uptime_ms = self.now_ms = 0

    def advance(self, paused: bool) -> None:
        ticks = self.ticks_ms() & _TICKS
        elapsed_ms = ticks - self._ticks & _TICKS
        self._ticks = ticks
        self.uptime_ms += elapsed_ms
        if not paused:
            self.now_ms += elapsed_ms

    def uptime_at(self, ticks: int) -> int:
        """The uptime of a reading taken within days of the last `advance`, before or after it."""
        ahead_ms = (ticks & _TICKS) - self._ticks & _TICKS
        return self.uptime_ms + (ahead_ms - _TICKS - 1 if ahead_ms > _TICKS // 2 else ahead_ms)
