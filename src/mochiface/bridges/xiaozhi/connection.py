"""One board's connection, from its hello to its close."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from typing import Annotated, Any

from pydantic import Field
from starlette.websockets import WebSocket, WebSocketDisconnect

from mochiface.async_loop import spawn
from mochiface.audio.wav import SAMPLE_RATE
from mochiface.bridges.xiaozhi.board import Board
from mochiface.bridges.xiaozhi.board_tools import SET_BRIGHTNESS, SET_VOLUME, BoardTools
from mochiface.bridges.xiaozhi.downlink import Downlink
from mochiface.bridges.xiaozhi.protocol import (
    FRAMINGS,
    PACKET_MS,
    ProtocolError,
    read_message,
    unframed,
)
from mochiface.bridges.xiaozhi.session import Session
from mochiface.core.model.errors import MochifaceError
from mochiface.runtime.warnings import log

HELLO_SECONDS = 10.0
# A board sends 17 packets a second. Far more than that, in this long, is a flood.
_RATE_SECONDS, _MOST_MESSAGES = 5, 2000
_MICROPHONE_SECONDS = 5
_BRIGHTNESS_EXAMPLES = ("set the brightness to 50", "screen brightness 20 percent")


class Connection:
    """For the asyncio loop. `on_tools` is run once the board has listed its `tools`."""

    def __init__(
        self, socket: WebSocket, board: Board, on_tools: Callable[["Connection"], Awaitable[None]]
    ) -> None:
        # The firmware leaves the port out of its socket's Host header.
        url = socket.url if socket.url.port else socket.url.replace(port=socket.scope["server"][1])
        self.host = url.netloc
        self.tools = BoardTools(lambda payload: self._downlink.send("mcp", payload=payload))
        self._socket, self._board, self._on_tools = socket, board, on_tools
        self._downlink = Downlink(socket, board.runtime.tasks, framing=1)
        self._session = Session(board, self._downlink)
        self._arrivals: deque[float] = deque(maxlen=_MOST_MESSAGES)

    async def serve(self) -> None:
        """Returns when either side has finished with it. Cancel it to hang up."""
        code, reason = 1000, ""
        try:
            with ExitStack() as closers:
                has_tools = await asyncio.wait_for(self._greet(), HELLO_SECONDS)
                self._take_over(closers)
                tasks = [spawn(job) for job in (self._downlink.run(), self._read(), self._end())]
                for task in [*tasks, *([spawn(self._use_tools())] if has_tools else [])]:
                    closers.callback(task.cancel)
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                await asyncio.gather(*done)
        except (ProtocolError, TimeoutError) as error:
            code, reason = 1008, str(error) or "It took too long."
            log.info("A xiaozhi board was cut off. %s", reason)
        except (WebSocketDisconnect, RuntimeError):  # Starlette's, for a send that crosses a close.
            pass
        finally:
            with suppress(WebSocketDisconnect, RuntimeError, TimeoutError):
                await asyncio.wait_for(self._socket.close(code, reason), 1)

    def reboot_afterwards(self) -> None:
        self._session.reboots = True

    async def _greet(self) -> bool:
        hello = await self._receive()
        if isinstance(hello, bytes) or hello["type"] != "hello":
            raise ProtocolError("The first message must be hello.")
        framing, sound = hello.get("version", 1), hello.get("audio_params", {})
        if framing not in FRAMINGS or not isinstance(sound, dict):
            raise ProtocolError("The hello names no known version.")
        if sound.get("format", "opus") != "opus":
            raise ProtocolError("Only Opus is understood.")
        self._downlink.framing = int(framing)
        ours = {"format": "opus", "sample_rate": SAMPLE_RATE, "channels": 1}
        self._downlink.send(
            "hello", transport="websocket", audio_params=ours | {"frame_duration": PACKET_MS}
        )
        return bool(isinstance(features := hello.get("features"), dict) and features.get("mcp"))

    def _take_over(self, closers: ExitStack) -> None:
        board, sources = self._board, self._board.brain.skills.sources
        board.body.link, board.on_effect = self._session, self._session.on_effect
        closers.callback(setattr, board, "on_effect", None)
        closers.callback(setattr, board.body, "link", None)
        closers.callback(self._session.close)
        board.borrow_from_hub(closers)
        sources.add(self.tools)
        closers.callback(sources.remove, self.tools)

    async def _read(self) -> None:
        session = self._session
        # A robot that has only just started is still loading its speech detector.
        until = time.monotonic() + _MICROPHONE_SECONDS
        while not self._board.brain.hearing.is_open and time.monotonic() < until:
            await asyncio.sleep(0.05)
        while True:
            message = await self._receive()
            if isinstance(message, bytes):
                session.take_sound(unframed(message, self._downlink.framing))
            elif message["type"] == "listen":
                await session.take_listen(message)
            elif message["type"] == "abort":
                await session.abort()
            elif message["type"] == "mcp":
                self.tools.take(message.get("payload"))
            elif message["type"] == "goodbye":
                return
            # Messages that are waiting already would otherwise keep every other board waiting.
            await asyncio.sleep(0)

    async def _receive(self) -> bytes | dict[str, Any]:
        received = await self._socket.receive()
        if received["type"] != "websocket.receive":
            self._session.take_hang_up()
            raise WebSocketDisconnect
        self._arrivals.append(now := time.monotonic())
        if len(self._arrivals) == _MOST_MESSAGES and now - self._arrivals[0] < _RATE_SECONDS:
            raise ProtocolError("Messages are coming too fast.")
        text = received.get("text")
        return bytes(received["bytes"]) if text is None else read_message(text)

    async def _end(self) -> None:
        await self._session.supervise()
        if self._session.reboots:
            self._downlink.send("system", command="reboot")
            await asyncio.sleep(0.5)

    async def _use_tools(self) -> None:
        try:
            await self.tools.discover()
            if SET_BRIGHTNESS in self.tools.names:
                self._add_brightness_skill()
            if SET_VOLUME in self.tools.names:
                await self._share_volume()
            await self._on_tools(self)
        except MochifaceError as error:
            log.info("A xiaozhi board's tools cannot be used. %s", error)

    async def _share_volume(self) -> None:
        """The robot's volume is the board's own, so that its buttons and our skill agree."""
        session = self._session

        async def set_volume(level: float) -> None:
            try:
                await self.tools.call(SET_VOLUME, {"volume": round(100 * level)})
            except MochifaceError:
                session.has_own_volume = False

        session.has_own_volume, session.on_volume = True, lambda level: spawn(set_volume(level))
        before = self._board.runtime.settings.volume
        speaker = (await self.tools.read("self.get_device_status")).get("audio_speaker")
        percent = speaker.get("volume") if isinstance(speaker, dict) else None
        is_unchanged = before == self._board.runtime.settings.volume
        if isinstance(percent, int) and 0 <= percent <= 100 and is_unchanged:
            self._board.runtime.settings_store.change({"volume": percent / 100})

    def _add_brightness_skill(self) -> None:
        skills, tasks = self._board.brain.skills, self._board.runtime.tasks

        def brightness(percent: Annotated[int, Field(ge=0, le=100)]) -> str:
            """Sets how bright your screen is."""
            tasks.run(self.tools.call(SET_BRIGHTNESS, {"brightness": percent}))
            return skills.context.say("board.brightness", percent=percent)

        skills.add(brightness, _BRIGHTNESS_EXAMPLES)
