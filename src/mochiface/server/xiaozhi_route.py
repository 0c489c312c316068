"""`/xiaozhi/`, which boards call. Nothing is loaded, or answers, until it is turned on."""

import asyncio
from concurrent.futures import wait
from typing import TYPE_CHECKING

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from mochiface.async_loop import spawn
from mochiface.voice.conversation import Conversation

if TYPE_CHECKING:
    from mochiface.bridges.xiaozhi.boards import Boards

# A board has a token of its own, and no use for the robot's.
PATH = "/xiaozhi"
_CLOSE_SECONDS = 10


class XiaozhiRoute:
    def __init__(self, conversation: Conversation) -> None:
        runtime = self._runtime = conversation.runtime
        self._brain = conversation.brain
        self._running: tuple[Boards, ASGIApp] | None = None
        self._switching = asyncio.Lock()
        self._is_closed = False
        runtime.settings_store.subscribe(lambda *_: self._follow_soon())
        runtime.on_close(self._close)
        self._follow_soon()

    async def boards(self) -> "Boards | None":
        """None while it is off. It first takes up any change of the setting."""
        async with self._switching:
            is_on = self._runtime.settings.xiaozhi.enabled and not self._is_closed
            if is_on and self._brain and not self._running:
                self._running = await asyncio.to_thread(self._load)
                spawn(self._running[0].start())
            elif self._running and not is_on:
                boards, self._running = self._running[0], None
                await boards.close()
            return self._running[0] if self._running else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if await self.boards() and self._running:
            await self._running[1](scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await JSONResponse({"detail": "Not Found"}, 404)(scope, receive, send)

    def _load(self) -> "tuple[Boards, ASGIApp]":
        from mochiface.bridges.xiaozhi.app import make_router
        from mochiface.bridges.xiaozhi.boards import Boards

        assert self._brain
        boards = Boards(self._runtime, self._brain)
        return boards, make_router(boards)

    def _follow_soon(self) -> None:
        self._runtime.tasks.soon(lambda: spawn(self.boards()))

    def _close(self) -> None:
        self._is_closed = True
        wait([self._runtime.tasks.submit(self.boards())], _CLOSE_SECONDS)
