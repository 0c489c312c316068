"""A page as a head: the robot that it draws makes the movements that servos would."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from fastapi import WebSocketDisconnect

from mochiface.runtime.runtime import Runtime


async def send_head(
    runtime: Runtime,
    send: Callable[[dict[str, Any]], Awaitable[None]],
    soon: Callable[[Callable[[], None]], None],
) -> None:
    """Sends each step until it is cancelled. `soon` makes a call on this loop, from any thread."""
    from mochiface.runtime.head.smoothing import STEP_SECONDS, Smoother

    aim, smoother, news = runtime.bodies.head_aim(), Smoother(), asyncio.Event()
    # Starlette raises RuntimeError for a send that crosses with the close.
    with suppress(WebSocketDisconnect, RuntimeError), aim.following(lambda: soon(news.set)):
        is_moving = True
        while True:
            if is_moving:
                pan, tilt = smoother.position
                await send({"type": "head", "pan": round(pan, 3), "tilt": round(tilt, 3)})
            await asyncio.sleep(STEP_SECONDS)
            news.clear()
            target, is_busy = aim.target()
            if not ((is_moving := smoother.step(target)) or is_busy):
                await news.wait()
