"""A theme's pattern, which lies over the whole screen and does not move: dots, lines or grain."""

import numpy as np
from PIL import Image, ImageChops

from mochiface.core.model.frames import Shading

from .cels import Box

_GRAIN_SIDE_PX = 256
# A lamp that a shape half covers is more than half on.
_LAMP = bytes(round(level + max(level - 48, 0) * (255 - level) / 420) for level in range(256))


class Pattern:
    """`scale` is screen pixels to the design pixel."""

    def __init__(self, shading: Shading, size: tuple[int, int], scale: float) -> None:
        pitch = max(round(shading.pattern_size * scale), 2)
        self._cell = pitch if shading.pattern == "dots" else 1
        self._origin = size[0] // 2 % self._cell, size[1] // 2 % self._cell
        # From -1 to 1 across a cell, at each of its pixels.
        across = (2 * np.arange(pitch) + 1) / pitch - 1
        if shading.pattern == "dots":
            shade = np.clip((np.hypot(across, across[:, None]) - 0.95) * pitch / 2 + 0.5, 0, 1)
            if pitch < 4:  # Too few pixels for a disc, so they are squares with gaps.
                shade = np.pad(np.zeros((pitch - 1,) * 2), (0, 1), constant_values=0.7)
        elif shading.pattern == "lines":
            shade = (1 - np.cos(2 * np.pi * np.arange(pitch) / pitch))[:, None] ** 2 / 4
        else:
            noise = np.random.default_rng(0).random((2, _GRAIN_SIDE_PX, _GRAIN_SIDE_PX))
            fibres = sum(np.roll(noise[1], step, 1) for step in range(pitch)) / pitch
            shade = (noise[0] ** 3 + fibres) / 6
        repeat = np.rint(255 - 255 * shading.pattern_strength * shade).astype(np.uint8)
        rows = (np.arange(size[1]) - size[1] // 2) % repeat.shape[0]
        columns = (np.arange(size[0]) - size[0] // 2) % repeat.shape[1]
        self._light = Image.fromarray(repeat[rows][:, columns]).convert("RGB")

    def whole_cells(self, box: Box) -> Box:
        """The box, grown to the edges of the dots that it touches. It may leave the screen."""
        cell, (x, y) = self._cell, self._origin
        left, top, right, bottom = box
        return (
            left - (left - x) % cell,
            top - (top - y) % cell,
            right + (x - right) % cell,
            bottom + (y - bottom) % cell,
        )

    def over(self, tile: Image.Image, box: Box) -> Image.Image:
        """The tile of a box of whole cells, with the pattern on it. A dot has one colour."""
        if self._cell > 1:
            dots = tile.reduce(self._cell)
            # `point` would take longer to read its table than this takes in all.
            dots.frombytes(dots.tobytes().translate(_LAMP))
            tile = dots.resize(tile.size, Image.Resampling.NEAREST)
        return ImageChops.multiply(tile, self._light.crop(box))
