"""Sets a text in a box, as large as it will go, with anti-aliased letters."""

from dataclasses import dataclass
from functools import lru_cache, partial

from PIL import Image

from mochiface.core.face.note_layout import scroll_times, wrap

from .fonts import smooth_letter

_LINE_SPACING = 1.22
# Sizes as shares of the box's scale. The first two are for a text of one line.
_SHARES = (0.52, 0.43, 0.36, 0.3, 0.25)
_LEGIBLE_PX = 15  # No size is smaller, unless the box itself is tiny.


@dataclass(frozen=True)
class TextBlock:
    """`rows` of the `lines` show at a time. `times` are as `scroll_times` gives them."""

    lines: tuple[str, ...]
    size_px: int
    pitch_px: int
    rows: int
    width_px: int
    times: tuple[int, ...]


@lru_cache(maxsize=16)
def set_text(text: str, width: int, height: int, scale_px: int) -> TextBlock:
    """Takes the largest size at which all fits with no word broken. At the last, it scrolls."""
    least = max(min(_LEGIBLE_PX, scale_px * 2 // 5), 6)
    for share in _SHARES if len(text) < 100 else _SHARES[-1:]:
        size = max(round(scale_px * share), least)
        pitch, advance = round(size * _LINE_SPACING), partial(_advance, size)
        lines, rows = wrap(text, width, advance), max(height // pitch, 1)
        longest = max([0] + [sum(map(advance, word)) for word in text.split() if word.isascii()])
        if len(lines) <= (1 if share > 0.4 else rows) and pitch <= height and longest <= width:
            # Lines of about one length read better than a full one and a stray word.
            for narrower in range(width - size // 2, longest, -size // 2):
                if len(even := wrap(text, narrower, advance)) > len(lines):
                    break
                lines = even
            break
    widest = max(sum(map(advance, line)) for line in lines)
    times = tuple(scroll_times(lines, rows))
    return TextBlock(tuple(lines), size, pitch, min(rows, len(lines)), widest, times)


def text_mask(text: TextBlock, scroll_px: int, is_centred: bool) -> tuple[Image.Image, int]:
    """The lines that show, and the mask's left, since a letter may reach out of the block."""
    spare = text.size_px // 4
    sheet = Image.new("L", (text.width_px + 2 * spare, text.rows * text.pitch_px))
    first = scroll_px // text.pitch_px
    for index, line in enumerate(text.lines[first : first + text.rows + 1], first):
        letters = [smooth_letter(letter, text.size_px) for letter in line]
        x = spare + is_centred * (text.width_px - sum(letter[3] for letter in letters)) // 2
        y = index * text.pitch_px - scroll_px + round(text.pitch_px / 2 + text.size_px * 0.35)
        for mask, left, top, advance in letters:
            sheet.paste(255, (x + left, y + top), mask)
            x += advance
    return sheet, -spare


def _advance(size_px: int, letter: str) -> int:
    return smooth_letter(letter, size_px)[3]
