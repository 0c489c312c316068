"""Takes a chime's pitches out of the microphone's frames, so that speech under it is noticed.

An echo canceller cannot do this. Steady notes give it no delay to find, and it silences the speech.
"""

import numpy as np

from mochiface.voice.recording import FRAME_BYTES

_SIZE = FRAME_BYTES // 2
_WINDOW = np.hanning(_SIZE)
# Pitches that are over 25 dB weaker than the strongest are left alone.
_WEAKEST = 10 ** (-25 / 20)
# Without more of the pitches than this, speech would be harder to notice than it was.
_MOST_REMOVED = 1 / 4


class ChimeFilter:
    """For one chime. It leaves in a sound of many pitches, such as a purr."""

    def __init__(self, chime: bytes) -> None:
        samples = np.frombuffer(chime + bytes(-len(chime) % FRAME_BYTES), np.int16)
        strength = np.abs(np.fft.rfft(samples.reshape(-1, _SIZE) * _WINDOW)).max(axis=0, initial=0)
        is_removed = strength > strength.max() * _WEAKEST
        is_removed &= is_removed.mean() <= _MOST_REMOVED
        self._taps = np.roll(np.fft.irfft(~is_removed), _SIZE // 2) * _WINDOW

    def clean(self, before: bytes, frame: bytes) -> bytes:
        """Takes a frame and the one before it. What it gives is half a frame late."""
        filtered = np.convolve(np.frombuffer(before + frame, np.int16), self._taps, "valid")[1:]
        return filtered.clip(-32768, 32767).astype(np.int16).tobytes()
