"""The soft light around a shape."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_REACH = 8.0  # In design pixels. The light has died away to nothing here, so no box shows.
_CELL = 2.0  # In design pixels. Light this soft loses nothing on a coarse grid.


def halo(mask: Image.Image, scale: float, strength: float) -> tuple[Image.Image, int]:
    """A blur of the mask, and the margin in pixels by which it is larger on each side."""
    cell_px = max(1, round(_CELL * scale))
    reach_cells = max(1.5, _REACH * scale / cell_px)
    coarse = mask.reduce(cell_px)
    levels = np.frombuffer(coarse.tobytes(), np.uint8).reshape(coarse.height, coarse.width)
    down = _spreading(mask.height, cell_px, reach_cells)
    across = _spreading(mask.width, cell_px, reach_cells)
    light = (down @ levels @ across.T * strength + 0.5).astype(np.uint8)
    rows, columns = light.shape
    glow = Image.frombytes("L", (columns, rows), light.data).resize(
        (columns * cell_px, rows * cell_px), Image.Resampling.BILINEAR
    )
    return glow, (columns - coarse.width) // 2 * cell_px


def halo_color(color: tuple[int, int, int]) -> tuple[int, int, int]:
    """A deeper shade of the same hue. A pale colour fades through grey, which looks like smoke."""
    brightest = max(color) ** 2 or 1
    red, green, blue = color
    return red**3 // brightest, green**3 // brightest, blue**3 // brightest


@lru_cache(maxsize=256)
def _spreading(length_px: int, cell_px: int, reach_cells: float) -> NDArray[np.float32]:
    """The matrix that blurs a line of cells into a longer one."""
    margin = int(reach_cells)
    starts_px = np.arange(0, length_px, cell_px)
    # The last cell may be a part of one. Weighing it as such keeps the light symmetrical.
    shares = np.minimum(length_px - starts_px, cell_px) / cell_px
    centres = starts_px / cell_px + (shares - 1) / 2
    gaps = np.arange(-margin, len(centres) + margin)[:, None] - centres
    weights = np.maximum(1 - (gaps / reach_cells) ** 2, 0) ** 3
    spreading: NDArray[np.float32] = (weights * shares / weights.sum(axis=0)).astype(np.float32)
    return spreading
