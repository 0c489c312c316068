"""The marks a face is wearing. One that arrives grows from nothing, and one that leaves shrinks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.frames import Glyph
from ..model.numbers import NEVER, ONE, ease
from .lettering import set_text
from .sampler import moved

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from ..model.animations import Mark
    from ..model.frames import Stamp
    from ..model.looks import Values
    from ..model.poses import Style
    from .layout import Layout


class _Worn:
    def __init__(self, mark: Mark) -> None:
        self.mark = mark
        self.glyph = mark.glyph
        self.text = ""
        self.angle = 0
        self.elapsed_ms = 0
        self.start, self.target = 0, ONE

    def fill(self, values: Values, font: Mapping[str, Glyph]) -> None:
        value = values.get(self.mark.value, self.mark.text)
        if isinstance(value, Glyph):
            self.glyph = value
        elif isinstance(value, int):
            self.angle = value * ONE
        elif value != self.text:
            self.text, self.glyph = value, set_text(value, font)


class Marks:
    def __init__(self) -> None:
        self.worn: list[_Worn] = []

    def change(self, marks: Sequence[Mark], progress: int) -> None:
        """Starts a new transition from `progress` through the last. Marks in both stay put."""
        for worn in self.worn:
            worn.start += (worn.target - worn.start) * ease(progress) >> 8
            worn.target = ONE if worn.mark in marks else 0
        known = {worn.mark: worn for worn in self.worn}
        self.worn = [worn for worn in self.worn if not worn.target and worn.start > ONE // 8]
        self.worn += [known.get(mark) or _Worn(mark) for mark in marks]

    def fill(self, values: Values, font: Mapping[str, Glyph]) -> None:
        for worn in self.worn:
            if worn.target:
                worn.fill(values, font)

    def stamps(
        self, layout: Layout, style: Style, elapsed_ms: int, progress: int, talk: int
    ) -> tuple[list[Stamp], int]:
        """The stamps, and how many milliseconds they will stay as they are."""
        stamps: list[Stamp] = []
        still_ms = NEVER
        for worn in self.worn:
            mark, glyph = worn.mark, worn.glyph
            weight = worn.target
            if progress < ONE:
                weight = worn.start + ((weight - worn.start) * ease(progress) >> 8)
            if mark.anchor == "mouth":
                weight -= weight * talk >> 8  # Talking keeps the mouth.
            if glyph is None or weight <= (ONE // 2 if glyph.is_text else 0):
                continue
            place = mark.place
            if mark.motions:
                if worn.target:
                    worn.elapsed_ms = elapsed_ms
                place, resting_ms = moved(place, mark.motions, worn.elapsed_ms)
                still_ms = min(still_ms, resting_ms)
            _pin(stamps, mark, glyph, place, weight, worn.angle, layout, style)
        if progress == ONE and any(not worn.target for worn in self.worn):
            self.worn = [worn for worn in self.worn if worn.target]
        return stamps, still_ms


def _pin(
    stamps: list[Stamp],
    mark: Mark,
    glyph: Glyph,
    place: Sequence[int],
    weight: int,
    turned: int,
    layout: Layout,
    style: Style,
) -> None:
    x, y, size, angle = place
    size = size * weight >> 8
    angle = (angle + turned) >> 8
    anchor = mark.anchor
    if anchor == "face" or anchor == "mouth":
        if size > ONE // 8:
            at_x, at_y = layout.face if anchor == "face" else layout.mouth
            stamps.append((at_x + x, at_y + y, glyph, size, size, angle))
        return
    x, y = x * style[0] >> 8, y * style[1] >> 8
    size = size * (style[0] + style[1]) >> 9
    if size <= ONE // 8:
        return
    if anchor != "right":
        stamps.append((layout.left[0] + x, layout.left[1] + y, glyph, size, size, angle))
    if anchor != "left":
        flip = -1 if anchor == "eyes" and mark.mirror else 1
        at_x, at_y = layout.right
        stamps.append((at_x + flip * x, at_y + y, glyph, flip * size, size, flip * angle))
