"""A mode's eye style, with its pupil and highlight."""

import cmath
import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from mochiface.core.face.layers import USUAL_GAZE
from mochiface.core.face.layout import Layout, Offsets
from mochiface.core.face.mark_bounds import placed_box
from mochiface.core.face.marks import Marks
from mochiface.core.face.pupils import SLIT, SPOT_PX
from mochiface.core.model.animations import Mark
from mochiface.core.model.frames import CUT, FULL_GAZE, WIDTH, Glyph, Part, Spot, is_light
from mochiface.core.model.numbers import ONE, fixed
from mochiface.core.model.poses import NEUTRAL
from mochiface.packs.documents import Spec
from mochiface.packs.fields import Color, Fraction, rgb

_STEPS = 24

Scale = Annotated[float, Field(ge=0.4, le=1.6)]
Lid = Annotated[float, Field(ge=0, le=0.7)]
Curve = Annotated[float, Field(ge=-1, le=1)]
Shape = Literal["round", "slit"]


def _pair(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else (value, value)


class RadiusSpec(Spec):
    top_outer: Fraction = 1
    top_inner: Fraction = 1
    bottom_inner: Fraction = 1
    bottom_outer: Fraction = 1


def _every_corner(value: Any) -> Any:
    return value if isinstance(value, Mapping) else dict.fromkeys(RadiusSpec.model_fields, value)


class PupilSpec(Spec):
    size: Annotated[float, Field(ge=0, le=0.9)] = 0.5
    shape: Shape = "round"
    color: Color | None = None
    ring_color: Color | None = None
    color_only: bool = False


class HighlightSpec(Spec):
    size: Annotated[float, Field(ge=0, le=0.6)] = 0.22
    shape: Shape = "round"
    color: Color = "#ffffff"
    color_only: bool = False


class EyesSpec(Spec):
    scale: Annotated[tuple[Scale, Scale], BeforeValidator(_pair)] = (1, 1)
    spacing: Annotated[float, Field(ge=-12, le=16)] = 0
    angle: Annotated[float, Field(ge=-45, le=45)] = 0
    radius: Annotated[RadiusSpec, BeforeValidator(_every_corner)] = Field(
        default_factory=RadiusSpec
    )
    upper_lid: Lid = 0
    upper_curve: Curve = 0
    lower_lid: Lid = 0
    lower_curve: Curve = 0
    pupil: PupilSpec | None = None
    highlight: HighlightSpec | None = None


def build_spots(eyes: EyesSpec, usual_color: str | None = None) -> tuple[Spot, ...]:
    """The pupil and then the highlight, each if the style has it."""
    pupil = eyes.pupil if eyes.pupil and eyes.pupil.size else None
    light = eyes.highlight if eyes.highlight and eyes.highlight.size else None
    spots = []
    needs_cut = light is not None and not light.color_only
    if pupil:
        outline = _outline(pupil.shape)
        color = rgb(pupil.color) if pupil.color else None
        # In 1-bit, a light pupil is a dark ring, and a highlight is a hole in a dark pupil.
        if color is not None and is_light(color):
            outline += _outline(pupil.shape, 0.55)
        elif light and needs_cut and pupil.shape == "round" and not pupil.color_only:
            share = min(light.size / pupil.size, 0.36)
            outline += _outline(light.shape, share, (0.8 - share) * (-0.7 - 0.7j))
            needs_cut = False
        spots.append(
            Spot(
                size=fixed(pupil.size),
                is_pupil=True,
                is_slit=pupil.shape == "slit",
                color=color,
                ring_color=rgb(pupil.ring_color) if pupil.ring_color else None,
                suits=rgb(usual_color) if usual_color else None,
                glyph=None if pupil.color_only else _cut(outline),
            )
        )
    if light:
        spots.append(
            Spot(
                size=fixed(light.size),
                is_slit=light.shape == "slit",
                color=rgb(light.color),
                glyph=_cut(_outline(light.shape)) if needs_cut else None,
            )
        )
    return tuple(spots)


def gaze_room(style: Sequence[int], marks: Sequence[Mark]) -> tuple[int, int] | None:
    """How far the resting face can move sideways and up before a mark meets the edge."""
    worn = Marks()
    worn.change(marks, ONE)
    stamps = marks and worn.stamps(Layout(NEUTRAL, style, Offsets()), 0, ONE, 0, False)[0]
    if not stamps:
        return None
    across, up = FULL_GAZE[0] * ONE, FULL_GAZE[1] * ONE
    for x, y, glyph, wide, _, angle in stamps:
        left, top, right, _ = placed_box(glyph.bounds, wide, angle)
        across, up = min(across, x + left, WIDTH * ONE - x - right), min(up, y + top)
    return max(across & -ONE, USUAL_GAZE[0] * ONE), max(up & -ONE, USUAL_GAZE[1] * ONE)


def _outline(shape: Shape, radius: float = 1, centre: complex = 0) -> list[complex]:
    """A closed line. A second one within the same polygon makes a hole."""
    ring = [cmath.rect(1, math.tau * step / _STEPS) for step in range(_STEPS + 1)]
    if shape == "slit":
        ring = [complex(at.real * abs(at.real) ** 0.5 * SLIT / ONE, at.imag) for at in ring]
    return [centre + radius * at for at in ring]


def _cut(outline: list[complex]) -> Glyph:
    points = tuple(fixed(v * SPOT_PX / 2) for at in outline for v in (at.real, at.imag))
    return Glyph(parts=(Part(points=points, ink=CUT),), is_spot=True)
