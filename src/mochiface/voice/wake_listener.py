"""Keeps the microphone open while listening is on, and watches it for the wake word."""

import asyncio
import time
from collections.abc import Callable
from functools import partial

from mochiface.async_loop import reason_for, spawn
from mochiface.bodies.body import Microphone
from mochiface.core.model.errors import MochifaceError
from mochiface.models.settings import NONE, HearingSettings
from mochiface.runtime.runtime import Runtime
from mochiface.voice.frame_reader import FrameReader, wakes_itself
from mochiface.voice.name_spotter import NameSpotter
from mochiface.voice.speech_detector import speech_detector
from mochiface.voice.wake_word import WakeWord
from mochiface.voice.waking import Waking

RETRY_SECONDS = 2.0
STALL_SECONDS = 60.0
_LOOK_SECONDS = 0.25


class WakeListener:
    """Records from whichever body is the microphone, and again whenever that is lost.

    `waking` is there while the microphone is open, and `on_change` hears when that changes.
    `on_open` is called before the first frame. It is for the asyncio loop.
    """

    def __init__(
        self, runtime: Runtime, spotter: NameSpotter, on_change: Callable[[], None]
    ) -> None:
        self.waking: Waking | None = None
        self.guest: Microphone | None = None
        self.on_open: Callable[[], None] = lambda: None
        self._runtime, self._spotter, self._on_change = runtime, spotter, on_change
        self._settings = HearingSettings()
        self._is_started = False
        self._task: asyncio.Task[None] | None = None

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

    def lend(self, microphone: Microphone | None) -> None:
        """Listens through a guest, such as a page, even if `listen` is off."""
        self.guest = microphone
        self._restart()

    def take_back(self, microphone: Microphone) -> None:
        if self.guest is microphone:
            self.lend(None)

    def _restart(self) -> None:
        if self._task:
            self._task.cancel()
        self._set_open(None)
        self._runtime.warnings.clear("microphone")
        self._task = spawn(self._run()) if self._is_started else None

    async def _run(self) -> None:
        runtime = self._runtime
        while True:
            seconds = _LOOK_SECONDS
            if microphone := self._microphone():
                try:
                    name = NONE if wakes_itself(microphone) else self._settings.wake_model
                    make_detector = getattr(microphone, "speech_detector", speech_detector)
                    detector = await asyncio.to_thread(make_detector)
                    wake_word = await asyncio.to_thread(WakeWord, name, runtime.home)
                except Exception as error:
                    return runtime.warnings.warn("microphone", reason_for(error))
                try:
                    await self._record(microphone, detector, wake_word)
                except Exception as error:
                    why = str(error).rstrip(".") or type(error).__name__
                    problem = f"{why}. Typed questions still work. Trying again."
                    runtime.warnings.warn("microphone", problem)
                    runtime.bodies.restart(microphone)
                    seconds = RETRY_SECONDS
                self._set_open(None)
            elif not self._settings.listen:
                return None
            await asyncio.sleep(seconds)

    def _microphone(self) -> Microphone | None:
        return self.guest or (self._runtime.bodies.microphone() if self._settings.listen else None)

    async def _record(
        self, microphone: Microphone, detector: Callable[[bytes], float], wake_word: WakeWord
    ) -> None:
        """Returns when the body stops of its own accord, or is no longer the microphone."""
        runtime, heard_at, is_wanted = self._runtime, time.monotonic(), True
        reader = FrameReader(runtime, microphone, detector)
        hears_name = getattr(microphone, "hears_name", not wakes_itself(microphone))
        spotter = self._spotter if hears_name else None
        waking = Waking(runtime, reader, spotter, wake_word.phrase)

        def if_wanted(call: Callable[[], None]) -> None:
            if is_wanted:
                self._set_open(waking)
                call()

        def hear(samples: bytes) -> bool:
            nonlocal heard_at
            heard_at = time.monotonic() if samples else heard_at
            if not is_wanted or self._microphone() is not microphone:
                return False
            for frame in reader.read(samples):
                # Silence in place of the robot's own sound leaves no half of a wake word behind.
                is_woken = wake_word.is_in(bytes(len(frame.pcm)) if frame.echo else frame.pcm)
                runtime.tasks.soon(if_wanted, partial(waking.add, frame, is_woken))
            return True

        if wakes_itself(microphone):
            self._set_open(waking)
        recording = asyncio.ensure_future(asyncio.to_thread(microphone.record, hear))
        try:
            while not (await asyncio.wait([recording], timeout=4 * _LOOK_SECONDS))[0]:
                if self._microphone() is not microphone:
                    return
                if time.monotonic() - heard_at > STALL_SECONDS and not wakes_itself(microphone):
                    raise MochifaceError("The microphone has stopped")
                # One that has not failed by now may be recording, even if it has sent nothing.
                self._set_open(waking)
            recording.result()
        finally:
            is_wanted = False
            recording.cancel()

    def _set_open(self, waking: Waking | None) -> None:
        if waking is not self.waking:
            if self.waking:
                self.waking.close()
            self.waking = waking
            if waking:
                self._runtime.warnings.clear("microphone")
                self.on_open()
            self._on_change()
