"""Glyph files: small drawings made of SVG paths, in pixels about their own origin."""

from typing import Annotated, Literal

from pydantic import Field
from svg.path import Close, Line, Move, parse_path

from mochiface.core.face.mark_parts import bounds_of
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.frames import ACCENT, CUT, EYE, Glyph, Part
from mochiface.core.model.numbers import fixed
from mochiface.packs.documents import Spec, read_object
from mochiface.packs.fields import Color, Description, Name, Text, rgb
from mochiface.packs.home import BUILT_IN

_REACH = 64
_MAX_POINTS = 2000
_INKS = {"eye": EYE, "accent": ACCENT, "cut": CUT}


class PartSpec(Spec):
    path: Text
    pen: Annotated[float, Field(ge=0, le=32)] = 0
    ink: Literal["eye", "accent", "cut"] | Color = "eye"


class GlyphSpec(Spec):
    name: Name | None = None
    description: Description = ""
    parts: Annotated[list[PartSpec], Field(min_length=1, max_length=32)]


def build_glyph(spec: GlyphSpec) -> Glyph:
    parts: list[Part] = []
    for index, part in enumerate(spec.parts):
        ink = _INKS[part.ink] if part.ink in _INKS else rgb(part.ink)
        try:
            outlines = _flatten(part.path, steps=10)
        except (ValueError, ArithmeticError, IndexError, TypeError) as error:
            raise MochifaceError(f"parts[{index}].path: Not a usable SVG path: {error}.") from None
        parts += [Part(points=points, pen=fixed(part.pen), ink=ink) for points in outlines]
    if sum(len(part.points) for part in parts) > 2 * _MAX_POINTS:
        raise MochifaceError(f"parts: Over the limit of {_MAX_POINTS} points. Simplify the paths.")
    return Glyph(parts=tuple(parts), bounds=bounds_of(parts))


def load_font() -> dict[str, Glyph]:
    """Each letter is drawn with a one-unit pen, from the top left of a box six units high."""
    return {
        letter: Glyph(parts=[Part(points=p, pen=fixed(1)) for p in _flatten(path, steps=6)])
        for letter, path in read_object(BUILT_IN / "font.json").items()
    }


def _flatten(path: str, steps: int) -> list[tuple[int, ...]]:
    """Each subpath as x, y, x, y..., with `steps` straight pieces to a curve."""
    outlines: list[list[complex]] = []
    for segment in parse_path(path):
        if isinstance(segment, Move):
            outlines.append([segment.end])
        elif isinstance(segment, Line | Close):
            outlines[-1].append(segment.end)
        else:
            pieces = max(steps, round(abs(getattr(segment, "delta", 0)) / 12))
            outlines[-1] += [segment.point((step + 1) / pieces) for step in range(pieces)]
    flat = [[v for point in outline for v in (point.real, point.imag)] for outline in outlines]
    if not flat or not all(abs(v) <= _REACH for outline in flat for v in outline):
        raise ValueError(f"it must start with M and stay within {_REACH} pixels of 0, 0")
    return [tuple(fixed(v) for v in outline) for outline in flat]
