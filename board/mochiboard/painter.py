"""Paints frames into an OLED's pages, with the same pixels as the core's `MonoPainter`.

That one makes a new integer for each shape that moves, which would keep a small heap's collector
busy. This one draws in place, and finds most sprites ready-made in flash.
`mochiface.export.board.atlas` describes that file.
"""

from __future__ import annotations

import binascii
import gc
import struct
from array import array
from typing import TYPE_CHECKING

from mochinative import draw, flipped

from mochiface.core.face.sprites import snap_blob, snap_stamp, sprite_bytes
from mochiface.core.model.frames import HEIGHT, WIDTH, mirrored

if TYPE_CHECKING:
    from typing import Any

    from mochiface.core.model.frames import Frame

    from .note_sprite import NoteSprite

_SLOTS = 31
_NAME_BYTES = 30


def keep_heap_end_clear() -> None:
    """From now on, garbage is collected before it reaches the end of the heap.

    That takes more time, but small things no longer lie all over it with no wide gap between them.
    """
    gc.collect()
    gc.threshold(gc.mem_free() // 3)  # type: ignore[attr-defined]


class Painter:
    def __init__(self, height: int, atlas_path: str) -> None:
        self.screen = bytearray(WIDTH * height // 8)
        self._height = height
        self._shift, self._margin = (8, 0) if height == HEIGHT else (9, WIDTH // 4)
        self._atlas = open(atlas_path, "rb")  # noqa: SIM115
        self._buckets = struct.unpack("<I", self._atlas.read(4))[0]
        self._span = array("I", (0, 0))
        self.forget()

    def forget(self) -> None:
        """Gives back the memory that sprites take."""
        # A key has one slot. A dictionary would hash all its keys again each time that it grew.
        self._keys: list[Any] = [None] * _SLOTS
        self._sprites: list[Any] = [None] * _SLOTS
        # For each shape of the last frame: itself, its key and place, and its sprite.
        self._shapes: list[Any] = []
        self._snapped: list[Any] = []
        self._drawn: list[Any] = []
        self._notes: NoteSprite | None = None

    def paint(self, frame: Frame) -> bool:
        """Returns whether the screen was drawn again."""
        shapes, snapped, drawn = self._shapes, self._snapped, self._drawn
        note = frame.note
        if note:
            notes = self._notes or self._start_notes()
            frame = notes.aside(frame, note)
        count = len(frame.blobs) + len(frame.stamps) + (note is not None)
        has_moved = count != len(shapes) or not count
        if has_moved:
            shapes[:] = snapped[:] = drawn[:] = [None] * count
        index, snap = 0, snap_blob
        # In most frames only some shapes move, and some of those by less than a pixel.
        for group in (frame.blobs, frame.stamps):
            for shape in group:
                if shape != shapes[index]:
                    now = snap(shape, self._shift)  # type: ignore[arg-type]
                    if now != snapped[index]:
                        key = now[0]
                        # MicroPython's hash of a tuple is a sum, which a squash leaves the same.
                        slot = (hash(key) + 8 * key[1]) % _SLOTS
                        if key != self._keys[slot]:
                            self._load(key, slot)
                        snapped[index], drawn[index], has_moved = now, self._sprites[slot], True
                    shapes[index] = shape
                index += 1
            snap = snap_stamp  # type: ignore[assignment]
        if not note:
            self._notes = None
        elif notes.draw(note) or shapes[index] is not notes:
            # It takes the last place, with no key, since it never comes again.
            shapes[index], snapped[index] = notes, (None, notes.left - self._margin, notes.top)
            drawn[index], has_moved = notes.sprite(), True
        if has_moved:
            draw(self.screen, drawn, snapped, self._margin)
        return has_moved

    def _start_notes(self) -> NoteSprite:
        # What is loaded here lasts, so it must fill the gaps low in the heap.
        keep_heap_end_clear()
        from .note_sprite import NoteSprite

        self._notes = NoteSprite(self._height)
        return self._notes

    def _load(self, key: Any, slot: int) -> None:
        if len(key) == 12 and key[11] > 0:
            twin = mirrored(key)
            beside = (hash(twin) + 8 * twin[1]) % _SLOTS
            if twin != self._keys[beside]:
                self._load(twin, beside)
            sprite = flipped(self._sprites[beside], key[0])
        else:
            sprite = self._stored(key) or sprite_bytes(key, self._height)
        self._keys[slot], self._sprites[slot] = key, sprite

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
        atlas.readinto(self._span)
        start, end = self._span
        atlas.seek(start)
        bucket, at = atlas.read(end - start), 0
        while at < end - start:
            sprite_at = at + _NAME_BYTES + 2
            following = sprite_at + (bucket[sprite_at - 2] | bucket[sprite_at - 1] << 8)
            if bucket.startswith(name, at):
                return bucket[sprite_at:following]
            at = following
        return None
