"""What we make him do: gestures, going quiet, napping, and saying words in his own voice."""

import asyncio
import itertools
import time
from collections.abc import Callable
from contextlib import suppress
from math import radians
from typing import Any

import grpc

from mochiface.bodies.vector.control import Control
from mochiface.bodies.vector.event_stream import EventStream
from mochiface.bodies.vector.link import TICK_SECONDS, Link, Work
from mochiface.bodies.vector.senses import Senses
from mochiface.bodies.vector.wirepod import within_limit
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.sounds import reading_ms

_POSE_SECONDS = 0.5
_SMALL_SECONDS = 4.0
_CUBE_SECONDS = 20.0
_HOMING_SECONDS = 120.0
_CUBE_FRESH_SECONDS = 2.0
_FIRST_TAG, _TAGS = 2_000_001, 1_000_000


class Actions:
    """Makes one gesture at a time, and none while he rests or is held. Words cut one short.

    Gestures and words wait while `wire_pod_is_busy`, and stop if it becomes so.
    """

    def __init__(
        self, link: Link, senses: Senses, events: EventStream, wire_pod_is_busy: Callable[[], bool]
    ) -> None:
        self.control = Control(link)
        self._link, self._senses, self._events = link, senses, events
        self._wire_pod_is_busy = wire_pod_is_busy
        self._waiting_gestures: set[str] = set()
        self._count = itertools.count()
        self._wants_to_talk = self._is_homing = False
        self._moves: dict[str, tuple[Callable[[], Work[None]], float]] = {
            "tilt_head": (self._tilt_head, _SMALL_SECONDS),
            "raise_lift": (self._raise_lift, _SMALL_SECONDS),
            "roll_cube": (self._roll_cube, _CUBE_SECONDS),
            "seek_cube": (self._seek_cube, _CUBE_SECONDS),
        }

    def gesture(self, name: str) -> None:
        """Starts the gesture, and returns at once."""
        self._link.start(_ignoring_refusal(self._gesture(name)), ends_itself=name in self._moves)

    async def send_intent(self, intent: str) -> None:
        """Gives him a voice command. It needs no control, and he obeys in his own way."""
        await self._link.call("AppIntent", intent=intent)

    async def say(self, text: str, progress: Callable[[int], bool]) -> None:
        """Says the words in his own voice, as `talk` does."""
        began: float | None = None
        seconds = 10 + 3 * reading_ms(text) / 1000

        async def speak() -> None:
            nonlocal began
            began = time.monotonic()
            for part in within_limit(text):
                await self._link.call(
                    "SayText", seconds + 1, text=part, use_vector_voice=True, duration_scalar=1.0
                )

        def wanted() -> bool:
            return progress(0 if began is None else round((time.monotonic() - began) * 1000))

        def may_go_on() -> bool:
            return wanted() and not self._wire_pod_is_busy()

        if not await self._wait_for_wire_pod(wanted):
            return
        self._wants_to_talk = True
        try:
            if not await self.control.hold(speak, seconds, may_go_on) or self._wire_pod_is_busy():
                name = self._link.identity.name
                raise MochifaceError(f"{name} will not speak while he is quiet, held or busy.")
        finally:
            self._wants_to_talk = False

    async def _wait_for_wire_pod(self, wanted: Callable[[], bool] = lambda: True) -> bool:
        """Waits until he is free. False if the link or the work ends first."""
        while self._wire_pod_is_busy():
            if not (self._link.is_up and wanted()):
                return False
            await asyncio.sleep(TICK_SECONDS)
        return True

    async def _gesture(self, name: str) -> None:
        if name in self._waiting_gestures:
            return
        self._waiting_gestures.add(name)
        is_free = await self._wait_for_wire_pod()
        self._waiting_gestures.remove(name)
        if not is_free:
            return
        if name == "nap":
            await self._nap()
        elif name == "go_quiet" and not self._senses.is_resting:
            await self.send_intent("intent_imperative_quiet")
        elif name in self._moves:
            await self._move(name)

    async def _move(self, name: str) -> None:
        work, seconds = self._moves[name]
        has_begun = False

        def wanted() -> bool:
            if name.endswith("_cube") and has_begun:
                self._senses.handles_cube(time.monotonic())
            # At a cliff his own reflex takes control away.
            return not (self._wants_to_talk or self._senses.is_resting or self._wire_pod_is_busy())

        async def move() -> None:
            nonlocal has_begun
            has_begun = True
            if wanted():
                await work()

        if self._senses.can_move and not self.control.is_busy:
            await self.control.hold(move, seconds, wanted)

    async def _act(self, method: str, **fields: Any) -> None:
        tag = _FIRST_TAG + next(self._count) % _TAGS
        await self._link.call(method, _CUBE_SECONDS, id_tag=tag, **fields)

    async def _set_head(self, degrees: float) -> None:
        await self._act(
            "SetHeadAngle",
            angle_rad=radians(degrees),
            max_speed_rad_per_sec=4,
            accel_rad_per_sec2=10,
        )

    async def _tilt_head(self) -> None:
        await self._set_head(40)
        await asyncio.sleep(_POSE_SECONDS)
        await self._set_head(20)

    async def _raise_lift(self) -> None:
        pace = {"max_speed_rad_per_sec": 4, "accel_rad_per_sec2": 10}
        await self._act("SetLiftHeight", height_mm=85, **pace)
        await asyncio.sleep(_POSE_SECONDS)
        await self._act("SetLiftHeight", height_mm=32, **pace)

    async def _roll_cube(self) -> None:
        await self._link.call("RollBlock", _CUBE_SECONDS + 1)

    async def _seek_cube(self) -> None:
        """Turns on the spot until he sees it, and drives up to it."""
        since = time.monotonic() - _CUBE_FRESH_SECONDS
        await self._link.call("EnableMarkerDetection", enable=True)
        await self._set_head(-5)
        for _ in range(8):
            # He makes out the cube's markers only while he is still.
            await asyncio.sleep(_POSE_SECONDS)
            if (cube := self._events.cube) and cube[1] >= since:
                await self._act("GoToObject", object_id=cube[0], distance_from_object_origin_mm=80)
                return
            await self._act(
                "TurnInPlace", angle_rad=radians(45), speed_rad_per_sec=2, accel_rad_per_sec2=10
            )

    async def _nap(self) -> None:
        """Sends him to his charger if he is not on it, and then to sleep."""
        senses, deadline = self._senses, time.monotonic() + _HOMING_SECONDS
        if self._is_homing or senses.is_asleep:
            return
        self._is_homing = True
        try:
            if not senses.is_docked:
                await self.send_intent("intent_system_charger")
            while not senses.is_docked and time.monotonic() < deadline:
                await asyncio.sleep(0.1)
            if await self._wait_for_wire_pod() and senses.is_docked and not senses.is_asleep:
                await self.send_intent("intent_system_sleep")
        finally:
            self._is_homing = False


async def _ignoring_refusal(work: Work[None]) -> None:
    """Runs a gesture. If he refuses it, the connection carries on."""
    with suppress(grpc.RpcError):
        await work
