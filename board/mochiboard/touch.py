"""A touch pin. A tap is `touched`. A hand that rests, or rubs to and fro, is `stroked`."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING

import machine

from mochiface.core.model.numbers import NEVER

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .clock import Clock

_BOUNCE_MS, _STROKE_MS, _RUB_GAP_MS, _STROKE_AGAIN_MS = 30, 600, 400, 2000
_RUB_CONTACTS = 3
_EDGES = 16
# Foil is measured once the sensor has settled, and again if it seems touched for too long.
_SETTLE_MS, _STUCK_MS = 300, 30_000


class Touch:
    """The first edge counts at once. The next 30 ms count only for where they leave the pin."""

    def __init__(self, pin: int, kind: str, clock: Clock, post: Callable[[str], None]) -> None:
        self._clock, self._post = clock, post
        self._edges: deque[tuple[int, bool]] = deque((), _EDGES)  # noqa: RUF037
        self._level = self._is_down = self._is_stroking = False
        self._steady_ms = self._released_ms = self._stroked_ms = -NEVER
        self._held_ms = NEVER
        self._contacts = 0
        self._foil = None
        self._down_value = int(kind == "pad")
        if kind == "bare":
            self._foil = machine.TouchPad(machine.Pin(pin))
            self._untouched = -1
            self._measure_ms = clock.uptime_at(clock.ticks_ms()) + _SETTLE_MS
        else:
            pull = machine.Pin.PULL_DOWN if kind == "pad" else machine.Pin.PULL_UP
            self._pin = machine.Pin(pin, machine.Pin.IN, pull)
            self._pin.irq(self._interrupt, machine.Pin.IRQ_RISING | machine.Pin.IRQ_FALLING)

    def poll(self) -> None:
        clock = self._clock
        while self._edges:
            ticks, level = self._edges.popleft()
            self._change(level, clock.uptime_at(ticks))
        if self._foil:
            self._feel(self._foil)
        if self._is_down or self._level:
            self._advance(clock.uptime_ms)

    def _interrupt(self, pin: Any) -> None:
        self._edges.append((self._clock.ticks_ms(), pin.value() == self._down_value))

    def _feel(self, foil: Any) -> None:
        """A finger lowers the reading on an ESP32, and raises it on an S2 or S3."""
        now_ms = self._clock.uptime_ms
        try:
            reading = foil.read() << 8
        except ValueError:
            reading = 0  # A firm touch takes it that low, which an ESP32 calls an error.
        if now_ms >= self._measure_ms:
            self._untouched = reading
            self._measure_ms = NEVER
        elif self._untouched < 0:
            return
        change = reading - self._untouched
        level = abs(change) > self._untouched // (8 if self._level else 5)
        if not level:
            self._untouched += change >> 8  # It drifts with the weather.
        if level != self._level:
            self._measure_ms = now_ms + _STUCK_MS if level else NEVER
            self._change(level, now_ms)

    def _change(self, level: bool, at_ms: int) -> None:
        self._advance(at_ms)
        self._level = level
        if at_ms >= self._steady_ms:
            self._follow(at_ms)

    def _advance(self, now_ms: int) -> None:
        while True:
            due_ms = min(self._held_ms, NEVER if self._level == self._is_down else self._steady_ms)
            if due_ms > now_ms:
                return
            if due_ms == self._held_ms:
                self._held_ms = now_ms + _STROKE_AGAIN_MS
                self._stroke(due_ms)
            else:
                self._follow(due_ms)

    def _follow(self, at_ms: int) -> None:
        if self._level == self._is_down:
            return
        self._is_down, self._steady_ms = self._level, at_ms + _BOUNCE_MS
        if not self._is_down:
            self._held_ms, self._released_ms = NEVER, at_ms
            if not self._is_stroking:
                self._post("touched")
            return
        if at_ms - self._released_ms > _RUB_GAP_MS:
            self._contacts, self._is_stroking, self._stroked_ms = 0, False, -NEVER
        self._contacts += 1
        self._held_ms = at_ms + _STROKE_MS
        if self._contacts >= _RUB_CONTACTS:
            self._stroke(at_ms)

    def _stroke(self, at_ms: int) -> None:
        self._is_stroking = True
        if at_ms >= self._stroked_ms + _STROKE_AGAIN_MS:
            self._stroked_ms = at_ms
            self._post("stroked")
