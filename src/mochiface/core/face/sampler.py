"""Plays animations: the pose, and each mark's place, at any time since the start."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.numbers import NEVER, ONE, TURN, cosine, ease, ease_in, ease_out, sine
from ..model.poses import blend

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..model.animations import Animation, Motion
    from ..model.frames import Film
    from ..model.poses import Pose

_EASINGS = {"both": ease, "in": ease_in, "out": ease_out}


def pose_at(animation: Animation, elapsed_ms: int) -> tuple[Pose, int]:
    """The pose, and how many milliseconds it will stay as it is. Time wraps round the keys."""
    keys = animation.keys
    pose, still_ms = keys[0].pose, NEVER
    if animation.cycle_ms:
        into_ms = elapsed_ms % animation.cycle_ms
        index = 0
        while into_ms >= keys[index].hold_ms:
            into_ms -= keys[index].hold_ms
            index += 1
        key, following = keys[index], keys[index + 1].pose
        if key.pose == following:
            pose, still_ms = key.pose, key.hold_ms - into_ms
        else:
            weight = _EASINGS[key.ease](into_ms * ONE // key.hold_ms)
            pose, still_ms = blend(key.pose, following, weight), 0
    if animation.motions:
        pose, resting_ms = moved(pose, animation.motions, elapsed_ms)
        still_ms = min(still_ms, resting_ms)
    return pose, still_ms


def moved(values: Sequence[int], motions: Sequence[Motion], elapsed_ms: int) -> tuple[Pose, int]:
    """The values with their motions added, and how many milliseconds they will stay so."""
    result = list(values)
    still_ms = NEVER
    for motion in motions:
        into_ms = elapsed_ms - motion.delay_ms
        amount = motion.amount
        if motion.cycles:
            whole_ms = motion.cycles * motion.period_ms
            if into_ms < 0:
                still_ms = min(still_ms, -into_ms)
            if not 0 <= into_ms < whole_ms:
                continue
            if motion.damped:
                amount = amount * ease_in(ONE - into_ms * ONE // whole_ms) >> 8
        phase = into_ms % motion.period_ms * TURN // motion.period_ms
        result[motion.field] += amount * _wave(motion.wave, phase) >> 8
        still_ms = 0
    return result, still_ms


def _wave(kind: str, phase: int) -> int:
    if kind == "sine":
        return sine(phase)
    if kind == "bounce":
        return sine(phase >> 1)
    if kind == "pulse":
        return (ONE - cosine(phase)) >> 1
    return phase * ONE // TURN


def picture_at(film: Film, elapsed_ms: int, loop: bool) -> tuple[int, int]:
    """Which picture of a film is up, and for how many more milliseconds."""
    ends = film.ends_ms
    if len(ends) == 1 or (not loop and elapsed_ms >= ends[-1]):
        return len(ends) - 1, NEVER
    into_ms = elapsed_ms % ends[-1]
    low, high = 0, len(ends) - 1
    while low < high:
        middle = (low + high) // 2
        if into_ms < ends[middle]:
            high = middle
        else:
            low = middle + 1
    return low, ends[low] - into_ms
