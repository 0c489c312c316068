"""Plays animations: the pose, and each mark's place, at any time since the start."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.numbers import NEVER, ONE, TURN, ease, ease_in, ease_out, sine

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..model.animations import Animation, Motion
    from ..model.poses import Pose

_EASINGS = {"both": ease, "in": ease_in, "out": ease_out}


class Track:
    """Plays one animation. It keeps its place, and so reads each key once as time moves on."""

    def __init__(self, animation: Animation) -> None:
        self.animation = animation
        self._key = self._following = animation.keys[0]
        self._index = self._start_ms = self._end_ms = 0
        self._moving: list[int] = []

    def pose_at(self, elapsed_ms: int, is_coarse: bool = False) -> tuple[Pose, int]:
        """The pose, and how many milliseconds it will stay as it is. Time wraps round the keys."""
        animation = self.animation
        pose, still_ms = self._key.pose, NEVER
        if animation.cycle_ms:
            into_ms = elapsed_ms % animation.cycle_ms
            if not self._start_ms <= into_ms < self._end_ms:
                self._seek(into_ms)
            if self._moving:
                pose, still_ms = self._between(into_ms - self._start_ms), 0
            else:
                pose, still_ms = self._key.pose, self._end_ms - into_ms
        if animation.motions:
            pose, resting_ms = moved(pose, animation.motions, elapsed_ms, is_coarse)
            if resting_ms < still_ms:
                still_ms = resting_ms
        return pose, still_ms

    def _seek(self, into_ms: int) -> None:
        keys = self.animation.keys
        if into_ms < self._start_ms:
            self._following, self._index, self._end_ms = keys[0], 0, 0
        while into_ms >= self._end_ms:
            self._index += 1
            self._key, self._following = self._following, keys[self._index]
            self._start_ms, self._end_ms = self._end_ms, self._end_ms + self._key.hold_ms
        start, end = self._key.pose, self._following.pose
        self._moving = [field for field in range(len(start)) if start[field] != end[field]]

    def _between(self, into_ms: int) -> Pose:
        weight = _EASINGS[self._key.ease](into_ms * ONE // self._key.hold_ms)
        pose, end = list(self._key.pose), self._following.pose
        for field in self._moving:
            pose[field] += (end[field] - pose[field]) * weight >> 8
        return pose


def moved(
    values: Sequence[int], motions: Sequence[Motion], elapsed_ms: int, is_coarse: bool
) -> tuple[Pose, int]:
    """The values with their motions added, and how many milliseconds they will stay so.

    If `is_coarse`, slow motions move in steps, since most frames would show no change.
    """
    result = list(values)
    still_ms = NEVER
    for motion in motions:
        into_ms, step_ms = elapsed_ms - motion.delay_ms, motion.step_ms if is_coarse else 0
        if step_ms:
            late_ms = elapsed_ms % step_ms
            into_ms, step_ms = into_ms - late_ms, step_ms - late_ms
        amount, period_ms = motion.amount, motion.period_ms
        if motion.cycles:
            whole_ms = motion.cycles * period_ms
            if into_ms < 0:
                still_ms = min(still_ms, step_ms or -into_ms)
            if not 0 <= into_ms < whole_ms:
                continue
            if motion.damped:
                amount = amount * ease_in(ONE - into_ms * ONE // whole_ms) >> 8
        phase = into_ms % period_ms * TURN // period_ms
        result[motion.field] += amount * _wave(motion.wave, phase) >> 8
        if step_ms < still_ms:
            still_ms = step_ms
    return result, still_ms


def _wave(kind: str, phase: int) -> int:
    if kind == "sine":
        return sine(phase)
    if kind == "bounce":
        return sine(phase >> 1)
    if kind == "pulse":
        return (ONE - sine(phase + TURN // 4)) >> 1
    return phase * ONE // TURN
