"""The 1-bit painter. A whole screen is one big integer, whose bit `x * height + y` is a pixel.

Each shape is rasterised once for its size in whole pixels and kept in that same layout, so
drawing it anywhere is a shift and an or. As little-endian bytes, the integer is an OLED's pages
taken column by column.
"""

from __future__ import annotations

import struct
from typing import TYPE_CHECKING

from ..model.frames import HEIGHT, WIDTH
from ..model.numbers import ONE
from .sprites import form_key, sprite_columns, stamp_key

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..model.frames import Blob, Frame, Stamp
    from ..model.notes import NoteView
    from .note_bits import NoteBits
    from .sprites import SpriteKey

    # Lit bits, cut bits, left and top in fixed point from the shape's place, columns, rows.
    Sprite = tuple[int, int, int, int, int, int]

_MIDDLE = WIDTH // 2 * ONE


class MonoPainter:
    """Paints 128×64, or the same face at half size in the middle of 128×32.

    It keeps up to twice `capacity` sprites, and forgets those that have not been used lately.
    """

    def __init__(self, height: int = HEIGHT, capacity: int = 512) -> None:
        self.height = height
        self._shift = 8 if height == HEIGHT else 9
        self._margin = (WIDTH - WIDTH * height // HEIGHT) // 2
        self._capacity = capacity
        self._recent: dict[SpriteKey, Sprite] = {}
        self._older: dict[SpriteKey, Sprite] = {}
        self._form: object = None
        self._form_sprite: Sprite = (0, 0, 0, 0, 0, 0)
        self._blobs: Sequence[Blob] = ()
        self._upper: Sequence[Blob] = ()
        self._last: Blob | None = None
        self._stamps: Sequence[Stamp] = ()
        self._bits = self._upper_bits = self._last_bits = self._lit = self._cut = 0
        self._notes: NoteBits | None = None
        self._note_bits = 0
        self._screen = (1 << WIDTH * height) - 1
        self._top_row = self._screen // ((1 << height) - 1)

    def paint(self, frame: Frame, under: int = 0) -> int:
        """Draws the frame's note, blobs and stamps over the bits of `under`."""
        if frame.note:
            under |= self._note(frame.note)
            frame = self.notes.aside(frame, frame.note)
        shift, recent = self._shift, self._recent
        blobs, stamps = frame.blobs, frame.stamps
        # In most frames only the mouth or the marks move, so the rest are kept as they lie.
        if blobs is not self._blobs:
            if (upper := blobs[:-1]) != self._upper:
                lit = 0
                for blob in upper:
                    lit = lit | self._blob_bits(blob) if lit else self._blob_bits(blob)
                self._upper, self._upper_bits = upper, lit
            if (last := blobs[-1] if blobs else None) != self._last:
                self._last, self._last_bits = last, self._blob_bits(last) if last else 0
            self._blobs, self._bits = blobs, self._upper_bits | self._last_bits
        if stamps != self._stamps:
            lit = cut = 0
            for stamp in stamps:
                mark = stamp_key(stamp, shift)
                sprite = recent.get(mark) or self._sprite(mark)
                x, y = stamp[0], stamp[1]
                if sprite[1]:
                    bits = self._moved(sprite[1], sprite, x, y)
                    lit, cut = lit ^ lit & bits, cut | bits
                bits = self._moved(sprite[0], sprite, x, y)
                lit = lit | bits if lit else bits
            self._stamps, self._lit, self._cut = stamps, lit, cut

        bits = self._bits
        if under:
            bits |= under
        if self._cut:
            bits ^= bits & self._cut
        if len(recent) > self._capacity:
            self._older, self._recent = recent, {}
        return bits | self._lit if stamps else bits

    def _blob_bits(self, blob: Blob) -> int:
        x, y, form = blob
        # The second eye often has the form of the first.
        if form is not self._form:
            key = form_key(form, self._shift)
            self._form, self._form_sprite = form, self._recent.get(key) or self._sprite(key)
        sprite = self._form_sprite
        return self._moved(sprite[0], sprite, x, y)

    @property
    def notes(self) -> NoteBits:
        if self._notes is None:
            from .note_bits import NoteBits

            self._notes = NoteBits(self.height)
        return self._notes

    def _note(self, note: NoteView) -> int:
        notes = self.notes
        if notes.draw(note):
            self._note_bits = self._joined(notes.columns) << notes.left * self.height + notes.top
        return self._note_bits

    def _sprite(self, key: SpriteKey) -> Sprite:
        sprite = self._older.get(key)
        if sprite is None:
            lit, cut, left, top, rows = sprite_columns(key, self.height)
            # With these, `_moved` puts the sprite where `origin` says, in fewer steps.
            width, height = (0, 0) if len(key) == 4 else key[:2]
            left = 2 * (left + self._margin) + 1 - width << self._shift - 1
            top = 2 * top + 1 - height << self._shift - 1
            sprite = self._joined(lit), self._joined(cut), left, top, len(lit), rows
        self._recent[key] = sprite
        return sprite

    def _joined(self, columns: Sequence[int]) -> int:
        if not columns:
            return 0
        layout = f"<{len(columns)}{'Q' if self.height == HEIGHT else 'I'}"
        return int.from_bytes(struct.pack(layout, *columns), "little")

    def _moved(self, bits: int, sprite: Sprite, x: int, y: int) -> int:
        """The sprite's lit or cut bits, for a shape at x, y of the design."""
        _, _, left, top, columns, rows = sprite
        x = (x + left - 1 if x < _MIDDLE else x + left) >> self._shift
        y = y + top >> self._shift
        height = self.height
        if 0 <= y <= height - rows and 0 <= x <= WIDTH - columns:
            return bits << x * height + y
        if y < 0 or y + rows > height:
            # Rows beyond an edge would spill into the next column.
            first, end = max(-y, 0), min(height - y, rows)
            if end <= first:
                return 0
            bits &= self._top_row * ((1 << end) - (1 << first))
        offset = x * height + y
        bits = bits << offset if offset >= 0 else bits >> -offset
        return bits & self._screen if x + columns > WIDTH else bits
