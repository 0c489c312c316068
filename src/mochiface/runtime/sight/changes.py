"""What keeps seeing cheap: where the picture has changed, and how soon to search it again."""

import math

import numpy as np
from PIL import Image

from .detector import Box

_CELL = 8  # Averaging this many pixels each way removes a sensor's noise.
_LEAST_CHANGE = 8
_MARGIN = 4 * _CELL
_FREE_SEARCHES = 2
_FORGET_MS = 20_000


class Changes:
    """Compares pictures of one size. A slow change counts once it has added up."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size = size
        shape = (math.ceil(size[1] / _CELL), math.ceil(size[0] / _CELL))
        self._known = np.full(shape, -255, np.int16)
        self._latest = np.zeros(shape, bool)
        self._unsearched = np.zeros(shape, bool)

    @property
    def share(self) -> float:
        """How much of the latest picture changed."""
        return float(self._latest.mean())

    @property
    def has_unsearched(self) -> bool:
        return bool(self._unsearched.any())

    def add(self, picture: Image.Image) -> None:
        cells = np.asarray(picture.reduce(_CELL), np.int16)
        self._latest = abs(cells - self._known) >= _LEAST_CHANGE
        self._known[self._latest] = cells[self._latest]
        self._unsearched |= self._latest

    def touch(self, box: Box) -> bool:
        """Whether the latest picture changed anywhere in the box."""
        left, top, right, bottom = (max(edge // _CELL, 0) for edge in box)
        return bool(self._latest[top : bottom + 1, left : right + 1].any())

    def take_unsearched(self) -> Box | None:
        """A box around all that has changed since the last call."""
        rows, columns = np.nonzero(self._unsearched)
        if not rows.size:
            return None
        self._unsearched[:] = False
        return (
            max(int(columns.min()) * _CELL - _MARGIN, 0),
            max(int(rows.min()) * _CELL - _MARGIN, 0),
            min(int(columns.max() + 1) * _CELL + _MARGIN, self.size[0]),
            min(int(rows.max() + 1) * _CELL + _MARGIN, self.size[1]),
        )


class SearchPace:
    """After a calm spell searches may come at once, and then ever further apart."""

    def __init__(self) -> None:
        self._effort = 0.0  # In whole pictures, fading with time.
        self._searched_ms = 0

    def wait_ms(self, now_ms: int, longest_ms: int) -> int:
        gap_ms = min(round(200 * max(self._effort - _FREE_SEARCHES, 0) ** 2), longest_ms)
        return max(self._searched_ms + gap_ms - now_ms, 0)

    def count(self, share: float, now_ms: int) -> None:
        """Notes a search of that share of the picture."""
        self._effort = self._effort * math.exp((self._searched_ms - now_ms) / _FORGET_MS) + share
        self._searched_ms = now_ms
