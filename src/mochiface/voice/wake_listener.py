"""Keeps the microphone open while listening is on, and watches it for the wake word."""

import asyncio
import time
from collections.abc import Callable
from typing import Self

from mochiface.async_loop import AsyncLoop, reason_for, spawn
from mochiface.bodies.body import Microphone
from mochiface.core.model.effects import Outcome
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import TALKING
from mochiface.models.settings import HearingSettings
from mochiface.runtime.runtime import Runtime
from mochiface.voice.recording import FRAME_BYTES, Heard
from mochiface.voice.wake_word import WakeWord, speech_detector

RETRY_SECONDS = 2.0
STALL_SECONDS = 60.0
_LOOK_SECONDS = 0.25


class AudioStream:
    """The frames of one entry into listening, for one reader. Any thread may add to it."""

    def __init__(self, tasks: AsyncLoop, entry: int) -> None:
        self.entry = entry
        self.is_open = True
        self._tasks = tasks
        self._frames: asyncio.Queue[Heard | None] = asyncio.Queue()

    def add(self, frame: Heard | None) -> None:
        """None ends the stream."""
        self.is_open = self.is_open and frame is not None
        self._tasks.soon(self._frames.put_nowait, frame)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Heard:
        if frame := await self._frames.get():
            return frame
        raise StopAsyncIteration


class WakeListener:
    """Records from whichever body is the microphone, and again whenever that is lost.

    `on_change` hears when `is_open` changes. All but `stream` is for the asyncio loop.
    """

    def __init__(self, runtime: Runtime, on_change: Callable[[], None]) -> None:
        self.is_open = False
        self._runtime, self._on_change = runtime, on_change
        self._settings = HearingSettings()
        self._is_started = False
        self._task: asyncio.Task[None] | None = None
        self._stream: AudioStream | None = None

    def start(self) -> None:
        self._is_started = True
        self._restart()

    def close(self) -> None:
        self._is_started = False
        self._restart()

    def configure(self, new: HearingSettings) -> None:
        old, self._settings = self._settings, new
        if (old.listen, old.device, old.wake_word) != (new.listen, new.device, new.wake_word):
            self._restart()
            self._on_change()

    def stream(self, entry: int) -> AudioStream | None:
        """Ends the last stream and starts another, unless the microphone is closed."""
        self._end_stream()
        self._stream = AudioStream(self._runtime.tasks, entry) if self.is_open else None
        return self._stream

    def follow(self, outcome: Outcome) -> None:
        if (stream := self._stream) and stream.is_open and outcome.entry > stream.entry:
            stream.add(None)

    def _end_stream(self) -> None:
        if (stream := self._stream) and stream.is_open:
            stream.add(None)

    def _restart(self) -> None:
        if self._task:
            self._task.cancel()
        self._set_open(False)
        self._runtime.warnings.clear("microphone")
        self._task = spawn(self._run()) if self._is_started and self._settings.listen else None

    async def _run(self) -> None:
        runtime, name = self._runtime, self._settings.wake_word
        try:
            detector = await asyncio.to_thread(speech_detector)
            wake_word = await asyncio.to_thread(WakeWord, name, runtime.home)
        except Exception as error:
            return runtime.warnings.warn("microphone", reason_for(error))
        while True:
            seconds = _LOOK_SECONDS
            if microphone := runtime.bodies.microphone():
                try:
                    await self._record(microphone, detector, wake_word)
                except Exception as error:
                    why = str(error).rstrip(".") or type(error).__name__
                    problem = f"{why}. Typed questions still work. Trying again."
                    runtime.warnings.warn("microphone", problem)
                    runtime.bodies.restart(microphone)
                    seconds = RETRY_SECONDS
                self._set_open(False)
            await asyncio.sleep(seconds)

    async def _record(
        self, microphone: Microphone, detector: Callable[[bytes], float], wake_word: WakeWord
    ) -> None:
        """Returns when the body stops of its own accord, or is no longer the microphone."""
        runtime, pending, heard_at = self._runtime, bytearray(), time.monotonic()
        is_wanted, cancels_echo = True, getattr(microphone, "cancels_echo", False)

        def hear(samples: bytes) -> bool:
            nonlocal heard_at
            if is_wanted and not self.is_open:
                runtime.tasks.call(lambda: self._set_open(True) if is_wanted else None)
            heard_at = time.monotonic()
            pending.extend(samples)
            while is_wanted and len(pending) >= FRAME_BYTES:
                self._hear(bytes(pending[:FRAME_BYTES]), detector, wake_word, cancels_echo)
                del pending[:FRAME_BYTES]
            return is_wanted

        recording = asyncio.ensure_future(asyncio.to_thread(microphone.record, hear))
        try:
            while not (await asyncio.wait([recording], timeout=4 * _LOOK_SECONDS))[0]:
                if runtime.bodies.microphone() is not microphone:
                    return
                if time.monotonic() - heard_at > STALL_SECONDS:
                    raise MochifaceError("The microphone has stopped")
                # One that has not failed by now may be recording, even if it has sent nothing.
                self._set_open(True)
            recording.result()
        finally:
            is_wanted = False
            recording.cancel()

    def _hear(
        self, pcm: bytes, detector: Callable[[bytes], float], wake_word: WakeWord, is_clean: bool
    ) -> None:
        """On the microphone's thread."""
        runtime = self._runtime
        is_speaking = runtime.playback.is_sounding() or runtime.snapshot().state == TALKING
        echo = is_speaking and not is_clean
        if (stream := self._stream) and stream.is_open:
            stream.add(Heard(pcm, detector(pcm), echo))
        # Silence in place of the robot's own sound leaves no half of a wake word in the model.
        is_deaf = echo and not self._settings.while_speaking
        if wake_word.is_in(bytes(len(pcm)) if is_deaf else pcm):
            # By the time that this returns the question's stream is open, so no frame is lost.
            runtime.loop.deliver(runtime.event("wake_word", {}))

    def _set_open(self, is_open: bool) -> None:
        if not is_open:
            self._end_stream()
        if is_open != self.is_open:
            self.is_open = is_open
            if is_open:
                self._runtime.warnings.clear("microphone")
            self._on_change()
