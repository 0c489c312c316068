"""One connection to a tool server, through the SDK. No error holds a key, address or argument."""

import json
import logging
import os
import re
import shutil
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import anyio
import httpx2
from mcp import Client, MCPError, StdioServerParameters, stdio_client, types
from mcp.client.streamable_http import streamable_http_client

from mochiface.bridges.mcp import supervisor
from mochiface.core.model.errors import MochifaceError
from mochiface.models.settings import McpSettings, is_loopback
from mochiface.skills.tool_sources import OutsideTool

# The first start of a program may download it.
START_SECONDS = 60
LIST_SECONDS = 25
CHECK_SECONDS = 30
_MOST_LISTED, _MOST_PAGES = 1000, 50
_LEAST_CHECK_SECONDS = 1
_SECRET_NAME = re.compile(r"key|token|secret|pass|auth|credential|cookie|_pat$", re.IGNORECASE)
_LEAST_SECRET_CHARACTERS = 6

# The SDK logs a traceback, with the server's own words, for what is a warning here.
for _logger in map(logging.getLogger, ("mcp.client", "client")):
    _logger.setLevel(_logger.level or logging.CRITICAL)


class Connection:
    """It can `run` once. A program is started in the folder `home`."""

    def __init__(self, settings: McpSettings, home: Path) -> None:
        self._settings, self._home = settings, home
        self._scope = anyio.CancelScope()
        self._check_now = anyio.Event()
        self._client: Client | None = None
        self._status = 0

    async def run(self, on_tools: Callable[[list[OutsideTool]], None]) -> None:
        """Gives the tools again and again, until `close` or a failure.

        The failure's words follow the server's name, as in "cannot be reached."
        """
        try:
            with self._scope, anyio.fail_after(START_SECONDS) as starting:
                async with self._open() as self._client:
                    starting.deadline = float("inf")
                    while True:
                        self._check_now = anyio.Event()
                        on_tools(await _list_tools(self._client))
                        await anyio.sleep(_LEAST_CHECK_SECONDS)
                        with anyio.move_on_after(CHECK_SECONDS):
                            await self._check_now.wait()
        except Exception as error:
            raise MochifaceError(self._explain(error)) from None

    def close(self) -> None:
        """The SDK ends a program in good order only if it is cancelled through anyio."""
        self._scope.cancel()

    async def call(self, name: str, arguments: dict[str, Any]) -> str:
        assert self._client
        try:
            result = await self._client.call_tool(name, arguments)
        except Exception as error:
            self._check_now.set()
            is_refusal = isinstance(error, MCPError) and error.code != types.CONNECTION_CLOSED
            lost = "The server's answer was lost, so it is not known whether the tool ran."
            raise MochifaceError(self._hide_secrets(str(error)) if is_refusal else lost) from None
        text = self._hide_secrets(_text_of(result))
        if result.is_error:
            raise MochifaceError(text)
        return text

    def _open(self) -> Client:
        async def on_message(message: object) -> None:
            if isinstance(message, types.ToolListChangedNotification):
                self._check_now.set()

        return Client(
            self._over_http() if self._settings.url else self._over_stdio(),
            message_handler=on_message,
            client_info=types.Implementation(name="mochiface", version="1"),
            cache=None,
            # The tool has run by then, and only its words are used.
            validate_tool_results=False,
        )

    @asynccontextmanager
    async def _over_http(self) -> AsyncIterator[Any]:
        async def on_response(response: httpx2.Response) -> None:
            if response.request.method == "POST":
                self._status = response.status_code
            # The SDK limits each event of a stream, and nothing else.
            if not response.headers.get("content-type", "").startswith("text/event-stream"):
                response.stream = _LimitedStream(response.stream)
            if response.headers.get("content-encoding", "identity") != "identity":
                raise httpx2.DecodingError("A packed answer could be of any size.")

        url, key = self._settings.url, self._settings.key.get_secret_value()
        http = await anyio.to_thread.run_sync(  # It reads the system's certificates.
            lambda: httpx2.AsyncClient(
                headers={"Accept-Encoding": "identity"}
                | ({"Authorization": f"Bearer {key}"} if key else {}),
                timeout=httpx2.Timeout(None, connect=5),
                event_hooks={"response": [on_response]},
                trust_env=not is_loopback(url),
            )
        )
        async with http, streamable_http_client(url, http_client=http) as streams:
            yield streams

    @asynccontextmanager
    async def _over_stdio(self) -> AsyncIterator[Any]:
        settings = self._settings
        env = {name: value.get_secret_value() for name, value in settings.env.items()}
        command = os.path.expanduser(settings.command)  # noqa: PTH111
        if os.path.dirname(command):  # noqa: PTH120
            command = str(self._home / command)
        if not (program := shutil.which(command, path=env.get("PATH"))):
            raise FileNotFoundError
        arguments = ["-I", "-S", supervisor.__file__, program, *settings.args]
        server = StdioServerParameters(
            command=sys.executable, args=arguments, env=env, cwd=self._home
        )
        # What a program prints may hold its keys.
        with Path(os.devnull).open("w") as nowhere:
            async with stdio_client(server, nowhere) as streams:
                yield streams

    def _explain(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, TimeoutError):
            return "does not answer. Check that it is an MCP server, and is not stuck."
        if not self._settings.url:
            if isinstance(error, FileNotFoundError):
                advice = "Give its full path as command, and its arguments as args."
                return f"has a command that cannot be found. {advice}"
            return "has stopped, or is no MCP server. Run its command in a terminal to see why."
        if self._status in (401, 403):
            return "does not let this robot in. Check its key."
        if isinstance(error, httpx2.TransportError) or not self._status:
            return "cannot be reached. Check its url, and that it is running."
        return "does not answer as an MCP server. Check its url, which often ends in /mcp."

    def _hide_secrets(self, text: str) -> str:
        """A server may quote its key, and a language model may be on another machine."""
        named = [value for name, value in self._settings.env.items() if _SECRET_NAME.search(name)]
        for secret in (self._settings.key, *named):
            if len(value := secret.get_secret_value()) >= _LEAST_SECRET_CHARACTERS:
                text = text.replace(value, "[hidden]")
        return text


class _LimitedStream(httpx2.AsyncByteStream):
    def __init__(self, stream: Any) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            if (size := size + len(chunk)) > supervisor.MOST_MESSAGE_BYTES:
                raise httpx2.DecodingError("The answer is too large.")
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


async def _list_tools(client: Client) -> list[OutsideTool]:
    listed: dict[str, OutsideTool] = {}
    cursor = None
    with anyio.fail_after(LIST_SECONDS):
        for _ in range(_MOST_PAGES if client.server_capabilities.tools else 0):
            page = await client.list_tools(cursor=cursor)
            for each in page.tools:
                is_read_only = bool(each.annotations and each.annotations.read_only_hint)
                described = each.description or each.title or ""
                listed[each.name] = OutsideTool(
                    each.name, described, each.input_schema, is_read_only
                )
            if not (cursor := page.next_cursor) or len(listed) >= _MOST_LISTED:
                break
    return list(listed.values())[:_MOST_LISTED]


def _text_of(result: types.CallToolResult) -> str:
    """Pictures, sounds and links are only named. Nothing is fetched."""
    parts = [
        getattr(getattr(each, "resource", each), "text", f"[{each.type}, not shown]")
        for each in result.content
    ]
    if not parts and result.structured_content is not None:
        return json.dumps(result.structured_content, ensure_ascii=False)
    return "\n".join(parts)
