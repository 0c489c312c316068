"""What is sent to a board, in order, and what that has made of its `speaking` state."""

import asyncio
import json
import secrets
import threading
import time
from collections.abc import Callable
from typing import Any

from starlette.websockets import WebSocket

from mochiface.async_loop import AsyncLoop
from mochiface.bridges.xiaozhi.protocol import PACKET_MS, ProtocolError, framed

# The board clears its decoder on entering `speaking`, and drops sound that comes before that.
_START_SECONDS = 0.1
_SEND_SECONDS = 10
_MOST_WAITING = 500


class Downlink:
    """Any thread may use it. Nothing is sent until `run`."""

    def __init__(self, socket: WebSocket, tasks: AsyncLoop, framing: int) -> None:
        self.framing = framing
        self.is_speaking = False
        self.sent_at = time.monotonic()
        self._socket, self._tasks = socket, tasks
        self._session = secrets.token_hex(8)
        self._queue: asyncio.Queue[tuple[str | bytes | float, int | None]] = asyncio.Queue()
        self._lock = threading.RLock()
        self._spell = self._sound_ms = 0
        self._dry_at = 0.0

    def send(self, kind: str, **fields: Any) -> None:
        self._put(json.dumps({"session_id": self._session, "type": kind, **fields}), None)

    def caption(self, text: str, emotion: str) -> None:
        with self._lock:
            self.start_speaking()
            self.send("llm", emotion=emotion)
            self.send("tts", state="sentence_start", text=text)

    def start_speaking(self) -> Callable[[bytes], bool]:
        """Gives a function that sends a packet. It returns False once this spell has stopped."""
        with self._lock:
            if not self.is_speaking:
                self.is_speaking, self._dry_at = True, time.monotonic() + _START_SECONDS
                self.send("tts", state="start")
                self._put(_START_SECONDS, self._spell)
            spell = self._spell

        def send_packet(packet: bytes) -> bool:
            with self._lock:
                if spell == self._spell:
                    self._dry_at = max(self._dry_at, time.monotonic()) + PACKET_MS / 1000
                    self._put(framed(packet, self.framing, self._sound_ms), spell)
                    self._sound_ms += PACKET_MS
                return spell == self._spell

        return send_packet

    def stop_speaking(self) -> None:
        """Sound that has not left yet is dropped."""
        with self._lock:
            if self.is_speaking:
                self.is_speaking, self._dry_at, self._spell = False, 0, self._spell + 1
                self.send("tts", state="stop")

    def queued_seconds(self) -> float:
        return max(0, self._dry_at - time.monotonic())

    async def run(self) -> None:
        while self._queue.qsize() < _MOST_WAITING:
            item, spell = await self._queue.get()
            async with asyncio.timeout(_SEND_SECONDS):
                if spell not in (None, self._spell):
                    pass
                elif isinstance(item, str):
                    await self._socket.send_text(item)
                elif isinstance(item, bytes):
                    await self._socket.send_bytes(item)
                else:
                    await asyncio.sleep(item)
        raise ProtocolError("The board has stopped reading.")

    def _put(self, item: str | bytes | float, spell: int | None) -> None:
        self.sent_at = time.monotonic()
        self._tasks.soon(self._queue.put_nowait, (item, spell))
