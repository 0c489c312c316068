"""`/mcp`. The SDK is loaded at the first request, since most robots never get one."""

import asyncio

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mochiface.voice.conversation import Conversation


class McpRoute:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._server: ASGIApp | None = None
        self._loading = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Read here, where the guard's refusal of a large body still becomes its answer.
        unread = [{"type": "http.request", "body": await Request(scope, receive).body()}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        async with self._loading:
            self._server = self._server or await asyncio.to_thread(self._load)
        await self._server(scope, receive_again, send)

    def _load(self) -> ASGIApp:
        from mochiface.bridges.mcp.agent_server import HttpServer
        from mochiface.bridges.mcp.agent_tools import AgentTools

        return HttpServer(AgentTools(self._conversation))
