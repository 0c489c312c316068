"""An announcement from Home Assistant, and the conversation that it may start."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import closing, suppress

from aioesphomeapi import api_pb2 as api

from mochiface.async_loop import spawn
from mochiface.bridges.home_assistant.answering import NO_WORDS, Answering
from mochiface.bridges.home_assistant.captions import Part, paired, sentences_with_feelings
from mochiface.bridges.home_assistant.connection import Connection
from mochiface.bridges.home_assistant.frames import Message
from mochiface.bridges.home_assistant.media import fetch_sound
from mochiface.bridges.home_assistant.pipeline_run import PipelineRun
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import LISTENING, THINKING
from mochiface.voice.conversation import Conversation
from mochiface.voice.turn import Turn

WARNING = "home assistant announcement"
_BEGIN_SECONDS = 2


class Announcement:
    """Home Assistant waits for word that it has ended, so it gets that however it goes."""

    def __init__(
        self,
        conversation: Conversation,
        connection: Connection,
        request: Message,
        new_run: Callable[[], PipelineRun],
    ) -> None:
        self._conversation, self._runtime = conversation, conversation.runtime
        self._connection, self._request, self._new_run = connection, request, new_run
        self.is_finished = self._is_hushed = self._has_listened = False
        self._has_failed = False

    async def make(self) -> None:
        """It waits for a conversation that is under way, as any `say` does."""
        runtime = self._runtime
        try:
            is_allowed = runtime.settings.home_assistant.announces_in_quiet_hours
            self._is_hushed = runtime.snapshot().is_quiet and not is_allowed
            if parts := await self._parts():
                # A length tells a wordless mode that these words have a sound of their own.
                say = runtime.event("say", parts[0][0].fields | {"audio_seconds": 1})
                await self._conversation.say_as(say, lambda turn: self._say(parts, turn))
        except MochifaceError as error:
            runtime.warnings.warn(WARNING, f"An announcement was not made. {error}")
        finally:
            self._finish(is_said=False)
        if self._request.start_conversation and not self._has_listened:
            await self._give_no_answer()

    async def _parts(self) -> list[Part]:
        """If there is no sound to be had, the words are still shown."""
        request, runtime = self._request, self._runtime
        sentences = sentences_with_feelings(request.text, runtime)
        chime = samples = b""
        if not (self._is_hushed or runtime.snapshot().settings["mute"]):
            fetching = spawn(_fetch_if_there(request.preannounce_media_id))
            try:
                samples = await fetch_sound(request.media_id)
                chime = await fetching
                runtime.warnings.clear(WARNING)
            except MochifaceError as error:
                self._has_failed = True
                runtime.warnings.warn(WARNING, f"An announcement had no sound. {error}")
            finally:
                fetching.cancel()
        parts = await asyncio.to_thread(paired, sentences or [NO_WORDS] * bool(samples), samples)
        return [(parts[0][0], chime), *parts] if chime else parts

    async def _say(self, parts: list[Part], turn: Turn) -> None:
        async def each() -> AsyncIterator[Part]:
            for part in parts:
                yield part

        await self._conversation.speech.say_recorded(turn, each(), is_hushed=self._is_hushed)
        self._finish(is_said=True)
        answering = Answering(self._conversation, self._new_run)
        quiet = self._is_hushed or None
        if not (
            self._request.start_conversation
            and (frames := await answering.listen_again(turn, quiet=quiet))
        ):
            return turn.post("audio_finished")
        self._has_listened = True
        return await answering.converse(frames, turn)

    def _finish(self, is_said: bool) -> None:
        if not self.is_finished:
            self.is_finished = True
            success = is_said and not self._has_failed
            self._connection.send(api.VoiceAssistantAnnounceFinished(success=success))

    async def _give_no_answer(self) -> None:
        """An automation that asked a question waits for ever, unless a run begins and ends."""
        if self._runtime.snapshot().state in (LISTENING, THINKING):
            return  # Whoever interrupted has a run of their own.
        with suppress(MochifaceError), closing(self._new_run()) as run:
            await run.start(wake_word="")
            await run.until(lambda: run.has_begun, _BEGIN_SECONDS)


async def _fetch_if_there(url: str) -> bytes:
    """The announcement matters more than the chime before it."""
    with suppress(MochifaceError):
        return await fetch_sound(url) if url else b""
    return b""
