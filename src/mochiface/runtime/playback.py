"""Plays clips and speech on whichever body is the speaker, one at a time, off the loop."""

import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from mochiface.bodies.body import Post, Speaker
from mochiface.brain.feeds import Stop
from mochiface.core.model.effects import Missing, Play, StopClip
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.sounds import Take
from mochiface.packs.sounds import load_samples
from mochiface.runtime.warnings import Warnings, log

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect

Progress = Callable[[int], bool]

# How long a sound takes to leave the buffers, cross the room and come back through a microphone.
_ECHO_SECONDS = 0.25
_CLOSE_SECONDS = 2.0


class _Turns:
    """Runs jobs in order. Unlike an executor's, its thread cannot keep the program from ending,
    and goes on working after the main thread has.
    """

    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[tuple[Callable[[], object], Future[bool]] | None]
        self._jobs = queue.SimpleQueue()
        self._closed = False
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._run, name="mochiface playback", daemon=True)

    def submit(self, job: Callable[[], object]) -> Future[bool]:
        """The result is the job's truth, or False if `close` comes first."""
        result: Future[bool] = Future()
        with self._lock:
            if self._closed:
                result.set_result(False)
                return result
            if self._thread.ident is None:
                self._thread.start()
            self._jobs.put((job, result))
        return result

    def close(self) -> None:
        """Waits for the job in hand, but not for ever: its speaker may have hung."""
        with self._lock:
            self._closed = True
            self._jobs.put(None)
        if self._thread.is_alive():
            self._thread.join(_CLOSE_SECONDS)

    def _run(self) -> None:
        while waiting := self._jobs.get():
            job, result = waiting
            try:
                result.set_result(not self._closed and bool(job()))
            except BaseException as error:
                result.set_exception(error)


class Playback:
    """`speaker` gives the body that is the speaker just now, if any."""

    def __init__(
        self, speaker: Callable[[], Speaker | None], post: Post, warnings: Warnings
    ) -> None:
        self.speaker, self._post, self._warnings = speaker, post, warnings
        self._worker = _Turns()
        self._stopped = threading.Event()
        self._unreadable: set[Take] = set()
        self._quiet_at = 0.0

    def hear(self, effect: "Effect") -> None:
        if isinstance(effect, StopClip):
            self._stopped.set()
        elif isinstance(effect, Missing):
            log.warning("%s", effect)
        elif isinstance(effect, Play) and isinstance(effect.what, Take):
            # The core has finished with the last clip, so a speaker that has not must give way.
            self._stopped.set()
            self._stopped = threading.Event()
            if speaker := self.speaker():
                self._post("sound_started", clip=effect.clip)
                play = partial(self._play, speaker, effect, effect.what, self._stopped)
                self._worker.submit(play)

    def queue(self, play: Callable[[], None], stop: Stop) -> Future[bool]:
        """Gives speech its turn at the speaker. The result says whether it was played."""
        return self._worker.submit(lambda: not stop.is_set() and self._sound(play))

    def is_sounding(self) -> bool:
        """Whether a microphone may be hearing the robot itself."""
        return time.monotonic() < self._quiet_at

    def close(self) -> None:
        self._stopped.set()
        self._worker.close()

    def _play(self, speaker: Speaker, clip: Play, take: Take, stopped: threading.Event) -> None:
        def play() -> None:
            if samples := self._load(take):
                speaker.play(samples, clip.volume, lambda _: not stopped.is_set())

        if not (stopped.is_set() or self._sound(play)):
            # The character keeps its pace, as though the clip had been heard.
            stopped.wait(take.duration_ms / 1000)
        if not stopped.is_set():
            self._post("sound_finished", clip=clip.clip)

    def _sound(self, play: Callable[[], None]) -> bool:
        self._quiet_at = float("inf")
        try:
            play()
        except Exception as error:
            self._warnings.warn("speaker", f"{str(error).rstrip('.')}. Carrying on without sound.")
            return False
        finally:
            self._quiet_at = time.monotonic() + _ECHO_SECONDS
        self._warnings.clear("speaker")
        return True

    def _load(self, take: Take) -> bytes:
        try:
            return load_samples(take)
        except MochifaceError as error:
            if take not in self._unreadable:
                self._unreadable.add(take)
                log.warning("%s It is skipped.", error)
            return b""
