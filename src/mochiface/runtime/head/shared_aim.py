"""A running robot's one aim, which every head and every drawn robot follows."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from mochiface.core.model.frames import Frame
from mochiface.packs.gestures import Position
from mochiface.runtime.loop import Loop

from .aim import Aim

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect


class SharedAim:
    """Any thread may use it. While nothing follows it, it does no work and asks for no frames."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._aim = Aim(loop.engine)
        self._lock, self._joining = threading.Lock(), threading.Lock()
        self._followers: tuple[Callable[[], None], ...] = ()
        loop.subscribe(self._on_effect)

    @property
    def is_followed(self) -> bool:
        return bool(self._followers)

    @contextmanager
    def following(self, wake: Callable[[], None]) -> Iterator[None]:
        """`wake` is called, from any thread, when `target` is worth asking for again."""
        with self._joining:
            self._followers += (wake,)
            self._loop.watch(self._on_frame)
        try:
            yield
        finally:
            with self._joining:
                self._followers = tuple(each for each in self._followers if each is not wake)
                if not self._followers:
                    self._loop.unwatch(self._on_frame)

    def target(self) -> tuple[Position, bool]:
        """Where to point now, and whether that may change with no `wake`."""
        with self._lock:
            now_ms = self._loop.now_ms()
            return self._aim.target(now_ms), now_ms < self._aim.busy_until_ms

    def hold(self, position: Position, seconds: float) -> None:
        self._tell(lambda now_ms: self._aim.hold(position, now_ms, round(1000 * seconds)))

    def _on_frame(self, frame: Frame) -> None:
        self._tell(lambda now_ms: self._aim.on_frame(frame, now_ms))

    def _on_effect(self, effect: "Effect") -> None:
        if self._followers:
            self._tell(lambda now_ms: self._aim.on_effect(effect, now_ms))

    def _tell(self, news: Callable[[int], None]) -> None:
        with self._lock:
            before_ms = self._aim.busy_until_ms
            news(self._loop.now_ms())
            is_news = self._aim.busy_until_ms != before_ms
        for wake in self._followers if is_news else ():
            wake()
