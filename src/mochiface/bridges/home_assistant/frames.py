"""ESPHome's encrypted wire format, from the device's side.

A frame is the byte 1, a big-endian 16-bit length, and that many bytes. The client sends a hello and
a Noise handshake, and each is answered. Every later frame is encrypted, and holds a 16-bit type, a
16-bit length and a protobuf message.
"""

import base64
import struct
from asyncio import StreamReader
from collections.abc import Callable
from typing import Any

from aioesphomeapi.core import MESSAGE_TYPE_TO_PROTO
from cryptography.exceptions import InvalidTag
from google.protobuf.message import DecodeError
from noise.connection import NoiseConnection
from noise.exceptions import NoiseInvalidMessage, NoiseValueError

from mochiface.bridges.home_assistant.identity import Identity

Message = Any  # One of `aioesphomeapi.api_pb2`, whose classes are made as it is imported.

_MOST_BYTES = 0xFFFF
_MOST_HANDSHAKE_BYTES = 256
_HEADER = struct.Struct(">HH")
_TYPE_OF = {kind: number for number, kind in MESSAGE_TYPE_TO_PROTO.items()}


class BadFrameError(Exception):
    """The other side broke the format. A closed connection is an `EOFError` instead."""


class WrongKeyError(BadFrameError):
    pass


class Frames:
    """The messages of one connection. Call `shake_hands` first."""

    def __init__(self, reader: StreamReader, write: Callable[[bytes], object]) -> None:
        self._reader, self._write = reader, write
        self._noise = NoiseConnection.from_name(b"Noise_NNpsk0_25519_ChaChaPoly_SHA256")

    async def shake_hands(self, identity: Identity) -> None:
        """A recording of a handshake passes too. Only a message that is read proves the key."""
        try:
            hello = await self._read_frame(_MOST_HANDSHAKE_BYTES)
        except BadFrameError:
            # This makes Home Assistant, which tries plain text first, ask its user for the key.
            self._write_frame(b"\x01Bad indicator byte")
            raise
        self._write_frame(f"\x01{identity.name}\0{identity.mac}\0".encode())
        noise = self._noise
        noise.set_as_responder()
        noise.set_psks(base64.b64decode(identity.key))
        noise.set_prologue(b"NoiseAPIInit" + len(hello).to_bytes(2) + hello)
        noise.start_handshake()
        frame = await self._read_frame(_MOST_HANDSHAKE_BYTES)
        if frame[:1] != b"\0":
            raise BadFrameError("The handshake has the wrong first byte.")
        try:
            noise.read_message(frame[1:])
            self._write_frame(b"\0" + bytes(noise.write_message()))
        except InvalidTag:
            self._write_frame(b"\x01Handshake MAC failure")
            raise WrongKeyError from None
        except (NoiseValueError, ValueError):
            raise BadFrameError("The handshake holds no usable public key.") from None

    async def read(self) -> Message | None:
        """The next message, or None for one of a type that is newer than we know."""
        frame = await self._read_frame(_MOST_BYTES)
        try:
            plain = self._noise.decrypt(frame)
            number, length = _HEADER.unpack_from(plain)
            if length != len(plain) - _HEADER.size:
                raise BadFrameError("A message has the wrong length.")
            kind = MESSAGE_TYPE_TO_PROTO.get(number)
            return kind.FromString(plain[_HEADER.size :]) if kind else None
        except (NoiseInvalidMessage, struct.error, DecodeError, UnicodeDecodeError):
            raise BadFrameError("A message is damaged.") from None

    def write(self, message: Message) -> None:
        body = message.SerializeToString()
        plain = _HEADER.pack(_TYPE_OF[type(message)], len(body)) + body
        self._write_frame(self._noise.encrypt(plain))

    async def _read_frame(self, most_bytes: int) -> bytes:
        if await self._reader.readexactly(1) != b"\x01":
            raise BadFrameError("The frame is not encrypted.")
        length = int.from_bytes(await self._reader.readexactly(2))
        if length > most_bytes:
            raise BadFrameError("The frame is too long.")
        return await self._reader.readexactly(length)

    def _write_frame(self, payload: bytes) -> None:
        self._write(b"\x01" + len(payload).to_bytes(2) + payload)
