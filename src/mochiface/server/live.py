"""The live socket: frames as binary messages, and the state and trace as JSON."""

import asyncio
import contextlib
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from mochiface.core.model.effects import Outcome, Traced
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.frames import Frame
from mochiface.packs.documents import parse_object
from mochiface.paint.images import Painter, encode_jpeg, encode_png
from mochiface.paint.sizes import parse_size
from mochiface.problems import describe
from mochiface.runtime.runtime import Runtime
from mochiface.server.api import describe_state
from mochiface.server.brain_api import brain_status
from mochiface.server.page_head import send_head
from mochiface.server.page_microphone import PageMicrophone
from mochiface.server.page_speaker import PageSpeaker
from mochiface.server.timeline import Timeline
from mochiface.server.transcript import Transcript
from mochiface.voice.conversation import Conversation

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect

router = APIRouter(prefix="/api")

HISTORY = 100
_STALLED_SECONDS = 1.0
_FREQUENT = ("audio_level", "face_at", "look_at")  # These change nothing in the state message.


class LiveClients:
    """The open sockets, and the recent trace and conversation that a new page starts with."""

    def __init__(self, conversation: Conversation) -> None:
        self.brain, runtime = conversation.brain, conversation.runtime
        self.history: deque[dict[str, Any]] = deque(maxlen=HISTORY)
        self.clients: tuple[LiveClient, ...] = ()
        self.transcript, self._timeline = Transcript(conversation), Timeline(runtime, self._trace)
        runtime.loop.subscribe(self._on_effect)
        runtime.warnings.on_change = self.refresh
        runtime.bodies.on_camera_change = self.refresh
        if self.brain:
            self.brain.on_status = self.refresh

    def tell(self, message: dict[str, Any]) -> None:
        """Sends a message to every socket, from any thread."""
        for client in self.clients:
            client.tell(message)

    def refresh(self) -> None:
        """Sends the state to every socket for which it is news."""
        for client in self.clients:
            client.wake()

    def _on_effect(self, effect: "Effect") -> None:
        if isinstance(effect, Traced):
            self._timeline.add(effect)
        elif isinstance(effect, Outcome) and effect.event.name not in _FREQUENT:
            self._timeline.conclude(effect)
            self.refresh()

    def _trace(self, record: dict[str, Any]) -> None:
        self.history.append(message := {"type": "trace", **record})
        self.tell(message)


class LiveClient:
    """One socket. It holds only the newest frame and a bounded backlog, however slow its reader."""

    def __init__(self, socket: WebSocket, runtime: Runtime, clients: LiveClients) -> None:
        self._socket, self._runtime, self._brain = socket, runtime, clients.brain
        self._messages = deque(clients.history, maxlen=2 * HISTORY)
        self._loop = asyncio.get_running_loop()
        self._news, self._new_frame, self._drawn = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self._frame: Frame | None = None
        self._speaker = PageSpeaker(self.tell)
        self._microphone: PageMicrophone | None = None
        self._head: asyncio.Task[None] | None = None

    def tell(self, message: dict[str, Any]) -> None:
        self._messages.append(message)
        self.wake()

    def wake(self) -> None:
        self._soon(self._news.set)

    def _show(self, frame: Frame) -> None:
        last, self._frame = self._frame, frame
        self._soon(self._new_frame.set)
        if last and (last.caption, _draws_caption(last)) != (frame.caption, _draws_caption(frame)):
            self.wake()

    def _soon(self, call: Callable[[], None]) -> None:
        # The robot's loop can outlive the server's by a moment.
        with contextlib.suppress(RuntimeError):
            self._loop.call_soon_threadsafe(call)

    async def serve(self, painter: Painter | None, smooth: bool, paced: bool) -> None:
        tasks = [asyncio.create_task(self._receive()), asyncio.create_task(self._send_news())]
        if painter:
            tasks.append(asyncio.create_task(self._send_frames(painter, smooth, paced)))
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            # Starlette raises RuntimeError for a send that crosses with the close.
            with contextlib.suppress(WebSocketDisconnect, RuntimeError):
                await asyncio.gather(*done)
        finally:
            for task in tasks:
                task.cancel()
            self._runtime.loop.unwatch(self._show)
            self._be_speaker(False)
            self._be_microphone(False)
            self._be_head(False)

    async def _receive(self) -> None:
        while (received := await self._socket.receive())["type"] == "websocket.receive":
            try:
                if self._microphone and received.get("bytes"):
                    self._microphone.add(received["bytes"])
                    continue
                message = parse_object(received.get("text") or received.get("bytes") or "")
                if message.get("type") == "drawn":
                    self._drawn.set()
                elif message.get("type") == "speaker":
                    self._be_speaker(bool(message.get("on")))
                elif message.get("type") == "microphone":
                    self._be_microphone(bool(message.get("on")), bool(message.get("cancels_echo")))
                elif message.get("type") == "head":
                    self._be_head(bool(message.get("on")))
                else:
                    self._runtime.loop.post(
                        self._runtime.event(message.pop("event", None), message)
                    )
            except MochifaceError as error:
                self.tell({"type": "error", **describe(error)})

    def _be_speaker(self, wanted: bool) -> None:
        if wanted or self._runtime.bodies.guest_speaker is self._speaker:
            self._runtime.bodies.guest_speaker = self._speaker if wanted else None
            self._runtime.warnings.clear("speaker")
            self._socket.app.state.clients.refresh()

    def _be_microphone(self, wanted: bool, cancels_echo: bool = False) -> None:
        """While it has asked to be, this socket's binary messages are samples."""
        bodies, tasks = self._runtime.bodies, self._runtime.tasks
        if not self._brain:
            if wanted:
                self.tell({"type": "microphone", "on": False})
                raise MochifaceError("The robot is running without its brain, so it cannot listen.")
            return
        if self._microphone:
            tasks.soon(self._brain.hearing.listener.take_back, self._microphone)
        self._microphone = None
        if wanted:
            for other in self._socket.app.state.clients.clients:
                if other._microphone:
                    other.tell({"type": "microphone", "on": False})
            # A browser removes only the sound that it plays itself.
            self._microphone = PageMicrophone(
                lambda: cancels_echo and bodies.guest_speaker is self._speaker
            )
            tasks.soon(self._brain.hearing.listener.lend, self._microphone)
            self.tell({"type": "microphone", "on": True})

    def _be_head(self, wanted: bool) -> None:
        if wanted and not self._head:
            steps = send_head(self._runtime, self._socket.send_json, self._soon)
            self._head = asyncio.create_task(steps)
        elif self._head and not wanted:
            self._head.cancel()
            self._head = None

    async def _send_news(self) -> None:
        told = told_brain = None
        while True:
            self._news.clear()
            state = describe_state(self._runtime) | {
                "speaker": self._runtime.bodies.guest_speaker is self._speaker,
                "caption_drawn": bool(self._frame and _draws_caption(self._frame)),
            }
            if state != told:
                told = state
                await self._socket.send_json({"type": "state", **state})
            if self._brain and (brain := brain_status(self._brain)) != told_brain:
                told_brain = brain
                await self._socket.send_json({"type": "brain", **brain})
            while self._messages:
                await self._socket.send_json(self._messages.popleft())
            await self._news.wait()

    async def _send_frames(self, painter: Painter, smooth: bool, paced: bool) -> None:
        self._runtime.loop.watch(self._show, smooth)
        sent = b""
        while True:
            await self._new_frame.wait()
            self._new_frame.clear()
            assert self._frame
            picture = await asyncio.to_thread(_encode, painter, self._frame)
            if picture == sent:
                continue
            sent = picture
            delivery = asyncio.ensure_future(self._deliver(picture, paced))
            try:
                if not (await asyncio.wait([delivery], timeout=_STALLED_SECONDS))[0]:
                    # No frame is composed for a page that has stopped taking them.
                    self._runtime.loop.unwatch(self._show)
                    await delivery
                    self._runtime.loop.watch(self._show, smooth)
                await delivery
            finally:
                delivery.cancel()

    async def _deliver(self, picture: bytes, paced: bool) -> None:
        self._drawn.clear()
        await self._socket.send_bytes(picture)
        if paced:
            await self._drawn.wait()


def _draws_caption(frame: Frame) -> bool:
    return bool(frame.caption and frame.note and frame.note.text.split() == frame.caption.split())


def _encode(painter: Painter, frame: Frame) -> bytes:
    image = painter.image(frame)
    # PNG takes several times as long, which a Pi cannot spare thirty times a second.
    return encode_jpeg(image) if image.mode == "RGB" else encode_png(image)


@router.websocket("/live")
async def live(
    socket: WebSocket,
    size: str = "128x64",
    color: bool = False,
    frames: bool = True,
    paced: bool = False,
    round: bool = False,
) -> None:
    """With `paced`, each frame waits until the last is answered with {"type": "drawn"}."""
    runtime, clients = socket.app.state.runtime, socket.app.state.clients
    await socket.accept()
    try:
        pixels = parse_size(size)
        painter = Painter(pixels, color=color, round_screen=round, live=True) if frames else None
    except MochifaceError as error:
        await socket.send_json({"type": "error", **describe(error)})
        await socket.close(1008)
        return
    client = LiveClient(socket, runtime, clients)
    clients.clients += (client,)
    try:
        await client.serve(painter, color, paced)
    finally:
        clients.clients = tuple(other for other in clients.clients if other is not client)
