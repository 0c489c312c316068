"""A mode's eye style, with its pupil and highlight."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from mochiface.packs.documents import Spec
from mochiface.packs.fields import Color, Fraction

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
