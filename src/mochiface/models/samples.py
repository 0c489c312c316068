"""Brings synthesised speech to the robot's format."""

import numpy as np

from mochiface.audio.levels import FRAME, Floats, evened, faded, frame_levels_db, to_pcm
from mochiface.audio.wav import SAMPLE_RATE

_TRIM_DB = 40
_SILENT_DB = -70


def voiced(samples: Floats, rate: int) -> bytes:
    """At the common loudness, with no silence around it: the reply starts and ends on a sound."""
    if len(samples) < rate // 50:
        return b""
    if rate != SAMPLE_RATE:
        # Whole blocks keep the ratio exact and the transform quick.
        padded = np.pad(samples, (0, -len(samples) % (rate // np.gcd(rate, 2))))
        count = len(padded) * SAMPLE_RATE // rate
        samples = np.fft.irfft(np.fft.rfft(padded), count) * (SAMPLE_RATE / rate)
    levels = frame_levels_db(samples)
    loud = np.flatnonzero(levels > max(levels.max() - _TRIM_DB, _SILENT_DB))
    if not len(loud):
        return b""
    kept = samples[max(0, loud[0] - 1) * FRAME : (loud[-1] + 2) * FRAME]
    return to_pcm(faded(evened(kept), 5, 15))
