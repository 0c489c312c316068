"""The brain's listening side: the microphone, and the words of each spoken question."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mochiface.async_loop import spawn
from mochiface.core.model.effects import Outcome
from mochiface.core.model.events import LISTENING
from mochiface.models.robot_models import RobotModels
from mochiface.models.settings import NONE
from mochiface.runtime.runtime import Runtime
from mochiface.skills.skills import Skills
from mochiface.voice.addressing import after_name, hints
from mochiface.voice.audio_stream import AudioStream, is_follow_up
from mochiface.voice.endpointer import Endpointer, T, trails_off, words_in
from mochiface.voice.name_spotter import NameSpotter
from mochiface.voice.speech_detector import has_speech
from mochiface.voice.turn import Afterwards, Turn
from mochiface.voice.wake_listener import WakeListener
from mochiface.voice.wake_word import phrase_of

# A television could otherwise keep a conversation going all night.
MOST_FOLLOW_UPS = 12


@dataclass
class _Words:
    text: str

    def close(self) -> None:
        pass


class Hearing:
    """Any thread may read `status` and `is_open`. The rest is for the asyncio loop."""

    def __init__(
        self, runtime: Runtime, models: RobotModels, skills: Skills, on_change: Callable[[], None]
    ) -> None:
        self._runtime, self._models = runtime, models
        self.spotter = NameSpotter(runtime, models, skills)
        self.listener = WakeListener(runtime, self.spotter, on_change)
        self._follow_ups = 0

    @property
    def is_open(self) -> bool:
        return self.listener.waking is not None

    def status(self) -> dict[str, Any]:
        hearing, name = self._runtime.settings.hearing, self._runtime.snapshot().settings["name"]
        phrases = [name] if self.spotter.is_on else []
        if hearing.wake_model != NONE:
            phrases.append(phrase_of(hearing.wake_model))
        return {
            "listening": hearing.listen,
            "microphone_open": hearing.listen and self.is_open and not self.listener.guest,
            "wake_word": hearing.wake_model,
            "wakes_to": phrases,
        }

    def follow(self, outcome: Outcome) -> None:
        if self.listener.waking:
            self.listener.waking.follow(outcome)
        if outcome.accepted and outcome.event.name in ("wake_word", "ask", "say"):
            if is_follow_up(outcome.event):
                self._follow_ups += 1
            elif not outcome.event.fields.get("spoken"):
                self._follow_ups = 0

    def frames(self, woken: Outcome) -> AudioStream | None:
        """The question after an accepted `wake_word`, or None if the microphone is closed."""
        return self.listener.waking.frames(woken) if self.listener.waking else None

    def follow_up(self, is_question: bool = False) -> Afterwards:
        """The event that listens on for a while, if the settings and the microphone allow that."""
        waking, seconds = self.listener.waking, self._runtime.settings.hearing.follow_up_seconds
        if not (waking and seconds) or waking.reader.wakes_itself:
            return None
        if is_question:
            seconds = max(seconds, self._runtime.snapshot().settings["listening_seconds"])
        is_allowed = self._follow_ups < MOST_FOLLOW_UPS
        return ("wake_word", {"quiet": True, "seconds": seconds}) if is_allowed else None

    async def transcribe(self, samples: bytes, has_name: bool = False) -> str:
        """The words, less the robot's name if they call it by that."""
        name, language = (
            self._runtime.snapshot().settings["name"],
            self._runtime.settings.language,
        )
        if has_name and not self._runtime.settings.hearing.url:
            hint = hints(name, language)[0]
            text = words_in(await self._models.transcribe_here(samples, language, hint))
        else:
            text = words_in(await self._models.transcribe(samples, language))
        return text if (words := after_name(text, name)) is None else words

    async def recorded_words(self, samples: bytes) -> str:
        if not await asyncio.to_thread(has_speech, samples):
            return ""
        return words_in(await self._models.transcribe(samples, self._runtime.settings.language))

    async def words(self, frames: AudioStream, turn: Turn) -> str:
        """Hears someone out, and answers nothing."""
        words = await self.question(frames, turn, _Words)
        return words.text if words else ""

    async def question(
        self,
        frames: AudioStream,
        turn: Turn,
        begin: Callable[[str], T],
        is_quick: Callable[[T], bool] = lambda _: False,
    ) -> T | None:
        """Hears a question out, as `Endpointer` does, while the turn goes from listening on."""
        runtime, waking = self._runtime, self.listener.waking

        async def hear_the_rest() -> None:
            goes_on = await endpointer.goes_on(frames) and frames.is_open
            frames.close()
            if goes_on and waking:
                waking.wake(AudioStream(frames.latest, frames.has_name), is_quiet=True)

        async def on_end() -> None:
            if endpointer.is_early:
                frames.entry = None
                spawn(hear_the_rest())
            if runtime.snapshot().state == LISTENING:
                await runtime.send(turn.step("speech_end"))

        endpointer = Endpointer(
            lambda samples: self.transcribe(samples, frames.has_name),
            begin,
            lambda: turn.post("audio_level", level=0.5),
            on_end,
            round(runtime.settings.hearing.pause_seconds * 1000),
            # A robot that is deaf to all but itself would miss the rest of the question.
            lambda answer: bool(waking and waking.reader.hears_over_itself) and is_quick(answer),
            lambda text: runtime.settings.is_english and trails_off(text),
            guesses_ahead=not runtime.settings.hearing.may_charge,
        )
        return await endpointer.listen(frames, frames.known)
