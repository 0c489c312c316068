"""The robot as an MCP server: over HTTP, and on standard input and output by way of that."""

import asyncio
import base64
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from importlib import metadata
from typing import Any

import httpx2
from mcp import Client, MCPError, types
from mcp.client.streamable_http import streamable_http_client
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

from mochiface.bridges.mcp.agent_tools import ACTIONS, AgentTools, described, open_skills
from mochiface.core.model.errors import MochifaceError
from mochiface.models.protocols import Tool

# Gives the running robot's address, the headers to send it, and what certificate to trust.
FindRobot = Callable[[], tuple[str, dict[str, str], ssl.SSLContext | bool]]

_INSTRUCTIONS = (
    "A small robot with a face and a voice, on the user's desk. Keep what it says and shows short. "
    "A skill, such as timer, gives its answer to you, and does not say it aloud."
)
_LONGEST_CALL_SECONDS = 300


class HttpServer:
    """An ASGI app. It keeps no sessions, so an agent carries on after a restart of the robot."""

    def __init__(self, tools: AgentTools) -> None:
        async def list_tools() -> list[types.Tool]:
            return [_for_agent(each) for each in await asyncio.to_thread(tools.tools)]

        async def call_tool(name: str, arguments: dict[str, Any]) -> types.CallToolResult:
            answer = await tools.call(name, arguments)
            if isinstance(answer, str):
                return types.CallToolResult(content=[types.TextContent(text=answer)])
            image = types.ImageContent(
                data=base64.b64encode(answer).decode(), mime_type="image/png"
            )
            return types.CallToolResult(content=[image])

        self._server = _server(list_tools, call_tool)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        manager = StreamableHTTPSessionManager(
            self._server, stateless=True, json_response=True, json_cancel_on_disconnect=True
        )
        async with manager.run():
            await manager.handle_request(scope, receive, send)


async def serve_stdio(find_robot: FindRobot) -> None:
    """Passes each request on to whichever robot is running then. There need be none at first."""

    async def list_tools() -> list[types.Tool]:
        with suppress(MochifaceError):
            async with _connected(find_robot) as robot:
                return (await robot.list_tools()).tools
        from mochiface.skills.families import built_in

        # Most agents ask only once, as they start.
        return [_for_agent(each) for each in described(open_skills(built_in()).values())]

    async def call_tool(name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        async with _connected(find_robot) as robot:
            return await robot.call_tool(name, arguments)

    server = _server(list_tools, call_tool)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


@asynccontextmanager
async def _connected(find_robot: FindRobot) -> AsyncIterator[Client]:
    url, headers, verify = find_robot()
    timeout = httpx2.Timeout(_LONGEST_CALL_SECONDS, connect=5)
    http = httpx2.AsyncClient(headers=headers, verify=verify, timeout=timeout, trust_env=False)
    try:
        transport = streamable_http_client(f"{url}/mcp", http_client=http)
        async with http, Client(transport, validate_tool_results=False) as robot:
            yield robot
    except* (httpx2.HTTPError, MCPError):
        raise MochifaceError(f"The robot at {url} did not answer.") from None


def _server(
    list_tools: Callable[[], Awaitable[list[types.Tool]]],
    call_tool: Callable[[str, dict[str, Any]], Awaitable[types.CallToolResult]],
) -> Server[Any]:
    async def on_list(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=await list_tools())

    async def on_call(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            return await call_tool(call.name, call.arguments or {})
        except MochifaceError as error:
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)

    return Server(
        "mochiface",
        version=metadata.version("mochiface"),
        instructions=_INSTRUCTIONS,
        on_list_tools=on_list,
        on_call_tool=on_call,
    )


def _for_agent(tool: Tool) -> types.Tool:
    is_read_only = tool.name in ACTIONS and ACTIONS[tool.name].is_read_only
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.parameters,
        annotations=types.ToolAnnotations(read_only_hint=is_read_only),
    )
