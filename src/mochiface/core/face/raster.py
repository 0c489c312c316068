"""Rasterises one shape at one bit a pixel, as a list of columns whose low bit is the top row.

Each function returns its box's left and top too, in pixels from the shape's own origin.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from ..model.frames import CUT, waist_reach
from ..model.numbers import HALF, ONE, cosine, ease, sine

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..model.frames import Form, Glyph

    Points = list[tuple[int, int]]


def blob_columns(form: Form) -> tuple[list[int], int, int]:
    """A blob whose lengths are whole pixels. Its origin is the top left of its unturned box."""
    tops, bottoms = _edges(form)
    if form[11]:
        return _turned(form, tops, bottoms)
    first = min(tops) + HALF - 1 >> 8
    columns = []
    # Most blobs are symmetrical, and need only their left half worked out.
    half = form[0] // 2 if tops == tops[::-1] and bottoms == bottoms[::-1] else 0
    for top, bottom in zip(tops[: form[0] - half], bottoms):
        row = top + HALF - 1 >> 8
        count = (bottom + HALF >> 8) - row
        if count < 1:
            count = 1 if bottom - top >= HALF else 0
        columns.append((1 << count) - 1 << row - first)
    return columns + columns[:half][::-1], 0, first


def _edges(form: Form) -> tuple[list[int], list[int]]:
    """The top and bottom edge at the centre of each column, in fixed point."""
    width, height, pinch, bend, slope, lid, lid_slope, lid_curve, cheek, cheek_curve = form[:10]
    full = height * ONE
    reach = waist_reach(width * ONE, full, pinch * ONE) if pinch else 0
    insets: dict[int, list[int]] = {}
    for corner in form[10]:
        if corner not in insets:
            radius = min(width, height) * corner >> 1
            insets[corner] = _corner(min(radius, width * HALF - reach), radius, width)
    top_left, top_right, bottom_right, bottom_left = (insets[corner] for corner in form[10])
    half = width // 2
    tops = top_left[: width - half] + list(reversed(top_right[:half]))
    bottoms = [full - v for v in bottom_left]
    bottoms += (bottoms if bottom_right is bottom_left else [full - v for v in bottom_right])[
        :half
    ][::-1]
    if not any(form[2:10]):
        return tops, bottoms

    lid_middle, cheek_middle, width_squared = lid * ONE, full - cheek * ONE, width * width
    is_even = not (slope or lid_slope) and top_left is top_right and bottom_left is bottom_right
    for column in range(width - half if is_even else width):
        across = 2 * column + 1 - width
        # A middle column follows its neighbours, or rounding could leave it as a notch or a nub.
        away = abs(across) or 2
        square = away * away * ONE // width_squared or 1
        top, bottom = tops[column], bottoms[column]
        if reach and away * HALF < reach:
            waist = pinch * ease(ONE - away * HALF * ONE // reach)
            top, bottom = top + waist, bottom - waist
        lid_edge, shift = lid_middle - lid_curve * square, bend * (square - HALF)
        if not is_even:
            lid_edge += lid_slope * across * ONE // width
            shift += slope * across * ONE // width
        cheek_edge = cheek_middle + cheek_curve * square
        tops[column] = (top if top > lid_edge else lid_edge) + shift
        bottoms[column] = (bottom if bottom < cheek_edge else cheek_edge) + shift
    if is_even:
        tops[width - half :] = list(reversed(tops[:half]))
        bottoms[width - half :] = list(reversed(bottoms[:half]))
    return tops, bottoms


def _corner(across: int, down: int, width: int) -> list[int]:
    """How far a quarter ellipse lies inside its box, for each column up to the middle."""
    insets = [0] * ((width + 1) // 2)
    for column in range(len(insets)):
        away = across - column * ONE - HALF
        if away <= 0:
            break
        insets[column] = down - _root(across * across - away * away) * down // across
    return insets


def _whole_root(square: int) -> int:
    root = int(math.sqrt(square))
    # A single-precision root can be one out, and a board must draw the same pixels.
    return root - (root * root > square) + ((root + 1) * (root + 1) <= square)


# CPython has an exact one, which is quicker.
_root = getattr(math, "isqrt", _whole_root)


def _turned(form: Form, tops: list[int], bottoms: list[int]) -> tuple[list[int], int, int]:
    middle_x, middle_y = form[0] * HALF, form[1] * HALF
    solid = [i for i in range(form[0]) if bottoms[i] > tops[i]]
    if not solid:
        return [], 0, 0
    cos, sin = cosine(form[11]), sine(form[11])
    points = []
    for edge, order, outward in ((tops, solid, -HALF), (bottoms, solid[::-1], HALF)):
        first, last = order[0], order[-1]
        for i in order:
            # The end columns reach half a pixel beyond their centres.
            nudge = outward if i == first else -outward if i == last else 0
            x, y = i * ONE + HALF + nudge - middle_x, edge[i] - middle_y
            x, y = x * cos - y * sin, x * sin + y * cos
            # As `_shrunk` does, without two calls for every point.
            x, y = x + ONE - 1 if x < 0 else x, y + ONE - 1 if y < 0 else y
            points.append(((x >> 8) + middle_x, (y >> 8) + middle_y))
    left, top, width = _box(_corners(points), 0)
    columns = [0] * width
    _fill(columns, points, left, top)
    # A curve that just grazes a row would leave a one-pixel nub.
    for i in range(1, width - 1 if len(solid) > 3 else 0):
        columns[i] &= columns[i - 1] | columns[i + 1]
    return columns, left, top


def glyph_columns(
    glyph: Glyph, scale_x: int, scale_y: int, angle: int
) -> tuple[list[int], list[int], int, int]:
    """The columns that a glyph lights, and any that it cuts out of what lies beneath."""
    scale = abs(scale_x) + abs(scale_y) >> 1
    # Parts are placed one at a time, and so twice, since a board cannot hold those of a long text.
    corners: Points = []
    widest = 0
    for part in glyph.parts:
        corners = _corners(corners + _placed(part.points, scale_x, scale_y, angle))
        widest = max(widest, _pen(part.pen, scale))
    if not corners:
        return [], [], 0, 0
    left, top, width = _box(corners, widest)
    lit = [0] * width
    cut: list[int] = []
    for part in glyph.parts:
        points, pen = _placed(part.points, scale_x, scale_y, angle), _pen(part.pen, scale)
        if pen and part.ink != CUT:
            _stroke(lit, points, pen, left, top)
            continue
        columns = [0] * width
        if pen:
            _stroke(columns, points, pen, left, top)
        else:
            _fill(columns, points, left, top)
        if part.ink == CUT and not cut:
            cut = [0] * width
        for i in range(width):
            if part.ink == CUT:
                lit[i] &= ~columns[i]
                cut[i] |= columns[i]
            else:
                lit[i] |= columns[i]
    return lit, cut, left, top


def _pen(width: int, scale: int) -> int:
    return max(width * scale + HALF * ONE >> 16, 1) if width else 0


def _placed(flat: Sequence[int], scale_x: int, scale_y: int, angle: int) -> Points:
    cos, sin = cosine(angle), sine(angle)
    points = []
    for i in range(0, len(flat), 2):
        x, y = flat[i] * scale_x, flat[i + 1] * scale_y
        x, y = x >> 8 if x >= 0 else -(-x >> 8), y >> 8 if y >= 0 else -(-y >> 8)
        if angle:
            x, y = _shrunk(x * cos - y * sin), _shrunk(x * sin + y * cos)
        points.append((x, y))
    return points


def _shrunk(value: int) -> int:
    """Divides by ONE towards zero, so that mirror images stay mirror images."""
    return value >> 8 if value >= 0 else -(-value >> 8)


def _corners(points: Points) -> Points:
    """Two points that reach as far left, right and up as all of these."""
    left, top = points[0]
    right = left
    for x, y in points:
        if x < left:
            left = x
        elif x > right:
            right = x
        if y < top:
            top = y
    return [(left, top), (right, top)]


def _box(corners: Points, pen: int) -> tuple[int, int, int]:
    margin = pen // 2 + 2
    left, right = (corners[0][0] >> 8) - margin, (corners[1][0] >> 8) + margin
    return left, (corners[0][1] >> 8) - margin, right - left + 1


def _fill(columns: list[int], points: Points, left: int, top: int) -> None:
    """Even-odd fill: each edge flips every pixel above it in the columns that it crosses."""
    x0, y0 = points[-1]
    start = x0 + HALF - 1 >> 8
    for x1, y1 in points:
        end = x1 + HALF - 1 >> 8
        for column in range(start if start < end else end, end if start < end else start):
            y = y0 + (y1 - y0) * (column * ONE + HALF - x0) // (x1 - x0)
            columns[column - left] ^= (1 << (y + HALF >> 8) - top) - 1
        x0, y0, start = x1, y1, end


def _stroke(columns: list[int], points: Points, pen: int, left: int, top: int) -> None:
    """Drags a round pen along whole pixels, which keeps a thin line evenly thick."""
    nib = []
    for column in range(pen):
        across = 2 * column + 1 - pen
        rows = [r for r in range(pen) if across**2 + (2 * r + 1 - pen) ** 2 <= pen * pen - 2]
        nib.append(sum(1 << row for row in rows) or 1)
    for x, y in _centre_line(points, HALF if pen & 1 else 0):
        x -= pen // 2 + left
        y -= pen // 2 + top
        for column in nib:
            columns[x] |= column << y
            x += 1


def _centre_line(points: Points, bias: int) -> Iterator[tuple[int, int]]:
    """Where a line crosses the grid. An odd pen rides on pixel centres, an even one on corners."""

    def cell(value: int) -> int:
        return value - bias + HALF - (value < 0) >> 8

    for x, y in (points[0], points[-1]):
        yield cell(x), cell(y)
    for (x0, y0), (x1, y1) in zip(points, points[1:]):
        steep = abs(y1 - y0) > abs(x1 - x0)
        if steep:
            x0, y0, x1, y1 = y0, x0, y1, x1
        if x0 > x1:
            x0, y0, x1, y1 = x1, y1, x0, y0
        for along in range(
            x0 - bias + ONE - 1 >> 8, (x1 - bias >> 8) + 1 if x1 > x0 else -ONE * ONE
        ):
            beside = cell(y0 + (y1 - y0) * (along * ONE + bias - x0) // (x1 - x0))
            yield (beside, along) if steep else (along, beside)
