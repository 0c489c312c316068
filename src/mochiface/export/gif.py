"""Writes looping GIFs that a microcontroller's decoder shows as a browser does.

There is one global palette. The first picture fills the screen, and each later one is an opaque
rectangle around what changed. Nothing is transparent or disposed of: LVGL 9.5 punches a hole for a
transparent pixel, and xiaozhi cannot restore an earlier picture.
"""

import struct
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from PIL import Image, ImageChops

from mochiface.core.model.frames import Frame
from mochiface.export.results import SIGNATURE
from mochiface.paint.images import Painter

SHORTEST_HOLD_MS = 20  # Browsers stretch anything shorter to 100 ms.
_LONGEST_HOLD_MS = 60_000
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_LEAVE_IN_PLACE = 1 << 2


@dataclass(frozen=True)
class Gif:
    data: bytes
    frames: int
    duration_ms: int


@dataclass(frozen=True)
class _Patch:
    """An image descriptor with its compressed pixels, and how long the result shows."""

    data: bytes
    hold_ms: int


def encode_gif(
    frames: Iterable[tuple[Frame, int]],
    painter: Painter,
    most_colors: int = 256,
    inks: tuple[int, int] = (0x000000, 0xFFFFFF),
) -> Gif:
    """From frames and their lengths in milliseconds. `inks` are a 1-bit painter's off and on."""
    held = _on_the_clock(frames)
    if painter.image(held[0][0]).mode == "1":
        colors = b"".join(ink.to_bytes(3) for ink in inks)
        pictures = (painter.image(frame).point([0] + [1] * 255, "L") for frame, _ in held)
    else:
        from mochiface.export.palettes import SharedPalette

        # Painting everything twice costs less than keeping a long film in memory.
        palette = SharedPalette((painter.image(frame) for frame, _ in held), most_colors)
        colors = palette.colors
        pictures = (palette.indexed(painter.image(frame)) for frame, _ in held)

    bits = max((len(colors) // 3 - 1).bit_length(), 2)
    patches = list(_patches(pictures, [hold_ms for _, hold_ms in held], bits))
    parts = [
        b"GIF89a" + struct.pack("<HHBBB", *painter.size, 0xF0 | bits - 1, 0, 0),
        colors.ljust(3 << bits, b"\0"),
        _LOOP_FOR_EVER,
        b"!\xfe" + bytes([len(SIGNATURE)]) + SIGNATURE.encode() + b"\0",
    ]
    for patch in patches:
        parts += [b"!\xf9\x04", struct.pack("<BHxx", _LEAVE_IN_PLACE, patch.hold_ms // 10)]
        parts.append(patch.data)
    return Gif(b"".join(parts) + b";", len(patches), sum(patch.hold_ms for patch in patches))


def _on_the_clock(frames: Iterable[tuple[Frame, int]]) -> list[tuple[Frame, int]]:
    """Lengths in whole hundredths, without the frames that are too brief to show."""
    held: list[tuple[Frame, int]] = []
    elapsed_ms = written_ms = 0
    for frame, length_ms in frames:
        # Rounding the running total, not each frame, keeps the whole at its true length.
        elapsed_ms += length_ms
        hold_ms = round(elapsed_ms, -1) - written_ms
        written_ms += hold_ms
        if held and (frame is held[-1][0] or held[-1][1] < SHORTEST_HOLD_MS):
            held[-1] = held[-1][0], held[-1][1] + hold_ms
        else:
            held.append((frame, hold_ms))
    if held[-1][1] < SHORTEST_HOLD_MS:
        frame, hold_ms = held.pop()
        frame, before_ms = held.pop() if held else (frame, SHORTEST_HOLD_MS - hold_ms)
        held.append((frame, before_ms + hold_ms))
    return held


def _patches(
    pictures: Iterable[Image.Image], holds_ms: Sequence[int], bits: int
) -> Iterator[_Patch]:
    # Each change comes with a one-pixel patch that changes nothing, to carry on its hold.
    changes: list[tuple[_Patch, bytes]] = []
    shown = None
    for picture, hold_ms in zip(pictures, holds_ms, strict=True):
        box = ImageChops.difference(shown, picture).getbbox() if shown else (0, 0, *picture.size)
        if box:
            patch = _Patch(_compressed(picture, box, bits), hold_ms)
            changes.append((patch, _compressed(picture, (0, 0, 1, 1), bits)))
        else:
            patch, nothing = changes[-1]
            changes[-1] = replace(patch, hold_ms=patch.hold_ms + hold_ms), nothing
        shown = picture

    splits = [_in_parts(patch.hold_ms) for patch, _ in changes]
    _even_the_end(splits)
    for (patch, nothing), (first_ms, *rest_ms) in zip(changes, splits, strict=True):
        yield replace(patch, hold_ms=first_ms)
        yield from (_Patch(nothing, hold_ms) for hold_ms in rest_ms)


def _in_parts(hold_ms: int) -> list[int]:
    count = -(-hold_ms // _LONGEST_HOLD_MS)
    return [(hold_ms // 10 + part) // count * 10 for part in range(count)]


def _even_the_end(splits: list[list[int]]) -> None:
    """LVGL 9.5 holds the last picture for as long as the one before, so the two must match."""
    last_ms = splits[-1][-1]
    before_ms = [0, *(hold_ms for split in splits[-2:] for hold_ms in split)][-2]
    if last_ms != before_ms and last_ms >= 2 * SHORTEST_HOLD_MS:
        half_ms = last_ms // 20 * 10
        if last_ms == 2 * half_ms or half_ms == SHORTEST_HOLD_MS:
            splits[-1][-1:] = [last_ms - half_ms, half_ms]
        else:
            third_ms = max(last_ms // 30 * 10, SHORTEST_HOLD_MS)
            splits[-1][-1:] = [last_ms - 2 * third_ms, third_ms, third_ms]
    elif before_ms - last_ms >= SHORTEST_HOLD_MS:
        splits[-2][-1:] = [before_ms - last_ms, last_ms]


def _compressed(picture: Image.Image, box: tuple[int, int, int, int], bits: int) -> bytes:
    part = picture.crop(box)
    # Pillow's `save` always starts from 8-bit codes. Its encoder can start from fewer.
    blocks = part.tobytes("gif", "L", bits)
    return b"," + struct.pack("<HHHHxB", *box[:2], *part.size, bits) + blocks + b"\0"
