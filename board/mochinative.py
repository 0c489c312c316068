"""The loops that visit every byte. The board compiles this file to its own machine code.

A screen is pages of 8 rows, 128 bytes to a page, as an OLED's memory is. `sprite_bytes` in the core
describes a sprite. Viper keeps a value
as a machine word only in plain statements, so nothing here unpacks a tuple of them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import micropython

if TYPE_CHECKING:
    from typing import Any

    ptr8: Any = None
    ptr16: Any = None
    ptr32: Any = None


@micropython.viper
def draw(screen: object, sprites: object, places: object, margin: int) -> None:
    """Clears the screen, and draws each sprite at its `(x, y)`, moved right by `margin`."""
    out = ptr8(screen)
    words = ptr32(screen)
    pages = int(len(screen)) >> 7  # type: ignore[arg-type]  # noqa: RUF046
    for at in range(0, pages * 32, 4):
        words[at] = 0
        words[at + 1] = 0
        words[at + 2] = 0
        words[at + 3] = 0
    index = 0
    for x, y in places:  # type: ignore[attr-defined]
        sprite = sprites[index]  # type: ignore[index]
        index += 1
        data = ptr8(sprite)
        left = margin + int(x) + (data[0] | data[1] << 8) - 1024
        top = int(y) + (data[2] | data[3] << 8) - 1024
        depth = data[5]
        size = data[4] * depth
        has_cuts = int(len(sprite)) > 6 + size  # noqa: RUF046
        first = 0 - left if left < 0 else 0
        count = (128 - left if left + data[4] > 128 else data[4]) - first
        for row in range(depth + 1 if size and top & 7 else depth):
            page = (top >> 3) + row
            if page < 0 or page >= pages:
                continue
            # A byte of the screen has the foot of one of the sprite's and the head of the next.
            above = 1 if row > 0 and row < depth else 0
            mask = (0xFF00 if row < depth else 0) | (0xFF if row > 0 else 0)
            shift = 8 - (top & 7)
            at = 6 + first * depth + (row if row < depth else depth - 1)
            target = page * 128 + left + first
            end = target + count
            while target < end:
                if has_cuts:
                    cut = ((data[at + size] << 8 | data[at + size - above]) & mask) >> shift
                    out[target] = out[target] & (cut ^ 255)
                out[target] = out[target] | ((data[at] << 8 | data[at - above]) & mask) >> shift
                at += depth
                target += 1


@micropython.viper
def flipped(sprite: object, width: int) -> object:
    """The mirror image of a blob's sprite, whose unturned box is `width` wide."""
    twin = bytearray(sprite)  # type: ignore[call-overload]
    data = ptr8(sprite)
    out = ptr8(twin)
    left = width + 2048 - (data[0] | data[1] << 8) - data[4]
    out[0] = left
    out[1] = left >> 8
    depth = data[5]
    for column in range(data[4]):
        at = 6 + (data[4] - 1 - column) * depth
        for row in range(depth):
            out[6 + column * depth + row] = data[at + row]
    return twin


@micropython.viper
def next_run(screen: object, shown: object, message: object, first_column: int, start: int) -> int:
    """Takes the next changed run into `shown`, and writes the I²C message that sends it.

    Returns the run's end times 256 plus the message's length, or 0 if there is no run from `start`.
    """
    new = ptr8(screen)
    old = ptr8(shown)
    out = ptr8(message)
    new_words = ptr32(screen)
    old_words = ptr32(shown)
    start >>= 2
    count = int(len(screen)) >> 2  # type: ignore[arg-type]  # noqa: RUF046
    while start < count and new_words[start] == old_words[start]:
        start += 1
    if start == count:
        return 0
    start *= 4
    while new[start] == old[start]:
        start += 1
    # Starting another run costs 8 bytes, so only a longer gap ends this one.
    end = start
    at = start
    while at <= start | 127 and at - end <= 8:
        value = new[at]
        out[7 + at - start] = value
        if value != old[at]:
            old[at] = value
            end = at + 1
        at += 1
    # Three commands place the run, each announced by 0x80. Then 0x40 announces the data.
    column = (start & 127) + first_column
    out[0] = 0x80
    out[2] = 0x80
    out[4] = 0x80
    out[1] = 0xB0 | start >> 7
    out[3] = column & 15
    out[5] = 0x10 | column >> 4
    out[6] = 0x40
    return end << 8 | 7 + end - start


@micropython.viper
def to_stereo(samples: object, count: int, gain: int) -> None:
    """Multiplies `count` 16-bit samples by `gain` 4096ths and doubles each, in the same buffer."""
    values = ptr16(samples)
    while count > 0:
        count -= 1
        value = ((values[count] ^ 0x8000) - 0x8000) * gain >> 12
        values[2 * count] = value
        values[2 * count + 1] = value
