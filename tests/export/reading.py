"""Readers for what the exports write, which share no code with the writers."""

import io
import json
import struct
from types import SimpleNamespace

import numpy as np
from PIL import Image, ImageSequence


def gif_frames(data):
    """Each whole picture, as Pillow shows it, and its length."""
    film = Image.open(io.BytesIO(data))
    return [(f.convert("RGB"), f.info["duration"]) for f in ImageSequence.Iterator(film)]


def at(frames, time_ms):
    """What a loop of (anything, length) shows at a time."""
    time_ms %= sum(length_ms for _, length_ms in frames)
    for frame, length_ms in frames:
        time_ms -= length_ms
        if time_ms < 0:
            return frame
    raise AssertionError


def starts_ms(frames, loops=1):
    return [int(ms) for ms in np.cumsum([0] + [length_ms for _, length_ms in frames] * loops)][:-1]


def gap(one, other):
    """How far apart two pictures are at each pixel, in the channel that differs most."""
    one, other = (np.asarray(picture.convert("RGB"), np.int16) for picture in (one, other))
    red, green, blue = np.abs(one - other).transpose(2, 0, 1)
    return np.maximum(np.maximum(red, green), blue)


def gif_structure(data):
    file = io.BytesIO(data)

    def blocks():
        return b"".join(iter(lambda: file.read(file.read(1)[0]), b""))

    version, width, height, flags = struct.unpack("<6sHHBxx", file.read(13))
    palette = file.read(6 << (flags & 7)) if flags & 0x80 else None
    extensions, patches = {}, []
    while (kind := file.read(1)) != b";":
        if kind == b"!":
            label = file.read(1)[0]
            extensions[label] = blocks()
        else:
            assert kind == b","
            x, y, across, down, flags, bits = struct.unpack("<HHHHBB", file.read(10))
            control, delay = struct.unpack("<BHx", extensions.pop(0xF9))
            first_code = int.from_bytes(blocks()[:2], "little") % (2 << bits)
            patches.append(
                SimpleNamespace(
                    box=(x, y, x + across, y + down),
                    flags=flags,
                    disposal=control >> 2 & 7,
                    transparent=control & 1,
                    delay_ms=10 * delay,
                    starts_clear=first_code == 1 << bits,
                )
            )
    assert not file.read()
    return SimpleNamespace(
        version=version,
        size=(width, height),
        palette=palette,
        application=extensions.get(0xFF),
        patches=patches,
    )


def assets(files, index=None):
    """A xiaozhi archive. Each entry is 7×9, so that a change to those fields would show."""
    if index is not None:
        files = files | {"index.json": json.dumps(index, indent=4, ensure_ascii=False).encode()}
    table = data = b""
    for name, content in files.items():
        table += name.encode().ljust(32, b"\0") + struct.pack(
            "<IIHH", len(content), len(data), 7, 9
        )
        data += b"\x5a\x5a" + content
    return sealed(len(files), table + data)


def sealed(count, body):
    return struct.pack("<III", count, sum(body) % 65536, len(body)) + body


def mounted(archive):
    """The files that the firmware would find, after the checks that it makes."""
    count, checksum, length = struct.unpack_from("<III", archive)
    assert (len(archive), sum(archive[12:]) % 65536) == (12 + length, checksum)
    files = {}
    for row in range(12, 12 + 44 * count, 44):
        size, offset = struct.unpack_from("<II", archive, row + 32)
        start = 12 + 44 * count + offset
        assert archive[start : start + 2] == b"\x5a\x5a"
        files[archive[row : archive.index(0, row)].decode()] = archive[start + 2 : start + 2 + size]
    assert len(files) == count
    return files
