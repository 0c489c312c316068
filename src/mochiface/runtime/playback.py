"""Plays clips and speech on whichever body is the speaker, one at a time."""

import asyncio
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from mochiface.async_loop import AsyncLoop, OneAtATime, spawn
from mochiface.bodies.body import SAMPLE_RATE, Progress, Speaker, Talker
from mochiface.core.model.effects import Missing, Play, StopClip
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import Event
from mochiface.core.model.sounds import Take
from mochiface.packs.sounds import load_samples
from mochiface.runtime.attached_bodies import AttachedBodies
from mochiface.runtime.loop import Loop
from mochiface.runtime.warnings import Warnings, log

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect

_STOP_SECONDS = 2.0
_LOOK_SECONDS = 0.25
# A body that says words itself may be this many times slower than our guess.
_SLOWEST = 3
_BYTES_PER_MS = 2 * SAMPLE_RATE // 1000
_PAUSED_SECONDS = 0.02
# A pause goes back this far, and is not made this near to the end.
_REPEATED_MS = 400
# A speaker that is stopped still plays what it has been handed.
_BUFFERED_MS = 60
_QUIET = 100


@dataclass(eq=False)
class Sound:
    """What the speaker is playing, or last played, for a microphone that hears it too.

    A body that talks by itself gives no `samples`. `entry` is the entry into a state in which it
    began, and `cut_ms` is where it was cut short.
    """

    samples: bytes
    volume: float
    entry: int
    is_clip: bool = False
    audible_ms: float = float("inf")
    is_audible: bool = True
    cut_ms: int | None = None


class _Sounding:
    """One sound, as the body that makes it reports on it from its thread."""

    def __init__(self, is_wanted: Callable[[], bool], on_progress: Callable[[int], None]) -> None:
        self.is_stopped = False
        self.heard_at = 0.0
        self._is_wanted, self._on_progress, self._heard_ms = is_wanted, on_progress, -1

    def progress(self, at_ms: int) -> bool:
        self.is_stopped = self.is_stopped or not self._is_wanted()
        if at_ms > self._heard_ms and not self.is_stopped:
            self._heard_ms, self.heard_at = at_ms, time.monotonic()
            self._on_progress(at_ms)
        return not self.is_stopped


class Playback:
    """`clip` is the number of the clip or line that the character wants heard, if any.

    While `is_paused` is set, samples wait. They then go on from a little before where they were.
    """

    def __init__(
        self, loop: Loop, tasks: AsyncLoop, bodies: AttachedBodies, warnings: Warnings
    ) -> None:
        self.clip: int | None = None
        self.sound: Sound | None = None
        self.is_paused = False
        self._loop, self._tasks, self._bodies, self._warnings = loop, tasks, bodies, warnings
        self._jobs = OneAtATime()
        self._unreadable: set[Take] = set()
        self._free_at = 0.0
        self._is_closed = False
        self._returned = threading.Event()
        self._returned.set()
        self._body: object = None
        bodies.before_detach = self._wait_for
        loop.subscribe(self._on_effect)

    def most_seconds(self, length_ms: int) -> float:
        """The longest that `play` can take, with the wait for the sound before it."""
        waiting_seconds = max(0, self._free_at - time.monotonic())
        return waiting_seconds + self._own_seconds(length_ms) + _STOP_SECONDS

    async def play(
        self,
        body: object,
        sound: Callable[[Progress], None],
        length_ms: int,
        is_wanted: Callable[[], bool],
        on_progress: Callable[[int], None] = lambda _: None,
    ) -> bool:
        """Calls `sound`, `play_samples` or `play_words`, in its turn. False if it fails or hangs.

        The sound stops on a cancel, once it is not wanted, or if its body is detached.
        `on_progress` gets the milliseconds heard each time that they grow. It and `is_wanted` are
        called on any thread.
        """
        was_attached = self._bodies.is_attached(body)

        def goes_on() -> bool:
            is_detached = was_attached and not self._bodies.is_attached(body)
            return is_wanted() and not (self._is_closed or is_detached)

        sounding = _Sounding(goes_on, on_progress)

        async def job() -> bool:
            if not sounding.progress(-1):
                return True
            self._body = body
            try:
                is_whole = await self._watch(sound, sounding, length_ms)
            except Exception as error:
                why = str(error).rstrip(".") or type(error).__name__
                self._warnings.warn("speaker", f"{why}. Carrying on without sound.")
                self._bodies.restart(body)
                return False
            finally:
                self._free_at = 0
                if self.sound:
                    self.sound.is_audible = False
            self._warnings.clear("speaker")
            return is_whole

        try:
            return await self._jobs.run(job)
        finally:
            sounding.is_stopped = True

    def play_samples(
        self,
        speaker: Speaker,
        samples: bytes,
        volume: float,
        progress: Progress,
        is_clip: bool = False,
    ) -> None:
        """As the speaker's own `play`, but it keeps `sound` true, and waits out a pause."""
        from_ms, audible_ms = 0, _audible_ms(samples)

        def go_on(at_ms: int) -> bool:
            is_wanted = progress(from_ms + at_ms)
            is_paused = self.is_paused and at_ms < sound.audible_ms - _REPEATED_MS
            sound.is_audible = at_ms <= sound.audible_ms
            sound.cut_ms = at_ms + _BUFFERED_MS if is_paused or not is_wanted else None
            return sound.cut_ms is None

        while True:
            while self.is_paused and progress(-1):
                time.sleep(_PAUSED_SECONDS)
            if not progress(-1):
                return
            rest, entry = samples[from_ms * _BYTES_PER_MS :], self._loop.snapshot().entry
            sound = self.sound = Sound(rest, volume, entry, is_clip, audible_ms - from_ms)
            speaker.play(rest, volume, go_on)
            sound.is_audible = False
            if sound.cut_ms is None:
                return
            from_ms += max(0, sound.cut_ms - _REPEATED_MS)

    def play_words(self, talker: Talker, text: str, volume: float, progress: Progress) -> None:
        """As the body's own `talk`, but it keeps `sound` true."""
        self.sound = Sound(b"", volume, self._loop.snapshot().entry)
        talker.talk(text, volume, progress)

    def close(self) -> None:
        """Waits for the sound in hand to stop, but not for ever: its speaker may have hung."""
        self._is_closed = True
        self._returned.wait(_STOP_SECONDS)

    def _wait_for(self, detached: object) -> None:
        """A device must not be closed under the sound that it is making."""
        if detached is self._body:
            self._returned.wait(_STOP_SECONDS)

    async def _watch(
        self, sound: Callable[[Progress], None], sounding: "_Sounding", length_ms: int
    ) -> bool:
        """False if it had to be stopped for making no progress. Raises if it will not stop."""
        began, is_late = time.monotonic(), False
        last_at = began + self._own_seconds(length_ms)
        self._free_at = last_at + _STOP_SECONDS
        call = asyncio.ensure_future(asyncio.to_thread(self._call, sound, sounding.progress))
        while sounding.progress(-1) and not (await asyncio.wait([call], timeout=_LOOK_SECONDS))[0]:
            due = max(began + length_ms / 1000, sounding.heard_at) + self._patience_seconds()
            if is_late := time.monotonic() > min(due, last_at):
                sounding.is_stopped = True
        try:
            await asyncio.wait_for(call, _STOP_SECONDS)
        except TimeoutError:
            raise MochifaceError("The speaker got stuck in the middle of a sound") from None
        return not is_late

    def _call(self, sound: Callable[[Progress], None], progress: Progress) -> None:
        self._returned.clear()
        try:
            sound(progress)
        finally:
            self._returned.set()

    def _patience_seconds(self) -> float:
        return float(self._loop.snapshot().settings["talking_seconds"])

    def _own_seconds(self, length_ms: int) -> float:
        return _SLOWEST * length_ms / 1000 + self._patience_seconds()

    def _on_effect(self, effect: "Effect") -> None:
        if isinstance(effect, StopClip):
            self.clip = None
        elif isinstance(effect, Missing):
            log.warning("%s", effect)
        elif isinstance(effect, Play):
            # The core has finished with the last clip, so a speaker that has not must give way.
            self.clip = effect.clip
            if isinstance(take := effect.what, Take) and (speaker := self._bodies.speaker()):
                self._loop.post(Event("sound_started", {"clip": effect.clip}))
                self._tasks.soon(lambda: spawn(self._play_clip(speaker, effect, take)))

    async def _play_clip(self, speaker: Speaker, clip: Play, take: Take) -> None:
        def is_wanted() -> bool:
            return self.clip == clip.clip

        sound = partial(self._play_take, speaker, take, clip.volume)
        if not await self.play(speaker, sound, take.duration_ms, is_wanted):
            # The character keeps its pace, as though the clip had been heard.
            await asyncio.sleep(take.duration_ms / 1000)
        if is_wanted():
            self._loop.post(Event("sound_finished", {"clip": clip.clip}))

    def _play_take(self, speaker: Speaker, take: Take, volume: float, progress: Progress) -> None:
        try:
            samples = load_samples(take)
        except MochifaceError as error:
            if take not in self._unreadable:
                self._unreadable.add(take)
                log.warning("%s It is skipped.", error)
        else:
            self.play_samples(speaker, samples, volume, progress, is_clip=True)


def _audible_ms(samples: bytes) -> int:
    """The length without the silence at the end."""
    values = memoryview(samples[: len(samples) // 2 * 2]).cast("h")
    last = next((at for at in reversed(range(len(values))) if abs(values[at]) > _QUIET), 0)
    return 2 * last // _BYTES_PER_MS
