"""Draws previews one at a time in a worker process, and keeps the latest within a bound."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor

from mochiface.packs.entries import Entry
from mochiface.packs.library import LoadedPacks
from mochiface.paint.cache import ByteCache
from mochiface.server.studio import preview_jobs
from mochiface.server.studio.unsaved_looks import UnsavedLooks
from mochiface.worker import WorkerProcess

_CACHE_BYTES = 1_500_000
_IDLE_SECONDS = 60


class PreviewRenderer:
    """Call it from the server's event loop alone. The process ends when it has long been idle."""

    def __init__(self, unsaved: UnsavedLooks) -> None:
        self._unsaved = unsaved
        self._thread = ThreadPoolExecutor(1, "mochiface previews")
        self._cache: ByteCache[bytes] = ByteCache(_CACHE_BYTES)
        self._worker: WorkerProcess | None = None
        self._loaded: LoadedPacks | None = None
        self._loaded_drafts: list[Entry] = []
        self._idle: asyncio.TimerHandle | None = None

    async def draw(self, key: Hashable | None, job: Callable[[], bytes]) -> bytes:
        """Runs a job in the worker, which has the unsaved looks too. A `key` caches the result."""
        if cached := self._cache.get(key):
            return cached
        if self._idle:
            self._idle.cancel()
        loop = asyncio.get_running_loop()
        self._idle = loop.call_later(_IDLE_SECONDS, self._thread.submit, self._stop_worker)
        packs, drafts = self._unsaved.saved, self._unsaved.drafts()
        data = await loop.run_in_executor(self._thread, self._draw_in_worker, packs, drafts, job)
        return data if key is None else self._cache.put(key, data, len(data))

    def close(self) -> None:
        """Any thread may call this."""
        self._thread.submit(self._stop_worker)
        self._thread.shutdown(wait=False)

    def _draw_in_worker(
        self, packs: LoadedPacks, drafts: list[Entry], job: Callable[[], bytes]
    ) -> bytes:
        if not (self._worker and self._worker.is_alive):
            self._stop_worker()
            self._worker = WorkerProcess()
        if packs is not self._loaded or drafts != self._loaded_drafts:
            # The files themselves will not do: a broken one has its last good version here.
            entries = (entry for kind in packs.entries.values() for entry in kind.values())
            own = [each for each in entries if each.origin == "yours"]
            self._worker.run(preview_jobs.load, [*drafts, *own])
            self._loaded, self._loaded_drafts = packs, drafts
        return self._worker.run(job)

    def _stop_worker(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker = self._loaded = None
