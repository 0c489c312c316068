"""Our own face on his screen."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

import grpc

from mochiface.bodies.vector.link import Link
from mochiface.core.model.frames import Frame
from mochiface.paint.color import rgb565
from mochiface.paint.images import Painter

SIZES = {1: (184, 96), 2: (160, 80)}
# His gateway reads this many without checking, whichever screen he has.
_FRAME_BYTES = 184 * 96 * 2
_TICK_SECONDS = 0.06
# Each picture lapses by itself, so his own eyes come back even after a crash.
_LASTS_MS = 1500
_RENEW_SECONDS = 0.5


class Screen:
    """Sends the newest picture, at most once in each of his ticks."""

    def __init__(self, model: int) -> None:
        self._painter = Painter(SIZES[model], color=True, live=True)
        self._picture: bytes | None = None

    def draw(self, frame: Frame) -> None:
        self._picture = rgb565(self._painter.image(frame)).ljust(_FRAME_BYTES, b"\0")

    async def stream(
        self, link: Link, is_wanted: Callable[[], bool], may_interrupt: Callable[[], bool]
    ) -> None:
        sent, renew_at = None, 0.0
        while True:
            picture = self._picture
            if picture and is_wanted() and (picture != sent or time.monotonic() >= renew_at):
                sent, renew_at = picture, time.monotonic() + _RENEW_SECONDS
                # A lost picture is soon replaced, and the event stream tells if he has gone.
                with suppress(grpc.RpcError):
                    await link.call(
                        "DisplayFaceImageRGB",
                        face_data=picture,
                        duration_ms=_LASTS_MS,
                        interrupt_running=may_interrupt(),
                    )
            await asyncio.sleep(_TICK_SECONDS)
