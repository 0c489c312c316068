"""The display task: paints what is in its inbox, and keeps a panel going that comes and goes."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING

from mochiface.core.model.numbers import NEVER, ONE

from .painter import Painter, keep_heap_end_clear
from .panel import Panel

if TYPE_CHECKING:
    from typing import Any

    from mochiface.core.model.frames import Frame

    from .clock import Clock
    from .console import Console

_RETRY_MS = 2000


class Display:
    """`inbox` holds one frame, or a host's screen and brightness. A newer one pushes it out."""

    def __init__(
        self, options: dict[str, Any], folder: str, clock: Clock, console: Console
    ) -> None:
        self.inbox: deque[Frame | tuple[bytes, int]] = deque((), 1)  # noqa: RUF037
        self.height: int = options["DISPLAY_HEIGHT"]
        self._clock, self._console = clock, console
        self._panel = Panel(options)
        self._brightness = ONE
        self._retry_ms = 0
        self._is_lost = False
        self.painter = Painter(self.height, folder + "sprites.bin")

    def tick(self) -> None:
        is_due = self._clock.uptime_ms >= self._retry_ms
        if self.inbox:
            frame = self.inbox.popleft()
            if isinstance(frame, tuple):
                self.painter.screen[:], self._brightness = frame
                self.painter.forget()
            else:
                is_new = self._paint(frame) or frame.brightness != self._brightness
                self._brightness = frame.brightness
                if not (is_new or is_due):
                    return
        elif not is_due:
            return
        try:
            if is_due:
                self._panel.start(self.painter.screen, self._brightness)
                self._retry_ms = NEVER
                if self._is_lost:
                    self._is_lost = False
                    self._console.note("display")
            elif self._retry_ms == NEVER:
                self._panel.show(self.painter.screen, self._brightness)
        except (OSError, ValueError) as error:
            self._retry_ms = self._clock.uptime_ms + _RETRY_MS
            if not self._is_lost:
                self._is_lost = True
                self._console.complain(
                    "display",
                    f"The display does not answer ({error}). Check its wires, and SDA_PIN, "
                    "SCL_PIN and DISPLAY_ADDRESS in config.py. Trying again.",
                )

    def _paint(self, frame: Frame) -> bool:
        try:
            return self.painter.paint(frame)
        except MemoryError:
            # Sprites lie scattered over the heap, and can leave no gap wide enough for a new one.
            self.painter.forget()
            keep_heap_end_clear()
            return self.painter.paint(frame)

    def close(self) -> None:
        """Leaves the panel dark, since a still picture would burn in."""
        try:
            if self._retry_ms == NEVER:
                self._panel.stop()
        except OSError:
            pass  # It has gone, and is dark already.
