"""What the robots of one hub share. A robot that is alone has all of it to itself."""

import threading
from typing import TYPE_CHECKING

from mochiface.async_loop import AsyncLoop
from mochiface.runtime.runtime import Runtime

if TYPE_CHECKING:
    from mochiface.models.pool import ModelPool
    from mochiface.voice.brain import Brain


class Shared:
    """The asyncio loop, and the models once a robot has a brain."""

    def __init__(self) -> None:
        self.tasks = AsyncLoop()
        self._pool: ModelPool | None = None
        self._lock = threading.Lock()

    def make_brain(self, runtime: Runtime, download: bool) -> "Brain":
        from mochiface.models.pool import ModelPool
        from mochiface.voice.brain import Brain

        with self._lock:
            self._pool = self._pool or ModelPool()
        return Brain(runtime, self._pool, download)

    def close(self) -> None:
        self.tasks.close()
