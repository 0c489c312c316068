"""Turns the head to the person whom a camera sees, whether or not the camera turns with it.

The head moves, stops, and only then believes the picture again, so that it cannot hunt however late
the pictures come. If its turn shifted a person who kept still, the camera is on the head, and the
size of the shift says how far to turn in future.
"""

import math
from collections import deque
from statistics import median_high

from mochiface.packs.gestures import Position

from .smoothing import CENTRE

_JITTER = 0.06  # A person who shifts by less in the picture is keeping still.
_CENTRED = 0.12
_NEAR_EDGE = 0.5
_STEADY_MS = 250
_LATENCY_MS = 500  # The pictures of this long after a stop may still show the turn.
_MEASURE_MS = 1000
_LEAST_SHIFT = 0.25
_FIXED_CAMERA_SHARE = 0.7


class _Axis:
    def __init__(self) -> None:
        self.aim = 0.0
        # How far the picture moved for each unit of the latest turns.
        self._shifts: deque[float] = deque(maxlen=5)

    @property
    def moves_picture(self) -> bool:
        return bool(self._shifts) and median_high(self._shifts) > _LEAST_SHIFT

    def learn(self, turn: float, shift: float) -> None:
        # Any other ratio means that the person moved.
        if abs(turn) < 0.02 or not -0.5 < (ratio := -shift / turn) < 6:
            return
        if abs(self.aim) == 1 and ratio < _LEAST_SHIFT:
            self._shifts.clear()  # It has turned to its limit in vain, so the camera is elsewhere.
        # After a small turn, someone who is drifting along would pass for a camera on the desk.
        elif abs(turn) > (0.2 if self.moves_picture else 0.05):
            self._shifts.append(ratio)

    def turn_to(self, seen: float) -> None:
        if not self.moves_picture:
            if abs(seen * _FIXED_CAMERA_SHARE - self.aim) > _CENTRED * _FIXED_CAMERA_SHARE:
                self.aim = seen * _FIXED_CAMERA_SHARE
        elif abs(seen) > _CENTRED:
            self.aim = min(max(self.aim + seen / median_high(self._shifts), -1), 1)


class Facing:
    """`aim` is where the head should point for the person, who was last seen at `seen_ms`."""

    def __init__(self) -> None:
        self._axes = _Axis(), _Axis()
        self.seen_ms = self._steady_ms = self._news_ms = -math.inf
        self._seen = self._steady_at = CENTRE
        # The aim and the person's place in the picture, from before a turn yet to be measured.
        self._before: tuple[Position, Position] | None = None
        self._is_news = False

    @property
    def aim(self) -> Position:
        return self._axes[0].aim, self._axes[1].aim

    def see(self, place: Position, now_ms: int) -> None:
        if math.dist(place, self._steady_at) > _JITTER or self.seen_ms == -math.inf:
            self._steady_at, self._steady_ms = place, now_ms
        if not self._is_news:
            self._news_ms = now_ms
        self._seen, self.seen_ms, self._is_news = place, now_ms, True

    def lose(self) -> None:
        self.seen_ms, self._before, self._is_news = -math.inf, None, False
        for axis in self._axes:
            axis.aim = 0

    def update(self, now_ms: int, still_ms: int) -> None:
        """Turns if it is time to. The head is still, and on its aim, from `still_ms`."""
        is_on_head = any(axis.moves_picture for axis in self._axes)
        is_fresh = self.seen_ms >= still_ms
        if not self._is_news or now_ms < still_ms + _STEADY_MS or (is_on_head and not is_fresh):
            return
        is_leaving = is_on_head and max(map(abs, self._seen)) > _NEAR_EDGE
        if self._steady_ms > still_ms + _LATENCY_MS:
            self._before = None
        if self._before and not is_leaving:
            if now_ms < still_ms + _MEASURE_MS:
                return
            if is_fresh:
                self._measure(*self._before)
        is_steady = now_ms >= self._steady_ms + _STEADY_MS
        if is_steady or is_leaving or now_ms >= self._news_ms + 3 * _STEADY_MS:
            aim, self._is_news = self.aim, False
            for axis, seen in zip(self._axes, self._seen, strict=True):
                axis.turn_to(seen)
            was_seen_still = is_steady and is_fresh and self.seen_ms > self._steady_ms
            self._before = (aim, self._seen) if was_seen_still and aim != self.aim else None

    def _measure(self, aim: Position, seen: Position) -> None:
        for index, axis in enumerate(self._axes):
            axis.learn(axis.aim - aim[index], self._seen[index] - seen[index])
