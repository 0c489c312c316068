"""Draws a note on a 1-bit screen of 128×64 or 128×32, as columns whose low bit is the top row."""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING

from ..model.frames import HEIGHT, WIDTH, Glyph, Part
from ..model.notes import BASELINE, LETTER_BYTES, LETTER_SIZES
from ..model.numbers import ONE, TURN, cosine, sine
from .note_layout import face_place, moved_aside, scroll_times, scrolled, share_screen, wrap
from .raster import glyph_columns

if TYPE_CHECKING:
    from ..model.frames import Frame
    from ..model.notes import NoteView

ROWS = 28
_ALL_ROWS = (1 << ROWS) - 1
_LINE_ROWS = 14
_BAR_ROWS = 7
_GAP = 4
_RING_STEPS = 64
# An arc is drawn too thick and then cut to this, which leaves it perfectly round.
_RING = [
    sum(1 << y for y in range(ROWS) if 23**2 < (2 * x - 27) ** 2 + (2 * y - 27) ** 2 < 28**2)
    for x in range(ROWS)
]


class NoteBits:
    """After `draw`, the note is `columns`, to be put with its top left on `left`, `top`."""

    def __init__(self, height: int) -> None:
        self._height = height
        # One array for good, since a board's free memory is in pieces too small for a list.
        self.columns = array("I", bytes(4 * share_screen(WIDTH, height, False, False)[1][2]))
        self.left = self.top = 0
        self._drawn: tuple[object, ...] = ()
        self._written: tuple[object, ...] = ()
        self._set: tuple[object, ...] = ()
        self._badged: tuple[object, ...] = ()
        self._badge: list[int] = []

    def aside(self, frame: Frame, note: NoteView) -> Frame:
        """The face's shapes, out of the note's way."""
        return moved_aside(frame, self.face_place(note))

    def face_place(self, note: NoteView) -> tuple[int, int, int]:
        height = self._height
        box = share_screen(WIDTH, height, False, note.is_swapped)[0]
        return face_place(box, WIDTH, height, height * ONE // HEIGHT, note.room)

    def draw(self, note: NoteView) -> bool:
        """Returns whether anything has changed."""
        self.left, self.top, width, _ = share_screen(WIDTH, self._height, False, note.is_swapped)[1]
        arc, steps = note.arc, width if note.has_bar else _RING_STEPS
        if arc:
            arc = arc[0] * steps // TURN, arc[1] * steps // TURN
        ring = None if note.has_bar else arc
        if (note.icon, ring) != self._badged:
            self._badged, self._badge = (note.icon, ring), _badge(note.icon, ring)
        indent = len(self._badge) and len(self._badge) + _GAP * bool(note.text)
        if (note.text, indent, note.has_bar) != self._set:
            self._set = note.text, indent, note.has_bar
            self._set_text(note, width - indent)
        scroll = scrolled(self._times, note.read_ms) * self._pitch >> 8
        drop = (ONE - note.presence) * ROWS >> 8
        written, drawn = (self._set, scroll, drop, note.is_swapped), (note.icon, arc)
        if written == self._written and drawn == self._drawn:
            return False

        left = (width - indent - self._text_width) // 2
        # A ring or a bar that moves leaves the text as it is.
        columns = self.columns
        if written != self._written or drop:
            for x in range(width):
                columns[x] = 0
            self._write(note, left + indent, scroll, not indent)
        self._written, self._drawn = written, drawn
        for x, bits in enumerate(self._badge):
            columns[left + x] = bits
        for x in range(8, width - 8 if note.has_bar else 0):
            is_full = arc and (x - 8) * width < arc[1] * (width - 16)
            bar = 14 if x in (8, width - 9) else 31 if is_full else 17
            columns[x] = columns[x] & _ALL_ROWS >> _BAR_ROWS | bar << ROWS - 6
        # It comes in from the nearest edge of the screen.
        for x in range(width if drop else 0):
            bits = columns[x]
            columns[x] = bits >> drop if note.is_swapped else (bits & _ALL_ROWS >> drop) << drop
        return True

    def _set_text(self, note: NoteView, width: int) -> None:
        """Takes the largest size that needs only one line, or else the smallest."""

        def advance(letter: str) -> int:
            return len(note.letters(letter, self._size)) // LETTER_BYTES

        for size in LETTER_SIZES:
            self._size = size
            if len(note.text) < 24 and sum(map(advance, note.text)) <= width:
                break
        self._lines = wrap(note.text, width, advance)
        self._text_width = width if len(self._lines) > 2 else 0
        for line in self._lines[:2]:
            self._text_width = max(self._text_width, sum(map(advance, line)))
        self._rows = ROWS - _BAR_ROWS if note.has_bar else ROWS
        shown = min(len(self._lines), self._rows // _LINE_ROWS)
        self._pitch, self._times = self._rows // shown, scroll_times(self._lines, shown)

    def _write(self, note: NoteView, left: int, scroll: int, is_centred: bool) -> None:
        columns, size, pitch = self.columns, self._size, self._pitch
        first = scroll // pitch
        top = first * pitch - scroll
        for line in self._lines[first : first + 3]:
            letters = [note.letters(letter, size) for letter in line] if top < self._rows else []
            x = left
            if is_centred:
                x += (self._text_width - sum(map(len, letters)) // LETTER_BYTES) // 2
            # Capitals are 5/7 of the size, and sit in the middle of their line.
            down = top + (pitch + size * 5 // 7) // 2 - BASELINE
            kept = (1 << max(self._rows - down, 0)) - 1 if down > 0 else (1 << self._rows) - 1
            for letter in letters:
                for at in range(0, len(letter), LETTER_BYTES):
                    bits = letter[at] | letter[at + 1] << 8 | letter[at + 2] << 16
                    columns[x] |= (bits & kept) << down if down > 0 else bits >> -down & kept
                    x += 1
            top += pitch


def _badge(icon: Glyph | None, ring: tuple[int, int] | None) -> list[int]:
    """An icon, a ring, or a smaller icon inside a ring."""
    columns = [0] * (ROWS if ring else 24 if icon else 0)
    if ring:
        start, length = ring
        parts = [Part(points=_arc(at, 0), pen=ONE) for at in range(0, _RING_STEPS, 4)]
        if length:
            parts.append(Part(points=_arc(start, length), pen=4 * ONE))
        _add(columns, Glyph(parts=parts), ONE)
        columns = [bits & kept for bits, kept in zip(columns, _RING)]
    if icon:
        _add(columns, icon, ONE if ring else ONE * 11 // 8)
    return columns


def _arc(start: int, length: int) -> list[int]:
    points = []
    for step in range(start, start + length + 1):
        angle = step * TURN // _RING_STEPS
        points += [sine(angle) * 13, -cosine(angle) * 13]
    return points


def _add(columns: list[int], glyph: Glyph, scale: int) -> None:
    lit, _, left, top = glyph_columns(glyph, scale, scale, 0)
    left, top = left + len(columns) // 2, top + ROWS // 2
    for x in range(max(left, 0), min(left + len(lit), len(columns))):
        bits = lit[x - left]
        columns[x] |= (bits << top if top > 0 else bits >> -top) & _ALL_ROWS
