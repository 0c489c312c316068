"""Behaviour control: taken for one piece of work, at default priority, and always given back.

The priority above this one turns off his stopping at cliffs, so it is never asked for.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import grpc
from anki_vector.messaging import protocol

from mochiface.bodies.vector.link import CALL_SECONDS, TICK_SECONDS, Link, Work, discard

_GRANT_SECONDS = 3.0


class Control:
    """Holds behaviour control for one piece of work at a time."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._lock = asyncio.Lock()

    @property
    def is_busy(self) -> bool:
        return self._lock.locked()

    async def hold(
        self, work: Callable[[], Work[None]], seconds: float, wanted: Callable[[], bool]
    ) -> bool:
        """Does the work for up to `seconds`, while it is `wanted` and he lets us.

        False if he never granted control, as when he is held or quiet.
        """
        async with self._lock:
            if not wanted():
                return True
            call = self._link.stub.BehaviorControl(timeout=_GRANT_SECONDS + seconds + CALL_SECONDS)
            request = protocol.ControlRequest(priority=protocol.ControlRequest.DEFAULT)
            await call.write(protocol.BehaviorControlRequest(control_request=request))
            granted: asyncio.Future[None] = asyncio.get_running_loop().create_future()
            tasks: list[asyncio.Future[None]] = [asyncio.ensure_future(_until_lost(call, granted))]
            try:
                await self._wait([granted, *tasks], _GRANT_SECONDS, wanted)
                if granted.done() and not tasks[0].done() and self._link.is_up and wanted():
                    tasks.append(asyncio.ensure_future(work()))
                    await self._wait(tasks, seconds, wanted)
                for task in tasks:
                    if task.done():
                        task.result()
                return granted.done() or not wanted()
            finally:
                discard(*tasks[1:])
                await _release(call)
                discard(tasks[0])

    async def _wait(
        self, tasks: "list[asyncio.Future[None]]", seconds: float, wanted: Callable[[], bool]
    ) -> None:
        deadline = time.monotonic() + seconds
        while self._link.is_up and wanted() and time.monotonic() < deadline:
            done, _ = await asyncio.wait(
                tasks, timeout=TICK_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
            if done:
                return


async def _until_lost(call: Any, granted: "asyncio.Future[None]") -> None:
    while (reply := await call.read()) is not grpc.aio.EOF:
        if reply.HasField("control_lost_event"):
            return
        if reply.HasField("control_granted_response") and not granted.done():
            granted.set_result(None)


async def _release(call: Any) -> None:
    # Waiting for the call to end keeps this release from overtaking the next request.
    with suppress(grpc.RpcError, grpc.aio.BaseError, asyncio.InvalidStateError, TimeoutError):
        async with asyncio.timeout(1):
            release = protocol.ControlRelease()
            await call.write(protocol.BehaviorControlRequest(control_release=release))
            await call.done_writing()
            await call.code()
    call.cancel()
