"""Measures a mark part by part, and moves it round a brow. A board loads this only if needed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.frames import HEIGHT, WIDTH
from ..model.numbers import ONE
from .mark_bounds import meets, placed_box

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from ..model.frames import Glyph, Part, Stamp
    from .mark_bounds import Box

_FARTHEST_DODGE = 9 * ONE


def bounds_of(parts: Iterable[Part]) -> Box:
    """The box around some parts, pens included. It is empty if there are none."""
    box: Box = ()
    for part in parts:
        own = _around(part.points, part.pen >> 1)
        box = _around(tuple(box) + own, 0)
    return box


def dodged(stamp: Stamp, brow: Box, brows: Sequence[Box]) -> Stamp | None:
    """The stamp where it is, or beside, above or below `brow`. None if no place is free."""
    x, y, glyph, wide, size, angle = stamp
    left, top, right, bottom = placed_box(glyph.bounds, wide, angle)
    beside = brow[0] - right if 2 * x + left + right < brow[0] + brow[2] else brow[2] - left
    for to_x, to_y in ((x, y), (beside, y), (x, brow[1] - bottom), (x, brow[3] - top)):
        if (
            abs(to_x - x) + abs(to_y - y) <= _FARTHEST_DODGE
            and -left <= to_x <= WIDTH * ONE - right
            and -top <= to_y <= HEIGHT * ONE - bottom
            and not _crosses(glyph, to_x, to_y, wide, angle, brows)
        ):
            return to_x, to_y, glyph, wide, size, angle
    return None


def _crosses(glyph: Glyph, x: int, y: int, wide: int, angle: int, brows: Sequence[Box]) -> bool:
    """Whether any stroke or filled part reaches a brow. A mark may lie around one."""
    for part in glyph.parts:
        points, pen = part.points, part.pen >> 1
        whole = placed_box(_around(points, pen), wide, angle)
        for brow in brows:
            if meets(whole, x, y, brow):
                if not pen or len(points) <= 4:
                    return True
                for at in range(0, len(points) - 2, 2):
                    if meets(
                        placed_box(_around(points[at : at + 4], pen), wide, angle), x, y, brow
                    ):
                        return True
    return False


def _around(points: Sequence[int], margin: int) -> tuple[int, int, int, int]:
    # A board's heap may have no gap for a list of them.
    left = right = points[0]
    top = bottom = points[1]
    for at in range(2, len(points), 2):
        x, y = points[at], points[at + 1]
        left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    return left - margin, top - margin, right + margin, bottom + margin
