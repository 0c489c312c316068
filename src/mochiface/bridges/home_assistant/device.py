"""The ESPHome device: it takes connections, and hands each message to the part that wants it."""

import asyncio
import errno
import os
from collections.abc import Callable
from importlib import metadata

from aioesphomeapi import api_pb2 as api

from mochiface.bridges.home_assistant.connection import Connection, Handler
from mochiface.bridges.home_assistant.discovery import announce
from mochiface.bridges.home_assistant.entities import Entities
from mochiface.bridges.home_assistant.frames import BadFrameError, Message, WrongKeyError
from mochiface.bridges.home_assistant.identity import Identity
from mochiface.bridges.home_assistant.satellite import FEATURES, Satellite
from mochiface.core.model.errors import MochifaceError
from mochiface.runtime.warnings import log
from mochiface.voice.conversation import Conversation

MOST_CONNECTIONS = 16
# The version of the protocol that is spoken, and the release of ESPHome that had it.
_API_VERSION = {"api_version_major": 1, "api_version_minor": 13}
_ESPHOME_VERSION = "2025.12.0"
_WARNING = "home assistant key"
_WRONG_KEY = (
    "Home Assistant tried to connect with the wrong key. "
    "Give it the one in Settings, or from: mochiface home-assistant"
)


class Device:
    """It is for the asyncio loop. `port` is the one that it listens on, while it does."""

    def __init__(self, conversation: Conversation) -> None:
        self.port: int | None = None
        self.entities, self.satellite = Entities(conversation), Satellite(conversation)
        self._runtime = conversation.runtime
        self._connections: list[Connection] = []
        self._version = metadata.version("mochiface")

    @property
    def is_connected(self) -> bool:
        return any(each.has_key for each in self._connections)

    async def serve(
        self, identity: Identity, host: str, port: int, on_listening: Callable[[], None]
    ) -> None:
        """Listens and announces itself until it is cancelled, and then drops every client."""

        async def serve_one(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            connection = Connection(reader, writer)
            try:
                if self.port is not None and self._make_room():
                    await self._serve_one(connection, identity)
            finally:
                connection.hang_up()

        try:
            server = await asyncio.start_server(serve_one, host.strip("[]"), port)
        except OSError as error:
            raise MochifaceError(_cannot_listen(error, host, port)) from None
        try:
            address, self.port = server.sockets[0].getsockname()[:2]
            on_listening()
            details = {"version": _ESPHOME_VERSION, "platform": "mochiface"}
            await announce(self._runtime, identity, address, self.port or port, details)
        finally:
            self.port = None
            server.close()
            self._runtime.warnings.clear(_WARNING)
            for connection in self._connections:
                connection.close()

    def close(self) -> None:
        self.satellite.close()

    def _make_room(self) -> bool:
        """Clients with no key give way, so that they cannot keep out one that has it."""
        if len(self._connections) < MOST_CONNECTIONS:
            return True
        if oldest := next((each for each in self._connections if not each.has_key), None):
            self._connections.remove(oldest)
            oldest.hang_up()
        return bool(oldest)

    async def _serve_one(self, connection: Connection, identity: Identity) -> None:
        self._connections.append(connection)
        try:
            await connection.serve(identity, self._handler(identity))
        except WrongKeyError:
            if not self.is_connected:
                self._runtime.warnings.warn(_WARNING, _WRONG_KEY)
        except (BadFrameError, EOFError, OSError) as error:
            log.debug("A connection of Home Assistant's ended: %r", error)
        finally:
            if connection in self._connections:
                self._connections.remove(connection)
            self.entities.forget(connection)
            self.satellite.forget(connection)

    def _handler(self, identity: Identity) -> Handler:
        async def handle(connection: Connection, message: Message) -> None:
            match message:
                case api.HelloRequest():
                    self._runtime.warnings.clear(_WARNING)
                    about = {"server_info": f"mochiface {self._version}", "name": identity.name}
                    connection.send(api.HelloResponse(**_API_VERSION, **about))
                case api.AuthenticationRequest():
                    connection.send(api.AuthenticationResponse())
                case api.DeviceInfoRequest():
                    connection.send(self._description(identity))
                case api.PingRequest():
                    connection.send(api.PingResponse())
                case api.DisconnectRequest():
                    connection.send(api.DisconnectResponse())
                    connection.hang_up()
                case _:
                    await self.entities.handle(connection, message)
                    self.satellite.handle(connection, message)

        return handle

    def _description(self, identity: Identity) -> Message:
        return api.DeviceInfoResponse(
            name=identity.name,
            friendly_name=self._runtime.snapshot().settings["name"],
            mac_address=bytes.fromhex(identity.mac).hex(":").upper(),
            esphome_version=_ESPHOME_VERSION,
            project_name="mochiface.robot",
            project_version=self._version,
            manufacturer="mochiface",
            model="robot",
            voice_assistant_feature_flags=FEATURES,
        )


def _cannot_listen(error: OSError, host: str, port: int) -> str:
    if error.errno == errno.EADDRINUSE:
        return (
            f"Port {port}, for Home Assistant, is in use. "
            "Stop the program that has it, or set home_assistant.port in the settings file."
        )
    why = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
    return f"Cannot listen for Home Assistant on {host}, port {port}: {why}."
