"""Lays a frame out as lines of text: the face in half blocks, and the words beneath it."""

import os
import textwrap
from collections.abc import Sequence

from rich.cells import cell_len, chop_cells, set_cell_size

from mochiface.core.model.frames import WIDTH, Frame
from mochiface.core.model.numbers import ONE
from mochiface.paint.images import MIN_SIDE_PX, Painter

# A cell is two pixels, one above the other: neither, the upper, the lower, or both.
_BLOCKS = " ▀▄█"
_ASCII_BLOCKS = ' "o#'
_BOLD, _FAINT, _YELLOW, _PLAIN = "\x1b[1m", "\x1b[2m", "\x1b[33m", "\x1b[0m"


def printable(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return " ".join("".join(c for c in text if c.isprintable() or c.isspace()).split())


class Picture:
    """The layout for one size of window. In a very small one, only the words are left."""

    def __init__(self, columns: int, rows: int, legend: Sequence[str], encoding: str) -> None:
        self.size = columns, rows
        self._columns = columns
        self._blocks = _BLOCKS if _BLOCKS.encode(encoding, "ignore").strip() else _ASCII_BLOCKS
        self._colored = not os.environ.get("NO_COLOR")
        self._legend = _packed(legend, columns)[: 2 if rows >= 20 else 1 if rows >= 3 else 0]
        self._caption_rows = 2 if rows >= 20 else 1 if rows >= 2 else 0
        self._face_rows = max(rows - 1 - self._caption_rows - len(self._legend), 0)
        width_px = min(columns, 4 * self._face_rows, WIDTH) // 4 * 4
        fits = width_px >= 2 * MIN_SIDE_PX
        self._painter = Painter((width_px, width_px // 2), live=True) if fits else None

    def lines(self, frame: Frame, message: str) -> list[str]:
        """One line for each row. `message` is the latest thing that the program printed."""
        face = self._face(frame)
        above = (self._face_rows - len(face)) // 2
        lines = [""] * above + face + [""] * (self._face_rows - above - len(face))
        state = frame.state[: self._columns]
        if message and (room := self._columns - len(state) - 2) > 0:
            said = self._styled(_YELLOW, _cut(printable(message), room))
            lines.append(f"{self._styled(_BOLD, state)}  {said}")
        else:
            lines.append(self._centred(state, _BOLD))
        lines += [self._centred(line) for line in self._caption(frame.caption)]
        return lines + [self._centred(line, _FAINT) for line in self._legend]

    def _face(self, frame: Frame) -> list[str]:
        if self._painter is None:
            return []
        width, height = self._painter.size
        pixels = self._painter.image(frame).tobytes("raw", "L")
        margin, color = " " * ((self._columns - width) // 2), _color_code(frame)
        lines = []
        for start in range(0, width * height, 2 * width):
            upper, lower = pixels[start : start + width], pixels[start + width : start + 2 * width]
            cells = [self._blocks[a & 1 | b & 2] for a, b in zip(upper, lower, strict=True)]
            lines.append(self._styled(color, (margin + "".join(cells)).rstrip()))
        return lines

    def _caption(self, caption: str) -> list[str]:
        rows, columns = self._caption_rows, self._columns
        wrapped = textwrap.wrap(printable(caption), columns)
        lines = [part for line in wrapped for part in chop_cells(line, max(columns, 2))]
        if len(lines) > rows > 0:
            lines[rows - 1] = " ".join(lines[rows - 1 :])
        return [_cut(line, columns) for line in [*lines, "", ""][:rows]]

    def _centred(self, text: str, style: str = "") -> str:
        return text and " " * ((self._columns - cell_len(text)) // 2) + self._styled(style, text)

    def _styled(self, style: str, text: str) -> str:
        return style + text + _PLAIN if style and text and self._colored else text


def _color_code(frame: Frame) -> str:
    """The escape code of the nearest of 256 colours to the eyes. It never dims to black."""
    brightness = (ONE + frame.brightness) / (2 * ONE)
    levels = (level * brightness for level in frame.palette.eye.to_bytes(3))
    red, green, blue = (max(round((level - 55) / 40), 0) for level in levels)
    return f"\x1b[38;5;{16 + 36 * red + 6 * green + blue}m"


def _cut(text: str, columns: int) -> str:
    if cell_len(text) <= columns:
        return text
    return (set_cell_size(text, max(columns - 3, 0)).rstrip() + "...")[:columns]


def _packed(items: Sequence[str], columns: int) -> list[str]:
    """As many items to a line as fit, with none split."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + 2 + len(item) <= columns:
            lines[-1] += "  " + item
        else:
            lines.append(item[:columns])
    return lines
