"""Keeps a mark on the screen and clear of the brows."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.frames import HEIGHT, WIDTH
from ..model.numbers import ONE, clamp, cosine, sine

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..model.frames import Glyph, Stamp

    # Left, top, right and bottom.
    Box = Sequence[int]

_RIGHT, _BOTTOM = WIDTH * ONE, HEIGHT * ONE
_MARGIN = 160  # For the rounding to whole pixels.


def kept_clear(
    glyph: Glyph, x: int, y: int, wide: int, angle: int, brows: Sequence[Box], box: Box = ()
) -> Stamp | None:
    """The stamp, moved by as little as it must be. `wide` is its size, negative for a mirror image.

    One that is larger than the screen shrinks. One with no way round the brows gives None.
    `box` is its `placed_box`, if that is known.
    """
    size = -wide if wide < 0 else wide
    if not glyph.bounds:
        return x, y, glyph, wide, size, angle
    left, top, right, bottom = box = box or placed_box(glyph.bounds, wide, angle)
    if x + left < 0 or x + right > _RIGHT or y + top < 0 or y + bottom > _BOTTOM:
        if (right - left > _RIGHT or bottom - top > _BOTTOM) and size > ONE // 4:
            return kept_clear(glyph, x, y, wide * 7 // 8, angle, brows)
        x, y = clamp(x, -left, _RIGHT - right), clamp(y, -top, _BOTTOM - bottom)
    stamp = x, y, glyph, wide, size, angle
    for brow in brows:
        if meets(box, x, y, brow):
            from .mark_parts import dodged

            return dodged(stamp, brow, brows)
    return stamp


def meets(box: Box, x: int, y: int, brow: Box) -> bool:
    return (
        x + box[0] < brow[2]
        and x + box[2] > brow[0]
        and y + box[1] < brow[3]
        and y + box[3] > brow[1]
    )


def placed_box(box: Box, wide: int, angle: int) -> Box:
    """A box of the glyph as it lies about the stamp's origin."""
    left, top, right, bottom = box
    if wide < 0:
        left, right, wide = -right, -left, -wide
    if angle:
        cos, sin = cosine(angle), sine(angle)
        x, y = left + right, top + bottom
        width, height = right - left, bottom - top
        x, y = x * cos - y * sin, x * sin + y * cos
        cos, sin = abs(cos), abs(sin)
        width, height = width * cos + height * sin, width * sin + height * cos
        left, top = x - width >> 9, y - height >> 9
        right, bottom = x + width >> 9, y + height >> 9
    # A 1-bit screen rounds the size to 16ths.
    if wide & 8:
        wide = wide + 8 & -16
    return (
        (left * wide >> 8) - _MARGIN,
        (top * wide >> 8) - _MARGIN,
        (right * wide >> 8) + _MARGIN,
        (bottom * wide >> 8) + _MARGIN,
    )
