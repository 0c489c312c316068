"""One run of Home Assistant's voice pipeline, as its events tell it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from aioesphomeapi import api_pb2 as api

from mochiface.async_loop import spawn
from mochiface.audio.wav import SAMPLE_RATE
from mochiface.bridges.home_assistant.connection import Connection
from mochiface.bridges.home_assistant.frames import Message
from mochiface.bridges.home_assistant.media import MOST_SOUND_SECONDS, fetch_sound
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.rules import MAX_TEXT
from mochiface.packs.wordings import phrase

START_SECONDS = 8.0
_MOST_SAMPLE_BYTES = 2 * SAMPLE_RATE * MOST_SOUND_SECONDS
# With these, nobody spoke, or another satellite was quicker. Nothing has gone wrong.
_SILENT_ERRORS = ("stt-no-text-recognized", "duplicate_wake_up_detected", "no_wake_word")


class PipelineRun:
    """What is known of it so far. It is for the asyncio loop.

    The reply's `samples` come down the connection no faster than they are spoken. So the same sound
    is also fetched whole, which is sooner wherever Home Assistant's address can be reached.
    """

    def __init__(self, connection: Connection, is_announcing: Callable[[], bool]) -> None:
        self.connection, self._is_announcing = connection, is_announcing
        self.question = self.reply = ""
        self.samples = b""
        self.is_heard_out = self.is_sound_whole = self.continues = self.has_sound = False
        self.is_accepted = self.has_begun = self.has_ended = self.is_closed = False
        self._problem = ""
        self._streamed = bytearray()
        self._fetching: asyncio.Task[None] | None = None
        self._changed = asyncio.Event()

    @property
    def sound_so_far(self) -> bytes | bytearray:
        return self.samples or self._streamed

    async def start(self, wake_word: str) -> None:
        request = {"flags": api.VOICE_ASSISTANT_REQUEST_USE_VAD, "wake_word_phrase": wake_word}
        self.connection.send(api.VoiceAssistantRequest(start=True, **request))
        if not await self.until(lambda: self.is_accepted, START_SECONDS):
            raise MochifaceError(phrase("home_assistant.not_answering"))

    async def until(self, is_ready: Callable[[], object], seconds: float | None = None) -> bool:
        """Whether it came about in time. A failure of the run is raised."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not (self._problem or is_ready()):
                    self._changed.clear()
                    await self._changed.wait()
        if self._problem:
            raise MochifaceError(self._problem)
        return bool(is_ready())

    def send_audio(self, samples: bytes) -> None:
        if not (self.is_heard_out or self.is_closed):
            self.connection.send(api.VoiceAssistantAudio(data=samples))

    def end_audio(self) -> None:
        if not (self.is_heard_out or self.is_closed):
            self.connection.send(api.VoiceAssistantAudio(end=True))
        self.is_heard_out = True
        self._changed.set()

    def fail(self, problem: str) -> None:
        """A reply whose sound is all here needs nothing more of Home Assistant."""
        if not self.is_sound_whole:
            self._problem = self._problem or problem
            self._changed.set()

    def close(self) -> None:
        """Has Home Assistant stop too, and show the satellite as idle."""
        if self.is_closed:
            return
        self.is_closed = True
        if self._fetching:
            self._fetching.cancel()
        if not self.has_ended:
            self.connection.send(api.VoiceAssistantRequest(start=False))
        # The end of a reply has the same message as that of an announcement, which may be waiting.
        if (self.has_sound or self.reply) and not self._is_announcing():
            self.connection.send(api.VoiceAssistantAnnounceFinished(success=not self._problem))

    def take(self, message: Message) -> None:
        match message:
            case api.VoiceAssistantResponse():
                self.is_accepted = True
                if message.error:
                    self.fail(phrase("home_assistant.not_listening"))
            case api.VoiceAssistantEventResponse():
                self._take_event(message.event_type, {d.name: d.value for d in message.data})
            case api.VoiceAssistantAudio() if self.has_sound and not self.is_sound_whole:
                self._streamed += message.data
                if len(self._streamed) > _MOST_SAMPLE_BYTES:
                    self.fail(phrase("home_assistant.too_long"))
                    del self._streamed[_MOST_SAMPLE_BYTES:]
        self._changed.set()

    def _take_event(self, kind: int, data: dict[str, str]) -> None:
        match kind:
            case api.VOICE_ASSISTANT_RUN_START:
                self.has_begun = True
            case api.VOICE_ASSISTANT_STT_VAD_END:
                self.is_heard_out = True
            case api.VOICE_ASSISTANT_STT_END:
                self.is_heard_out, self.question = True, data.get("text", "")[:MAX_TEXT].strip()
            case api.VOICE_ASSISTANT_INTENT_END:
                self.is_heard_out, self.reply = True, data.get("speech", "")
                self.continues = data.get("continue_conversation") == "1"
            case api.VOICE_ASSISTANT_TTS_START:
                self.is_heard_out, self.reply = True, data.get("text") or self.reply
            case api.VOICE_ASSISTANT_TTS_END if url := data.get("url"):
                self.has_sound = True
                if not (self._fetching or self.is_closed):
                    self._fetching = spawn(self._fetch(url))
            case api.VOICE_ASSISTANT_TTS_STREAM_START if self.is_heard_out:
                self.has_sound = True
            case api.VOICE_ASSISTANT_TTS_STREAM_END if self.has_sound:
                self._finish_sound(bytes(self._streamed[: len(self._streamed) // 2 * 2]))
            case api.VOICE_ASSISTANT_ERROR:
                self.is_heard_out = self.has_ended = True
                # Words that could not be given a voice are still worth showing.
                if not (self.reply or data.get("code") in _SILENT_ERRORS):
                    why = (data.get("message") or data.get("code") or "No reason")[:300]
                    self.fail(f"{phrase('home_assistant.failed')} {why.rstrip('.')}.")
            case api.VOICE_ASSISTANT_RUN_END:
                self.is_heard_out = self.has_ended = True

    async def _fetch(self, url: str) -> None:
        with suppress(MochifaceError):
            self._finish_sound(await fetch_sound(url))
            self._changed.set()

    def _finish_sound(self, samples: bytes) -> None:
        if not self.is_sound_whole:
            self.samples, self.is_sound_whole = samples, True
