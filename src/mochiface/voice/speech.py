"""Says words, and keeps the mouth and the caption in step with the sound.

Each sentence is said by a body that has a voice of its own, else by the brain's voice through the
speaker, else as a caption.
"""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any

from mochiface.async_loop import reason_for, spawn
from mochiface.audio.wav import SAMPLES_PER_MS
from mochiface.core.model.effects import Play, StopClip
from mochiface.core.model.events import Event
from mochiface.core.model.modes import CHATTER
from mochiface.core.model.sounds import Line, reading_ms
from mochiface.core.sound.reader import spelled_mouth
from mochiface.packs.languages import looks_english
from mochiface.problems import as_problem
from mochiface.runtime.runtime import Runtime
from mochiface.voice.recorded_say import RecordedSay
from mochiface.voice.reply import Reply, Sentence, Voice, sentences_of
from mochiface.voice.sentences import is_unfinished
from mochiface.voice.turn import Turn

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect
    from mochiface.voice.brain import Brain

# The mouth waits for its beat and then for a frame, so levels are sent that much early.
_LEAD_MS = 30
_BREATH_SECONDS = 0.15
_TICK_SECONDS = 0.03
# The core's deadline is set this much later than our own limit, which can say what went wrong.
_SPARE_SECONDS = 2
# The rest of a word, in a script that has spaces between them.
_WORD = re.compile(r"[^\s\u2e80-\uffef]*")


class Speech:
    """A `brain` lends it a voice. All but the constructor is for the asyncio loop."""

    def __init__(self, runtime: Runtime, brain: "Brain | None") -> None:
        self._runtime, self._brain = runtime, brain
        self._line: asyncio.Task[None] | None = None
        runtime.loop.engine.reads_captions = False
        runtime.loop.subscribe(self._on_effect)

    @property
    def is_audible(self) -> bool:
        """Whether words would now make a sound."""
        bodies = self._runtime.bodies
        has_voice = self._brain and self._brain.has_voice and bodies.speaker()
        return bool(bodies.talker() or has_voice) and not self._runtime.snapshot().settings["mute"]

    def voice(self) -> Voice:
        """For one reply. If it fails, that is a warning, and the rest of the reply is captions."""
        is_needed: bool | None = None
        runtime, warnings = self._runtime, self._runtime.warnings

        async def synthesise(text: str) -> bytes:
            nonlocal is_needed
            # A skill may have switched the mode. Once a reply has begun, it keeps to words.
            if is_first := is_needed is None:
                is_needed = not runtime.snapshot().mode.speech
            if not (is_needed and self._brain and self.is_audible) or runtime.bodies.talker():
                return b""
            try:
                samples = await self._brain.synthesise(text, is_first)
            except Exception as error:
                is_needed = False
                warnings.warn(
                    "voice",
                    as_problem(reason_for(error)).followed_by(" Carrying on with captions."),
                )
                return b""
            warnings.clear("voice")
            return samples

        return synthesise

    async def say_text(self, turn: Turn, is_aloud: bool) -> None:
        """Says a `say` or a program's reply, whose caption stays as it was written."""
        speech = turn.speech
        assert speech
        mouth, whole = _Mouth(self._runtime, turn, is_aloud), Sentence(speech.text)
        sentences = self._sentences_of(speech.text)
        if isinstance(speech.event, RecordedSay):
            await mouth.say(whole, speech.event.samples, by_speaker=True)
        elif speech.wordless or not (sentences and is_aloud and self.is_audible):
            await mouth.read(whole.text, speech.duration_ms)
        else:
            with closing(Reply(sentences, self.voice())) as reply:
                while part := await mouth.next(reply):
                    await mouth.say(*part)

    async def say_reply(
        self,
        turn: Turn,
        reply: Reply,
        first: tuple[Sentence, bytes],
        is_aloud: bool,
        heard: list[Sentence],
    ) -> None:
        """Says the brain's reply, from its `first` part on, and adds what was said to `heard`."""
        mouth = _Mouth(self._runtime, turn, is_aloud)
        part: tuple[Sentence, bytes] | None = first
        try:
            while part:
                await mouth.say(*part, shows_caption=part is not first or not turn.speech)
                part = await mouth.next(reply)
        finally:
            heard += mouth.begun

    async def say_recorded(
        self, turn: Turn, parts: AsyncIterator[tuple[Sentence, bytes]], is_hushed: bool = False
    ) -> None:
        """Says sentences that bring their own sound. One may come again, with more of its sound."""
        mouth, last = _Mouth(self._runtime, turn, is_aloud=True), None
        mouth.makes_sound = not is_hushed
        async for sentence, samples in parts:
            bodies, is_new = self._runtime.bodies, sentence != last
            by_speaker = bool(samples and (bodies.speaker() or not bodies.talker()))
            if by_speaker or is_new:
                await mouth.say(last := sentence, samples, is_new, by_speaker)

    def close(self) -> None:
        if self._line:
            self._line.cancel()

    def _on_effect(self, effect: "Effect") -> None:
        if isinstance(effect, StopClip | Play):
            self._runtime.tasks.soon(self._change_line, effect)

    def _change_line(self, effect: StopClip | Play) -> None:
        self.close()
        if not (isinstance(effect, Play) and isinstance(effect.what, Line) and self.is_audible):
            return
        is_resting = getattr(self._runtime.bodies.talker(), "is_resting", False)
        if is_resting or self._is_in_wrong_language(effect.what):
            return
        is_paid_for = self._runtime.settings.voice.may_charge and not self._runtime.bodies.talker()
        if is_paid_for and effect.what.about == CHATTER:
            return
        if sentences := self._sentences_of(effect.what.text):
            self._line = spawn(self._say_line(_Clip(self._runtime, effect.clip), sentences))

    def _sentences_of(self, text: str) -> list[Sentence]:
        return sentences_of(text, eager=True, language=self._runtime.settings.language)

    def _is_in_wrong_language(self, line: Line) -> bool:
        """A mode's lines are judged all together, since one alone may be too short to tell."""
        if self._runtime.settings.is_english:
            return False
        own = [text for lines in self._runtime.snapshot().mode.lines.values() for text in lines]
        return looks_english(" ".join(own) if line.text in own else line.text)

    async def _say_line(self, clip: "_Clip", sentences: list[Sentence]) -> None:
        clip.post("sound_started")
        with closing(Reply(sentences, self.voice())) as reply:
            mouth = _Mouth(self._runtime, clip, is_aloud=True)
            while part := await reply.next():
                await mouth.say(*part)
        clip.post("sound_finished")


class _Clip:
    """A line that the character says by itself. It has a number where a turn has stamps."""

    def __init__(self, runtime: Runtime, number: int) -> None:
        self._runtime, self._number = runtime, number

    @property
    def cancelled(self) -> bool:
        return self._runtime.playback.clip != self._number

    def event(self, name: str, /, **fields: Any) -> Event:
        return self._runtime.event(name, fields | {"clip": self._number})

    def post(self, event: str, /, **fields: Any) -> None:
        self._runtime.loop.post(self.event(event, **fields))


class _Mouth:
    """Says one holder's words. Unless `is_aloud`, someone else makes the sound.

    `begun` holds the sentences that have been heard or shown, if only in part.
    """

    def __init__(self, runtime: Runtime, holder: Turn | _Clip, is_aloud: bool) -> None:
        self._runtime, self._holder, self._is_aloud = runtime, holder, is_aloud
        self.makes_sound = True
        self._is_silent = False
        self._last: Sentence | None = None
        self.begun: list[Sentence] = []

    async def next(self, reply: Reply) -> tuple[Sentence, bytes] | None:
        """A sentence may take as long to come as a whole thought may."""
        seconds = self._runtime.snapshot().settings["thinking_seconds"]
        await self._allow(seconds)
        return await reply.next(seconds)

    async def say(
        self,
        sentence: Sentence,
        samples: bytes,
        shows_caption: bool = False,
        by_speaker: bool = False,
    ) -> None:
        runtime, text = self._runtime, sentence.text
        if self._last and not (is_unfinished(self._last.text) or sentence is self._last):
            await asyncio.sleep(_BREATH_SECONDS)
        self._last = sentence
        if shows_caption:
            self._holder.post("sentence", **sentence.fields)
        length_ms, heard_ms = len(samples) // 2 // SAMPLES_PER_MS or reading_ms(text), 0
        level = self._following(text, samples, length_ms)
        # Waiting for the loop's step also lets the state's cue get the speaker first.
        await self._allow(runtime.playback.most_seconds(length_ms))

        def on_progress(at_ms: int) -> None:
            nonlocal heard_ms
            heard_ms, self._is_silent = at_ms, False
            self._move(*level(at_ms + _LEAD_MS))

        def is_wanted() -> bool:
            return not (self._holder.cancelled or runtime.snapshot().settings["mute"])

        volume, talker = runtime.snapshot().settings["volume"], runtime.bodies.talker()
        body: object = None
        if talker and not (by_speaker or sentence.is_caption):
            body, sound = talker, partial(runtime.playback.play_words, talker, text, volume)
        elif samples and (speaker := runtime.bodies.speaker()):
            body, sound = speaker, partial(runtime.playback.play_samples, speaker, samples, volume)
        if body and self._is_aloud and self.makes_sound and is_wanted():
            play = runtime.playback.play(body, sound, length_ms, is_wanted, on_progress)
            self.makes_sound = await play
            if self.makes_sound and is_wanted():
                return
        # Whatever was not heard is shown, at the pace of speech.
        await self._pace(level, heard_ms, length_ms)

    async def read(self, text: str, length_ms: int) -> None:
        await self._pace(self._following(text, b"", length_ms), 0, length_ms)

    def _following(
        self, text: str, samples: bytes, length_ms: int
    ) -> Callable[[int], tuple[float, int]]:
        """As `_levels`, and it keeps the turn's `said` up to date, to the end of a word."""
        holder, level = self._holder, _levels(text, samples, length_ms)
        if not isinstance(holder, Turn):
            return level
        before = holder.said

        def follow(at_ms: int) -> tuple[float, int]:
            reached = -(-len(text) * at_ms // length_ms)
            holder.said = f"{before} {text[:reached]}{_WORD.findall(text, reached)[0]}".strip()
            return level(at_ms)

        return follow

    async def _pace(
        self, level: Callable[[int], tuple[float, int]], from_ms: int, to_ms: int
    ) -> None:
        began, self._is_silent = time.monotonic() - from_ms / 1000, self._is_aloud
        while (at_ms := round((time.monotonic() - began) * 1000)) < to_ms:
            self._move(*level(at_ms))
            await asyncio.sleep(min(_TICK_SECONDS, (to_ms - at_ms) / 1000))

    def _move(self, level: float, shape: int) -> None:
        if self._last and not (self.begun and self.begun[-1] is self._last):
            self.begun.append(self._last)
        self._holder.post(
            "audio_level",
            level=round(level, 2),
            shape=shape or None,
            silent=self._is_silent or None,
        )

    async def _allow(self, seconds: float) -> None:
        """Shuts the mouth, and tells the core how long the next level may take."""
        seconds = min(round(seconds + _SPARE_SECONDS, 1), 86_400)
        silent = self._is_silent or None
        event = self._holder.event("audio_level", level=0, seconds=seconds, silent=silent)
        await self._runtime.send(event)


def _levels(text: str, samples: bytes, length_ms: int) -> Callable[[int], tuple[float, int]]:
    """The mouth's opening and shape at each moment: from the sound, or else from the spelling."""

    def spelled(at_ms: int) -> tuple[float, int]:
        percent, shape = spelled_mouth(text, at_ms % length_ms, length_ms)
        return percent / 100, shape

    if not samples:
        return spelled
    from mochiface.audio.envelope import Envelope

    envelope = Envelope(samples)
    return lambda at_ms: (envelope.at(at_ms), envelope.shape_at(at_ms))
