"""Sets text in the stroke font, as one glyph centred on its origin."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.frames import Glyph, Part
from ..model.numbers import HALF, ONE

if TYPE_CHECKING:
    from collections.abc import Mapping

COLUMNS = 16
_LINE_HEIGHT = 9 * ONE
_SPACE = 4 * ONE


def set_text(text: str, font: Mapping[str, Glyph]) -> Glyph:
    """Capitals, wrapped to two lines and then cut short. A letter the font lacks is a "?"."""
    lines = _wrap(" ".join(text.replace("_", " ").upper().split()))
    parts = []
    top = -(len(lines) - 1) * _LINE_HEIGHT // 2 // ONE * ONE - 3 * ONE
    for line in lines:
        letters = [None if letter == " " else font.get(letter) or font["?"] for letter in line]
        advances = [_advance(letter) for letter in letters]
        left = -(sum(advances) - ONE) // 2 // ONE * ONE
        for letter, advance in zip(letters, advances):
            for part in letter.parts if letter else ():
                # The font is drawn on whole units, and HALF puts those on the centres of pixels.
                points = [v + HALF + (top if i & 1 else left) for i, v in enumerate(part.points)]
                parts.append(Part(points=points, pen=part.pen, ink=part.ink))
            left += advance
        top += _LINE_HEIGHT
    return Glyph(parts=parts, is_text=True)


def _advance(letter: Glyph | None) -> int:
    if letter is None:
        return _SPACE
    right = max(v for part in letter.parts for i, v in enumerate(part.points) if not i & 1)
    return (right + HALF) // ONE * ONE + 2 * ONE


def _wrap(text: str) -> list[str]:
    if len(text) <= COLUMNS:
        return [text]
    end = text.rfind(" ", 0, COLUMNS + 1)
    if end < 0:
        end = COLUMNS
    rest = text[end:].strip()
    return [text[:end], rest if len(rest) <= COLUMNS else rest[: COLUMNS - 1] + "..."]
