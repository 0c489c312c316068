"""Keeps a robot connected to the servers in its `[mcp.NAME]` settings."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import wait
from importlib import import_module
from typing import TYPE_CHECKING, Any

from mochiface.async_loop import spawn
from mochiface.core.model.errors import MochifaceError
from mochiface.models.settings import McpSettings
from mochiface.runtime.runtime import Runtime
from mochiface.skills.tool_sources import OutsideTool, ToolSource, ToolSources

if TYPE_CHECKING:
    from mochiface.bridges.mcp.connection import Connection

FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 1.0, 30.0
_CLOSE_SECONDS = 8


class ToolServer(ToolSource):
    """One server, which is tried again for as long as it fails. It is for the asyncio loop."""

    def __init__(self, name: str, settings: McpSettings, runtime: Runtime) -> None:
        super().__init__(name, settings.trusted)
        self.settings, self.state, self._runtime = settings, "connecting", runtime
        self._connection: Connection | None = None
        self._is_closed = False
        self._interrupt: Callable[[], object] = lambda: None

    async def call(self, name: str, arguments: dict[str, Any]) -> str:
        if self._connection is None or self._is_closed:
            raise MochifaceError(f"{self.name} is not connected.")
        return await self._connection.call(name, arguments)

    async def run(self) -> None:
        """Returns after `close`, once the server's program has ended. Do not cancel it."""
        # The SDK takes half a second and 30 MB, so only a robot with a server loads it.
        module = await asyncio.to_thread(import_module, "mochiface.bridges.mcp.connection")
        pause = FIRST_RETRY_SECONDS
        while not self._is_closed:
            began = time.monotonic()
            await self._stay_connected(module.Connection(self.settings, self._runtime.home))
            if time.monotonic() - began > LONGEST_RETRY_SECONDS:
                pause = FIRST_RETRY_SECONDS
            if not self._is_closed:
                resting = spawn(asyncio.sleep(pause))
                self._interrupt = resting.cancel
                await asyncio.wait([resting])
            pause = min(2 * pause, LONGEST_RETRY_SECONDS)

    def close(self) -> None:
        self._report("connecting")
        self._is_closed = True
        self._interrupt()

    async def _stay_connected(self, connection: "Connection") -> None:
        def on_tools(tools: list[OutsideTool]) -> None:
            self._connection, self.tools = connection, tools
            self._report("ready")

        self._interrupt = connection.close
        try:
            await connection.run(on_tools)
        except MochifaceError as error:
            self._report("failed", f"The tool server {self.name} {error}")
        finally:
            self._connection, self.tools = None, []

    def _report(self, state: str, problem: str | None = None) -> None:
        if not self._is_closed:
            self.state, self.problem = state, problem
            self._runtime.warnings.warn(f"mcp.{self.name}", *filter(None, [problem]))


class ToolServers:
    """Follows the settings from `start` on. Any thread may call it."""

    def __init__(self, runtime: Runtime, sources: ToolSources) -> None:
        self._runtime, self._sources = runtime, sources
        self._servers: dict[str, ToolServer] = {}
        self._running: dict[ToolServer, asyncio.Task[None]] = {}
        self._is_closed = False

    def start(self) -> None:
        self._runtime.settings_store.subscribe(lambda *_: self._runtime.tasks.soon(self._follow))
        self._runtime.tasks.soon(self._follow)

    def close(self) -> None:
        """Returns once the servers' programs have ended."""

        async def close() -> None:
            self._follow()
            await asyncio.gather(*self._running.values())

        self._is_closed = True
        wait([self._runtime.tasks.submit(close())], _CLOSE_SECONDS)

    def _follow(self) -> None:
        wanted = {} if self._is_closed else self._runtime.settings.mcp
        for name, server in list(self._servers.items()):
            if wanted.get(name) != server.settings:
                self._sources.remove(self._servers.pop(name))
                server.close()
        for name, settings in wanted.items():
            if name not in self._servers:
                server = self._servers[name] = ToolServer(name, settings, self._runtime)
                self._sources.add(server)
                earlier = [task for each, task in self._running.items() if each.name == name]
                self._running[server] = spawn(self._run(server, earlier))

    async def _run(self, server: ToolServer, earlier: list[asyncio.Task[None]]) -> None:
        """The program that it replaces ends first, since that may hold a port or a file."""
        try:
            await asyncio.gather(*earlier)
            await server.run()
        finally:
            del self._running[server]
