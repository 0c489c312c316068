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

    # The xs and the ys, since a pair for each point would cost a board three times the memory.
    Points = tuple[list[int], list[int]]


def blob_columns(form: Form) -> tuple[list[int], int, int]:
    """A blob whose lengths are whole pixels. Its origin is the top left of its unturned box."""
    tops, bottoms = _edges(form)
    if form[11]:
        rest = form[0] - len(tops)
        return _turned(form, tops + tops[:rest][::-1], bottoms + bottoms[:rest][::-1])
    first = min(tops) + HALF - 1 >> 8
    columns = []
    # Most blobs are symmetrical, and need only their left half worked out.
    half = form[0] - len(tops)
    for i in range(len(tops)):
        top, bottom = tops[i], bottoms[i]
        row = top + (HALF - 1) >> 8
        count = (bottom + HALF >> 8) - row
        if count < 1:
            count = 1 if bottom - top >= HALF else 0
        columns.append((1 << count) - 1 << row - first)
    return columns + columns[:half][::-1], 0, first


def _edges(form: Form) -> tuple[list[int], list[int]]:
    """The top and bottom edge at the centre of each column, in fixed point.

    Those of a symmetrical blob stop at its middle.
    """
    width, height, pinch, bend, slope, lid, lid_slope, lid_curve, cheek, cheek_curve = form[:10]
    full = height * ONE
    reach = waist_reach(width * ONE, full, pinch * ONE) if pinch else 0
    insets: dict[int, list[int]] = {}
    for corner in form[10]:
        if corner not in insets:
            radius = min(width, height) * corner >> 1
            insets[corner] = _corner(min(radius, width * HALF - reach), radius, width)
    top_left, top_right, bottom_right, bottom_left = form[10]
    tops, bottoms = insets[top_left][:], [full - v for v in insets[bottom_left]]
    is_even = not (slope or lid_slope) and top_left == top_right and bottom_left == bottom_right
    if not is_even:
        tops += insets[top_right][: width // 2][::-1]
        bottoms += [full - v for v in insets[bottom_right][: width // 2][::-1]]
    if not any(form[2:10]):
        return tops, bottoms

    lid_middle, cheek_middle, width_squared = lid * ONE, full - cheek * ONE, width * width
    across = -1 - width
    for column in range(len(tops)):
        across += 2
        # A middle column follows its neighbours, or rounding could leave it as a notch or a nub.
        away = -across if across < 0 else across or 2
        square = away * away * ONE // width_squared or 1
        top, bottom = tops[column], bottoms[column]
        if reach and away * HALF < reach:
            waist = pinch * ease(ONE - away * HALF * ONE // reach)
            top, bottom = top + waist, bottom - waist
        lid_edge = lid_middle - lid_curve * square if lid_curve else lid_middle
        shift = bend * (square - HALF)
        if not is_even:
            lid_edge += lid_slope * across * ONE // width
            shift += slope * across * ONE // width
        cheek_edge = cheek_middle + cheek_curve * square if cheek_curve else cheek_middle
        tops[column] = (top if top > lid_edge else lid_edge) + shift
        bottoms[column] = (bottom if bottom < cheek_edge else cheek_edge) + shift
    return tops, bottoms


def _corner(across: int, down: int, width: int) -> list[int]:
    """How far a quarter ellipse lies inside its box, for each column up to the middle."""
    insets = [0] * ((width + 1) // 2)
    square = across * across
    for column in range(min(len(insets), across + HALF - 1 >> 8)):
        away = across - HALF - column * ONE
        insets[column] = down - _root(square - away * away) * down // across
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
    xs, ys, at = [0] * (2 * len(solid)), [0] * (2 * len(solid)), 0
    for edge, order, outward in ((tops, solid, -HALF), (bottoms, solid[::-1], HALF)):
        first, last = order[0], order[-1]
        for i in order:
            # The end columns reach half a pixel beyond their centres.
            nudge = outward if i == first else -outward if i == last else 0
            x, y = i * ONE + HALF + nudge - middle_x, edge[i] - middle_y
            x, y = x * cos - y * sin, x * sin + y * cos
            # As `_shrunk` does, without two calls for every point.
            xs[at] = (x + (ONE - 1) >> 8 if x < 0 else x >> 8) + middle_x
            ys[at] = (y + (ONE - 1) >> 8 if y < 0 else y >> 8) + middle_y
            at += 1
    left, top, width = _box(xs, ys, 0)
    columns = [0] * width
    _fill(columns, (xs, ys), left, top)
    # A curve that just grazes a row would leave a one-pixel nub.
    for i in range(1, width - 1 if len(solid) > 3 else 0):
        columns[i] &= columns[i - 1] | columns[i + 1]
    return columns, left, top


def glyph_columns(
    glyph: Glyph, scale_x: int, scale_y: int, angle: int
) -> tuple[list[int], list[int], int, int]:
    """The columns that a glyph lights, and any that it cuts out of what lies beneath."""
    scale = abs(scale_x) + abs(scale_y) >> 1
    # All but the last part are placed twice, since a board cannot hold those of a long text.
    ends: list[int] = []
    tops: list[int] = []
    widest = 0
    parts, last = glyph.parts, None
    for last in parts:
        xs, ys = _placed(last.points, scale_x, scale_y, angle)
        ends += min(xs), max(xs)
        ends, tops = [min(ends), max(ends)], [min(tops + [min(ys)])]
        widest = max(widest, _pen(last.pen, scale))
    if not ends:
        return [], [], 0, 0
    left, top, width = _box(ends, tops, widest)
    lit = [0] * width
    cut: list[int] = []
    for part in parts:
        points = (xs, ys) if part is last else _placed(part.points, scale_x, scale_y, angle)
        pen = _pen(part.pen, scale)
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
    count = len(flat) >> 1
    xs, ys = [0] * count, [0] * count
    for i in range(count):
        x, y = flat[2 * i] * scale_x, flat[2 * i + 1] * scale_y
        x, y = x >> 8 if x >= 0 else -(-x >> 8), y >> 8 if y >= 0 else -(-y >> 8)
        if angle:
            x, y = _shrunk(x * cos - y * sin), _shrunk(x * sin + y * cos)
        xs[i], ys[i] = x, y
    return xs, ys


def _shrunk(value: int) -> int:
    """Divides by ONE towards zero, so that mirror images stay mirror images."""
    return value >> 8 if value >= 0 else -(-value >> 8)


def _box(xs: list[int], ys: list[int], pen: int) -> tuple[int, int, int]:
    margin = pen // 2 + 2
    left, right = (min(xs) >> 8) - margin, (max(xs) >> 8) + margin
    return left, (min(ys) >> 8) - margin, right - left + 1


def _fill(columns: list[int], points: Points, left: int, top: int) -> None:
    """Even-odd fill: each edge flips every pixel above it in the columns that it crosses."""
    xs, ys = points
    x0, y0 = xs[-1], ys[-1]
    start = x0 + HALF - 1 >> 8
    for i in range(len(xs)):
        x1, y1 = xs[i], ys[i]
        end = x1 + HALF - 1 >> 8
        for column in range(start if start < end else end, end if start < end else start):
            y = y0 + (y1 - y0) * (column * ONE + HALF - x0) // (x1 - x0)
            columns[column - left] ^= (1 << (y + HALF >> 8) - top) - 1
        x0, y0, start = x1, y1, end


def _stroke(columns: list[int], points: Points, pen: int, left: int, top: int) -> None:
    """Drags a round pen along whole pixels, which keeps a thin line evenly thick."""
    nib = _nib(pen)
    left, top = left + pen // 2, top + pen // 2
    for x, y in _centre_line(points, HALF if pen & 1 else 0):
        x -= left
        y -= top
        for column in nib:
            columns[x] |= column << y
            x += 1


def _nib(pen: int) -> list[int]:
    nib = []
    for across in range(1 - pen, pen, 2):
        # The rows whose centres lie inside the circle, or else one.
        first = pen - _root(max(pen * pen - 2 - across * across, 0)) >> 1
        nib.append((1 << pen - 2 * first) - 1 << first or 1)
    return nib


def _centre_line(points: Points, bias: int) -> Iterator[tuple[int, int]]:
    """Where a line crosses the grid. An odd pen rides on pixel centres, an even one on corners."""
    (xs, ys), to_cell = points, HALF - bias
    for i in (0, -1):
        yield xs[i] + to_cell - (xs[i] < 0) >> 8, ys[i] + to_cell - (ys[i] < 0) >> 8
    for i in range(1, len(xs)):
        x0, y0 = xs[i - 1], ys[i - 1]
        x1, y1 = xs[i], ys[i]
        steep = abs(y1 - y0) > abs(x1 - x0)
        if steep:
            x0, y0 = y0, x0
            x1, y1 = y1, x1
        if x0 > x1:
            x0, x1 = x1, x0
            y0, y1 = y1, y0
        elif x0 == x1:
            continue
        for along in range(x0 - bias + (ONE - 1) >> 8, (x1 - bias >> 8) + 1):
            beside = y0 + (y1 - y0) * (along * ONE + bias - x0) // (x1 - x0)
            beside = beside + to_cell - (beside < 0) >> 8
            yield (beside, along) if steep else (along, beside)
