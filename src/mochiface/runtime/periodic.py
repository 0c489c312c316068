"""Work that is done again and again, on a thread of its own."""

import threading
from collections.abc import Callable

from mochiface.runtime.warnings import log


class PeriodicTask:
    """Calls `work`, which returns the seconds until its next call, or None to wait for `poke`.

    The first call comes after `first_seconds`. `cleanup` is called on the same thread,
    after the last call.
    """

    def __init__(
        self,
        name: str,
        work: Callable[[], float | None],
        *,
        first_seconds: float = 0,
        cleanup: Callable[[], None] = lambda: None,
    ) -> None:
        self._work, self._first_seconds, self._cleanup = work, first_seconds, cleanup
        self._poked = threading.Event()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name=f"mochiface {name}", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def poke(self) -> None:
        """Has `work` called soon, without waiting out its time."""
        self._poked.set()

    def close(self) -> None:
        self._closed = True
        self._poked.set()
        if self._thread.is_alive() and self._thread is not threading.current_thread():
            self._thread.join(timeout=1)

    def _run(self) -> None:
        seconds: float | None = self._first_seconds
        while True:
            self._poked.wait(seconds)
            self._poked.clear()
            if self._closed:
                break
            try:
                seconds = self._work()
            except Exception:
                log.exception("%s failed, and will be tried again.", self._thread.name)
                seconds = 60
        self._cleanup()
