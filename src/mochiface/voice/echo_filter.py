"""Learns how the room changes the robot's sound, and subtracts that from the microphone's."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# How much of what it has learnt it expects to hold from one block to the next.
_STEADINESS = 0.9995
# Each later block of an echo is first guessed to be this much weaker.
_DECAY = 0.7


class EchoFilter:
    """A Kalman filter for each pitch, over an echo that lasts for `count` blocks of `size` samples.

    It learns less from a block the more else there is in it, so talk does not mislead it.
    `missed_power` is how much of the last block's echo it expects to have left behind.
    """

    def __init__(self, size: int, count: int) -> None:
        self.missed_power = 0.0
        self._size, self._last = size, np.zeros(size)
        self._played = np.zeros((count, size + 1), complex)
        self._room = np.zeros_like(self._played)
        self._doubt = np.outer(_DECAY ** np.arange(count), np.ones(size + 1))
        self._least_doubt = self._doubt / 1000
        self._other_sound = np.zeros(size + 1)

    def subtract(self, heard: Floats, played: Floats) -> Floats:
        """Takes one block of each. What was `played` must not come after its echo."""
        size, fft = self._size, np.fft
        self._played = np.roll(self._played, 1, axis=0)
        self._played[0], self._last = fft.rfft(np.concatenate([self._last, played])), played
        rest: Floats = heard - fft.irfft((self._room * self._played).sum(axis=0))[size:]

        error, power = fft.rfft(np.concatenate([np.zeros(size), rest])), np.abs(self._played) ** 2
        self._other_sound += (np.abs(error) ** 2 - self._other_sound) / 2
        missed = (self._doubt * power).sum(axis=0)
        self.missed_power = float(missed.sum()) / (2 * size**2)
        gain = self._doubt / (missed + 2 * self._other_sound + 1)
        self._room += fft.rfft(fft.irfft(gain * self._played.conj() * error)[:, :size], 2 * size)
        self._doubt *= _STEADINESS * (1 - gain * power / 4)
        self._doubt += (1 - _STEADINESS) * (np.abs(self._room) ** 2 + self._least_doubt)
        return rest
