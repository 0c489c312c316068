"""A turn in which Home Assistant hears the question and gives the answer."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import closing

from mochiface.async_loop import spawn
from mochiface.audio.wav import SAMPLES_PER_MS
from mochiface.bridges.home_assistant.captions import (
    Part,
    joined,
    paired,
    quietest_cut,
    sentence_at,
    sentences_with_feelings,
)
from mochiface.bridges.home_assistant.pipeline_run import PipelineRun
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import IDLE, LISTENING
from mochiface.packs.wordings import phrase
from mochiface.voice.audio_stream import AudioStream
from mochiface.voice.conversation import Conversation
from mochiface.voice.reply import Sentence
from mochiface.voice.turn import Turn

STALL_SECONDS = 8.0
# A sound that is still coming begins once this much is here, or has had the time to come.
_HEAD_START_SECONDS = 2
_HEAD_START_BYTES = 2 * SAMPLES_PER_MS * 1000 * _HEAD_START_SECONDS
_SPARE_SECONDS = 2
_LEVEL_EVERY_FRAMES = 8
# The caption of a sound that came with no words.
NO_WORDS = Sentence("...")


class Answering:
    """`new_run` gives a run that has not been started, or raises if nobody is connected."""

    def __init__(self, conversation: Conversation, new_run: Callable[[], PipelineRun]) -> None:
        self._conversation, self._runtime = conversation, conversation.runtime
        self._new_run = new_run

    async def converse(self, frames: AudioStream, turn: Turn, wake_word: str = "") -> None:
        """From listening to idle, through as many questions as Home Assistant asks back."""
        while True:
            with closing(self._new_run()) as run:
                await run.start(wake_word)
                await self._listen(run, frames, turn)
                if not await self._reply(run, turn):
                    return turn.post("activity", state=IDLE)
            self._runtime.warnings.clear("reply")
            if not (more := await self._follow_up(turn) if run.continues else None):
                return turn.post("audio_finished")
            frames, wake_word = more, ""

    async def listen_again(self, turn: Turn, **fields: object) -> AudioStream | None:
        """Goes from talking to listening within the turn, if the microphone is open."""
        brain = self._conversation.brain
        if not (brain and brain.hearing.is_open):
            return None
        woken = await self._runtime.send(turn.step("wake_word", **fields))
        return brain.hearing.frames(woken) if woken.accepted else None

    async def _follow_up(self, turn: Turn) -> AudioStream | None:
        brain = self._conversation.brain
        follow_up = brain.hearing.follow_up(is_question=True) if brain else None
        return await self.listen_again(turn, **follow_up[1]) if follow_up else None

    async def _listen(self, run: PipelineRun, frames: AudioStream, turn: Turn) -> None:
        async def send_frames() -> None:
            spoken = 0
            async for frame in frames:
                run.send_audio(bytes(len(frame.pcm)) if frame.echo else frame.pcm)
                if frame.speech > 0.5 and not frame.echo:
                    spoken += 1
                    if spoken % _LEVEL_EVERY_FRAMES == 0:
                        turn.post("audio_level", level=0.5)
            # The frames end on a cancel too, and then half a question must not be acted on.
            if not turn.cancelled:
                run.end_audio()

        sending = spawn(send_frames())
        try:
            await run.until(lambda: run.is_heard_out)
        finally:
            sending.cancel()

    async def _reply(self, run: PipelineRun, turn: Turn) -> bool:
        """Thinks, and says the reply. False if there is none."""
        runtime, speech = self._runtime, self._conversation.speech
        if run.has_ended and not (run.question or run.reply or run.has_sound):
            return False
        if runtime.snapshot().state == LISTENING:
            await runtime.send(turn.step("speech_end"))
        seconds = runtime.snapshot().settings["thinking_seconds"]
        try:
            # Just inside the core's deadline, which would blame a local model.
            async with asyncio.timeout(max(seconds - _SPARE_SECONDS, seconds / 2)):
                await self._think(run, turn)
        except TimeoutError:
            if not run.reply:
                raise MochifaceError(phrase("home_assistant.too_slow")) from None
        sentences = sentences_with_feelings(run.reply, runtime)
        is_recorded = bool(run.sound_so_far) and not (runtime.snapshot().mode.speech and sentences)
        self._conversation.report_answer(run.question, joined(sentences))
        if not (sentences or is_recorded):
            return False
        # With no text, a wordless mode adds no sounds of its own to a reply that has no words.
        opening = joined(sentences[:1] if is_recorded else sentences).fields if sentences else {}
        if (await runtime.send(turn.step("reply_ready", **opening))).accepted:
            if is_recorded:
                await speech.say_recorded(turn, _parts(run, sentences or [NO_WORDS]))
            else:
                await speech.say_text(turn, is_aloud=True)
        return True

    async def _think(self, run: PipelineRun, turn: Turn) -> None:
        """Returns once the reply can begin, or it is clear that there is none."""
        await run.until(lambda: run.question or run.reply or run.has_sound or run.has_ended)
        if run.question:
            await self._runtime.send(turn.event("ask", text=run.question, spoken=True))
        await run.until(lambda: run.has_sound or run.has_ended)
        if run.has_sound and not (run.reply and self._runtime.snapshot().mode.speech):
            await run.until(lambda: run.sound_so_far or run.is_sound_whole)
            await run.until(
                lambda: run.is_sound_whole or len(run.sound_so_far) >= _HEAD_START_BYTES,
                _HEAD_START_SECONDS,
            )


async def _parts(run: PipelineRun, sentences: list[Sentence]) -> AsyncIterator[Part]:
    """The sound with its captions, in stretches for as long as it is still coming."""
    played = 0
    while not run.is_sound_whole:
        waiting = bytes(run.sound_so_far[played : len(run.sound_so_far) // 2 * 2])
        if stretch := waiting and waiting[: quietest_cut(waiting)]:
            at_ms = (played + len(stretch) // 2) // 2 // SAMPLES_PER_MS
            yield sentence_at(sentences, at_ms), stretch
            played += len(stretch)

        def has_more(played: int = played) -> bool:
            return run.is_sound_whole or len(run.sound_so_far) > played + 1

        if not await run.until(has_more, STALL_SECONDS):
            raise MochifaceError(phrase("home_assistant.broke_off"))
    for sentence, samples in paired(sentences, run.samples) if run.samples else ():
        if rest := samples[played:]:
            yield sentence, rest
        played = max(0, played - len(samples))
