"""One palette for a whole animation, so that a colour never changes from frame to frame."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_MOST_CANDIDATES = 20_000
_MERGE_AT = 64
_BATCH = 16_384

_Census = tuple[NDArray[np.uint32], NDArray[np.float64]]


class SharedPalette:
    """At most `most` colours of the given pictures, as RGB triples in `colors`.

    The commonest colour comes first. Flat areas keep their exact colour, and nothing is dithered.
    """

    def __init__(self, pictures: Iterable[Image.Image], most: int) -> None:
        packed, counts = _census(pictures)
        points = _unpacked(packed)
        commonest = np.argsort(-counts, kind="stable")[:_MOST_CANDIDATES]
        chosen = _spread(points[commonest], counts[commonest], most)
        self.colors = chosen.astype(np.uint8).tobytes()
        # Pillow's own mapping drops two bits of each channel, which would tint a flat background.
        self._nearest = np.zeros(1 << 24, np.uint8)
        lengths = (chosen**2).sum(axis=1)
        for start in range(0, len(packed), _BATCH):
            batch = slice(start, start + _BATCH)
            self._nearest[packed[batch]] = (lengths - 2 * points[batch] @ chosen.T).argmin(axis=1)

    def indexed(self, picture: Image.Image) -> Image.Image:
        """One of the given pictures, in mode "L", each level being a place in the palette."""
        return Image.frombytes("L", picture.size, self._nearest.take(_packed(picture)).tobytes())


def _packed(picture: Image.Image) -> NDArray[np.uint32]:
    packed: NDArray[np.uint32] = np.frombuffer(picture.tobytes("raw", "RGBX"), "<u4") & 0xFFFFFF
    return packed


def _unpacked(packed: NDArray[np.uint32]) -> NDArray[np.float32]:
    return np.stack([packed & 255, packed >> 8 & 255, packed >> 16], axis=1).astype(np.float32)


def _census(pictures: Iterable[Image.Image]) -> _Census:
    parts: list[_Census] = []
    for picture in pictures:
        colors, counts = np.unique(_packed(picture), return_counts=True)
        parts.append((colors, counts.astype(np.float64)))
        if len(parts) == _MERGE_AT:
            parts = [_merged(parts)]
    return _merged(parts)


def _merged(parts: list[_Census]) -> _Census:
    colors, places = np.unique(np.concatenate([part[0] for part in parts]), return_inverse=True)
    counts = np.bincount(places, np.concatenate([part[1] for part in parts]))
    return colors, counts.astype(np.float64)


def _spread(
    points: NDArray[np.float32], counts: NDArray[np.float64], most: int
) -> NDArray[np.float32]:
    """Takes, each time, the colour that is worst served so far.

    A colour weighs the fourth root of its area. By area itself the glow would take every place,
    and a small heart or tear would get none.
    """
    weights = counts**0.25
    gaps = np.full(len(points), np.inf)
    chosen = [0]
    while len(chosen) < min(most, len(points)):
        gaps = np.minimum(gaps, ((points - points[chosen[-1]]) ** 2).sum(axis=1))
        chosen.append(int((gaps * weights).argmax()))
    return points[chosen]
