"""Finds the robot's name in the talk around it, with a recogniser on this machine.

Only speech is recognised, and only the first seconds of each utterance. What was not for the robot
is dropped.
"""

import asyncio
from dataclasses import dataclass
from functools import partial

from mochiface.core.model.events import THINKING
from mochiface.models.name_sounds import count_syllables
from mochiface.models.robot_models import RobotModels
from mochiface.runtime.runtime import Runtime
from mochiface.skills.declaration import Request
from mochiface.skills.skills import Skills
from mochiface.voice.addressing import (
    after_garbled_name,
    after_name,
    before_name,
    ends_in_stop,
    has_beginning_of,
    hints,
    is_garbled_call,
    is_part_of,
    is_remark,
    is_request,
    may_be_stop,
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
# A name that was in doubt still counts for words that begin within this long.
_DOUBT_MS = 1000
_SECOND_OPINION_SECONDS = 2
# The least chance of the name, by what comes with it. The more that is like talk to a robot, the
# less is needed. They were chosen on synthetic voices.
_WITH_SKILL, _WITH_REQUEST, _WITH_OTHER_WORDS = 0.1, 0.5, 0.6
_SHORT_ALONE, _LONG_ALONE = 0.4, 0.6


@dataclass(frozen=True)
class Call:
    """Words for the robot. With no `question`, they told it to stop."""

    question: AudioStream | None = None
    is_name_alone: bool = False


@dataclass(frozen=True)
class _Verdict:
    """`words` are without the name, or None if not for the robot.

    `chance_alone` is the chance that the sound was the name and no more.
    """

    words: str | None = None
    chance_alone: float = 0
    is_stop: bool = False


class NameSpotter:
    """It is for the asyncio loop."""

    def __init__(self, runtime: Runtime, models: RobotModels, skills: Skills) -> None:
        self.is_busy = False
        self._runtime, self._models, self._skills = runtime, models, skills
        self._understood: dict[str, Request | None] = {}

    @property
    def is_on(self) -> bool:
        return self._runtime.settings.hearing.wakes_to_name and self._models.can_spot_name

    @property
    def _name(self) -> str:
        return str(self._runtime.snapshot().settings["name"])

    async def next_call(self, frames: AudioStream, cancels_echo: bool) -> Call:
        """Reads frames until the robot is spoken to."""
        result: Call | float = 0.0
        while not isinstance(result, Call):
            result = await self._hear_utterance(frames, cancels_echo, result)
        return result

    async def denies(self, phrase: str, samples: bytes) -> bool:
        """Whether what was taken for a wake word is other words. In doubt it is not."""
        word, self.is_busy = phrase.split()[-1], True
        try:
            async with asyncio.timeout(_SECOND_OPINION_SECONDS):
                hear, hint = partial(self._models.transcribe_here, samples, "en"), f"{phrase}."
                before, found, _ = (text := await hear(hint)).partition(word)
                chance = partial(self._models.chance_of_name, samples, "en", hint, before.strip())
                if found and await chance(word) < _WITH_OTHER_WORDS:
                    text = await hear("")
        except Exception:
            return False
        finally:
            self.is_busy = False
        return bool(words_in(text)) and not has_beginning_of(text, word)

    async def _hear_utterance(
        self, frames: AudioStream, cancels_echo: bool, chance: float
    ) -> Call | float:
        """Gives a call, or else the chance that all it heard was the name. The next takes that."""
        recording, checked_ms, verdict = Recording(_LEAD_FRAMES), 0, _Verdict()
        heard: list[Heard] = []
        own_words: dict[str, None] = {}
        clear_ms = waited_ms = 0
        while recording.silent_ms < UTTERANCE_GAP_MS and not recording.is_full:
            recording.add(frame := await anext(frames))
            heard.append(frame)
            if not recording.spoken_ms:
                del heard[:-_LEAD_FRAMES]
                chance = chance if (waited_ms := waited_ms + FRAME_MS) <= _DOUBT_MS else 0
                continue
            if frame.interrupts and not cancels_echo:
                own_words[self._runtime.snapshot().caption] = None
            elif recording.may_be_speaking and (clear_ms := clear_ms + FRAME_MS) > ECHO_MS:
                own_words.clear()  # It has gone on for longer than any echo of a paused sound.
            if _is_due(recording, checked_ms, verdict.words == ""):
                if frames.behind_ms > _MOST_BEHIND_MS:
                    return 0
                checked_ms, self.is_busy = recording.spoken_ms, True
                try:
                    verdict = await self._judge(recording.audio(), " ".join(own_words), chance)
                finally:
                    self.is_busy = False
                    self._understood.clear()
                if verdict.is_stop:
                    return Call()
                chance = max(chance, verdict.chance_alone)
            if verdict.words:
                question = AudioStream([*heard, *frames.take_unread()], has_name=True)
                # A server that the user has chosen may well hear better than we do.
                if recording.silent_ms and not self._runtime.settings.hearing.url:
                    question.known = (checked_ms, verdict.words)
                return Call(question)
        if verdict.words is None:
            return verdict.chance_alone
        return Call(AudioStream(frames.take_unread()), is_name_alone=True)

    async def _hear(self, samples: bytes, hint: str) -> str:
        language = self._runtime.settings.language
        return words_in(await self._models.transcribe_here(samples, language, hint))

    async def _judge(self, samples: bytes, own_words: str, earlier_chance: float) -> _Verdict:
        """`earlier_chance` is that of the name in the first of this sound, or just before it.

        A recogniser often leaves the name out once there are more words.
        """
        now, language = self._runtime.snapshot(), self._runtime.settings.language
        name, hear = self._name, partial(self._hear, samples)
        ready, wary = hints(name, language)
        text = await hear(ready)
        self._runtime.warnings.clear("name")
        if not text or is_part_of(text, own_words):
            return _Verdict()
        is_ringing = any(str(note.get("id")).startswith("ringing-") for note in now.notes)
        is_busy = is_ringing or now.has_more_to_say or now.state == THINKING
        # Whoever silences a robot seldom names it, and its own sound may have covered the name.
        can_stop = is_busy and language == "en"
        if can_stop and ends_in_stop(text, now.has_more_to_say):
            return _Verdict(is_stop=True)
        is_in_doubt = can_stop and now.has_more_to_say and may_be_stop(text)
        if is_in_doubt and ends_in_stop(await hear(f"{name}, stop."), is_over_sound=True):
            return _Verdict(is_stop=True)
        first, words = text, after_name(text, name)
        if words and (is_part_of(text, ready) or not await self._is_for_a_robot(text, words)):
            # "Much of it" can come out as "Mochi, it", and half a word as the hint itself.
            words = after_name(text := await hear(wary if is_request(words) else ""), name)
            if can_stop and ends_in_stop(text, now.has_more_to_say):
                return _Verdict(is_stop=True)
        request = await self._understand(words or text) if can_stop else None
        if request and request.skill in ("stop", "alarm_stop"):
            # One with arguments has an answer, as "cancel everything" has while a timer runs.
            return _Verdict(words or text) if request.arguments else _Verdict(is_stop=True)
        if request and is_ringing and request.skill == "alarm_snooze":
            return _Verdict(words or text)
        if words is None and now.has_more_to_say and is_garbled_call(first, name):
            text, words = first, ""
        if words is None and language == "en":
            words = after_garbled_name(text, name)
            # A cough can be heard as any short word, and must not cost the answer.
            words = None if is_busy and not words else words
        if words is None:
            return _Verdict()
        return await self._weigh(samples, before_name(text, name, words), words, earlier_chance)

    async def _weigh(
        self, samples: bytes, before: str, words: str, earlier_chance: float
    ) -> _Verdict:
        """Whether the name, between `before` and `words`, was heard surely enough."""
        name, language = self._name, self._runtime.settings.language
        least, (_, wary) = await self._least_chance(words), hints(name, language)
        if words and earlier_chance >= least:
            return _Verdict(words)
        chance = await self._models.chance_of_name(samples, language, wary, before, name)
        return _Verdict(words if chance >= least else None, 0 if words else chance)

    async def _least_chance(self, words: str) -> float:
        if not words:
            return _SHORT_ALONE if count_syllables(self._name) == 1 else _LONG_ALONE
        # What no skill can do, such as "come here", is more often said to a person.
        if (request := await self._understand(words)) and not request.skill.startswith("unable"):
            return _WITH_SKILL
        return _WITH_REQUEST if is_request(words) else _WITH_OTHER_WORDS

    async def _is_for_a_robot(self, text: str, words: str) -> bool:
        """`words` are those of `text` after the name. A greeting before it is sign enough."""
        is_plain = is_request(words) or is_remark(words) or is_remark(text)
        return is_plain or bool(await self._understand(words))

    async def _understand(self, words: str) -> Request | None:
        if words not in self._understood:
            self._understood[words] = await self._skills.understand(words)
        return self._understood[words]


def _is_due(recording: Recording, checked_ms: int, had_name: bool) -> bool:
    if recording.spoken_ms < max(LEAST_SPEECH_MS, checked_ms + 1):
        return False
    if recording.length_ms < _SHORT_MS:
        return recording.silent_ms >= GUESS_AFTER_MS
    return had_name or (recording.length_ms < _SHORT_MS + FRAME_MS and checked_ms < _ENOUGH_MS)
