"""The icons that a note may have: those in `icons.json`, and any glyph."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from mochiface.core.model.frames import CUT, EYE, Glyph, Part
from mochiface.core.model.numbers import ONE
from mochiface.packs.documents import read_object
from mochiface.packs.glyphs import GlyphSpec, build_glyph
from mochiface.packs.home import BUILT_IN

_SIDE = 16 * ONE


class Icons(Mapping[str, Glyph]):
    """Each is a glyph 16 pixels across, made when it is first asked for. A glyph's name wins."""

    def __init__(self, glyphs: Mapping[str, Glyph]) -> None:
        self._glyphs = glyphs
        self._made: dict[str, Glyph] = {}

    def __getitem__(self, name: str) -> Glyph:
        if name not in self._made:
            if name in self._glyphs:
                self._made[name] = _fitted(self._glyphs[name])
            else:
                self._made[name] = build_glyph(GlyphSpec(parts=built_in_icons()[name]))
        return self._made[name]

    def __iter__(self) -> Iterator[str]:
        return iter(sorted({*self._glyphs, *built_in_icons()}))

    def __len__(self) -> int:
        return len(list(iter(self)))


@cache
def built_in_icons() -> dict[str, Any]:
    return read_object(BUILT_IN / "icons.json")


def _fitted(glyph: Glyph) -> Glyph:
    reaches = [
        [
            v + side * part.pen // 2
            for part in glyph.parts
            for v in part.points[axis::2]
            for side in (-1, 1)
        ]
        for axis in (0, 1)
    ]
    middle = [(min(reach) + max(reach)) // 2 for reach in reaches]
    side = max(max(reach) - min(reach) for reach in reaches) or 1
    only_cuts = all(part.ink == CUT for part in glyph.parts)
    return Glyph(
        parts=tuple(
            Part(
                points=tuple(
                    (v - middle[i & 1]) * _SIDE // side for i, v in enumerate(part.points)
                ),
                pen=part.pen and max(part.pen * _SIDE // side, 1),
                ink=EYE if only_cuts else part.ink,
            )
            for part in glyph.parts
        )
    )
