"""Work that comes round again and again, off the loop."""

import threading
from collections.abc import Callable

from mochiface.runtime.warnings import log


class PeriodicTask:
    """Calls `work`, which returns the seconds until its next turn, or None to wait for `poke`."""

    def __init__(self, name: str, work: Callable[[], float | None]) -> None:
        self._work = work
        self._poked = threading.Event()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name=f"mochiface {name}", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def poke(self) -> None:
        self._poked.set()

    def close(self) -> None:
        self._closed = True
        self._poked.set()
        if self._thread.is_alive():
            self._thread.join(timeout=1)

    def _run(self) -> None:
        while not self._closed:
            try:
                seconds = self._work()
            except Exception:
                log.exception("%s failed, and will be tried again.", self._thread.name)
                seconds = 60
            self._poked.wait(seconds)
            self._poked.clear()
