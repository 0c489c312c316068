"""Measures and sets how loud a clip is. Samples are floats, with full scale at 1."""

import numpy as np
from numpy.typing import NDArray

from mochiface.audio.wav import SAMPLES_PER_MS

Floats = NDArray[np.floating]

FRAME_MS = 20
FRAME = FRAME_MS * SAMPLES_PER_MS
TARGET_DB = -18.0
CEILING_DB = -1.0
SILENCE_DB = -120.0
_ACTIVE_DB = 20


def frame_levels_db(samples: Floats) -> Floats:
    """The level of each 20 ms, counting a last shorter frame.

    Each frame's own mean is left out, so that an offset or a slow rumble is not taken for sound.
    """
    whole = len(samples) // FRAME * FRAME
    power = samples[:whole].reshape(-1, FRAME).var(axis=1)
    if whole < len(samples):
        power = np.append(power, samples[whole:].var())
    levels: Floats = 10 * np.log10(np.maximum(power, 10 ** (SILENCE_DB / 10)))
    return levels


def loudness_db(samples: Floats) -> float:
    """The RMS level while the clip sounds, so pauses do not count. LUFS needs longer clips."""
    # Overlapping frames, so that a very short sound measures the same wherever it falls.
    levels = np.concatenate([frame_levels_db(samples[at:]) for at in range(0, FRAME, FRAME // 4)])
    active = levels[levels >= levels.max() - _ACTIVE_DB]
    return float(10 * np.log10(np.mean(10 ** (active / 10))))


def evened(samples: Floats) -> Floats:
    """The clip at the common level, or as near as it gets with its peaks under the ceiling."""
    peak = max(float(np.abs(samples).max()), 1e-9)
    gain = min(10 ** ((TARGET_DB - loudness_db(samples)) / 20), 10 ** (CEILING_DB / 20) / peak)
    return samples * gain


def faded(samples: Floats, in_ms: float, out_ms: float) -> Floats:
    """The clip rising from zero and sinking back to it. Fades that do not fit shrink together."""
    scale = min(SAMPLES_PER_MS, len(samples) / (in_ms + out_ms))
    rise, fall = int(in_ms * scale), int(out_ms * scale)
    result = samples.copy()
    result[:rise] *= np.sin(np.linspace(0, np.pi / 2, rise)) ** 2
    result[len(result) - fall :] *= np.cos(np.linspace(0, np.pi / 2, fall)) ** 2
    return result


def to_pcm(samples: Floats) -> bytes:
    """16-bit samples. Anything past full scale is held there rather than wrapped around."""
    return np.clip(np.rint(samples * 32768), -32768, 32767).astype(np.int16).tobytes()
