"""Gives any synthesised speech the sound of a mode. The mouth then follows the result."""

from collections.abc import Callable

import numpy as np

from mochiface.audio.levels import Floats, evened, faded, to_pcm
from mochiface.audio.pitch import reshaped
from mochiface.audio.wav import SAMPLE_RATE, SAMPLES_PER_MS
from mochiface.packs.voices import VoiceSpec

# Transforms are quick on multiples of this.
_BLOCK = 1024


def styled(pcm: bytes, voice: VoiceSpec) -> bytes:
    """16-bit samples, at the common loudness."""
    samples: Floats = np.frombuffer(pcm, np.int16) / 32768
    size = 1.0
    if voice.size != 1:
        samples, size = _stretched(samples, voice.size)
    if (voice.pitch, voice.melody, voice.pace, size) != (0, 1, 1, 1):
        # Stretching has also lowered and slowed the speech, which is undone here.
        samples = reshaped(samples, 2 ** (voice.pitch / 12) * size, voice.melody, voice.pace * size)
    if voice.effect:
        samples = _EFFECTS[voice.effect](samples, voice.amount)
    return to_pcm(faded(evened(samples), 2, 10))


def _stretched(samples: Floats, factor: float) -> tuple[Floats, float]:
    """As a tape that is played slower, and the exact factor."""
    count = -(-len(samples) // _BLOCK) * _BLOCK
    longer = round(count * factor / 64) * 64
    stretched = np.fft.irfft(np.fft.rfft(samples, count), longer)
    return stretched[: round(len(samples) * longer / count)], longer / count


def _wave(samples: Floats, hertz: float) -> Floats:
    wave: Floats = np.sin(np.arange(len(samples)) * (2 * np.pi * hertz / SAMPLE_RATE))
    return wave


def _with_echoes(samples: Floats, echoes: dict[float, float]) -> Floats:
    """`echoes` gives the strength at each delay, in milliseconds."""
    result = np.pad(samples, (0, round(max(echoes) * SAMPLES_PER_MS)))
    for delay_ms, strength in echoes.items():
        start = round(delay_ms * SAMPLES_PER_MS)
        result[start : start + len(samples)] += strength * samples
    return result


def _metal(samples: Floats, amount: float) -> Floats:
    return _with_echoes(samples, {4.5 * count: (0.75 * amount) ** count for count in range(1, 7)})


def _buzz(samples: Floats, amount: float) -> Floats:
    return samples * (1 + amount * _wave(samples, 55))


def _room(samples: Floats, amount: float) -> Floats:
    delays_ms = (19, 29, 41, 53, 67, 79, 97)
    echoes = {float(ms): 0.45 * amount * (-0.78) ** at for at, ms in enumerate(delays_ms)}
    return _with_echoes(samples, echoes)


def _chorus(samples: Floats, amount: float) -> Floats:
    at, result = np.arange(len(samples)), samples
    for delay_ms, hertz in ((11, 0.9), (17, 1.4)):
        delays = (delay_ms + 1.2 * _wave(samples, hertz)) * SAMPLES_PER_MS
        result = result + 0.6 * amount * np.interp(at - delays, at, samples, left=0)
    return result


def _radio(samples: Floats, amount: float) -> Floats:
    hertz = np.arange(-63, 64) * 2 / SAMPLE_RATE
    band = (3600 * np.sinc(3600 * hertz) - 450 * np.sinc(450 * hertz)) * np.hanning(len(hertz))
    narrow = np.convolve(samples, band * 2 / SAMPLE_RATE)[63:-63]
    peak = max(float(np.abs(narrow).max()), 1e-9)
    driven: Floats = np.tanh(2 * narrow / peak) * peak * 0.7
    return amount * driven + (1 - amount) * samples


_EFFECTS: dict[str, Callable[[Floats, float], Floats]] = {
    "metal": _metal,
    "buzz": _buzz,
    "room": _room,
    "chorus": _chorus,
    "radio": _radio,
}
