"""Has previews drawn one at a time in a process apart, and keeps the latest within a bound."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor

from mochiface.packs.library import Shelf
from mochiface.paint.cache import ByteCache
from mochiface.server.apart import Apart
from mochiface.server.studio import drawing

_CACHE_BYTES = 1_500_000
_IDLE_SECONDS = 60


class Easel:
    """Call it from the server's event loop alone. The process ends when it has long been idle."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "mochiface previews")
        self._kept: ByteCache[bytes] = ByteCache(_CACHE_BYTES)
        self._apart: Apart | None = None
        self._stocked: Shelf | None = None
        self._idle: asyncio.TimerHandle | None = None

    async def draw(self, key: Hashable | None, shelf: Shelf, job: Callable[[], bytes]) -> bytes:
        """Runs `job` apart, with `drawing` stocked. With a `key`, its result is kept for a time."""
        if kept := self._kept.get(key):
            return kept
        if self._idle:
            self._idle.cancel()
        loop = asyncio.get_running_loop()
        self._idle = loop.call_later(_IDLE_SECONDS, self._thread.submit, self._rest)
        data = await loop.run_in_executor(self._thread, self._paint, shelf, job)
        return data if key is None else self._kept.put(key, data, len(data))

    def close(self) -> None:
        """Any thread may call this."""
        self._thread.submit(self._rest)
        self._thread.shutdown(wait=False)

    def _paint(self, shelf: Shelf, job: Callable[[], bytes]) -> bytes:
        if not (self._apart and self._apart.is_alive):
            self._rest()
            self._apart = Apart()
        if shelf is not self._stocked:
            # The files themselves will not do: a broken one has its last good version here.
            entries = (entry for kind in shelf.entries.values() for entry in kind.values())
            self._apart.run(drawing.stock, [each for each in entries if each.origin == "yours"])
            self._stocked = shelf
        return self._apart.run(job)

    def _rest(self) -> None:
        if self._apart:
            self._apart.close()
        self._apart = self._stocked = None
