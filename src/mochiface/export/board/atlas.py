"""Rasterises ahead of time the sprites that a board will want most. It makes any other itself.

The file is a hash table: the count of buckets, the offset of each and of the end, then entries.
An entry is a 30-byte name, a length, and what `sprite_bytes` gives. The reader is
`board/mochiboard/painter.py`.
"""

import struct
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from mochiface.core.character import Character
from mochiface.core.face.sprites import form_key, sprite_bytes, stamp_key
from mochiface.core.model.events import Event
from mochiface.core.model.frames import HEIGHT, Frame, mirrored
from mochiface.core.model.library import Library
from mochiface.core.model.numbers import clamp
from mochiface.export.board.packing import glyph_digest

if TYPE_CHECKING:
    from mochiface.core.face.sprites import SpriteKey

_LEAST_BYTES, _MOST_BYTES = 384 * 1024, 768 * 1024
_LEAST_MS, _MOST_MS = 2000, 20_000
# Neither step divides a board's 33 ms, since its frames may fall at any moment of a motion.
_STEP_MS, _FINE_STEP_MS = 17, 7


def pack_atlas(library: Library, mode: str, settings: dict[str, Any], spare_bytes: int) -> bytes:
    """The commonest sprites, and more of them where `spare_bytes` of flash allows."""
    wanted: Counter[SpriteKey] = Counter()
    before: set[SpriteKey] = set()
    for frame in _rehearsal(library, mode, settings):
        forms = (form_key(blob[2], 8) for blob in frame.blobs)
        keys: list[SpriteKey] = [mirrored(form) if form[11] > 0 else form for form in forms]
        keys += [stamp_key(stamp, 8) for stamp in frame.stamps if not stamp[2].is_text]
        wanted.update(key for key in keys if key not in before)
        before = set(keys)

    entries: dict[bytes, bytes] = {}
    room = clamp(spare_bytes, _LEAST_BYTES, _MOST_BYTES) - 12
    for key, _ in wanted.most_common():
        name, sprite = _name(key), sprite_bytes(key, HEIGHT)
        entries[name] = name + struct.pack("<H", len(sprite)) + sprite
        if (room := room - len(entries[name]) - 8) < 0:
            del entries[name]
            break
    buckets = [b""] * (2 * len(entries) + 1)
    for name, entry in entries.items():
        buckets[(zlib.crc32(name) & 0xFFFF) % len(buckets)] += entry
    offsets = accumulate(map(len, buckets), initial=4 * len(buckets) + 8)
    return struct.pack(f"<{len(buckets) + 2}I", len(buckets), *offsets) + b"".join(buckets)


def _name(key: "SpriteKey") -> bytes:
    if len(key) == 4:
        return struct.pack("<hI3h18x", -1, glyph_digest(key[0]), *key[1:])
    return struct.pack("<15h", *key[:10], *key[10], key[11])


def _rehearsal(library: Library, mode: str, settings: dict[str, Any]) -> Iterator[Frame]:
    """Each state and scene, and each expression silent, talking and as a reply's feeling."""
    character = Character(library, mode, 0, settings)
    now_ms = 0

    def play(length_ms: int, event: str, step_ms: int = _STEP_MS, **fields: str) -> Iterator[Frame]:
        nonlocal now_ms
        character.post(Event(event, {**fields, "seconds": 60}))
        last = None
        for _ in range(length_ms // step_ms):
            now_ms += step_ms
            character.step(now_ms)
            if (frame := character.frame(now_ms)) is not last:
                yield (last := frame)

    for state in ("listening", "thinking", "talking", "idle") * 3:
        yield from play(6000, "activity", state=state)
    for name, scene in library.scenes.items():
        yield from play(clamp(2 * scene.length_ms, _LEAST_MS, _MOST_MS), "scene", name=name)
    for name, expression in library.expressions.items():
        yield from play(_LEAST_MS, "cancel")
        yield from play(clamp(expression.length_ms, _LEAST_MS, _MOST_MS), "express", name=name)
        yield from play(_LEAST_MS, "activity", state="talking")
        yield from play(_LEAST_MS, "sentence", feeling=name)
        for event in ("wake_word", "speech_end"):
            yield from play(500, event, _FINE_STEP_MS)
        yield from play(700, "reply_ready", _FINE_STEP_MS, feeling=name)
        for event in ("blink", "blink", "audio_finished"):
            yield from play(350, event, _FINE_STEP_MS)
