"""Packs a library into one file, from which a board reads each thing as it needs it.

The file starts with the offset of its contents record. A record is a length and JSON, in which
`{"$": "Mark", ...}` is a data class and `{"$": 1234}` is the record at that offset. Keys and
outlines are plain little-endian numbers. The reader is `board/mochiboard/pack.py`.

Names are found in hash tables, which take none of a board's memory. A slot holds the offset of a
record, or 0, and a name that finds its slot taken has the next. That record is the name, a newline,
and then a letter's columns or the offset of the thing's own record.
"""

import json
import struct
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any

from mochiface.core.model.animations import Key
from mochiface.core.model.frames import Glyph, Spot
from mochiface.core.model.library import Library
from mochiface.core.model.modes import Mode
from mochiface.core.model.notes import LETTER_SIZES
from mochiface.core.model.poses import POSE_FIELDS
from mochiface.core.model.sounds import Take

_KEY = struct.Struct(f"<{len(POSE_FIELDS)}iI4s")
_PART = struct.Struct("<iHH")
# A board's free memory is in small pieces, so longer things get records of their own.
_MAX_NESTED_BYTES = 40


def pack_library(
    library: Library,
    emoji: Mapping[str, str],
    mode: str,
    settings: Mapping[str, Any],
    sample_paths: Mapping[Take, str],
    alphabet: Iterable[str],
) -> bytes:
    """A take with no entry in `sample_paths` keeps its length, and is silent."""
    tables = {field.name: getattr(library, field.name) for field in fields(library)}
    tables["emoji"] = emoji
    tables["modes"] = {
        name: replace(each, description="", persona=None, voice=None, spots=_cut_spots(each))
        for name, each in library.modes.items()
    }
    tables["themes"] = {name: replace(each, shading=None) for name, each in library.themes.items()}
    tables["sounds"] = {
        name: [replace(take, path=sample_paths.get(take)) for take in takes]
        for name, takes in library.sounds.items()
    }
    packer = _Packer()
    del tables["letters"]
    indexes = {
        table: packer.index({name: b"%d" % packer.record(item) for name, item in items.items()})
        for table, items in tables.items()
    }
    indexes["letters"] = packer.index(
        {f"{size}{each}": library.letters(each, size) for each in alphabet for size in LETTER_SIZES}
    )
    contents = packer.record({"indexes": indexes, "mode": mode, "settings": settings})
    struct.pack_into("<I", packer.data, 0, contents)
    return bytes(packer.data)


def _cut_spots(mode: Mode) -> tuple[Spot, ...]:
    """What a 1-bit screen needs of a mode's pupil and highlight."""
    shown = (spot for spot in mode.spots if spot.glyph)
    return tuple(replace(spot, color=None, ring_color=None, suits=None) for spot in shown)


def glyph_digest(glyph: Glyph) -> int:
    """Names a glyph by its outlines, in a number that is small on any board."""
    return zlib.crc32(_outlines(glyph)) >> 2


def _outlines(glyph: Glyph) -> bytes:
    return b"".join(
        _PART.pack(part.ink, part.pen, len(part.points))
        + struct.pack(f"<{len(part.points)}h", *part.points)
        for part in glyph.parts
    )


def _json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


class _Packer:
    def __init__(self) -> None:
        self.data = bytearray(4)
        self._offsets: dict[bytes, int] = {}

    def record(self, value: object) -> int:
        return self._record(_json(self._plain(value)))

    def index(self, entries: Mapping[str, bytes]) -> tuple[int, int]:
        """A hash table's offset, and its count of slots."""
        slots = [0] * (3 * len(entries) // 2 + 1)
        for name, entry in entries.items():
            key = name.encode(errors="replace") + b"\n"
            slot = (zlib.crc32(key) & 0xFFFFFF) % len(slots)
            while slots[slot]:
                slot = (slot + 1) % len(slots)
            slots[slot] = self._record(key + entry)
        return self._stored(struct.pack(f"<{len(slots)}I", *slots)), len(slots)

    def _record(self, text: bytes) -> int:
        return self._stored(struct.pack("<I", len(text)) + text)

    def _nested(self, value: object) -> object:
        text = _json(plain := self._plain(value))
        if len(text) <= _MAX_NESTED_BYTES:
            return plain
        return {"$": self._record(text)}

    def _stored(self, data: bytes) -> int:
        if data not in self._offsets:
            self._offsets[data] = len(self.data)
            self.data += data
        return self._offsets[data]

    def _plain(self, value: Any) -> object:
        if isinstance(value, Glyph):
            data = _outlines(value)
            place = {"offset": self._stored(data), "size": len(data), "bounds": value.bounds}
            return {"$": "Glyph", "digest": glyph_digest(value), **place}
        if is_dataclass(value):
            given = {f.name: getattr(value, f.name) for f in fields(value)}
            usual = {f.name: f.default for f in fields(value)}
            changed = {name: self._nested(v) for name, v in given.items() if v != usual[name]}
            return {"$": type(value).__name__, **changed}
        if isinstance(value, Mapping):
            return {name: self._nested(item) for name, item in value.items()}
        if isinstance(value, str) or not isinstance(value, Sequence):
            return value
        if value and isinstance(value[0], Key):
            keys = b"".join(_KEY.pack(*key.pose, key.hold_ms, key.ease.encode()) for key in value)
            return {"$": "Keys", "offset": self._stored(keys), "count": len(value)}
        return [self._nested(item) for item in value]
