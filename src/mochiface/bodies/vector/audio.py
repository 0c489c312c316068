"""Sound through his speaker. It needs no behaviour control, so it interrupts nothing."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import grpc
from anki_vector.messaging import protocol

from mochiface.bodies.body import SAMPLE_RATE
from mochiface.bodies.vector.link import CALL_SECONDS, TICK_SECONDS, Link, discard
from mochiface.core.model.errors import MochifaceError

_BYTES_PER_MS = 2 * SAMPLE_RATE // 1000
_CHUNK_BYTES = 1024
# He starts to play only once he holds more than 200 ms.
_SHORTEST_MS = 300
# Enough to ride out a hiccup in the Wi-Fi. His buffer overruns at 6 s.
_LEAD_MS = 1000
_OVERTIME_SECONDS = 5.0
_FAILURES = {
    "audio_stream_buffer_overrun": "fell behind with the sound",
    "audio_stream_playback_failyer": "could not play the sound. Another program may be playing one",
}


class Audio:
    """Plays one sound at a time, since a second stream breaks both."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._lock = asyncio.Lock()
        # He keeps a stream open when its connection drops, as in a crash.
        self._may_be_open = True

    async def play(self, samples: bytes, volume: float, progress: Callable[[int], bool]) -> None:
        """As `Speaker.play`: it returns when he reports the end, or has been told to stop."""
        samples = samples[: len(samples) // 2 * 2].ljust(_SHORTEST_MS * _BYTES_PER_MS, b"\0")
        seconds = len(samples) / _BYTES_PER_MS / 1000 + _OVERTIME_SECONDS
        async with self._lock:
            stream = self._link.stub.ExternalAudioStreamPlayback
            if self._may_be_open:
                await self._cancel(stream(timeout=CALL_SECONDS))
            call = stream(timeout=seconds + CALL_SECONDS)
            reply = asyncio.ensure_future(call.read())
            self._may_be_open = True
            try:
                await self._send(call, reply, samples, volume, progress, seconds)
            finally:
                if self._may_be_open:
                    await self._cancel(call)
                discard(reply)
                call.cancel()

    async def _send(
        self,
        call: Any,
        reply: "asyncio.Future[Any]",
        samples: bytes,
        volume: float,
        progress: Callable[[int], bool],
        seconds: float,
    ) -> None:
        name, percent = self._link.identity.name, round(100 * min(max(volume, 0), 1))
        await _write(call, "prepare", audio_frame_rate=SAMPLE_RATE, audio_volume=percent)
        began, sent = time.monotonic(), 0
        while not reply.done():
            at_ms = round((time.monotonic() - began) * 1000)
            if not self._link.is_up:
                raise self._link.lost or MochifaceError(f"{name} was disconnected.")
            if not progress(min(at_ms, len(samples) // _BYTES_PER_MS)):
                return
            if at_ms > seconds * 1000:
                raise MochifaceError(f"{name} never reported the end of a sound.")
            while sent < min(len(samples), (at_ms + _LEAD_MS) * _BYTES_PER_MS) and not reply.done():
                chunk = samples[sent : sent + _CHUNK_BYTES]
                await _write(
                    call, "chunk", audio_chunk_size_bytes=len(chunk), audio_chunk_samples=chunk
                )
                sent += len(chunk)
                if sent == len(samples):
                    # The call stays open: half-closing it would end it before his reply.
                    await _write(call, "complete")
            await asyncio.wait([reply], timeout=TICK_SECONDS)
        answer = reply.result()
        kind = None if answer is grpc.aio.EOF else answer.WhichOneof("audio_response_type")
        if kind != "audio_stream_playback_complete":
            raise MochifaceError(f"{name} {_FAILURES.get(kind or '', 'broke off the sound')}.")
        self._may_be_open = False

    async def _cancel(self, call: Any) -> None:
        """Stops the sound, which dropping the call would not. He ends the call with no reply."""
        with suppress(grpc.RpcError, grpc.aio.BaseError, asyncio.InvalidStateError, TimeoutError):
            async with asyncio.timeout(CALL_SECONDS / 2):
                await _write(call, "cancel")
                await call.done_writing()
                self._may_be_open = await call.code() != grpc.StatusCode.OK


async def _write(call: Any, kind: str, **fields: Any) -> None:
    part = getattr(protocol, f"ExternalAudioStream{kind.title()}")(**fields)
    await call.write(protocol.ExternalAudioStreamRequest(**{f"audio_stream_{kind}": part}))
