"""Recognition and speech on a Wyoming server, so that a small machine can lean on a bigger one."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, closing
from urllib.parse import urlsplit

from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioChunkConverter, AudioStart, AudioStop
from wyoming.error import Error
from wyoming.event import Event, Eventable, async_read_event, async_write_event
from wyoming.tts import Synthesize, SynthesizeVoice

from mochiface.audio.wav import SAMPLE_RATE
from mochiface.core.model.errors import MochifaceError
from mochiface.models.catalog import trouble_with
from mochiface.models.settings import ServerSettings

_CONNECT_SECONDS = 3
_CHUNK_BYTES = 8192
_MOST_SECONDS = 120
_RATES = range(4000, 192_001)


class WyomingRecogniser:
    def __init__(self, settings: ServerSettings) -> None:
        self._server, self._model = _Server("hearing", settings), settings.model

    async def transcribe(self, samples: bytes, language: str) -> str:
        request: list[Eventable] = [
            Transcribe(name=self._model or None, language=language),
            AudioStart(SAMPLE_RATE, 2, 1),
            *(
                AudioChunk(SAMPLE_RATE, 2, 1, samples[at : at + _CHUNK_BYTES])
                for at in range(0, len(samples), _CHUNK_BYTES)
            ),
            AudioStop(),
        ]
        async with self._server.exchange(request) as reader:
            while not Transcript.is_type((event := await self._server.read(reader)).type):
                pass
            return str(event.data.get("text") or "").strip()


class WyomingVoice:
    """With no name from the settings or the mode, the server uses its own default voice."""

    def __init__(self, settings: ServerSettings, mode_voice: str = "") -> None:
        self._server, self._name = _Server("voice", settings), settings.model or mode_voice

    async def synthesise(self, text: str) -> bytes:
        request = Synthesize(text, SynthesizeVoice(name=self._name) if self._name else None)
        converter = AudioChunkConverter(width=2, channels=1)
        pcm, rate = bytearray(), SAMPLE_RATE
        async with self._server.exchange([request]) as reader:
            while not AudioStop.is_type((event := await self._server.read(reader)).type):
                if not AudioChunk.is_type(event.type):
                    continue
                try:
                    chunk = converter.convert(AudioChunk.from_event(event))
                except Exception:
                    raise self._server.error("sent sound in no known format") from None
                pcm += chunk.audio
                rate = chunk.rate
                if rate not in _RATES or len(pcm) > 2 * rate * _MOST_SECONDS:
                    raise self._server.error("sent sound that makes no sense")
        return await asyncio.to_thread(_voiced, pcm, rate)


def _voiced(pcm: bytearray, rate: int) -> bytes:
    import numpy as np

    from mochiface.models.samples import voiced

    return voiced(np.frombuffer(pcm, np.int16, len(pcm) // 2) / 32768, rate)


class _Server:
    def __init__(self, kind: str, settings: ServerSettings) -> None:
        self._kind, self._address = kind, urlsplit(settings.url)
        self._seconds = settings.timeout_seconds

    @asynccontextmanager
    async def exchange(self, request: Iterable[Eventable]) -> AsyncIterator[asyncio.StreamReader]:
        """Sends the request on a new connection. The block has a time limit."""
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                address = self._address
                reader, writer = await asyncio.open_connection(address.hostname, address.port)
        except (OSError, UnicodeError):
            raise self.error("cannot be reached") from None
        try:
            with closing(writer):
                async with asyncio.timeout(self._seconds):
                    for part in request:
                        await async_write_event(part.event(), writer)
                    yield reader
        except TimeoutError:
            raise self.error(f"had not finished after {self._seconds:g} s") from None
        except (OSError, EOFError):
            raise self.error("hung up") from None
        except (AttributeError, KeyError, TypeError):
            raise self.error("speaks some other protocol") from None

    async def read(self, reader: asyncio.StreamReader) -> Event:
        if (event := await async_read_event(reader)) is None:
            raise self.error("hung up before it had finished")
        if Error.is_type(event.type):
            raise self.error(f"said: {str(event.data.get('text'))[:200]}")
        return event

    def error(self, what: str) -> MochifaceError:
        opening, host = trouble_with(self._kind, "model.not_working"), self._address.netloc
        return MochifaceError(f"{opening} The server at {host} {what.rstrip('.')}.")
