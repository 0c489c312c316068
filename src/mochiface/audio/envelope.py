"""Measures a sound for the mouth."""

import numpy as np

from mochiface.audio.levels import FRAME, FRAME_MS, Floats, frame_levels_db
from mochiface.audio.wav import SAMPLE_RATE

# The mouth is shut at the first level, and wide open at the second.
_SHUT_DB, _WIDE_DB = -42, -12
# Rounded lips give a dark sound and spread ones a bright one. These are the limits of its centre.
_ROUND_BELOW_HZ, _WIDE_ABOVE_HZ = 950, 1700
_VOWEL_BAND_HZ = (200, 3600)
_STEADY_FRAMES = 5


class Envelope:
    """How far the mouth is open, from 0 to 1, and its shape, at each moment of a clip."""

    def __init__(self, pcm: bytes) -> None:
        samples = np.frombuffer(pcm, np.int16) / 32768
        levels = frame_levels_db(samples)
        self._shapes = _shapes(samples)
        self._openness = np.clip((levels - _SHUT_DB) / (_WIDE_DB - _SHUT_DB), 0, 1)

    def at(self, at_ms: int) -> float:
        frame = at_ms // FRAME_MS
        return float(self._openness[frame]) if frame < len(self._openness) else 0.0

    def shape_at(self, at_ms: int) -> int:
        """-1 for round, as in "oo", 1 for wide, as in "ee", and otherwise 0."""
        frame = at_ms // FRAME_MS
        return self._shapes[frame] if frame < len(self._shapes) else 0


def _shapes(samples: Floats) -> list[int]:
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
    if not len(frames):
        return []
    hertz = np.fft.rfftfreq(FRAME, 1 / SAMPLE_RATE)
    band = (hertz >= _VOWEL_BAND_HZ[0]) & (hertz <= _VOWEL_BAND_HZ[1])
    # A voice falls away towards the treble whatever it says, and the weights undo that.
    power = np.abs(np.fft.rfft(frames * np.hanning(FRAME))[:, band] * hertz[band]) ** 2
    window = np.ones(_STEADY_FRAMES)
    total = np.convolve(power.sum(axis=1), window)[_STEADY_FRAMES // 2 :]
    moment = np.convolve(power @ hertz[band], window)[_STEADY_FRAMES // 2 :]
    shapes = (moment > _WIDE_ABOVE_HZ * total).astype(int) - (moment < _ROUND_BELOW_HZ * total)
    return [int(shape) for shape in shapes[: len(frames)]]
