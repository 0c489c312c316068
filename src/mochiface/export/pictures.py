"""Frames as PNG, GIF and WebP files."""

import io
from collections.abc import Iterable, Mapping, Sequence

from PIL import Image

from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.frames import Frame
from mochiface.export.gif import encode_gif
from mochiface.paint.fonts import smooth_letter
from mochiface.paint.images import Painter

MAX_ANIMATION_PIXELS = 500_000_000
_SHEET_PAPER, _SHEET_INK = "#1c1e28", "#d6d9e6"
_GAP = 10


def check_length(frames: int, size: tuple[int, int]) -> None:
    """Refuses an animation that would not fit in memory, before any of it is drawn."""
    most = MAX_ANIMATION_PIXELS // (size[0] * size[1])
    if frames > most:
        raise MochifaceError(
            f"{frames:,} frames is too many at {size[0]}×{size[1]}, where the limit is {most:,}. "
            "Make it shorter or smaller."
        )


def encode_animation(frames: Iterable[tuple[Frame, int]], painter: Painter, kind: str) -> bytes:
    """A looping "GIF" or "WEBP" from frames and their lengths in milliseconds."""
    if kind == "GIF":
        return encode_gif(frames, painter).data
    images: list[Image.Image] = []
    lengths: list[int] = []
    last = None
    for frame, length_ms in frames:
        if frame is not last:
            last = frame
            images.append(painter.image(frame))
            lengths.append(0)
        lengths[-1] += length_ms
    buffer = io.BytesIO()
    images[0].save(
        buffer,
        kind,
        save_all=True,
        append_images=images[1:],
        duration=lengths,
        loop=0,
        lossless=True,
    )
    return buffer.getvalue()


def contact_sheet(frames: Mapping[str, Frame], painter: Painter, columns: int = 6) -> Image.Image:
    """The frames in rows, each above its name."""
    width, height = painter.size
    check_length(2 * len(frames), painter.size)
    letter = max(11, min(width, 2 * height) // 18)
    cell = (width + _GAP, height + letter + 2 * _GAP)
    names: Sequence[str] = list(frames)
    rows = -(-len(names) // columns)
    sheet = Image.new("RGB", (columns * cell[0] + _GAP, rows * cell[1] + _GAP), _SHEET_PAPER)
    for index, name in enumerate(names):
        x, y = _GAP + index % columns * cell[0], _GAP + index // columns * cell[1]
        sheet.paste(painter.image(frames[name]), (x, y))
        _write(sheet, name, x + width // 2, y + height + 4 + letter, letter)
    return sheet


def _write(sheet: Image.Image, name: str, middle: int, baseline: int, size_px: int) -> None:
    letters = [smooth_letter(letter, size_px) for letter in name]
    x = middle - sum(advance for *_, advance in letters) // 2
    for mask, left, top, advance in letters:
        sheet.paste(_SHEET_INK, (x + left, baseline + top), mask)
        x += advance
