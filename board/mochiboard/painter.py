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

from mochiface.core.face.sprites import form_key, origin, sprite_bytes, stamp_key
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
        self._name, self._head = bytearray(_NAME_BYTES), bytearray(_NAME_BYTES + 2)
        self._head_name = memoryview(self._head)[:_NAME_BYTES]
        self.forget()

    def forget(self) -> None:
        """Gives back the memory that sprites take."""
        # A key has one slot. A dictionary would hash all its keys again each time that it grew.
        self._keys: list[Any] = [None] * _SLOTS
        self._sprites: list[Any] = [None] * _SLOTS
        # For each shape of the last frame: itself, its key, its place and its sprite.
        self._shapes: list[Any] = []
        self._snapped: list[Any] = []
        self._places: list[Any] = []
        self._drawn: list[Any] = []
        self._notes: NoteSprite | None = None

    def paint(self, frame: Frame) -> bool:
        """Returns whether the screen was drawn again."""
        shapes, snapped = self._shapes, self._snapped
        places, drawn, shift = self._places, self._drawn, self._shift
        note = frame.note
        if note:
            notes = self._notes or self._start_notes()
            frame = notes.aside(frame, note)
        count = len(frame.blobs) + len(frame.stamps) + (note is not None)
        has_moved = count != len(shapes) or not count
        if has_moved:
            shapes[:] = snapped[:] = places[:] = drawn[:] = [None] * count
        index, blob_count = 0, len(frame.blobs)
        # In most frames only some shapes move, and most of those keep their sprites.
        while index < count - (note is not None):
            shape: Any = (
                frame.blobs[index] if index < blob_count else frame.stamps[index - blob_count]
            )
            old = shapes[index]
            if shape != old:
                key = snapped[index]
                if index < blob_count:
                    if not (old and shape[2] == old[2]):
                        is_twin = index and shape[2] is frame.blobs[index - 1][2]
                        key = snapped[index - 1] if is_twin else form_key(shape[2], shift)
                elif not (
                    old
                    and shape[2] is old[2]
                    and shape[3] == old[3]
                    and shape[4] == old[4]
                    and shape[5] == old[5]
                ):
                    key = stamp_key(shape, shift)
                if key != snapped[index]:
                    drawn[index], snapped[index], has_moved = self._sprite(key), key, True
                place = origin(shape[0], shape[1], key, shift)
                if place != places[index]:
                    places[index], has_moved = place, True
                shapes[index] = shape
            index += 1
        if not note:
            self._notes = None
        elif notes.draw(note) or snapped[index] is not notes:
            # It takes the last place, with no key, since it never comes again.
            shapes[index], snapped[index] = None, notes
            places[index] = notes.left - self._margin, notes.top
            drawn[index], has_moved = notes.sprite(), True
        if has_moved:
            draw(self.screen, drawn, places, self._margin)
        return has_moved

    def _start_notes(self) -> NoteSprite:
        # What is loaded here lasts, so it must fill the gaps low in the heap.
        keep_heap_end_clear()
        from .note_sprite import NoteSprite

        self._notes = NoteSprite(self._height)
        return self._notes

    def _sprite(self, key: Any) -> Any:
        # MicroPython's hash of a tuple is a sum, which a squash leaves the same.
        slot = (hash(key) + 8 * key[1]) % _SLOTS
        if key != self._keys[slot]:
            if len(key) == 12 and key[11] > 0:
                sprite = flipped(self._sprite(mirrored(key)), key[0])
            else:
                sprite = self._stored(key) or sprite_bytes(key, self._height)
            self._keys[slot], self._sprites[slot] = key, sprite
        return self._sprites[slot]

    def _stored(self, key: Any) -> bytes | None:
        atlas, name, head = self._atlas, self._name, self._head
        if self._height != HEIGHT:
            return None
        if len(key) == 12:
            a, b, c, d, e, f, g, h, i, j, (k, m, n, o), p = key
            struct.pack_into("<15h", name, 0, a, b, c, d, e, f, g, h, i, j, k, m, n, o, p)
        elif key[0].is_text:
            return None
        else:
            struct.pack_into("<hI3h18s", name, 0, -1, key[0].digest, key[1], key[2], key[3], b"")
        atlas.seek(4 + 4 * ((binascii.crc32(name) & 0xFFFF) % self._buckets))
        atlas.readinto(self._span)
        at, end = self._span[0], self._span[1]
        while at < end:
            atlas.seek(at)
            atlas.readinto(head)
            size = head[_NAME_BYTES] | head[_NAME_BYTES + 1] << 8
            if name == self._head_name:
                return atlas.read(size)
            at += _NAME_BYTES + 2 + size
        return None
