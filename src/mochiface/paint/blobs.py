"""Anti-aliased blobs, from the distance of each pixel to the outline.

Lengths here are in screen pixels. An upright blob keeps x as a row and y as a column, so whatever
depends on x alone is worked out once for each column.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mochiface.core.model.frames import waist_reach
from mochiface.core.model.numbers import ONE, TURN

if TYPE_CHECKING:
    from mochiface.core.model.frames import Form

Field = NDArray[np.floating[Any]]  # In single precision, which is twice as fast.

# How far the rounding reaches where a lid or a cheek meets the outline, in design pixels.
_SOFTNESS = 5.0
_TINY = 1e-3


class Cover(NamedTuple):
    """How much of each pixel a shape covers, from 0 to 255, and where its top left corner is."""

    levels: NDArray[np.uint8]
    left: int
    top: int


def blob_cover(form: Form, scale: float, x_px: float = 0, y_px: float = 0) -> Cover:
    """The blob centred on `x_px`, `y_px`, at `scale` screen pixels to the design pixel."""
    unit = scale / ONE
    width, height, _, bend, slope, lid, lid_slope, lid_curve, cheek, cheek_curve = (
        length * unit for length in form[:10]
    )
    turn = form[11] * math.tau / TURN
    left, top, x, y = _grid(width / 2, (height + abs(bend)) / 2 + abs(slope), turn, x_px, y_px)

    u = x * (2 / width)
    u_squared = u * u
    tilt: Field | float = 0.0  # How steeply the columns slide down, for each step to the right.
    if bend or slope:
        y = y - (bend * (u_squared - 0.5) + slope * u)
        tilt = u * (4 * bend / width) + 2 * slope / width
    distance = _outline_distance(form, unit, x, y, tilt)

    thickness: Field | float = height
    cuts: list[tuple[Field, Field, Field]] = []
    if lid or lid_slope or lid_curve:
        depth: Field = lid + lid_slope * u - lid_curve * u_squared
        steepness: Field = tilt + (2 * lid_slope / width - u * (4 * lid_curve / width))
        cuts.append((depth, depth - height / 2 - y, steepness))
    if cheek or cheek_curve:
        depth = cheek - cheek_curve * u_squared
        cuts.append((depth, depth - height / 2 + y, tilt + u * (4 * cheek_curve / width)))
    for depth, _, _ in cuts:
        thickness = thickness - np.maximum(depth, 0)
    for depth, beyond, steepness in cuts:
        # A cut that only grazes, or leaves only a sliver, must not eat more than it was asked to.
        reach = np.minimum(np.minimum(2 * depth, 0.7 * thickness), _SOFTNESS * scale)
        beyond /= np.sqrt(1 + steepness * steepness)
        distance = _soft_maximum(distance, beyond, np.maximum(reach, _TINY))

    # A shape thinner than a pixel fades away, since it cannot get any narrower.
    fullest = np.minimum(np.maximum(thickness, 0), 1) * min(width, 1) if cuts else min(height, 1)
    levels = 128 - 255 * distance
    np.minimum(levels, 255 * fullest, out=levels)
    return Cover(np.maximum(levels, 0, out=levels).astype(np.uint8), left, top)


def union(covers: list[Cover]) -> Cover:
    """One shape from several, with no seam where they overlap or abut."""
    left, top = min(cover.left for cover in covers), min(cover.top for cover in covers)
    width = max(cover.left + cover.levels.shape[1] for cover in covers) - left
    height = max(cover.top + cover.levels.shape[0] for cover in covers) - top
    most = np.zeros((height, width), np.uint8)
    total = np.zeros((height, width), np.uint8)
    for levels, x, y in covers:
        area = np.s_[y - top : y - top + len(levels), x - left : x - left + levels.shape[1]]
        np.maximum(most[area], levels, out=most[area])
        total[area] += np.minimum(levels, ~total[area])
    # Edges that face each other across a pixel add up. Edges that lie on each other do not.
    between = np.minimum(np.minimum(most[:, :-2], most[:, 2:]), total[:, 1:-1])
    np.maximum(most[:, 1:-1], between, out=most[:, 1:-1])
    # Snapping can leave abutting edges a hair apart, which dims the two pixels beside the join.
    around = np.minimum(most[:, :-3], most[:, 3:])
    around *= np.minimum(most[:, 1:-2], most[:, 2:-1]) > 96
    for side in (most[:, 1:-2], most[:, 2:-1]):
        np.maximum(side, around, out=side)
    return Cover(most, left, top)


def _grid(
    half_width: float, half_height: float, turn: float, x_px: float, y_px: float
) -> tuple[int, int, Field, Field]:
    """The corner of the pixels that a turned box touches, and their centres in its own axes."""
    cos, sin = math.cos(turn), math.sin(turn)
    reach_x = half_width * abs(cos) + half_height * abs(sin)
    reach_y = half_width * abs(sin) + half_height * abs(cos)
    left, top = math.floor(x_px - reach_x), math.floor(y_px - reach_y)
    x = np.arange(left + 0.5 - x_px, reach_x + 0.5, dtype=np.float32)
    y = np.arange(top + 0.5 - y_px, reach_y + 0.5, dtype=np.float32)[:, None]
    if turn:
        x, y = x * cos + y * sin, y * cos - x * sin
    return left, top, x, y


def _outline_distance(form: Form, unit: float, x: Field, y: Field, tilt: Field | float) -> Field:
    """The distance to the pinched, round-cornered box. It is negative inside."""
    width, height, pinch, corners = form[0] * unit, form[1] * unit, form[2] * unit, form[10]
    shortest = min(width, height) / 2
    # Even a square corner needs a little roundness, to tell which way its edges face.
    radii = [max(shortest * corner / ONE, min(shortest, 1)) for corner in corners]
    radius: Field | float = radii[0]
    if len(set(radii)) > 1:
        pair = np.array(radii, np.float32)
        upper, lower = np.where(x < 0, pair[0], pair[1]), np.where(x < 0, pair[3], pair[2])
        radius = np.where(y < 0, upper, lower)

    from_axis = np.abs(x)
    across = from_axis - (width / 2 - radius)
    down = np.abs(y) - (height / 2 - radius)
    narrowing: Field | float = 1.0
    drift = None  # How fast `down` grows with x.
    if not isinstance(tilt, float):
        drift = np.sign(-y) * tilt
    if pinch and (reach := waist_reach(form[0], form[1], form[2]) * unit):
        narrowing = np.maximum(radius / (width / 2 - reach), np.float32(1))
        across = (from_axis - width / 2) * narrowing + radius
        inward = np.maximum(1 - from_axis / reach, 0)
        down = down + pinch * inward * inward * (3 - 2 * inward)
        waist = np.sign(x) * inward * (inward - 1) * (6 * pinch / reach)
        drift = waist if drift is None else drift + waist

    out_x, out_y = np.maximum(across, 0), np.maximum(down, _TINY)
    out = np.sqrt(out_x * out_x + out_y * out_y)
    distance: Field = np.minimum(np.maximum(across, down), 0)
    distance += out
    distance -= radius
    if drift is not None:
        # Sliding the columns stretches distances. Dividing by the gradient keeps the edge even.
        sideways = np.copysign(out_x, x) * narrowing + out_y * drift
        distance *= out / np.sqrt(sideways * sideways + out_y * out_y)
    return distance


def _soft_maximum(a: Field, b: Field, reach: Field) -> Field:
    """Intersects two shapes, and rounds the corners between them."""
    near: Field = np.maximum(reach - np.abs(a - b), 0)
    near *= near
    near *= 0.25 / reach
    near += np.maximum(a, b)
    return near
