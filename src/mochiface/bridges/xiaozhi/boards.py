"""The boards of one hub: letting them in, running their robots, and taking their connections."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING, Any

from starlette.websockets import WebSocket

from mochiface.async_loop import reason_for, spawn
from mochiface.bridges.xiaozhi.board import Board
from mochiface.bridges.xiaozhi.connection import Connection
from mochiface.bridges.xiaozhi.faces import Faces
from mochiface.bridges.xiaozhi.pairing import Pairing
from mochiface.core.model.effects import Outcome
from mochiface.core.model.errors import MochifaceError
from mochiface.runtime.runtime import Runtime
from mochiface.voice.brain import Brain

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect


class Boards:
    """The constructor reads files. The rest is for the asyncio loop."""

    def __init__(self, hub: Runtime, brain: Brain) -> None:
        self.pairing = Pairing(hub.home)
        self.faces = Faces(self.pairing)
        self.running: dict[str, Board] = {}
        self._hub, self._brain = hub, brain
        self._connected: dict[str, tuple[Connection, asyncio.Task[None]]] = {}
        self._changing = asyncio.Lock()
        self._is_closed = False
        hub.warnings.warn("boards", *self.pairing.problems)
        hub.loop.subscribe(self._on_hub_effect)

    async def start(self) -> None:
        """Starts every board's robot, so that its timers ring."""
        for name in self.pairing.records:
            try:
                await self.board(name)
            except Exception as error:
                self._hub.warnings.warn(f"board {name}", reason_for(error))

    async def board(self, name: str) -> Board:
        if name not in self.running:
            async with self._changing:
                if name not in self.pairing.records or self._is_closed:
                    raise MochifaceError("There is no such board.")
                if name not in self.running:
                    folder = self.pairing.folder / name
                    board = await asyncio.to_thread(Board, folder, self._hub, self._brain)
                    self.running = self.running | {name: board}
        return self.running[name]

    async def remove(self, name: str) -> None:
        self.pairing.revoke(name)
        await self._stop(name)
        await asyncio.to_thread(self.pairing.erase, name)

    async def close(self) -> None:
        self._is_closed = True
        await self._stop(*self.pairing.records)

    async def serve(self, name: str, socket: WebSocket) -> None:
        """A board that has lost its Wi-Fi connects anew, so a new connection replaces the last."""
        board = await self.board(name)
        await socket.accept()
        while name in self._connected:
            await self._hang_up(name)
        connection = Connection(socket, board, partial(self.faces.offer, name))
        task = spawn(connection.serve())
        self._connected[name] = (connection, task)
        task.add_done_callback(lambda _: self._connected.pop(name))
        try:
            await asyncio.wait([task])
        finally:
            task.cancel()

    async def send_face(self, name: str) -> None:
        await self.faces.make(name, await self.board(name))
        if name in self._connected and self._connected[name][0].tools.names:
            await self.faces.offer(name, self._connected[name][0])

    def describe(self, name: str) -> dict[str, Any]:
        record, board = self.pairing.records[name], self.running.get(name)
        now = board.runtime.snapshot() if board else None
        return {
            "id": name,
            "mac": record.mac,
            "model": record.model,
            "connected": name in self._connected,
            "name": now and now.settings["name"],
            "mode": now and now.mode.name,
            "state": now and now.state,
            "conversation": list(board.lines) if board else [],
            "warnings": board.runtime.warnings.current() if board else [],
            "has_base": self.faces.has_base(name),
            "face_waiting": record.is_face_waiting,
        }

    async def _hang_up(self, name: str) -> None:
        if name in self._connected:
            (task := self._connected[name][1]).cancel()
            await asyncio.wait([task])

    async def _stop(self, *names: str) -> None:
        async with self._changing:
            boards = [self.running[name] for name in names if name in self.running]
            self.running = {name: each for name, each in self.running.items() if name not in names}
            await asyncio.gather(*map(self._hang_up, names))
            await asyncio.gather(*(asyncio.to_thread(board.close) for board in boards))

    def _on_hub_effect(self, effect: "Effect") -> None:
        if isinstance(effect, Outcome) and effect.event.name in ("touched", "stroked", "cancel"):
            for board in self.running.values():
                self._hub.tasks.soon(board.stop_ringing_on_hub)
