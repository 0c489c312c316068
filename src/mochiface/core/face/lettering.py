"""Sets text in the stroke font, as one glyph centred on its origin."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.frames import Glyph, Part
from ..model.numbers import HALF, ONE

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

COLUMNS = 16
_LINE_HEIGHT = 9 * ONE
_SPACE = 4 * ONE


def set_text(text: str, font: Mapping[str, Glyph]) -> Glyph:
    """Capitals, wrapped to two lines and then cut short. A letter the font lacks is a "?"."""
    lines = _wrap(" ".join(text.replace("_", " ").upper().split()))
    return Glyph(parts=_Strokes(lines, font), is_text=True)


class _Strokes:
    """The parts of a text, made one at a time. All at once they would not fit in a board."""

    def __init__(self, lines: list[str], font: Mapping[str, Glyph]) -> None:
        self._lines, self._font = lines, font

    def __iter__(self) -> Iterator[Part]:
        top = -(len(self._lines) - 1) * _LINE_HEIGHT // 2 // ONE * ONE - 3 * ONE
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
            top += _LINE_HEIGHT

    def _parts(self, letter: str) -> list[Part]:
        return [] if letter == " " else list((self._font.get(letter) or self._font["?"]).parts)


def _advance(parts: list[Part]) -> int:
    if not parts:
        return _SPACE
    right = max(v for part in parts for i, v in enumerate(part.points) if not i & 1)
    return (right + HALF) // ONE * ONE + 2 * ONE


def _wrap(text: str) -> list[str]:
    if len(text) <= COLUMNS:
        return [text]
    end = text.rfind(" ", 0, COLUMNS + 1)
    if end < 0:
        end = COLUMNS
    rest = text[end:].strip()
    return [text[:end], rest if len(rest) <= COLUMNS else rest[: COLUMNS - 1] + "..."]
