"""Reads his event stream, polls his battery and keeps his cube connected."""

import asyncio
import threading
import time
from contextlib import suppress
from typing import Any

import grpc
from anki_vector.messaging import protocol

from mochiface.bodies.body import Post
from mochiface.bodies.vector.link import Link
from mochiface.bodies.vector.senses import Senses
from mochiface.bodies.vector.wake_word import WakeWord
from mochiface.bodies.vector.wirepod_timer import WirePodTimer
from mochiface.core.model.errors import MochifaceError

# He sends a keep-alive every second.
_SILENCE_SECONDS = 6.0
_REOPEN_SECONDS = 0.2
_BATTERY_SECONDS = 30.0
_CUBE_SECONDS = 60.0


class EventStream:
    """Passes on what he reports. `cube` is the id of the cube that he last saw, and when."""

    def __init__(
        self, link: Link, senses: Senses, wake_word: WakeWord, wire_pod: WirePodTimer, post: Post
    ) -> None:
        self.cube: tuple[int, float] | None = None
        self._link, self._senses, self._wake_word, self._post = link, senses, wake_word, post
        self._wire_pod = wire_pod
        self._has_state = threading.Event()
        self._has_cube = False

    def start(self) -> None:
        """Returns once his state is known, so that nothing is done to him while he sleeps."""
        link = self._link
        link.start(self._read())
        deadline = time.monotonic() + 2 * _SILENCE_SECONDS
        while not self._has_state.wait(0.05):
            if link.lost or time.monotonic() > deadline:
                raise link.lost or MochifaceError(f"{link.identity.name} reports no state.")
        link.start(self._poll_battery())
        link.start(self._keep_cube())

    async def _read(self) -> None:
        while True:
            call = self._link.stub.EventStream(protocol.EventRequest())
            while (reply := await self._next(call)) is not grpc.aio.EOF:
                self._on_event(reply.event, time.monotonic())
            # Older firmware ends this stream when another opens, as wire-pod's does for a reply.
            await asyncio.sleep(_REOPEN_SECONDS)

    async def _next(self, call: Any) -> Any:
        try:
            async with asyncio.timeout(_SILENCE_SECONDS):
                return await call.read()
        except TimeoutError:
            name, address = self._link.identity.name, self._link.identity.address
            raise MochifaceError(f"{name} at {address} has stopped answering.") from None

    def _on_event(self, event: Any, now: float) -> None:
        kind = event.WhichOneof("event_type")
        if kind == "robot_state":
            state = event.robot_state
            self._senses.state(state.status, state.touch_data.is_being_touched, now)
            self._has_state.set()
        elif kind == "robot_observed_face":
            self._senses.face(now)
        elif kind == "object_event":
            self._on_object_event(event.object_event, now)
        elif kind == "wake_word" and event.wake_word.HasField("wake_word_begin"):
            self._wire_pod.wake_word_began(now)
            self._wake_word.begin(self._post)
        elif kind == "wake_word":
            self._wire_pod.wake_word_ended(event.wake_word.wake_word_end.intent_json, now)
            self._wake_word.end()

    def _on_object_event(self, event: Any, now: float) -> None:
        kind = event.WhichOneof("object_event_type")
        if kind == "object_tapped":
            self._senses.cube_tapped(now)
        elif kind == "object_moved":
            self._senses.cube_moved(now)
        elif kind == "object_connection_state":
            self._has_cube = event.object_connection_state.connected
        elif kind == "cube_connection_lost":
            self._has_cube = False
        elif event.robot_observed_object.object_type == protocol.BLOCK_LIGHTCUBE1:
            self.cube = event.robot_observed_object.object_id, now

    async def _poll_battery(self) -> None:
        while True:
            # The event stream is the judge of whether he has gone.
            with suppress(grpc.RpcError):
                battery = await self._link.call("BatteryState")
                self._senses.battery(battery.battery_level, battery.is_on_charger_platform)
            await asyncio.sleep(_BATTERY_SECONDS)

    async def _keep_cube(self) -> None:
        while True:
            if not self._has_cube:
                with suppress(grpc.RpcError):
                    self._has_cube = (await self._link.call("ConnectCube", 30)).success
            await asyncio.sleep(_CUBE_SECONDS)
