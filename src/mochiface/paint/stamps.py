"""Anti-aliased glyphs, drawn on a finer grid and averaged down."""

import math
from collections.abc import Iterator
from itertools import groupby

from PIL import Image, ImageDraw

from mochiface.core.model.frames import Glyph
from mochiface.core.model.numbers import ONE

Point = tuple[float, float]
Stroke = tuple[list[Point], float]

_FINE_GRID_PX = 4_000_000


def stamp_masks(
    glyph: Glyph, scale_x: float, scale_y: float, turn: float, origin: Point, reach_px: int
) -> Iterator[tuple[int, Image.Image, int, int]]:
    """Gives `(ink, mask, left, top)` for each run of parts in one ink, lowest first.

    Scales are in screen pixels to the glyph's unit, and `turn` is in radians. Nothing further
    than `reach_px` from the origin is drawn, and no line is thinner than a pixel.
    """
    cos, sin = math.cos(turn) / ONE, math.sin(turn) / ONE
    xx, xy, yx, yy = scale_x * cos, -scale_y * sin, scale_x * sin, scale_y * cos
    pen_scale = (abs(scale_x) + abs(scale_y)) / 2 / ONE
    for ink, parts in groupby((part for part in glyph.parts if part.points), lambda part: part.ink):
        strokes = [
            (
                [
                    (origin[0] + x * xx + y * xy, origin[1] + x * yx + y * yy)
                    for x, y in zip(part.points[::2], part.points[1::2], strict=True)
                ],
                max(part.pen * pen_scale / 2, 0.5) if part.pen else 0,
            )
            for part in parts
        ]
        if drawn := _mask(strokes, reach_px):
            yield ink, *drawn


def _mask(strokes: list[Stroke], reach_px: int) -> tuple[Image.Image, int, int] | None:
    margin = max(radius for _, radius in strokes) + 0.25
    xs, ys = zip(*(point for points, _ in strokes for point in points), strict=True)
    left, top = (max(math.floor(min(axis) - margin), -reach_px) for axis in (xs, ys))
    right, bottom = (min(math.ceil(max(axis) + margin), reach_px) for axis in (xs, ys))
    if right <= left or bottom <= top:
        return None
    area_px = (right - left) * (bottom - top)
    fineness = 8 if area_px < 1600 else max(1, min(4, math.isqrt(_FINE_GRID_PX // area_px)))
    fine = Image.new("L", ((right - left) * fineness, (bottom - top) * fineness))
    draw = ImageDraw.Draw(fine)
    for points, radius in strokes:
        moved = [((x - left) * fineness, (y - top) * fineness) for x, y in points]
        if radius:
            _draw_line(draw, moved, radius * fineness)
        elif len(moved) > 2:
            draw.polygon(moved, fill=255)
    return fine.reduce(fineness), left, top


def _draw_line(draw: ImageDraw.ImageDraw, points: list[Point], radius: float) -> None:
    # Pillow fills both the first and the last pixel of a span, which adds half a pixel each side.
    radius = max(radius - 0.5, 0)
    last_x, last_y = points[0]
    for x, y in points:
        draw.ellipse((x - radius, y - radius, x + radius, y + radius), fill=255)
        if length := math.hypot(x - last_x, y - last_y):
            side_x, side_y = (last_y - y) * radius / length, (x - last_x) * radius / length
            corners = (
                (last_x + side_x, last_y + side_y),
                (x + side_x, y + side_y),
                (x - side_x, y - side_y),
                (last_x - side_x, last_y - side_y),
            )
            draw.polygon(corners, fill=255)
        last_x, last_y = x, y
