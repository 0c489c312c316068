"""Where a note and the face go on a screen of any shape, and which of its lines show.

Boxes are `(left, top, width, height)` in the screen's pixels.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.frames import HEIGHT, WIDTH, Frame
from ..model.notes import FIRST_WIDE, SCROLL_MS, text_ms
from ..model.numbers import ONE, clamp, ease

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    Box = tuple[int, int, int, int]

_NEVER_FIRST = "、。，．！？：；）」』ーっゃゅょ"  # noqa: RUF001


def share_screen(width: int, height: int, is_round: bool, is_swapped: bool) -> tuple[Box, Box]:
    """The box for the face, and the one for the note."""
    if is_round:
        side = min(width, height)
        left, top = (width - side) // 2, (height - side) // 2
        face = left + side // 8, top + side // 7, side * 3 // 4, side * 3 // 8
        note = left + side * 5 // 32, top + side * 21 // 40, side * 11 // 16, side // 3
    elif width >= 3 * height:
        face = 0, 0, width * 5 // 16, height
        note = face[2] + 1, height // 16, width - face[2] - 1, height * 7 // 8
    else:
        rows = min(max(height * 7 // 16, height - width * 5 // 8), width * 3 // 4)
        above = min(height - rows + height // 32, width // 2)
        spare = max(height - rows - above, 0)
        face, note = (0, spare * 2 // 3, width, above), (0, height - rows - spare // 3, width, rows)
    if is_swapped and face[2] < note[2]:
        return (width - face[2], 0, face[2], height), (0, note[1], note[2], note[3])
    if is_swapped:
        face = face[0], height - face[1] - face[3], face[2], face[3]
        note = note[0], height - note[1] - note[3], note[2], note[3]
    return face, note


def face_place(box: Box, width: int, height: int, zoom: int, room: int) -> tuple[int, int, int]:
    """The scale, and the move of its centre in design space, that take the face into a box.

    `zoom` is the screen's pixels to one of the design's, in fixed point. The face goes `room` of
    the way, and never grows.
    """
    scale = min(min(box[2] * HEIGHT // WIDTH, box[3]) * ONE * ONE // (HEIGHT * zoom), ONE)
    across, down = 2 * box[0] + box[2] - width, 2 * box[1] + box[3] - height
    scale = ONE + ((scale - ONE) * room >> 8)
    return scale, across * room * ONE // (2 * zoom), down * room * ONE // (2 * zoom)


def moved_aside(frame: Frame, place: tuple[int, int, int]) -> Frame:
    """The frame's shapes, scaled and moved as `face_place` says."""
    scale, across, down = place
    across += WIDTH // 2 * (ONE - scale)
    down += HEIGHT // 2 * (ONE - scale)
    blobs: list[Any] = []
    for x, y, form in frame.blobs:
        # Rounding towards zero keeps a face symmetric.
        lengths = [v * scale >> 8 if v >= 0 else -(-v * scale >> 8) for v in form[:10]]
        blobs.append(
            ((x * scale >> 8) + across, (y * scale >> 8) + down, tuple(lengths) + form[10:])
        )
    stamps = []
    for x, y, glyph, wide, high, angle in frame.stamps:
        wide = wide * scale >> 8 if wide >= 0 else -(-wide * scale >> 8)
        x, y = (x * scale >> 8) + across, (y * scale >> 8) + down
        stamps.append((x, y, glyph, wide, high * scale >> 8, angle))
    eyes: Any = frame.eyes[:6] + (frame.eyes[6] * scale >> 8,)
    return Frame(blobs, stamps, frame.palette, eyes=eyes)


def wrap(text: str, width: int, advance: Callable[[str], int]) -> list[str]:
    """Lines no wider than `width`. A word is broken only if it is wider than that by itself."""
    lines, line, word, line_width, word_width, is_free = [], "", "", 0, 0, False
    for letter in text:
        # Korean has spaces between its words.
        is_wide = ord(letter) >= FIRST_WIDE and not 0xAC00 <= ord(letter) < 0xD7B0
        if (is_free or is_wide) and letter not in _NEVER_FIRST:
            line, line_width, word, word_width = line + word, line_width + word_width, "", 0
        step = advance(letter)
        if letter != " " and line_width + word_width + step > width and (line or word):
            if line:
                lines.append(line.rstrip())
                line, line_width = "", 0
            if word and word_width + step > width:
                lines.append(word)
                word, word_width = "", 0
        is_free = is_wide or letter == " " or (letter in "/-" and len(word) > 2)
        word, word_width = word + letter, word_width + step
    return lines + [line + word]


def scroll_times(lines: Sequence[str], rows: int) -> list[int]:
    """When reading reaches each line that does not fit in the first `rows`."""
    times, read_ms = [], 0
    for line in lines:
        times.append(read_ms)
        read_ms += text_ms(line)
    return times[rows:]


def scrolled(times: Sequence[int], read_ms: int) -> int:
    """How many lines have gone off the top, in fixed point."""
    return sum(ease(clamp((read_ms - at_ms) * ONE // SCROLL_MS, 0, ONE)) for at_ms in times)
