"""A page as the robot's microphone."""

import queue
from collections.abc import Callable
from contextlib import suppress

from mochiface.bodies.body import SAMPLE_RATE
from mochiface.core.model.errors import MochifaceError

MOST_BLOCK_BYTES = 2 * SAMPLE_RATE
_MOST_BLOCKS_WAITING = 100
_LOOK_SECONDS = 0.25


class PageMicrophone:
    """Hands on the samples that a page sends. `has_no_echo` says if its browser cancels echo."""

    def __init__(self, has_no_echo: Callable[[], bool]) -> None:
        self._has_no_echo = has_no_echo
        self._blocks: queue.Queue[bytes] = queue.Queue(_MOST_BLOCKS_WAITING)

    @property
    def cancels_echo(self) -> bool:
        return self._has_no_echo()

    def add(self, samples: bytes) -> None:
        """What comes faster than it can be heard is dropped."""
        if len(samples) % 2 or len(samples) > MOST_BLOCK_BYTES:
            raise MochifaceError("Send mono 16-bit samples at 16 kHz, at most a second at a time.")
        with suppress(queue.Full):
            self._blocks.put_nowait(samples)

    def record(self, hear: Callable[[bytes], bool]) -> None:
        while hear(self._next()):
            pass

    def _next(self) -> bytes:
        try:
            return self._blocks.get(timeout=_LOOK_SECONDS)
        except queue.Empty:
            return b""
