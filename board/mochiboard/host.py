"""A mochiface on a computer that is using this board as its body.

`mochiface.bodies.serial` is the other end, and describes the lines.
"""

from __future__ import annotations

import binascii
import io

import deflate

from mochiface.core.model.errors import MochifaceError

PATIENCE_MS = 8000
_MAX_TEXT_BYTES = 1600


class Host:
    """`is_here` from its first frame until it says goodbye or falls silent."""

    def __init__(self, screen_bytes: int) -> None:
        self.is_here = False
        self.gone_ms = 0
        self._screen_bytes = screen_bytes
        self._text = b""

    def hear(self, line: bytes, uptime_ms: int) -> tuple[bytes, int] | None:
        """Takes one part of a frame. With the last, it gives the screen and its brightness."""
        text, self._text = self._text + line[1:], b""
        self.gone_ms = uptime_ms + PATIENCE_MS
        if line.startswith(b"+") and len(text) < _MAX_TEXT_BYTES:
            self._text = text
            return None
        size = 2 + self._screen_bytes
        try:
            packed = io.BytesIO(binascii.a2b_base64(text))
            # Reading past the end is what tests the checksum.
            data = deflate.DeflateIO(packed, deflate.ZLIB).read(size + 1)
        except (OSError, ValueError, EOFError):
            data = b""
        if len(data) != size:
            raise MochifaceError("This frame is damaged.")
        return data[2:], min(data[0] | data[1] << 8, 256)

    def forget(self) -> None:
        self._text = b""
