"""Sets a mark's text as one glyph, centred on its origin."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.frames import Glyph, Part
from ..model.notes import BASELINE, LETTER_BYTES, LETTER_SIZES
from ..model.numbers import HALF, ONE
from .mark_parts import bounds_of

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from ..model.library import Library

COLUMNS = 16
_LINE_HEIGHT = 9 * ONE
_SPACE = 4 * ONE
_ROWS = 8 * LETTER_BYTES


def set_text(text: str, library: Library) -> Glyph:
    """Up to two lines, in the stroke font's capitals if it has them all, and else as typed."""
    text = " ".join(text.replace("_", " ").split())
    # A board knows the capitals of ASCII letters only.
    capitals = "".join(letter.upper() if ord(letter) < 128 else letter for letter in text)
    is_stroked = all(letter == " " or letter in library.font for letter in capitals)
    lines = _wrap(capitals if is_stroked else text)
    parts = _Strokes(lines, library, is_stroked)
    return Glyph(parts=parts, is_text=True, bounds=bounds_of(parts))


class _Strokes:
    """The parts of a text, made one at a time. All at once they would not fit in a board."""

    def __init__(self, lines: list[str], library: Library, is_stroked: bool) -> None:
        self._lines, self._library, self._is_stroked = lines, library, is_stroked

    def __iter__(self) -> Iterator[Part]:
        pitch = _LINE_HEIGHT if self._is_stroked else LETTER_SIZES[-1] * ONE
        top = -(len(self._lines) - 1) * pitch // 2 // ONE * ONE - 3 * ONE
        for line in self._lines:
            advances = [_advance(self._parts(letter)) for letter in line]
            left = -(sum(advances) - ONE) // 2 // ONE * ONE
            for letter, advance in zip(line, advances):
                for part in self._parts(letter):
                    # The font is drawn on whole units. HALF puts those on the centres of pixels.
                    points = [
                        v + HALF + (top if i & 1 else left) for i, v in enumerate(part.points)
                    ]
                    yield Part(points=points, pen=part.pen, ink=part.ink)
                left += advance
            top += pitch

    def _parts(self, letter: str) -> Iterable[Part]:
        if self._is_stroked and letter != " ":
            return self._library.font[letter].parts
        # Each pixel of a 1-bit letter becomes a dot.
        dots = self._library.letters(letter, LETTER_SIZES[-1]) if letter != " " else b""
        return (
            Part(points=(at // _ROWS * ONE, (at % _ROWS - BASELINE + 8) * ONE), pen=ONE * 11 // 8)
            for at in range(8 * len(dots))
            if dots[at >> 3] >> (at & 7) & 1
        )


def _advance(parts: Iterable[Part]) -> int:
    xs = (v for part in parts for i, v in enumerate(part.points) if not i & 1)
    if (right := max(xs, default=None)) is None:
        return _SPACE
    return (right + HALF) // ONE * ONE + 2 * ONE


def _wrap(text: str) -> list[str]:
    if len(text) <= COLUMNS:
        return [text]
    end = text.rfind(" ", 0, COLUMNS + 1)
    if end < 0:
        end = COLUMNS
    rest = text[end:].strip()
    return [text[:end], rest if len(rest) <= COLUMNS else rest[: COLUMNS - 1] + "..."]
