"""The library, left in flash. `mochiface.export.board.packing` describes the file."""

from __future__ import annotations

import binascii
import gc
import json
import struct
from array import array
from typing import TYPE_CHECKING

from mochiface.core.model.animations import Animation, Key, Mark, Motion
from mochiface.core.model.frames import Glyph, Part, Spot
from mochiface.core.model.library import Library
from mochiface.core.model.modes import Mode, Preset, Reaction
from mochiface.core.model.notes import MISSING_LETTER
from mochiface.core.model.sounds import Take
from mochiface.core.model.themes import StateLook, Theme

if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from mochiface.core.character import Character

_KEY, _KEY_BYTES = "<34iI4s", 144
_PART, _PART_BYTES = "<iHH", 8
_GLYPHS_KEPT = 12
_CLASSES: dict[str, Any] = {
    "Animation": Animation,
    "Mark": Mark,
    "Mode": Mode,
    "Motion": Motion,
    "Preset": Preset,
    "Reaction": Reaction,
    "Spot": Spot,
    "StateLook": StateLook,
    "Take": Take,
    "Theme": Theme,
}


class Pack:
    """`mode` and `settings` are the ones that were exported."""

    def __init__(self, path: str) -> None:
        self._file = open(path, "rb")  # noqa: SIM115
        self._glyphs: dict[int, Glyph] = {}
        contents = self.record(self.number(0))
        self.mode: str = contents["mode"]
        self.settings: dict[str, Any] = contents["settings"]
        tables: dict[str, Any] = {k: _Table(self, *v) for k, v in contents["indexes"].items()}
        self.emoji = tables.pop("emoji")
        tables["modes"].is_bulky = True
        self._letters = tables.pop("letters")
        self.library = Library(letters=self._letter, **tables)
        self._tables = list(tables.values())
        # Nothing depends on which object a letter is, and a long text has many.
        tables["font"].keeps = self.emoji.keeps = False

    def read(self, offset: int, size: int) -> bytes:
        self._file.seek(offset)
        return self._file.read(size)

    def number(self, offset: int) -> int:
        return int.from_bytes(self.read(offset, 4), "little")

    def data(self, offset: int) -> bytes:
        return self._file.read(self.number(offset))

    def record(self, offset: int) -> Any:
        return self._built(json.loads(self.data(offset)))

    def forget(self) -> None:
        self._glyphs.clear()
        for table in self._tables:
            table.decoded.clear()

    def tidy(self, character: Character) -> None:
        """Forgets all that is not in use. The rest must stay, as the core knows it by identity."""
        context, face = character.context, character.face
        in_use = (context.mode, context.theme, face.look.animation)
        worn = [each.mark for each in face.marks.worn]
        for table in self._tables:
            for name in list(table.decoded):
                item = table.decoded[name]
                if item not in in_use and not any(m in worn for m in getattr(item, "marks", ())):
                    del table.decoded[name]

    def _letter(self, letter: str, size: int) -> Any:
        """One that was not exported is drawn as the sign for a missing letter."""
        columns = self._letters.entry(str(size) + letter)
        return self._letter(MISSING_LETTER, size) if columns is None else columns

    def _built(self, value: Any) -> Any:
        if isinstance(value, list):
            return tuple(self._built(item) for item in value)
        if not isinstance(value, dict):
            return value
        kind = value.pop("$", None)
        if isinstance(kind, int):
            return self.record(kind)
        if kind == "Keys":
            return _Keys(self, **value)
        if kind == "Glyph":
            if len(self._glyphs) >= _GLYPHS_KEPT:
                self._glyphs.clear()
            return self._glyphs.setdefault(value["offset"], _Glyph(self, **value))
        for name in value:
            value[name] = self._built(value[name])
        return _CLASSES[kind](**value) if kind else value


class _Table:
    """A mapping whose values are decoded when they are asked for."""

    keeps, is_bulky = True, False

    def __init__(self, pack: Pack, offset: int, slots: int) -> None:
        self._pack, self._offset, self._slots = pack, offset, slots
        self.decoded: dict[str, Any] = {}

    def __iter__(self) -> Iterator[str]:
        return (e.split(b"\n")[0].decode() for e in map(self._slot, range(self._slots)) if e)

    def __contains__(self, name: str | None) -> bool:
        return name in self.decoded or bool(self.entry(name))

    def __getitem__(self, name: str) -> Any:
        item = self.get(name)
        if item is None:
            raise KeyError(name)
        return item

    def get(self, name: str, default: object = None) -> Any:
        if name in self.decoded or not (offset := self.entry(name)):
            return self.decoded.get(name, default)
        if self.is_bulky:
            # What lasts then fills gaps low in the heap, and does not break up its free end.
            gc.collect()
        item = self._pack.record(int(offset))
        if self.keeps:
            self.decoded[name] = item
        return item

    def entry(self, name: str | None) -> bytes | None:
        key = (name or "").encode() + b"\n"
        slot = binascii.crc32(key) & 0xFFFFFF
        while entry := self._slot(slot):
            if entry.startswith(key):
                return entry[len(key) :]
            slot += 1
        return None

    def _slot(self, slot: int) -> bytes | None:
        offset = self._pack.number(self._offset + slot % self._slots * 4)
        return self._pack.data(offset) if offset else None


class _Keys:
    """An animation's keys. A scene of any length takes the same memory."""

    def __init__(self, pack: Pack, offset: int, count: int) -> None:
        self._pack, self._offset, self._count = pack, offset, count

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> Key:
        if not 0 <= index < self._count:
            raise IndexError(index)
        values = struct.unpack(_KEY, self._pack.read(self._offset + index * _KEY_BYTES, _KEY_BYTES))
        ease = values[-1].rstrip(b"\0").decode()
        return Key(pose=values[:-2], hold_ms=values[-2], ease=ease)


class _Glyph(Glyph):
    """Its outlines are needed only while it is rasterised."""

    def __init__(self, pack: Pack, offset: int, size: int, digest: int, bounds: list[int]) -> None:
        self._place, self.digest = (pack, offset, size), digest
        self.bounds = bounds  # type: ignore[misc]

    @property
    def parts(self) -> list[Part]:
        pack, offset, size = self._place
        parts, at = [], 0
        while at < size:
            ink, pen, count = struct.unpack(_PART, pack.read(offset + at, _PART_BYTES))
            # A tuple would need a wider gap in the heap.
            points = array("h", pack.read(offset + at + _PART_BYTES, 2 * count))
            parts.append(Part(points=points, pen=pen, ink=ink))
            at += _PART_BYTES + 2 * count
        return parts
