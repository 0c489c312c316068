"""Reads and writes the archive in a xiaozhi board's assets partition.

All numbers are little-endian. The head holds the count of entries, a checksum and the length of
the rest. A table follows, and then each entry's bytes behind a two-byte marker.
"""

import struct
from collections.abc import Sequence
from dataclasses import dataclass

from mochiface.core.model.errors import MochifaceError
from mochiface.export.results import MB, amount

MAX_BYTES = 32 * MB
LONGEST_NAME = 31  # The firmware reads a name up to its zero byte.

_HEAD = struct.Struct("<III")
_ROW = struct.Struct("<32sIIHH")
_MARKER = b"ZZ"
_MOST_ENTRIES = 10_000
_PARTITION_TABLE, _TABLE_MAGIC, _PROGRAM_MAGIC = 0x8000, b"\xaa\x50", b"\xe9"

ENTRY_OVERHEAD_BYTES = _ROW.size + len(_MARKER)


@dataclass(frozen=True)
class Entry:
    """`label` is the name as stored. The firmware ignores `width` and `height`."""

    label: bytes
    data: bytes
    width: int = 0
    height: int = 0

    @property
    def name(self) -> str:
        return self.label.partition(b"\0")[0].decode(errors="replace")


def read_archive(data: bytes) -> list[Entry]:
    """The entries in order. Whatever follows the archive, as in a partition dump, is ignored."""
    if len(data) > MAX_BYTES:
        raise MochifaceError(f"This is over {amount(MAX_BYTES)}, more than any assets partition.")
    count, checksum, length = _HEAD.unpack_from(data.ljust(_HEAD.size, b"\0"))
    if not (0 < count <= _MOST_ENTRIES and count * ENTRY_OVERHEAD_BYTES <= length <= MAX_BYTES):
        raise MochifaceError(_what_it_is(data))
    body = data[_HEAD.size : _HEAD.size + length]
    if len(body) < length:
        raise MochifaceError(
            f"This archive is cut short: it has {len(data):,} of its {_HEAD.size + length:,} "
            "bytes. Read the whole partition again."
        )
    if sum(body) & 0xFFFF != checksum:
        raise MochifaceError("This archive is damaged: its checksum is wrong. Read it again.")

    entries, total_bytes = [], 0
    for label, size, offset, width, height in _ROW.iter_unpack(body[: count * _ROW.size]):
        start = count * _ROW.size + offset + len(_MARKER)
        total_bytes += size
        name = Entry(label, b"").name
        if start + size > length or total_bytes > MAX_BYTES:
            raise MochifaceError(f"This archive is damaged: {name!r} runs past its end.")
        if body[start - len(_MARKER) : start] != _MARKER:
            raise MochifaceError(f"This archive is damaged: {name!r} is not where its table says.")
        entries.append(Entry(label, body[start : start + size], width, height))
    return entries


def write_archive(entries: Sequence[Entry]) -> bytes:
    rows, offset = [], 0
    for entry in entries:
        rows.append(_ROW.pack(entry.label, len(entry.data), offset, entry.width, entry.height))
        offset += len(_MARKER) + len(entry.data)
    body = b"".join(rows) + b"".join(_MARKER + entry.data for entry in entries)
    return _HEAD.pack(len(entries), sum(body) & 0xFFFF, len(body)) + body


def partition_bytes(data: bytes) -> int | None:
    """The partition's size, if a sound archive comes as a dump of the whole of one."""
    is_padded = len(data) > _HEAD.size + _HEAD.unpack_from(data)[2]
    return len(data) if is_padded and len(data) >= MB and len(data) % 4096 == 0 else None


def _what_it_is(data: bytes) -> str:
    if not data:
        return "This file is empty."
    if not data.strip(b"\xff"):
        return "This is erased flash, with no assets. Check the offset that it was read from."
    if data.startswith(_TABLE_MAGIC, _PARTITION_TABLE) or data.startswith(_PROGRAM_MAGIC):
        return "This is firmware or a whole flash. Give the assets partition alone."
    return "This is not a xiaozhi assets archive."
