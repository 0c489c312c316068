"""A board's own tools. It is an MCP server, and speaks that inside its connection."""

import asyncio
import itertools
import json
import re
from collections.abc import Callable
from typing import Any

from mochiface.core.model.errors import MochifaceError
from mochiface.skills.tool_sources import OutsideTool, ToolSource

SET_VOLUME = "self.audio_speaker.set_volume"
SET_BRIGHTNESS = "self.screen.set_brightness"

_CALL_SECONDS = 5
_MOST_PAGES = 10
# Whatever a board says of them, these are not for a model. Our own skill sets the volume, and a
# photograph would be posted to a server that we do not have.
_WITHHELD = re.compile(
    r"reboot|restart|reset|upgrade|firmware|(?<![a-z])ota(?![a-z])|flash(?!_?light)|assets|"
    r"download|wifi|shut_?down|power_?off|take_photo|set_volume",
    re.IGNORECASE,
)


class BoardTools(ToolSource):
    """`names` has every tool that the board lists. It is for the asyncio loop."""

    def __init__(self, send: Callable[[dict[str, Any]], None]) -> None:
        super().__init__("this board", is_trusted=True)
        self.names: set[str] = set()
        self._send = send
        self._numbers = itertools.count(1)
        self._awaited: dict[int, asyncio.Future[Any]] = {}

    async def discover(self) -> None:
        # One public client fails unless there is an address for pictures.
        capabilities = {"vision": {"url": "", "token": ""}}
        client = {"name": "mochiface", "version": "1"}
        await self._request(
            "initialize", protocolVersion="2024-11-05", capabilities=capabilities, clientInfo=client
        )
        self._send({"jsonrpc": "2.0", "method": "notifications/initialized"})
        listed: list[Any] = []
        cursor = ""
        for _ in range(_MOST_PAGES):
            page = await self._request("tools/list", cursor=cursor)
            listed += page["tools"] if isinstance(page.get("tools"), list) else []
            if not (cursor := page.get("nextCursor") or ""):
                break
        tools = [each for each in listed if isinstance(each, dict) and _is_whole(each)]
        self.names = {each["name"] for each in tools}
        self.tools = [
            OutsideTool(each["name"], str(each.get("description", "")), each["inputSchema"])
            for each in tools
            if not _WITHHELD.search(each["name"]) and _is_for_models(each)
        ]

    async def call(self, name: str, arguments: dict[str, Any]) -> str:
        result = await self._request("tools/call", name=name, arguments=arguments)
        parts = result["content"] if isinstance(result.get("content"), list) else []
        text = " ".join(str(part.get("text", "")) for part in parts if isinstance(part, dict))
        if result.get("isError"):
            raise MochifaceError(f"The board refused: {text[:200]}")
        return text

    async def read(self, name: str) -> dict[str, Any]:
        """What a tool with no arguments gives, or nothing if the board lacks it."""
        try:
            values = json.loads(await self.call(name, {}))
        except (MochifaceError, ValueError, RecursionError):
            return {}
        return values if isinstance(values, dict) else {}

    def take(self, payload: object) -> None:
        """Takes a reply of the board's."""
        number = payload.get("id") if isinstance(payload, dict) else None
        awaited = self._awaited.get(number) if isinstance(number, int) else None
        if awaited and not awaited.done():
            awaited.set_result(payload)

    async def _request(self, method: str, **params: Any) -> dict[str, Any]:
        number = next(self._numbers)
        self._awaited[number] = asyncio.get_running_loop().create_future()
        self._send({"jsonrpc": "2.0", "id": number, "method": method, "params": params})
        try:
            reply = await asyncio.wait_for(self._awaited[number], _CALL_SECONDS)
        except TimeoutError:
            raise MochifaceError("The board did not answer.") from None
        finally:
            del self._awaited[number]
        if not isinstance(result := reply.get("result"), dict):
            raise MochifaceError(f"The board refused: {str(reply.get('error'))[:200]}")
        return result


def _is_whole(tool: dict[str, Any]) -> bool:
    return isinstance(tool.get("name"), str) and isinstance(tool.get("inputSchema"), dict)


def _is_for_models(tool: dict[str, Any]) -> bool:
    notes = tool.get("annotations")
    return not (isinstance(notes, dict) and notes.get("audience") == ["user"])
