"""Keeps a mark on the screen and clear of the brows."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.frames import HEIGHT, WIDTH
from ..model.numbers import ONE, clamp, cosine, sine

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from ..model.frames import Glyph, Part, Stamp

    # Left, top, right and bottom.
    Box = Sequence[int]

_RIGHT, _BOTTOM = WIDTH * ONE, HEIGHT * ONE
_MARGIN = 160  # For the rounding to whole pixels.
_FARTHEST_DODGE = 9 * ONE


def bounds_of(parts: Iterable[Part]) -> Box:
    """The box around some parts, pens included. It is empty if there are none."""
    box: Box = ()
    for part in parts:
        own = _around(part.points, part.pen >> 1)
        box = _around(tuple(box) + own, 0)
    return box


def kept_clear(
    glyph: Glyph, x: int, y: int, wide: int, angle: int, brows: Sequence[Box]
) -> Stamp | None:
    """The stamp, moved by as little as it must be. `wide` is its size, negative for a mirror image.

    One that is larger than the screen shrinks. One with no way round the brows gives None.
    """
    size = abs(wide)
    if not glyph.bounds:
        return x, y, glyph, wide, size, angle
    left, top, right, bottom = placed_box(glyph.bounds, wide, angle)
    if x + left < 0 or x + right > _RIGHT or y + top < 0 or y + bottom > _BOTTOM:
        if (right - left > _RIGHT or bottom - top > _BOTTOM) and size > ONE // 4:
            return kept_clear(glyph, x, y, wide * 7 // 8, angle, brows)
        x, y = clamp(x, -left, _RIGHT - right), clamp(y, -top, _BOTTOM - bottom)
    for brow in brows:
        if _meets((left, top, right, bottom), x, y, brow) and _crosses(
            glyph, x, y, wide, angle, brows
        ):
            across = (
                brow[0] - right - x
                if 2 * x + left + right < brow[0] + brow[2]
                else brow[2] - left - x
            )
            for to_x, to_y in ((x + across, y), (x, brow[1] - bottom), (x, brow[3] - top)):
                if (
                    abs(to_x - x) + abs(to_y - y) <= _FARTHEST_DODGE
                    and -left <= to_x <= _RIGHT - right
                    and -top <= to_y <= _BOTTOM - bottom
                    and not _crosses(glyph, to_x, to_y, wide, angle, brows)
                ):
                    return to_x, to_y, glyph, wide, size, angle
            return None
    return x, y, glyph, wide, size, angle


def _crosses(glyph: Glyph, x: int, y: int, wide: int, angle: int, brows: Sequence[Box]) -> bool:
    """Whether any stroke or filled part reaches a brow. A mark may lie around one."""
    for part in glyph.parts:
        points, pen = part.points, part.pen >> 1
        whole = placed_box(_around(points, pen), wide, angle)
        for brow in brows:
            if _meets(whole, x, y, brow):
                if not pen or len(points) <= 4:
                    return True
                for at in range(0, len(points) - 2, 2):
                    if _meets(
                        placed_box(_around(points[at : at + 4], pen), wide, angle), x, y, brow
                    ):
                        return True
    return False


def _meets(box: Box, x: int, y: int, brow: Box) -> bool:
    return (
        x + box[0] < brow[2]
        and x + box[2] > brow[0]
        and y + box[1] < brow[3]
        and y + box[3] > brow[1]
    )


def _around(points: Sequence[int], margin: int) -> tuple[int, int, int, int]:
    xs = [points[at] for at in range(0, len(points), 2)]
    ys = [points[at] for at in range(1, len(points), 2)]
    return min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin


def placed_box(box: Box, wide: int, angle: int) -> Box:
    """A box of the glyph as it lies about the stamp's origin."""
    left, top, right, bottom = box
    if wide < 0:
        left, right, wide = -right, -left, -wide
    if angle:
        cos, sin = cosine(angle), sine(angle)
        x, y, width, height = left + right, top + bottom, right - left, bottom - top
        x, y = x * cos - y * sin, x * sin + y * cos
        cos, sin = abs(cos), abs(sin)
        width, height = width * cos + height * sin, width * sin + height * cos
        left, top, right, bottom = x - width >> 9, y - height >> 9, x + width >> 9, y + height >> 9
    # A 1-bit screen rounds the size to 16ths.
    wide = max(wide, wide + 8 & -16)
    return (
        (left * wide >> 8) - _MARGIN,
        (top * wide >> 8) - _MARGIN,
        (right * wide >> 8) + _MARGIN,
        (bottom * wide >> 8) + _MARGIN,
    )
