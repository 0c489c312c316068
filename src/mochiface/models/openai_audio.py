"""Speech and recognition on an OpenAI-compatible server."""

import asyncio
import json

from mochiface.audio.wav import wav_bytes
from mochiface.core.model.errors import MochifaceError
from mochiface.models.catalog import HEARING, VOICE
from mochiface.models.openai_server import OpenAiServer
from mochiface.models.settings import HearingSettings, VoiceSettings

_MOST_TEXT_BYTES = 1_000_000
_MOST_SOUND_BYTES = 25_000_000
_MOST_SECONDS = 120


class OpenAiRecogniser:
    def __init__(self, settings: HearingSettings) -> None:
        self._server, self._model = OpenAiServer(HEARING, settings), settings.model or "whisper-1"

    async def transcribe(self, samples: bytes, language: str) -> str:
        body = await self._server.fetch(
            "audio/transcriptions",
            _MOST_TEXT_BYTES,
            files={"file": ("question.wav", wav_bytes(samples), "audio/wav")},
            data={"model": self._model, "language": language, "response_format": "json"},
        )
        try:
            return str(json.loads(body)["text"].strip())
        except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
            raise self._server.nonsense() from None


class OpenAiVoice:
    def __init__(self, settings: VoiceSettings) -> None:
        self._server = OpenAiServer(VOICE, settings)
        self._options = {"model": settings.model or "tts-1", "voice": settings.name or "alloy"}

    async def synthesise(self, text: str) -> bytes:
        request = {**self._options, "input": text, "response_format": "wav"}
        file = await self._server.fetch("audio/speech", _MOST_SOUND_BYTES, json=request)
        try:
            return await asyncio.to_thread(_decode, file)
        except MochifaceError:
            raise self._server.nonsense() from None


def _decode(file: bytes) -> bytes:
    from mochiface.audio.decode import decode_bytes
    from mochiface.audio.wav import SAMPLE_RATE
    from mochiface.models.samples import voiced

    return voiced(decode_bytes(file, "The speech", _MOST_SECONDS), SAMPLE_RATE)
