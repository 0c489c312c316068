"""Finds the robot's name in the talk around it, with a recogniser on this machine.

Only speech is recognised, and only the first seconds of each utterance. What was not for the robot
is dropped at once.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from mochiface.core.model.events import THINKING
from mochiface.models.name_sounds import count_syllables
from mochiface.models.robot_models import RobotModels
from mochiface.runtime.runtime import Runtime
from mochiface.voice.addressing import (
    after_name,
    begins_with,
    count_words,
    ends_in_stop,
    has_beginning_of,
    hints,
    is_garbled_call,
    is_nearly,
    is_part_of,
    is_remark,
    is_request,
    may_be_stop,
    request_in,
)
from mochiface.voice.audio_stream import AudioStream
from mochiface.voice.endpointer import GUESS_AFTER_MS, LEAST_SPEECH_MS, words_in
from mochiface.voice.frame_reader import ECHO_MS
from mochiface.voice.recording import FRAME_MS, Heard, Recording

UTTERANCE_GAP_MS = 15 * FRAME_MS
# A name can end an utterance this short. A longer one is recognised only as far as this.
_SHORT_MS = 3500
_ENOUGH_MS = 1000
# A short name may not be noticed as speech until the words after it begin.
_LEAD_FRAMES = 26
# A machine that has fallen this far behind skips utterances until it has caught up.
_MOST_BEHIND_MS = 4000
_SECOND_OPINION_SECONDS = 2
# The least chances of a name of one syllable, and of a longer one. They were chosen on synthetic
# voices, with six names and about 30 other short words.
_SHORT_ALONE, _SHORT_BEFORE_REQUEST, _LONG_ALONE = 0.25, 0.05, 0.4


@dataclass(frozen=True)
class Call:
    """Words for the robot. With no `question`, they told it to stop."""

    question: AudioStream | None = None
    is_name_alone: bool = False


class NameSpotter:
    """`skill_for` names the skill that some words ask for. It is for the asyncio loop."""

    def __init__(
        self, runtime: Runtime, models: RobotModels, skill_for: Callable[[str], Awaitable[str]]
    ) -> None:
        self.is_busy = False
        self._runtime, self._models, self._skill_for = runtime, models, skill_for

    @property
    def is_on(self) -> bool:
        return self._runtime.settings.hearing.wakes_to_name and self._models.can_spot_name

    @property
    def _name(self) -> str:
        return str(self._runtime.snapshot().settings["name"])

    async def next_call(self, frames: AudioStream, cancels_echo: bool) -> Call:
        """Reads frames until the robot is spoken to."""
        while True:
            if call := await self._hear_utterance(frames, cancels_echo):
                return call

    async def denies(self, phrase: str, samples: bytes) -> bool:
        """Whether what was taken for a wake word is other words. In doubt it is not."""
        word, self.is_busy = phrase.split()[-1], True
        try:
            async with asyncio.timeout(_SECOND_OPINION_SECONDS):
                text = await self._models.transcribe_here(samples, "en", f"{phrase}.", word)
        except Exception:
            return False
        finally:
            self.is_busy = False
        return bool(words_in(text)) and not has_beginning_of(text, word)

    async def _hear_utterance(self, frames: AudioStream, cancels_echo: bool) -> Call | None:
        recording, checked_ms, words = Recording(_LEAD_FRAMES), 0, None
        heard: list[Heard] = []
        own_words: dict[str, None] = {}
        clear_ms, had_name = 0, False
        while recording.silent_ms < UTTERANCE_GAP_MS and not recording.is_full:
            recording.add(frame := await anext(frames))
            heard.append(frame)
            if not recording.spoken_ms:
                del heard[:-_LEAD_FRAMES]
                continue
            if frame.interrupts and not cancels_echo:
                own_words[self._runtime.snapshot().caption] = None
            elif recording.may_be_speaking and (clear_ms := clear_ms + FRAME_MS) > ECHO_MS:
                own_words.clear()  # It has gone on for longer than any echo of a paused sound.
            if _is_due(recording, checked_ms, words == ""):
                if frames.behind_ms > _MOST_BEHIND_MS:
                    return None
                checked_ms, self.is_busy = recording.spoken_ms, True
                try:
                    text = await self._hear(samples := recording.audio())
                    words, is_stop = await self._judge(samples, text, " ".join(own_words), had_name)
                finally:
                    self.is_busy = False
                if is_stop:
                    return Call()
                had_name = words == "" or is_nearly(text, self._name)
            if words:
                question = AudioStream([*heard, *frames.take_unread()], has_name=True)
                # A server that the user has chosen may well hear better than we do.
                if recording.silent_ms and not self._runtime.settings.hearing.url:
                    question.known = (checked_ms, words)
                return Call(question)
        return None if words is None else Call(AudioStream(frames.take_unread()), True)

    async def _hear(self, samples: bytes, hint: str | None = None) -> str:
        """With no `hint` given, it is the one that makes the name easiest to hear."""
        name, language = self._name, self._runtime.settings.language
        hint = hints(name, language)[0] if hint is None else hint
        return words_in(await self._models.transcribe_here(samples, language, hint, name))

    async def _judge(
        self, samples: bytes, text: str, own_words: str, had_name: bool
    ) -> tuple[str | None, bool]:
        """The words without the name, or None if they are not for the robot. Also: is it "stop"?

        With `had_name`, their beginning by itself has been heard as the name, or nearly. A
        recogniser often leaves that out once there are more words.
        """
        now, language = self._runtime.snapshot(), self._runtime.settings.language
        name, hear = self._name, partial(self._hear, samples)
        ready, wary = hints(name, language)
        self._runtime.warnings.clear("name")
        if not text or is_part_of(text, own_words):
            return None, False
        is_ringing = any(str(note.get("id")).startswith("ringing-") for note in now.notes)
        is_busy = is_ringing or now.has_more_to_say or now.state == THINKING
        # Whoever silences a robot seldom names it, and its own sound may have covered the name.
        can_stop = is_busy and language == "en"
        if can_stop and ends_in_stop(text, now.has_more_to_say):
            return None, True
        is_in_doubt = can_stop and now.has_more_to_say and may_be_stop(text)
        if is_in_doubt and ends_in_stop(await hear(f"{name}, stop."), is_over_sound=True):
            return None, True
        first, words = text, after_name(text, name)
        if language == "en" and not is_busy:
            words = await self._by_chance_of_name(samples, text, name, words)
        if words and (is_part_of(text, ready) or not is_request(words)):
            # "Much of it" can come out as "Mochi, it", and half a word as the hint itself.
            is_likely = is_request(words) or is_remark(words) or await self._skill_for(words)
            words = after_name(text := await hear(wary if is_likely else ""), name)
            if can_stop and ends_in_stop(text, now.has_more_to_say):
                return None, True
        if words is None and now.has_more_to_say and is_garbled_call(first, name):
            return "", False
        if had_name and words is None:
            words = request_in(text)
        skill = await self._skill_for(words or text) if can_stop else ""
        if is_ringing and skill == "alarm_snooze":
            return words or text, False
        return words, skill in ("stop", "alarm_stop")

    async def _by_chance_of_name(
        self, samples: bytes, text: str, name: str, words: str | None
    ) -> str | None:
        """Corrects `words`, which `after_name` gave, where there was too little sound to spell."""
        count = count_words(text)
        insistent, (_, wary) = f"{name}. {name}. {name}, are you there?", hints(name, "en")

        async def has_chance(least: float, hint: str) -> bool:
            return await self._models.chance_of_name(samples, "en", hint, name) >= least

        if count_syllables(name) != 1:
            is_garbled = words is None and count <= 2 and await has_chance(_LONG_ALONE, wary)
            return "" if is_garbled else words
        if count == 1:
            return "" if await has_chance(_SHORT_ALONE, insistent) else None
        if words and is_request(words) and begins_with(text, name):
            return words if await has_chance(_SHORT_BEFORE_REQUEST, wary) else None
        return words


def _is_due(recording: Recording, checked_ms: int, had_name: bool) -> bool:
    if recording.spoken_ms < max(LEAST_SPEECH_MS, checked_ms + 1):
        return False
    if recording.length_ms < _SHORT_MS:
        return recording.silent_ms >= GUESS_AFTER_MS
    return had_name or (recording.length_ms < _SHORT_MS + FRAME_MS and checked_ms < _ENOUGH_MS)
