"""Measures a sound for the mouth."""

import numpy as np

from mochiface.audio.levels import FRAME_MS, frame_levels_db

# The mouth is shut at the first level, and wide open at the second.
_SHUT_DB, _WIDE_DB = -42, -12


class Envelope:
    """How far the mouth is open, from 0 to 1, at each moment of a clip."""

    def __init__(self, pcm: bytes) -> None:
        levels = frame_levels_db(np.frombuffer(pcm, np.int16) / 32768)
        self._openness = np.clip((levels - _SHUT_DB) / (_WIDE_DB - _SHUT_DB), 0, 1)

    def at(self, at_ms: int) -> float:
        frame = at_ms // FRAME_MS
        return float(self._openness[frame]) if frame < len(self._openness) else 0.0
