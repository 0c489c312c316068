"""Splits a GIF, APNG or WebP into cels without decoding a pixel.

Pillow decodes each cel, but does not walk the file: it learns a frame's delay only by decoding all
before it, cannot start in the middle, and disposes of some GIF frames differently from a browser.

A damaged file raises ValueError or `struct.error`.
"""

import struct
import zlib
from collections.abc import Iterator
from io import SEEK_CUR
from typing import BinaryIO

from .cels import Cel, Disposal, check_size

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"

Size = tuple[int, int]


def split(file: BinaryIO, length: int) -> tuple[Size, Iterator[Cel]] | None:
    """The size of the picture and its cels, or None for a file that holds no animation."""
    head = file.read(33)
    if head[:6] in (b"GIF87a", b"GIF89a"):
        return struct.unpack_from("<HH", head, 6), _gif_cels(file, head)
    if head.startswith(PNG_SIGNATURE):
        size = struct.unpack_from(">II", head, 16)
        check_size(*size)
        for kind, _ in _png_chunks(file, length):
            if kind == b"acTL":
                return size, _png_cels(file, length, head)
    elif head[:4] == b"RIFF" and head[8:16] == b"WEBPVP8X" and head[20:21] and head[20] & 2:
        return (_u24(head, 24) + 1, _u24(head, 27) + 1), _webp_cels(file, length, head)
    return None


def png_chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def _gif_cels(file: BinaryIO, head: bytes) -> Iterator[Cel]:
    palette = range(13, 13 + _gif_palette_bytes(head[10]))
    file.seek(palette.stop)
    flags = delay_cs = clear_index = 0
    while (marker := file.read(1)) not in (b"", b";"):
        if marker == b"!":
            start = file.tell()
            if file.read(1) == b"\xf9":
                flags, delay_cs, clear_index = struct.unpack("<xBHB", file.read(5))
            file.seek(start + 1)
            _skip_gif_blocks(file)
        elif marker == b",":
            x, y, width, height, layout = struct.unpack("<HHHHB", file.read(9))
            start = file.tell()
            file.seek(_gif_palette_bytes(layout) + 1, SEEK_CUR)
            _skip_gif_blocks(file)
            yield Cel(
                box=(x, y, x + width, y + height),
                delay_ms=delay_cs * 10,
                blends=bool(flags & 1),
                disposal={2: Disposal.CLEAR, 3: Disposal.RESTORE}.get(
                    flags >> 2 & 7, Disposal.KEEP
                ),
                pieces=(
                    struct.pack("<6sHHBxx", b"GIF89a", width, height, head[10]),
                    palette,
                    struct.pack("<3sBxxBx", b"!\xf9\x04", flags & 1, clear_index),
                    struct.pack("<c4xHHB", b",", width, height, layout),
                    range(start, file.tell()),
                    b";",
                ),
            )
            flags = delay_cs = 0
        elif marker != b"\0":  # Some encoders pad between blocks.
            raise ValueError("unknown block")


def _gif_palette_bytes(flags: int) -> int:
    return 6 << (flags & 7) if flags & 0x80 else 0


def _skip_gif_blocks(file: BinaryIO) -> None:
    while (count := file.read(1)) != b"\0":
        if not count:
            raise ValueError("cut short")
        file.read(count[0])


def _png_chunks(file: BinaryIO, length: int) -> Iterator[tuple[bytes, range]]:
    """Each chunk's kind and the place of its data, at the start of which the file is left."""
    start, kind = len(PNG_SIGNATURE), b""
    while kind != b"IEND":
        file.seek(start)
        size, kind = struct.unpack(">I4s", file.read(8))
        data = range(start + 8, start + 8 + size)
        if data.stop > length:
            raise ValueError("cut short")
        yield kind, data
        start = data.stop + 4


def _png_cels(file: BinaryIO, length: int, head: bytes) -> Iterator[Cel]:
    colors: list[range] = []
    pixels: list[range] = []
    control = None
    for kind, data in _png_chunks(file, length):
        if kind in (b"PLTE", b"tRNS"):
            colors.append(range(data.start - 8, data.stop + 4))
        elif kind in (b"IDAT", b"fdAT"):
            pixels.append(data if kind == b"IDAT" else data[4:])
        elif kind in (b"fcTL", b"IEND"):
            # Pixels that come before any control chunk are a poster, and no part of the film.
            if control:
                yield _png_cel(control, head, colors, pixels)
            control, pixels = file.read(26), []


def _png_cel(control: bytes, head: bytes, colors: list[range], pixels: list[range]) -> Cel:
    width, height, x, y, ticks, ticks_a_second, disposal, blend = struct.unpack(
        ">4xIIIIHHBB", control
    )
    return Cel(
        box=(x, y, x + width, y + height),
        delay_ms=round(1000 * ticks / (ticks_a_second or 100)),
        blends=bool(blend),
        disposal={1: Disposal.CLEAR, 2: Disposal.RESTORE}.get(disposal, Disposal.KEEP),
        pieces=(
            PNG_SIGNATURE + png_chunk(b"IHDR", control[4:12] + head[24:29]),
            *colors,
            struct.pack(">I4s", sum(map(len, pixels)), b"IDAT"),
            *pixels,
            bytes(4) + png_chunk(b"IEND", b""),  # Pillow does not read the checksum of pixels.
        ),
    )


def _webp_cels(file: BinaryIO, length: int, head: bytes) -> Iterator[Cel]:
    start, end = 12, 8 + struct.unpack_from("<I", head, 4)[0]
    if end > length:
        raise ValueError("cut short")
    while start < end:
        file.seek(start)
        kind, size = struct.unpack("<4sI", file.read(8))
        stop = start + 8 + size + size % 2
        if kind == b"ANMF":
            (control,) = struct.unpack("16s", file.read(16))
            x, y = 2 * _u24(control, 0), 2 * _u24(control, 3)
            pixels = range(start + 24, min(stop, end))
            riff = struct.pack("<4sI8sII", b"RIFF", 22 + len(pixels), b"WEBPVP8X", 10, 0x10)
            yield Cel(
                box=(x, y, x + _u24(control, 6) + 1, y + _u24(control, 9) + 1),
                delay_ms=_u24(control, 12),
                blends=not control[15] & 2,
                disposal=Disposal.CLEAR if control[15] & 1 else Disposal.KEEP,
                pieces=(riff + control[6:12], pixels),
            )
        start = stop


def _u24(data: bytes, at: int) -> int:
    return int.from_bytes(data[at : at + 3], "little")
