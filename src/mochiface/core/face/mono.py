"""The 1-bit painter. A whole screen is one big integer, whose bit `x * height + y` is a pixel.

Each shape is rasterised once for its size in whole pixels and kept in that same layout, so
drawing it anywhere is a shift and an or. As little-endian bytes, the integer is an OLED's pages
taken column by column.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.frames import HEIGHT, WIDTH
from ..model.numbers import ONE
from .raster import blob_columns, glyph_columns

if TYPE_CHECKING:
    from collections.abc import Hashable

    from ..model.frames import Blob, Frame

    # Lit bits, cut bits, left, top, columns, rows.
    Sprite = tuple[int, int, int, int, int, int]


class MonoPainter:
    """Paints 128×64, or the same face at half size in the middle of 128×32.

    It keeps up to twice `capacity` sprites, and forgets those that have not been used lately.
    """

    def __init__(self, height: int = HEIGHT, capacity: int = 512) -> None:
        self.height = height
        self._shift = 8 if height == HEIGHT else 9
        self._margin = (WIDTH - WIDTH * height // HEIGHT) // 2
        self._capacity = capacity
        self._recent: dict[Hashable, Sprite] = {}
        self._older: dict[Hashable, Sprite] = {}
        self._placed: dict[Blob, int] = {}
        self._screen = (1 << WIDTH * height) - 1
        self._top_row = self._screen // ((1 << height) - 1)

    def paint(self, frame: Frame, under: int = 0) -> int:
        """Draws the frame's blobs and stamps over the bits of `under`."""
        shift, recent = self._shift, self._recent
        half = 1 << shift - 1
        # In most frames only some shapes move, so the others are kept where they lie.
        before, self._placed = self._placed, {}
        for blob in frame.blobs:
            bits = self._placed[blob] = before.get(blob) or self._blob_bits(blob)
            under |= bits

        for x, y, glyph, scale_x, scale_y, angle in frame.stamps:
            # Sixteenths of the size and 64ths of a turn are as fine as these pixels can show.
            size = max(scale_y + (half >> 4) >> shift - 4, 16 if glyph.is_text else 1)
            across = size if abs(scale_x) == scale_y else abs(scale_x) + (half >> 4) >> shift - 4
            turn = angle + 8 - (angle < 0) >> 4 & 63
            mark = (glyph, -across if scale_x < 0 else across, size, turn)
            sprite = recent.get(mark)
            if sprite is None:
                sprite = recent[mark] = self._older.get(mark) or self._packed(
                    *glyph_columns(glyph, mark[1] << 4, size << 4, turn << 4)
                )
            x, y = x + half - (x < 64 * ONE) >> shift, y + half >> shift
            if sprite[1]:
                under ^= under & self._moved(sprite[1], sprite, x, y)
            under |= self._moved(sprite[0], sprite, x, y)

        if len(recent) > self._capacity:
            self._older, self._recent = recent, {}
        return under

    def _blob_bits(self, blob: Blob) -> int:
        x, y, form = blob
        width, height, pinch, bend, slope, lid, lid_slope, lid_curve, cheek, cheek_curve = form[:10]
        shift = self._shift
        half = 1 << shift - 1
        width, height = width + half >> shift or 1, height + half >> shift or 1
        # Ties round away from the centre line and from zero, so a face stays symmetric.
        key = (
            width,
            height,
            pinch and min(pinch + half >> shift, height - 1 >> 1),
            bend and bend + half >> shift,
            slope and slope + half - (slope < 0) >> shift,
            lid and lid + half >> shift,
            lid_slope and lid_slope + half - (lid_slope < 0) >> shift,
            lid_curve and lid_curve + half >> shift,
            cheek and cheek + half >> shift,
            cheek_curve and cheek_curve + half >> shift,
            form[10],
            form[11],
        )
        sprite = self._recent.get(key)
        if sprite is None:
            sprite = self._older.get(key)
            if sprite is None:
                columns, left, top = blob_columns(key)
                sprite = self._packed(columns, [], left, top)
            self._recent[key] = sprite
        x = x - width * half + half - (x < 64 * ONE) >> shift
        return self._moved(sprite[0], sprite, x, y - height * half + half >> shift)

    def _packed(self, lit: list[int], cut: list[int], left: int, top: int) -> Sprite:
        """Columns as a sprite. One that is larger than the screen keeps its middle."""
        used = 0
        for column in lit + cut:
            used |= column
        rows = len(bin(used)) - 2
        spare_rows = max(rows - self.height, 0) // 2
        spare_columns = max(len(lit) - WIDTH, 0) // 2
        packed = []
        for columns in (lit, cut):
            bits = 0
            for column in reversed(columns[spare_columns : spare_columns + WIDTH]):
                if rows > self.height:
                    column = column >> spare_rows & (1 << self.height) - 1
                bits = bits << self.height | column
            packed.append(bits)
        left += spare_columns + self._margin
        return packed[0], packed[1], left, top + spare_rows, len(lit), min(rows, self.height)

    def _moved(self, bits: int, sprite: Sprite, x: int, y: int) -> int:
        _, _, left, top, columns, rows = sprite
        x += left
        y += top
        height = self.height
        if y < 0 or y + rows > height:
            # Rows beyond an edge would spill into the next column.
            first, end = max(-y, 0), min(height - y, rows)
            if end <= first:
                return 0
            bits &= self._top_row * ((1 << end) - (1 << first))
        offset = x * height + y
        bits = bits << offset if offset >= 0 else bits >> -offset
        return bits & self._screen if x + columns > WIDTH else bits
