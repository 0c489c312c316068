"""Takes the robot's own sound out of the microphone's, with WebRTC's echo canceller.

By itself that also silences whoever talks over a loud echo, so a filter first subtracts most of it.
Both learn the room, and need each sound to come back after the same delay. A speaker and a
microphone share no clock, so each sound is first found in what the microphone hears.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pywebrtc_audio import EchoCanceller as WebRtcCanceller

from mochiface.audio.wav import SAMPLE_RATE, SAMPLES_PER_MS
from mochiface.runtime.playback import Sound
from mochiface.voice.echo_filter import EchoFilter

Samples = NDArray[np.int16]

_BLOCK = 10 * SAMPLES_PER_MS
# The canceller is given each sound this long before its echo.
_LEAD = 24 * SAMPLES_PER_MS
_TAIL = 200 * SAMPLES_PER_MS
_MOST_HELD = 600 * SAMPLES_PER_MS
_MOST_SEARCHED = 1500 * SAMPLES_PER_MS
_LEAST_MATCHED = 100 * SAMPLES_PER_MS
# In standard deviations of the correlation.
_CLEAR_PEAK = 11
# Sound is a person's only if it is this many times stronger than what the filter expects to miss.
_LEAST_EXCESS = 5


@dataclass
class _Echo:
    """A sound, and the place among the microphone's samples where it begins."""

    sound: Sound
    samples: Samples
    at: int

    @property
    def length(self) -> int:
        cut_ms = self.sound.cut_ms
        return len(self.samples) if cut_ms is None else cut_ms * SAMPLES_PER_MS


class EchoCanceller:
    """For one microphone, on one thread. While the robot is silent, samples pass unchanged.

    `is_busy` says whether the last samples that it gave had an echo to remove, and
    `is_only_echo` whether what was left of them can be put down to that.
    """

    def __init__(self) -> None:
        self.is_busy = self.is_only_echo = False
        self._filter = EchoFilter(_BLOCK, _TAIL // _BLOCK)
        self._canceller = WebRtcCanceller(SAMPLE_RATE)
        self._held: Samples = np.zeros(0, np.int16)
        self._held_at = 0
        self._echoes: list[_Echo] = []
        self._sought: _Echo | None = None
        self._searched: Samples = self._held
        self._delay: int | None = None
        self._expects_echo = True

    def expect(self, sound: Sound) -> None:
        """The speaker has just begun this sound."""
        self._give_up()
        samples = np.frombuffer(sound.samples, np.int16, len(sound.samples) // 2)
        self._sought = _Echo(sound, samples, self._held_at + len(self._held))
        self._searched = samples[:0]

    def clean(self, pcm: bytes) -> tuple[bytes, bytes]:
        """The samples with the echo subtracted, and the same with what is left of it silenced.

        It holds samples back while it looks for a new sound's echo, and gives them later.
        """
        heard = np.frombuffer(pcm, np.int16)
        self._held = np.concatenate([self._held, heard])
        if self._sought and self._is_searching(self._sought, heard):
            return b"", b""
        self._echoes = [e for e in self._echoes if self._held_at < e.at + e.length + _TAIL]
        self.is_busy, self.is_only_echo = bool(self._echoes), False
        count = len(self._held) - len(self._held) % (_BLOCK if self._echoes else 1)
        ready, self._held = self._held[:count], self._held[count:]
        at, self._held_at = self._held_at, self._held_at + count
        if not (self._echoes and count):
            return ready.tobytes(), ready.tobytes()
        played = self._played(at + _LEAD, count)
        rest, missed_power = ready.astype(float), 0.0
        for block in (slice(start, start + _BLOCK) for start in range(0, count, _BLOCK)):
            rest[block] = self._filter.subtract(rest[block], played[block].astype(float))
            missed_power += self._filter.missed_power * _BLOCK / count
        subtracted = rest.clip(-32768, 32767).astype(np.int16)
        silenced = self._canceller.process(subtracted, played)
        self.is_only_echo = bool(np.var(rest) < _LEAST_EXCESS * missed_power)
        return subtracted.tobytes(), silenced.tobytes()

    def _is_searching(self, sought: _Echo, heard: Samples) -> bool:
        """Whether to hold back. That would only delay a headset, where there is no echo to find."""
        self._searched = np.concatenate([self._searched, heard])
        if (delay := find_delay(sought.samples, self._searched)) is not None:
            self._delay, self._expects_echo = delay, True
            self._place(sought, delay)
        elif len(self._searched) > (_MOST_SEARCHED if self._delay is None else _MOST_HELD):
            self._give_up()
        return bool(self._sought) and self._expects_echo and len(self._searched) <= _MOST_HELD

    def _give_up(self) -> None:
        """Someone may be talking over the sound, so its echo is taken to be where the last was."""
        if self._sought and self._delay is not None:
            self._place(self._sought, self._delay)
        elif self._sought:
            self._sought, self._expects_echo = None, False

    def _place(self, echo: _Echo, delay: int) -> None:
        echo.at += delay
        self._echoes.append(echo)
        self._sought = None

    def _played(self, at: int, count: int) -> Samples:
        played = np.zeros(count, np.int16)
        for echo in self._echoes:
            part = echo.samples[: echo.length][max(0, at - echo.at) : max(0, at + count - echo.at)]
            start = max(0, echo.at - at)
            played[start : start + len(part)] = part * echo.sound.volume
        return played


def find_delay(played: Samples, heard: Samples) -> int | None:
    """The samples by which `heard` follows `played`, or None until it clearly does.

    The delay is negative if the news of the sound came after its first echo.
    """
    # With little to go on, a chance peak can stand out, but not in the same place twice.
    delay = _clear_peak(played, heard)
    return delay if delay is not None and delay == _clear_peak(played, heard[:-_LEAD]) else None


def _clear_peak(played: Samples, heard: Samples) -> int | None:
    if len(heard) < _LEAST_MATCHED:
        return None
    size = 1 << (2 * len(heard)).bit_length()
    # Fading in and out keeps the two recordings' edges from matching each other.
    edges = np.minimum(np.hanning(len(heard)) * 30, 1)
    played = np.pad(played[: len(heard)], (0, max(0, len(heard) - len(played))))
    cross = np.fft.rfft(heard * edges, size) * np.fft.rfft(played * edges, size).conj()
    # With every pitch given the same weight, the direct path stands out as one sharp peak.
    match = np.abs(np.fft.irfft(cross / (np.abs(cross) + 1e-9), size))
    match = np.roll(match, _LEAST_MATCHED)[: len(heard)]
    best = int(match.argmax())
    return best - _LEAST_MATCHED if match[best] > _CLEAR_PEAK * np.sqrt(np.mean(match**2)) else None
