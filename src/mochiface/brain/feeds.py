"""Work that runs ahead of its reader, and the signal that abandons it."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

from mochiface.core.model.errors import MochifaceError

T = TypeVar("T")

log = logging.getLogger("mochiface")


class Stop:
    """Set once, from any thread. One with a `parent` is also set when that is."""

    def __init__(self, parent: "Stop | None" = None) -> None:
        self._event = threading.Event()
        self._lock = threading.Lock()
        self._calls: list[Callable[[], object]] = []
        if parent:
            parent.on(self.set)

    def is_set(self) -> bool:
        return self._event.is_set()

    def wait(self, seconds: float) -> bool:
        return self._event.wait(seconds)

    def set(self) -> None:
        with self._lock:
            self._event.set()
            calls, self._calls = self._calls, []
        for call in calls:
            call()

    def on(self, call: Callable[[], object]) -> None:
        """Calls back when it is set, or now if it has been. `call` must not block."""
        with self._lock:
            if not self._event.is_set():
                self._calls.append(call)
                return
        call()


class Feed(Generic[T]):
    """Draws `source` on a thread of its own, for any number of readers.

    `ended` is set when the source ends or fails, and at once when `stop` is. After that `items`
    and `error`, which is fit to show, stay as they are.
    """

    def __init__(self, source: Iterable[T], stop: Stop) -> None:
        self.items: list[T] = []
        self.error: str | None = None
        self.stop, self.ended = stop, Stop()
        self._news = threading.Condition()
        self._over = False
        stop.on(self._end)
        threading.Thread(
            target=self._draw, args=(source,), name="mochiface feed", daemon=True
        ).start()

    def wait(self, index: int, seconds: float | None = None) -> bool:
        """True once that item has come, or is sure never to come."""
        with self._news:
            return self._news.wait_for(lambda: index < len(self.items) or self._over, seconds)

    def __iter__(self) -> Iterator[T]:
        """Every item from the first, until stopped. A failure is raised after the last."""
        index = 0
        while self.wait(index) and index < len(self.items) and not self.stop.is_set():
            yield self.items[index]
            index += 1
        if self.error and not self.stop.is_set():
            raise MochifaceError(self.error)

    def _draw(self, source: Iterable[T]) -> None:
        try:
            for item in source:
                with self._news:
                    if self._over:
                        return
                    self.items.append(item)
                    self._news.notify_all()
        except Exception as error:
            self._end(None if self.stop.is_set() else reason_for(error))
        else:
            self._end()

    def _end(self, error: str | None = None) -> None:
        with self._news:
            if not self._over:
                self._over, self.error = True, error
                self._news.notify_all()
        self.ended.set()


def reason_for(error: Exception) -> str:
    """Words for a failure. One that nobody foresaw is logged, and shown only by its type."""
    if isinstance(error, MochifaceError):
        return str(error)
    log.error("A part of the brain failed.", exc_info=error)
    return f"Something went wrong in my head. It was a {type(error).__name__}."
