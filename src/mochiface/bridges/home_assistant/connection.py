"""One client's connection: its handshake, its messages, and noticing that it has gone."""

import asyncio
from collections.abc import Awaitable, Callable

from aioesphomeapi import api_pb2 as api

from mochiface.bridges.home_assistant.frames import Frames, Message
from mochiface.bridges.home_assistant.identity import Identity

HANDSHAKE_SECONDS = 15.0
# A client that is silent for this long is pinged, and after twice as long it is dropped.
SILENCE_SECONDS = 30.0
_MOST_UNSENT_BYTES = 1_000_000


class Connection:
    """It is for the asyncio loop. `has_key` is set once the client has proved that."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.has_key = False
        self._writer, self._frames = writer, Frames(reader, writer.write)

    async def serve(self, identity: Identity, handle: "Handler") -> None:
        """Hands on each message. A connection that is lost, silent or broken raises."""
        async with asyncio.timeout(HANDSHAKE_SECONDS):
            await self._frames.shake_hands(identity)
            message = await self._frames.read()
        self.has_key = True
        while not self._writer.is_closing():
            if message is not None:
                await handle(self, message)
            # Reading does not wait while there is a backlog, and the loop has other work.
            await asyncio.sleep(0)
            message = await self._next()

    def send(self, *messages: Message) -> None:
        """It never waits. A client that has stopped reading is dropped."""
        transport = self._writer.transport
        for message in messages:
            if transport.get_write_buffer_size() > _MOST_UNSENT_BYTES:
                transport.abort()
            if not transport.is_closing():
                self._frames.write(message)

    def close(self) -> None:
        """With a goodbye, Home Assistant logs no error, and is back within seconds."""
        if self.has_key:
            self.send(api.DisconnectRequest())
        self.hang_up()

    def hang_up(self) -> None:
        transport = self._writer.transport
        transport.abort() if transport.get_write_buffer_size() else transport.close()

    async def _next(self) -> Message | None:
        ping = asyncio.get_running_loop().call_later(SILENCE_SECONDS, self.send, api.PingRequest())
        try:
            async with asyncio.timeout(2 * SILENCE_SECONDS):
                return await self._frames.read()
        finally:
            ping.cancel()


Handler = Callable[[Connection, Message], Awaitable[None]]
