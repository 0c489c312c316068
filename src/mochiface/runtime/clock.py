"""Tells the character the time of day, but only a time that can be trusted."""

import subprocess
import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from mochiface.bodies.body import Post

# How soon a suspend, or any other jump of the wall clock, is noticed.
WATCH_SECONDS = 5
_UNSET_SECONDS = 30
_MODEL = Path("/proc/device-tree/model")
_EARLIEST_YEAR = 2025
_DAY_SECONDS = 86400


def is_raspberry_pi() -> bool:
    return _MODEL.exists() and b"Raspberry Pi" in _MODEL.read_bytes()


def is_synchronised() -> bool:
    command = ["timedatectl", "show", "--property=NTPSynchronized", "--value"]
    try:
        return subprocess.run(command, capture_output=True, timeout=5).stdout.strip() == b"yes"
    except (OSError, subprocess.TimeoutExpired):
        return False


def time_is_valid() -> bool:
    """A Pi has no battery clock, and wakes at the time it was switched off until NTP says."""
    return is_synchronised() if is_raspberry_pi() else datetime.now().year >= _EARLIEST_YEAR


class Clock:
    """Posts `clock` once the time is valid, and again whenever it jumps, as in summer time."""

    def __init__(
        self,
        post: Post,
        is_valid: Callable[[], bool] = time_is_valid,
        now: Callable[[], datetime] = datetime.now,
        steady: Callable[[], float] = time.monotonic,
    ) -> None:
        self._post, self._is_valid, self._now, self._steady = post, is_valid, now, steady
        self._midnight: float | None = None

    @property
    def is_set(self) -> bool:
        """Whether this machine's own date and time can be trusted."""
        return self._midnight is not None

    def check(self) -> float:
        if hasattr(time, "tzset"):
            time.tzset()  # Otherwise a change of this machine's time zone would need a restart.
        # A clock that has been set keeps good time, also after the network has gone.
        if self.is_set or self._is_valid():
            now = self._now()
            midnight = self._steady() - (now.hour * 3600 + now.minute * 60 + now.second)
            moved = 60 if self._midnight is None else (midnight - self._midnight) % _DAY_SECONDS
            if 2 < moved < _DAY_SECONDS - 2:
                self._midnight = midnight
                self._post("clock", time=f"{now:%H:%M:%S}")
        return WATCH_SECONDS if self.is_set else _UNSET_SECONDS
