"""Paints frames into an OLED's pages, with the same pixels as the core's `MonoPainter`.

That one makes a new integer for each shape that moves, which would keep a small heap's collector
busy. This one draws in place, and finds most sprites ready-made in flash.
`mochiface.export.board.atlas` describes that file.
"""

from __future__ import annotations

import binascii
import struct
from typing import TYPE_CHECKING

from mochinative import draw, pages_under

from mochiface.core.face.sprites import snap_blob, snap_stamp, sprite_bytes
from mochiface.core.model.frames import HEIGHT, WIDTH

if TYPE_CHECKING:
    from typing import Any

    from mochiface.core.face.sprites import SpriteKey
    from mochiface.core.model.frames import Frame

    Sprite = bytes | bytearray

_KEPT = 16
_NAME_BYTES = 30


class Painter:
    def __init__(self, height: int, atlas_path: str) -> None:
        self.screen = bytearray(WIDTH * height // 8)
        self._all_pages = (1 << height // 8) - 1
        self._height = height
        self._shift, self._margin = (8, 0) if height == HEIGHT else (9, WIDTH // 4)
        self._atlas = open(atlas_path, "rb")  # noqa: SIM115
        self._buckets = struct.unpack("<I", self._atlas.read(4))[0]
        self.forget()

    def forget(self) -> None:
        """Gives back the memory that sprites take. The next frame is drawn whole."""
        self._is_whole = False
        self._recent: dict[Any, Sprite] = {}
        self._older: dict[Any, Sprite] = {}
        self._shapes: list[Any] = []
        self._placed: list[Any] = []

    def paint(self, frame: Frame) -> None:
        """In most frames only some shapes move, and only their pages are drawn again."""
        shapes, placed, index = self._shapes, self._placed, 0
        count = len(frame.blobs) + len(frame.stamps)
        is_whole, self._is_whole = self._is_whole, False
        if count != len(shapes):
            shapes[:] = placed[:] = [None] * count
            is_whole = False
        moved = []
        for group, snap in ((frame.blobs, snap_blob), (frame.stamps, snap_stamp)):
            for shape in group:
                if shape != shapes[index]:
                    key, x, y = snap(shape, self._shift)  # type: ignore[operator]
                    now = (self._recent.get(key) or self._get(key), x, y)
                    if now != placed[index]:
                        moved.append(placed[index])
                        moved.append(now)
                    shapes[index], placed[index] = shape, now
                index += 1
        pages = pages_under(moved) & self._all_pages if is_whole else self._all_pages
        if pages:
            draw(self.screen, placed, self._margin, pages)
        self._is_whole = True

    def _get(self, key: SpriteKey) -> Sprite:
        sprite = self._older.get(key) or self._stored(key) or sprite_bytes(key, self._height)
        if len(self._recent) >= _KEPT:
            self._older.clear()
            self._older, self._recent = self._recent, self._older
        self._recent[key] = sprite
        return sprite

    def _stored(self, key: Any) -> bytes | None:
        atlas = self._atlas
        if self._height != HEIGHT:
            return None
        if len(key) == 12:
            a, b, c, d, e, f, g, h, i, j, (k, m, n, o), p = key
            name = struct.pack("<15h", a, b, c, d, e, f, g, h, i, j, k, m, n, o, p)
        elif key[0].is_text:
            return None
        else:
            name = struct.pack("<hI3h18s", -1, key[0].digest, key[1], key[2], key[3], b"")
        atlas.seek(4 + 4 * ((binascii.crc32(name) & 0xFFFF) % self._buckets))
        start, end = struct.unpack("<II", atlas.read(8))
        atlas.seek(start)
        bucket, at = atlas.read(end - start), 0
        while at < end - start:
            sprite_at = at + _NAME_BYTES + 2
            following = sprite_at + (bucket[sprite_at - 2] | bucket[sprite_at - 1] << 8)
            if bucket.startswith(name, at):
                return bucket[sprite_at:following]
            at = following
        return None
