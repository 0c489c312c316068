"""Shapes as sprites: each is snapped to whole pixels, and then known by a key.

`shift` is 8 for 128×64, and 9 for the same face at half size.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.frames import WIDTH, mirrored
from ..model.numbers import ONE
from .raster import blob_columns, glyph_columns

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..model.frames import Form, Glyph, Stamp

    # A glyph, its width and height in 16ths, and its angle in 64ths of a turn.
    StampKey = tuple[Glyph, int, int, int]
    SpriteKey = Form | StampKey


def form_key(form: Form, shift: int) -> Form:
    width, height, pinch, bend, slope, lid, lid_slope, lid_curve, cheek, curve, corners, angle = (
        form
    )
    half = 1 << shift - 1
    width, height = width + half >> shift or 1, height + half >> shift or 1
    # Ties round away from zero, so a face stays symmetric.
    return (
        width,
        height,
        pinch and min(pinch + half >> shift, height - 1 >> 1),
        bend and bend + half >> shift,
        slope and slope + half - (slope < 0) >> shift,
        lid and lid + half >> shift,
        lid_slope and lid_slope + half - (lid_slope < 0) >> shift,
        lid_curve and lid_curve + half >> shift,
        cheek and cheek + half >> shift,
        curve and curve + half >> shift,
        corners,
        angle,
    )


def stamp_key(stamp: Stamp, shift: int) -> StampKey:
    """Sixteenths of the size and 64ths of a turn are all that pixels can show."""
    _, _, glyph, scale_x, scale_y, angle = stamp
    half = 1 << shift - 1
    size = scale_y + (half >> 4) >> shift - 4
    if size < 16 and (size < 1 or glyph.is_text):
        size = 16 if glyph.is_text else 1
    across = -scale_x if scale_x < 0 else scale_x
    across = size if across == scale_y else across + (half >> 4) >> shift - 4
    return glyph, -across if scale_x < 0 else across, size, angle + 8 - (angle < 0) >> 4 & 63


def origin(x: int, y: int, key: SpriteKey, shift: int) -> tuple[int, int]:
    """The pixel that the sprite's origin lies on. Ties round away from the centre line."""
    half = 1 << shift - 1
    across, down = x + half - (x < 64 * ONE), y + half
    if len(key) == 4:
        return across >> shift, down >> shift
    return across - key[0] * half >> shift, down - key[1] * half >> shift


def sprite_columns(key: SpriteKey, height: int) -> tuple[list[int], list[int], int, int, int]:
    """Lit columns, cut columns, left, top and rows. One larger than the screen keeps its middle.

    An eye that is turned clockwise is by definition its twin flipped, so a board keeps only one.
    """
    cut: list[int] = []
    if len(key) == 4:
        lit, cut, left, top = glyph_columns(key[0], key[1] << 4, key[2] << 4, key[3] << 4)
    elif key[11] > 0:
        lit, cut, left, top, rows = sprite_columns(mirrored(key), height)
        return lit[::-1], cut, key[0] - left - len(lit), top, rows
    else:
        lit, left, top = blob_columns(key)
    if not any(cut):
        cut = []
    rows = len(bin(max(max(lit or [0]), max(cut or [0])))) - 2
    if len(lit) > WIDTH:
        spare = (len(lit) - WIDTH) // 2
        lit, cut, left = lit[spare : spare + WIDTH], cut[spare : spare + WIDTH], left + spare
    if rows > height:
        spare, kept = (rows - height) // 2, (1 << height) - 1
        lit, cut = [c >> spare & kept for c in lit], [c >> spare & kept for c in cut]
        top, rows = top + spare, height
    return lit, cut, left, top, rows


def sprite_bytes(key: SpriteKey, height: int) -> bytearray:
    return packed_sprite(*sprite_columns(key, height))


def packed_sprite(
    lit: Sequence[int], cut: Sequence[int], left: int, top: int, rows: int
) -> bytearray:
    """A sprite as a microcontroller keeps it.

    Left and top come first, each as two bytes with 1024 added, then the count of columns and the
    bytes in each. The lit columns follow, and then the cut ones if there are any.
    """
    depth = rows + 7 >> 3
    sprite = bytearray(6 + (len(lit) + len(cut)) * depth)
    sprite[:4] = (left + 1024 | top + 1024 << 16).to_bytes(4, "little")
    sprite[4], sprite[5], at = len(lit), depth, 6
    for columns in (lit, cut):
        for column in columns:
            # A byte at a time, since `to_bytes` would make two objects for every column.
            byte_at = at
            while column:
                sprite[byte_at] = column & 255
                column >>= 8
                byte_at += 1
            at += depth
    return sprite
