"""Recognition and speech on a Wyoming server, so that a small machine can lean on a bigger one."""

import socket
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any
from urllib.parse import urlsplit

from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioChunkConverter, AudioStart, AudioStop
from wyoming.error import Error
from wyoming.event import Event, Eventable, read_event, write_event
from wyoming.tts import Synthesize, SynthesizeVoice

from mochiface.audio.wav import SAMPLE_RATE
from mochiface.brain.chat import hang_up
from mochiface.brain.feeds import Stop
from mochiface.core.model.errors import MochifaceError

PATIENCE_SECONDS = 20.0
_CONNECT_SECONDS = 3
_CHUNK_BYTES = 8192
_MOST_SECONDS = 120
_RATES = range(4000, 192_001)


class WyomingRecogniser:
    def __init__(self, url: str, model: str) -> None:
        self._url, self._model = url, model

    def transcribe(self, pcm: bytes, language: str, stop: Stop) -> str:
        request: list[Eventable] = [
            Transcribe(name=self._model or None, language=language),
            AudioStart(SAMPLE_RATE, 2, 1),
            *(
                AudioChunk(SAMPLE_RATE, 2, 1, pcm[at : at + _CHUNK_BYTES])
                for at in range(0, len(pcm), _CHUNK_BYTES)
            ),
            AudioStop(),
        ]
        for event in _exchange(self._url, "hearing", request, stop):
            if Transcript.is_type(event.type):
                return str(event.data.get("text") or "").strip()
        raise _trouble(self._url, "hearing", "hung up before it answered")


class WyomingVoice:
    """With no `name`, the server uses its own default voice."""

    def __init__(self, url: str, name: str) -> None:
        self._url, self._name = url, name

    def synthesise(self, text: str, stop: Stop) -> bytes:
        import numpy as np

        from mochiface.brain.samples import voiced

        request = Synthesize(text, SynthesizeVoice(name=self._name) if self._name else None)
        converter = AudioChunkConverter(width=2, channels=1)
        pcm, rate = bytearray(), SAMPLE_RATE
        for event in _exchange(self._url, "voice", [request], stop):
            if AudioStop.is_type(event.type):
                return voiced(np.frombuffer(pcm, np.int16, len(pcm) // 2) / 32768, rate)
            if AudioChunk.is_type(event.type):
                try:
                    chunk = converter.convert(AudioChunk.from_event(event))
                except Exception:
                    raise _trouble(self._url, "voice", "sent sound in no known format") from None
                pcm += chunk.audio
                rate = chunk.rate
                if rate not in _RATES or len(pcm) > 2 * rate * _MOST_SECONDS:
                    raise _trouble(self._url, "voice", "sent sound that makes no sense")
        raise _trouble(self._url, "voice", "hung up before it had finished")


def _exchange(url: str, job: str, request: Iterable[Eventable], stop: Stop) -> Iterator[Event]:
    """Sends the request on a new connection, and gives what comes back."""
    address = urlsplit(url)
    try:
        connection = socket.create_connection(
            (address.hostname, address.port or 0), _CONNECT_SECONDS
        )
    except (OSError, UnicodeError):
        raise _trouble(url, job, "cannot be reached") from None
    stop.on(lambda: hang_up(connection))
    connection.settimeout(PATIENCE_SECONDS)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    stream: Any = connection.makefile("rwb")
    try:
        with connection, closing(stream):
            for part in request:
                write_event(part.event(), stream)
            while event := read_event(stream):
                if Error.is_type(event.type):
                    raise _trouble(url, job, f"said: {str(event.data.get('text'))[:200]}")
                yield event
    except TimeoutError:
        raise _trouble(url, job, f"sent nothing for {PATIENCE_SECONDS:g} s") from None
    except OSError:
        raise _trouble(url, job, "hung up") from None
    except (AttributeError, KeyError, TypeError):
        raise _trouble(url, job, "speaks some other protocol") from None


def _trouble(url: str, job: str, what: str) -> MochifaceError:
    host = urlsplit(url).netloc
    return MochifaceError(f"My {job} is not working. The server at {host} {what.rstrip('.')}.")
