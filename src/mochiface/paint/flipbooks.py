"""Binds numbered stills into one animated PNG.

Pillow's own writer holds every frame in memory and stores differences. This one holds a single
frame and stores each whole, so that playback can start at any of them.
"""

import struct
import zlib
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from .containers import PNG_SIGNATURE, png_chunk
from .films import Reel


def write_flipbook(path: Path, pages: Sequence[Reel], delays_ms: Sequence[int]) -> None:
    """The film is large enough for every page. A smaller page of the same shape is scaled up to
    it, and one of another shape, such as a trimmed sprite, is centred.
    """
    size = max(page.size[0] for page in pages), max(page.size[1] for page in pages)
    with path.open("wb") as file:
        file.write(PNG_SIGNATURE)
        file.write(png_chunk(b"IHDR", struct.pack(">IIBBxxx", *size, 8, 6)))
        file.write(png_chunk(b"acTL", struct.pack(">II", len(pages), 0)))
        for index, (page, delay_ms) in enumerate(zip(pages, delays_ms, strict=True)):
            control = struct.pack(">III8xHHxx", max(2 * index - 1, 0), *size, delay_ms, 1000)
            file.write(png_chunk(b"fcTL", control))
            pixels = _compressed(_fitted(page.picture(0), size))
            page.rewind()
            if index:
                file.write(png_chunk(b"fdAT", struct.pack(">I", 2 * index) + pixels))
            else:
                file.write(png_chunk(b"IDAT", pixels))
        file.write(png_chunk(b"IEND", b""))


def _fitted(page: Image.Image, size: tuple[int, int]) -> Image.Image:
    width, height = size
    if abs(page.width * height - page.height * width) < max(size):
        return page.resize(size, Image.Resampling.BICUBIC)
    sheet = Image.new("RGBA", size, page.getpixel((0, 0)))
    sheet.paste(page, ((width - page.width) // 2, (height - page.height) // 2))
    return sheet


def _compressed(page: Image.Image) -> bytes:
    """PNG's pixel data: each row starts with a zero, which says that it is not filtered."""
    data, stride = page.tobytes(), 4 * page.width
    rows = (data[start : start + stride] for start in range(0, len(data), stride))
    return zlib.compress(b"\0" + b"\0".join(rows))
