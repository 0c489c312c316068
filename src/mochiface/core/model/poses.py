"""A pose is a list of numbers, so that any two faces blend. An eye style is another such list."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .numbers import fixed

if TYPE_CHECKING:
    from collections.abc import Sequence

    Pose = Sequence[int]
    Style = Sequence[int]
    Fields = tuple[tuple[str, float, float, float], ...]

# Name, neutral value, lowest, highest. Left and right are the viewer's. docs/faces.md says what
# each one does, and `layout` unpacks them in this order.
POSE_FIELDS: Fields = (
    ("x", 0, -64, 64),
    ("y", 0, -32, 32),
    ("width", 30, 1, 128),
    ("height", 30, 1, 64),
    ("spread", 0, -24, 40),
    ("pinch", 0, 0, 128),
    ("turn", 0, -1, 1),
    ("squash", 0, -1, 1),
    ("tilt", 0, -16, 16),
    ("size_left", 1, 0, 2),
    ("size_right", 1, 0, 2),
    ("shut_left", 0, 0, 1),
    ("shut_right", 0, 0, 1),
    ("bend_left", 0, -16, 16),
    ("bend_right", 0, -16, 16),
    ("lid_left", 0, 0, 1),
    ("lid_right", 0, 0, 1),
    ("lid_slant", 0, -1, 1),
    ("lid_curve", 0, -1, 1),
    ("cheek", 0, 0, 1),
    ("brows", 0, 0, 1),
    ("brow_left", 0, -16, 16),
    ("brow_right", 0, -16, 16),
    ("brow_slant", 0, -1, 1),
    ("mouth_width", 14, 0, 64),
    ("mouth_open", 0, 0, 20),
    ("smile", 0.7, -1, 1),
    ("mouth_x", 0, -48, 48),
    ("mouth_y", 0, -24, 12),
    ("mouth_slope", 0, -8, 8),
    ("breath", 1, 0, 3),
    ("dim", 0, 0, 1),
    ("drift", 0, 0, 2),
    ("pupil", 1, 0, 2),
)
BREATH, DIM, DRIFT, PUPIL = 30, 31, 32, 33

# As POSE_FIELDS. The last two are the mode's mouth.
STYLE_FIELDS: Fields = (
    ("scale_x", 1, 0.4, 1.6),
    ("scale_y", 1, 0.4, 1.6),
    ("spacing", 0, -12, 16),
    ("angle", 0, -45, 45),
    ("top_outer", 1, 0, 1),
    ("top_inner", 1, 0, 1),
    ("bottom_inner", 1, 0, 1),
    ("bottom_outer", 1, 0, 1),
    ("upper_lid", 0, 0, 0.7),
    ("upper_curve", 0, -1, 1),
    ("lower_lid", 0, 0, 0.7),
    ("lower_curve", 0, -1, 1),
    ("mouth_scale", 1, 0, 2),
    ("smile", 0, -2, 2),
)


def pack(fields: Fields, values: dict[str, float]) -> tuple[int, ...]:
    """Named values as a pose or a style. A field left out has its neutral value."""
    return tuple(fixed(values.get(field[0], field[1])) for field in fields)


def blend(start: Pose, end: Pose, weight: int) -> list[int]:
    mixed = list(start)
    for index in range(len(mixed)):
        if mixed[index] != end[index]:
            mixed[index] += (end[index] - mixed[index]) * weight >> 8
    return mixed


NEUTRAL = pack(POSE_FIELDS, {})
STOCK_STYLE = pack(STYLE_FIELDS, {})
