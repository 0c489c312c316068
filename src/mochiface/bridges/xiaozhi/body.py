"""A board as a robot's microphone and speaker."""

import queue
import time
from collections.abc import Callable
from typing import Protocol

import numpy as np

from mochiface.audio.wav import SAMPLES_PER_MS
from mochiface.bodies.body import Post, Progress
from mochiface.bridges.xiaozhi.opus import PACKET_BYTES, Encoder
from mochiface.bridges.xiaozhi.protocol import PACKET_MS, ProtocolError
from mochiface.bridges.xiaozhi.speech_detector import speech_detector

# The board's queue holds 2.4 s. What is in it when a reply is cut short may still be heard.
_AHEAD_SECONDS = 1.08
# `play` returns this much early, so that the next sentence is on its way before the queue is dry.
_EARLY_SECONDS = 0.72
_BREATH = bytes(2 * PACKET_BYTES)
_MOST_PACKETS_UNHEARD = 1000


class Link(Protocol):
    """A board's connection, as its body uses it from any thread."""

    has_own_volume: bool

    def begin_sound(self) -> Callable[[bytes], bool] | None:
        """Gives a function that sends one packet, until it returns False. None means be silent."""

    def queued_seconds(self) -> float:
        """How much sound the board has yet to play."""


class BoardBody:
    """It stays attached while the board comes and goes. `link` is there while it is connected."""

    wakes_itself = hears_name = True
    speech_detector = staticmethod(speech_detector)

    def __init__(self, is_speech: Callable[[], bool]) -> None:
        self.link: Link | None = None
        self.cancels_echo = self.is_always_listening = False
        self._is_speech = is_speech
        self._heard: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._encoder: Encoder | None = None

    def open(self, post: Post) -> None:
        pass

    def close(self) -> None:
        heard, self._heard = self._heard, queue.SimpleQueue()
        heard.put(None)

    def add(self, samples: bytes) -> None:
        """Takes what the board's microphone has heard."""
        if self._heard.qsize() > _MOST_PACKETS_UNHEARD:
            raise ProtocolError("Sound is coming faster than anyone can speak.")
        self._heard.put(samples)

    def record(self, hear: Callable[[bytes], bool]) -> None:
        for samples in iter(self._heard.get, None):
            if not hear(samples):
                return

    def play(self, samples: bytes, volume: float, progress: Progress) -> None:
        link = self.link
        send = link.begin_sound() if link else None
        if not (link and send):
            _keep_time(len(samples) // 2 // SAMPLES_PER_MS, progress)
            return
        if not link.has_own_volume:
            samples = (np.frombuffer(samples, np.int16) * volume).astype(np.int16).tobytes()
        samples += _BREATH if self._is_speech() else b""
        encoder = self._encoder = self._encoder or Encoder()
        sent = 0
        while progress(max(0, sent * PACKET_MS - round(1000 * link.queued_seconds()))):
            while sent * PACKET_BYTES < len(samples) and link.queued_seconds() < _AHEAD_SECONDS:
                if not send(
                    encoder.encode(samples[sent * PACKET_BYTES : (sent + 1) * PACKET_BYTES])
                ):
                    return
                sent += 1
            left_seconds = link.queued_seconds() - _EARLY_SECONDS
            if sent * PACKET_BYTES >= len(samples) and left_seconds <= 0:
                return
            time.sleep(min(3 * PACKET_MS / 1000, max(left_seconds, 0)))


def _keep_time(length_ms: int, progress: Progress) -> None:
    began = time.monotonic()
    while (at_ms := round(1000 * (time.monotonic() - began))) < length_ms and progress(at_ms):
        time.sleep(PACKET_MS / 1000)
