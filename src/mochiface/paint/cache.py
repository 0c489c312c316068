"""A cache that is bounded in bytes, because its entries range from a dot to a whole screen."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")

_ENTRY_BYTES = 1024  # The key and the objects around the pixels.


class ByteCache(Generic[Value]):
    """Forgets the least recently used entries first. The newest stays, however large it is."""

    def __init__(self, limit_bytes: int) -> None:
        self.used_bytes = 0
        self._limit_bytes = limit_bytes
        self._entries: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()

    def get(self, key: Hashable) -> Value | None:
        entry = self._entries.get(key)
        if entry is None:
            return None
        self._entries.move_to_end(key)
        return entry[0]

    def put(self, key: Hashable, value: Value, size_bytes: int) -> Value:
        """Keeps and returns `value`."""
        if old := self._entries.pop(key, None):
            self.used_bytes -= old[1]
        size_bytes += _ENTRY_BYTES
        while self._entries and self.used_bytes + size_bytes > self._limit_bytes:
            self.used_bytes -= self._entries.popitem(last=False)[1][1]
        self._entries[key] = value, size_bytes
        self.used_bytes += size_bytes
        return value
