"""Decides when the robot is being spoken to, and hands the microphone's frames to that question."""

import asyncio
from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from mochiface.async_loop import reason_for, spawn
from mochiface.core.model.effects import Outcome
from mochiface.core.model.events import IN_CONVERSATION, LISTENING, TALKING, THINKING, Event
from mochiface.runtime.runtime import Runtime
from mochiface.voice.audio_stream import AudioStream, is_follow_up
from mochiface.voice.frame_reader import FrameReader
from mochiface.voice.name_spotter import UTTERANCE_GAP_MS, NameSpotter
from mochiface.voice.recording import FRAME_MS, Heard

# The canceller lets through only part of what is said over the robot, and none of its echo.
_PAUSE_AFTER_MS, _LEAST_SPEECH = 2 * FRAME_MS, 0.35
_RESUME_AFTER_MS = 24 * FRAME_MS
_TAKE_OVER_MS = 10 * FRAME_MS
_LONGEST_PAUSE_MS = 4000
# A wake word is often found this long before its last sound has died away.
_WAKE_WORD_TAIL_MS = 10 * FRAME_MS
_LONGEST_WAKE_WORD_MS = 2000
# An answer that began this long before the robot's question ended is still heard whole.
_EARLY_ANSWER_MS = 1000


class Waking:
    """For one spell of recording, on the asyncio loop.

    Frames go to the question that is being heard, and otherwise to the `spotter`. When someone
    talks over the robot it pauses, which keeps their words clear, and goes on if they were not for
    it.
    """

    def __init__(
        self,
        runtime: Runtime,
        reader: FrameReader,
        spotter: NameSpotter | None,
        wake_phrase: str,
    ) -> None:
        self.reader = reader
        self._runtime, self._spotter, self._wake_phrase = runtime, spotter, wake_phrase
        self._question: AudioStream | None = None
        self._tail: list[Heard] | None = None
        self._own_wake: Event | None = None
        self._spotting: tuple[AudioStream, asyncio.Task[None]] | None = None
        self._latest: deque[Heard] = deque(maxlen=_LONGEST_WAKE_WORD_MS // FRAME_MS)
        self._spoken_ms = self._paused_ms = 0
        self._silent_ms = _EARLY_ANSWER_MS

    def add(self, frame: Heard, ends_wake_word: bool) -> None:
        self._latest.append(frame)
        # With no speech in it, it is what the canceller has left of the robot's own words.
        if ends_wake_word and any(each.speech > _LEAST_SPEECH for each in self._recent):
            return self._hear_wake_word()
        if self._question and self._question.is_open:
            return self._add_to(self._question, frame)
        if self.reader.is_always_listening and self._spoken_ms >= _TAKE_OVER_MS:
            self._spoken_ms = 0
            if self._runtime.snapshot().state in (THINKING, TALKING):
                return self.wake(AudioStream(self._recent), is_quiet=True)
        # A listening state with no question here belongs to another's ears.
        spotter = self._spotter
        if not (spotter and spotter.is_on) or self._runtime.snapshot().state == LISTENING:
            self._stop_spotting()
        elif self._spotting:
            self._spotting[0].add(frame)
        else:
            frames = AudioStream([frame])
            self._spotting = (frames, spawn(self._spot(spotter, frames)))
        return self._pause_for(frame)

    def wake(self, question: AudioStream, is_quiet: bool) -> None:
        """Starts listening. The question takes frames from this moment, so none is lost."""
        self._take(question)
        self._post_wake(is_quiet)

    def frames(self, outcome: Outcome) -> AudioStream:
        """The question for an accepted `wake_word`, whoever sent it."""
        if not (self._question and outcome.event is self._own_wake):
            self._question = self._take(AudioStream(self._early_answer(outcome.event)))
        self._question.entry = outcome.entry
        self._resume()
        return self._question

    def follow(self, outcome: Outcome) -> None:
        if not (question := self._question):
            return
        is_refused = outcome.event is self._own_wake and not outcome.accepted
        if is_refused or (question.entry is not None and outcome.entry > question.entry):
            question.close()
            self._question = None
        if is_refused:
            self._resume()

    def close(self) -> None:
        self._take(AudioStream()).close()
        self._resume()

    @property
    def _recent(self) -> list[Heard]:
        return list(self._latest)[-(_EARLY_ANSWER_MS // FRAME_MS) :]

    def _post_wake(self, is_quiet: bool) -> None:
        self._own_wake = self._runtime.event("wake_word", {"quiet": is_quiet or None})
        self._runtime.loop.post(self._own_wake)

    def _hear_wake_word(self) -> None:
        """A recogniser that is listening anyway checks it first, except in a conversation."""
        question, spotter = self._take(AudioStream()), self._spotter
        self._tail = []
        is_idle = self._runtime.snapshot().state not in IN_CONVERSATION
        if spotter and spotter.is_on and is_idle:
            spawn(self._check_wake_word(spotter, question))
        else:
            self._post_wake(is_quiet=False)

    async def _check_wake_word(self, spotter: NameSpotter, question: AudioStream) -> None:
        samples = b"".join(frame.pcm for frame in self._latest)
        if await spotter.denies(self._wake_phrase, samples):
            question.close()
        if question.is_open:
            self._post_wake(is_quiet=False)

    def _add_to(self, question: AudioStream, frame: Heard) -> None:
        """Speech that runs on from the wake word counts only if it is more than that word's end."""
        frames, is_speech = [*(self._tail or ()), frame], frame.speech > _LEAST_SPEECH
        if self._tail is not None and is_speech and len(frames) * FRAME_MS <= _WAKE_WORD_TAIL_MS:
            self._tail = frames
            return
        is_tail, self._tail = self._tail is not None and not is_speech, None
        for each in frames:
            question.add(replace(each, speech=0) if is_tail else each)

    def _take(self, question: AudioStream) -> AudioStream:
        self._stop_spotting()
        if self._question:
            self._question.close()
        self._question, self._tail = question, None
        return question

    def _early_answer(self, event: Event) -> Iterable[Heard]:
        """Only a follow-up reaches back. What came before any other waking was not for us."""
        return self._recent if is_follow_up(event) and self._silent_ms < UTTERANCE_GAP_MS else ()

    async def _spot(self, spotter: NameSpotter, frames: AudioStream) -> None:
        try:
            call = await spotter.next_call(frames, self.reader.cancels_echo)
        except Exception as error:
            self._spotting = None
            return self._runtime.warnings.warn("name", reason_for(error))
        self._spotting = None
        if call.question:
            return self.wake(call.question, is_quiet=not call.is_name_alone)
        await self._runtime.send(self._runtime.event("cancel", {}))
        return self._resume()

    def _stop_spotting(self) -> None:
        if self._spotting:
            self._spotting[1].cancel()
        self._spotting = None

    def _pause_for(self, frame: Heard) -> None:
        playback, is_speech = (
            self._runtime.playback,
            not frame.echo and frame.speech > _LEAST_SPEECH,
        )
        self._spoken_ms = self._spoken_ms + FRAME_MS if is_speech else 0
        self._silent_ms = 0 if is_speech else self._silent_ms + FRAME_MS
        if playback.is_paused:
            self._paused_ms += FRAME_MS
            is_busy = self._spotter and self._spotter.is_busy
            is_decided = self._silent_ms >= _RESUME_AFTER_MS and not is_busy
            if is_decided or self._paused_ms >= _LONGEST_PAUSE_MS:
                self.reader.trust.doubt()
                self._resume()
        elif frame.interrupts and self._spoken_ms >= _PAUSE_AFTER_MS:
            playback.is_paused = bool(self._spotting or self._wake_phrase)

    def _resume(self) -> None:
        self._runtime.playback.is_paused, self._paused_ms = False, 0
        self._silent_ms = _EARLY_ANSWER_MS
