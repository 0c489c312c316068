"""A clock that nobody can set and that goes on through a suspend, unlike `time.monotonic`."""

import secrets
import sys
import time
from functools import cache
from pathlib import Path


def uptime() -> float:
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    if sys.platform == "darwin":
        return time.clock_gettime(time.CLOCK_MONOTONIC)
    return time.monotonic()


@cache
def boot_id() -> str:
    """Readings of `uptime` can be compared while this is the same.

    Where the system does not name its boot, it is the same only within this process.
    """
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    except OSError:
        return secrets.token_hex(8)
