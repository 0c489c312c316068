"""One connection to the robot: the SDK's generated stub over `grpc.aio`.

The SDK's `Robot` class is not used. It refuses sound and pictures without behaviour control, which
the firmware does not ask for.
"""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import CancelledError
from functools import cache
from typing import Any, TypeVar

import grpc
from anki_vector.messaging import client, protocol

from mochiface.bodies.vector.handshake import check_handshake, refused_token
from mochiface.bodies.vector.identity import Identity
from mochiface.core.model.errors import MochifaceError

T = TypeVar("T")
Work = Coroutine[Any, Any, T]

CALL_SECONDS = 5.0
TICK_SECONDS = 0.02
_CLOSING_SECONDS = 2.0
_SERVICE = "/Anki.Vector.external_interface.ExternalInterface"
_starting = threading.Lock()


@cache
def _event_loop() -> asyncio.AbstractEventLoop:
    """The one event loop of all links, since `grpc.aio` misbehaves with several."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="mochiface vector link", daemon=True).start()
    return loop


class Link:
    """An open connection. `lost` says why it has stopped working, if it has.

    Closing cancels all work. Work that `ends_itself` watches `is_up`, and gets time to clean up.
    """

    def __init__(self, identity: Identity) -> None:
        check_handshake(identity)
        self.identity = identity
        self.lost: MochifaceError | None = None
        self._closing = False
        self._tasks: dict[asyncio.Task[Any], bool] = {}
        with _starting:
            self._loop = _event_loop()
        asyncio.run_coroutine_threadsafe(self._connect(), self._loop).result()
        try:
            self.version: str = self.run(self.call("VersionState")).os_version
        except BaseException:
            self.close()
            raise

    @property
    def is_up(self) -> bool:
        return not (self._closing or self.lost)

    def run(self, work: Work[T]) -> T:
        """Waits for the work, from any thread but the link's. A failure is a `MochifaceError`."""
        try:
            return asyncio.run_coroutine_threadsafe(self._track(work, True), self._loop).result()
        except (grpc.RpcError, grpc.aio.BaseError, asyncio.InvalidStateError, CancelledError) as e:
            raise self.explain(e) from None

    def start(self, work: Work[None], *, ends_itself: bool = False) -> None:
        """Starts the work in the background. If it fails, the link is lost."""

        async def guarded() -> None:
            try:
                await self._track(work, ends_itself)
            except Exception as error:
                self.lost = self.lost or self.explain(error)

        asyncio.run_coroutine_threadsafe(guarded(), self._loop)

    async def call(self, method: str, seconds: float = CALL_SECONDS, **fields: Any) -> Any:
        request = getattr(protocol, f"{method}Request")
        # The SDK ships the messages for AppIntent and PullJdocs, but its stub lacks the methods.
        send = getattr(self.stub, method, None) or self._channel.unary_unary(
            f"{_SERVICE}/{method}",
            request.SerializeToString,
            getattr(protocol, f"{method}Response").FromString,
        )
        return await send(request(**fields), timeout=seconds)

    def explain(self, error: Exception) -> MochifaceError:
        """The error in plain words. gRPC's own are long, and may quote what was sent."""
        if isinstance(error, MochifaceError):
            return error
        name, address = self.identity.name, self.identity.address
        code = error.code().name if isinstance(error, grpc.aio.AioRpcError) else "CANCELLED"
        if code in ("UNAUTHENTICATED", "PERMISSION_DENIED"):
            return refused_token(self.identity)
        # A write to a stream whose connection has just dropped fails as INTERNAL.
        if code in ("UNAVAILABLE", "CANCELLED", "DEADLINE_EXCEEDED", "INTERNAL"):
            return MochifaceError(f"The connection to {name} at {address} was lost.")
        return MochifaceError(f"{name} at {address} turned a request down ({code}).")

    def close(self) -> None:
        self._closing = True
        asyncio.run_coroutine_threadsafe(self._disconnect(), self._loop).result()

    async def _connect(self) -> None:
        identity = self.identity
        credentials = grpc.composite_channel_credentials(
            grpc.ssl_channel_credentials(identity.certificate.encode()),
            grpc.access_token_call_credentials(identity.token),
        )
        options = {
            "grpc.ssl_target_name_override": identity.name,
            "grpc.enable_http_proxy": 0,
            # The shared pool would hand a new channel the last one's back-off.
            "grpc.use_local_subchannel_pool": 1,
        }
        self._channel = grpc.aio.secure_channel(identity.address, credentials, [*options.items()])
        self.stub = client.ExternalInterfaceStub(self._channel)

    async def _track(self, work: Work[T], ends_itself: bool) -> T:
        if self._closing:
            work.close()
            raise self.explain(CancelledError())
        task = asyncio.ensure_future(work)
        self._tasks[task] = ends_itself
        try:
            return await task
        finally:
            del self._tasks[task]

    async def _disconnect(self) -> None:
        if ending := [task for task, ends_itself in self._tasks.items() if ends_itself]:
            await asyncio.wait(ending, timeout=_CLOSING_SECONDS)
        for task in self._tasks:
            task.cancel()
        await self._channel.close()


def discard(*tasks: "asyncio.Future[Any]") -> None:
    """Ends tasks whose results, and whose failures, no longer matter."""
    for task in tasks:
        task.cancel()
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
