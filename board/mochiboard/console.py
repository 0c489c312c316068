"""The serial port: lines in without ever waiting, and JSON Lines out."""

from __future__ import annotations

import json
import select
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any

    from .clock import Clock

MAX_LINE_BYTES = 1024


class Console:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._port: Any = sys.stdin.buffer
        self._poll: Any = select.poll()
        self._poll.register(sys.stdin, select.POLLIN)
        self._byte = bytearray(1)
        self._line = bytearray(MAX_LINE_BYTES)
        self._length = 0

    def has_input(self) -> bool:
        return any(self._poll.ipoll(0))

    def read_line(self) -> bytes | None:
        """The next line, if it has all arrived. An overlong one is reported and skipped."""
        byte = self._byte
        # The limit lets the face move while a sender floods the port with no line ending.
        for _ in range(MAX_LINE_BYTES):
            # A board's port cannot say how much it holds, and a read of more than that waits.
            if not self.has_input():
                break
            if not self._port.readinto(byte):
                self._poll.unregister(sys.stdin)
                byte[0] = 10
            length = self._length
            if byte[0] != 10 and byte[0] != 13:
                if length < MAX_LINE_BYTES:
                    self._line[length] = byte[0]
                self._length = min(length, MAX_LINE_BYTES) + 1
            elif length:
                self._length = 0
                if length <= MAX_LINE_BYTES:
                    return bytes(memoryview(self._line)[:length])
                self.complain("line", f"A line can have at most {MAX_LINE_BYTES} bytes.")
        return None

    def write(self, record: dict[str, Any]) -> None:
        print(json.dumps(record))

    def note(self, name: str, **more: object) -> None:
        """News of the board itself, in the form of a trace record."""
        record = {"at_ms": self._clock.now_ms, "kind": "board", "name": name}
        record.update(more)
        self.write(record)

    def complain(self, about: str, message: str) -> None:
        self.note(about, kind="error", message=message)
