"""The messages that a board and its server exchange, and the three framings of their sound."""

import struct
from typing import Any

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import parse_object

PACKET_MS = 60
FRAMINGS = (1, 2, 3)
MOST_MESSAGE_BYTES = 64_000
_MOST_PACKET_BYTES = 8000

# Version, type, a reserved field, a timestamp and the size; or type, a reserved field and the size.
_HEADERS = {2: struct.Struct(">HHIII"), 3: struct.Struct(">BBH")}


class ProtocolError(MochifaceError):
    """The other end is not behaving as a board does, so its connection is closed."""


def framed(packet: bytes, framing: int, at_ms: int = 0) -> bytes:
    if framing == 2:
        return _HEADERS[2].pack(2, 0, 0, at_ms % 2**32, len(packet)) + packet
    return _HEADERS[3].pack(0, 0, len(packet)) + packet if framing == 3 else packet


def unframed(message: bytes, framing: int) -> bytes:
    """The Opus packet in a binary message."""
    if len(message) > _MOST_PACKET_BYTES:
        raise ProtocolError("A packet of sound is too large.")
    if not (header := _HEADERS.get(framing)):
        return message
    if len(message) < header.size:
        raise ProtocolError("A packet of sound has no header.")
    fields = header.unpack_from(message)
    kind, packet = fields[1 if framing == 2 else 0], message[header.size :]
    if kind != 0 or fields[-1] != len(packet):
        raise ProtocolError("A packet of sound has a wrong header.")
    return packet


def read_message(text: str) -> dict[str, Any]:
    if len(text) > MOST_MESSAGE_BYTES:
        raise ProtocolError("A message is too large.")
    try:
        message = parse_object(text)
    except MochifaceError:
        raise ProtocolError("A message is not a JSON object.") from None
    if not isinstance(message.get("type"), str):
        raise ProtocolError("A message has no type.")
    return message
