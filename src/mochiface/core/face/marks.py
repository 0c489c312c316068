"""The marks a face is wearing. One that arrives grows from nothing, and one that leaves shrinks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.frames import Glyph
from ..model.numbers import NEVER, ONE, ease
from .mark_bounds import kept_clear, placed_box
from .sampler import moved

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..model.animations import Mark
    from ..model.frames import Stamp
    from ..model.library import Library
    from ..model.looks import Values
    from .layout import Layout
    from .mark_bounds import Box


class _Worn:
    def __init__(self, mark: Mark) -> None:
        self.mark = mark
        self.glyph = mark.glyph
        self.text = ""
        self.angle = 0
        self.elapsed_ms = 0
        self.place: Sequence[int] = ()  # Where its motions have taken it, until they are due.
        self.start, self.target = 0, ONE
        # The stamps hold for as long as the layout keeps this point, until their motions are due.
        self.point: object = None
        self.due_ms = NEVER
        self.is_on_mouth = mark.anchor == "mouth"
        self.stamps: Sequence[Stamp] = ()
        # A mark moves more often than it grows or turns, so its boxes are kept.
        self._size = self._turn = 0
        self._boxes: tuple[Box, Box] = ((), ())

    def fill(self, values: Values, library: Library) -> None:
        self._size = 0
        value = values.get(self.mark.value, self.mark.text)
        if isinstance(value, Glyph):
            self.glyph = value
        elif isinstance(value, int):
            self.angle = value * ONE
        elif value != self.text:
            from .lettering import set_text

            self.text, self.glyph = value, set_text(value, library)

    def pinned(
        self, glyph: Glyph, place: Sequence[int], weight: int, layout: Layout
    ) -> Sequence[Stamp]:
        x, y, size, angle = place
        size = size * weight >> 8
        angle = (angle + self.angle) >> 8
        anchor, brows = self.mark.anchor, layout.brows
        if anchor == "face" or anchor == "mouth":
            at_x, at_y = layout.face if anchor == "face" else layout.mouth
        else:
            style = layout.style
            x, y = x * style[0] >> 8, y * style[1] >> 8
            size = size * (style[0] + style[1]) >> 9
            at_x, at_y = layout.right if anchor == "right" else layout.left
        if size <= ONE // 8:
            return ()
        flip = -1 if self.mark.mirror else 1
        if size != self._size or angle != self._turn:
            self._size, self._turn, bounds = size, angle, glyph.bounds
            self._boxes = (
                bounds and placed_box(bounds, size, angle),
                placed_box(bounds, flip * size, flip * angle)
                if bounds and anchor == "eyes"
                else (),
            )
        first = kept_clear(glyph, at_x + x, at_y + y, size, angle, brows, self._boxes[0])
        if anchor != "eyes":
            return (first,) if first else ()
        at_x, at_y = layout.right
        x, size, angle = flip * x, flip * size, flip * angle
        second = kept_clear(glyph, at_x + x, at_y + y, size, angle, brows, self._boxes[1])
        # One ear would look lost without the other.
        return (first, second) if first and second else ()


class Marks:
    def __init__(self) -> None:
        self.worn: list[_Worn] = []
        self._stamps: list[Stamp] = []

    def change(self, marks: Sequence[Mark], progress: int) -> None:
        """Starts a new transition from `progress` through the last. Marks in both stay put."""
        for worn in self.worn:
            worn.start += (worn.target - worn.start) * ease(progress) >> 8
            worn.target, worn.place = ONE if worn.mark in marks else 0, ()
        known = {worn.mark: worn for worn in self.worn}
        self.worn = [worn for worn in self.worn if not worn.target and worn.start > ONE // 8]
        self.worn += [known.get(mark) or _Worn(mark) for mark in marks]
        self._stamps = _gathered(self.worn)

    def fill(self, values: Values, library: Library) -> None:
        for worn in self.worn:
            if worn.target:
                worn.fill(values, library)

    def stamps(
        self, layout: Layout, elapsed_ms: int, progress: int, talk: int, is_coarse: bool
    ) -> tuple[list[Stamp], int]:
        """The stamps, and how many milliseconds they will stay as they are."""
        if not self.worn:
            return self._stamps, NEVER
        still_ms, has_changed = NEVER, False
        for worn in self.worn:
            point = layout.mouth if worn.is_on_mouth and talk < ONE else layout.face
            if point is worn.point and elapsed_ms < worn.due_ms:
                if worn.due_ms - elapsed_ms < still_ms:
                    still_ms = worn.due_ms - elapsed_ms
                continue
            mark, due_ms, worn.due_ms = worn.mark, worn.due_ms, NEVER
            weight, glyph, place = worn.target, worn.glyph, mark.place
            if progress < ONE:
                weight = worn.start + ((weight - worn.start) * ease(progress) >> 8)
            if worn.is_on_mouth:
                weight -= weight * talk >> 8  # Talking keeps the mouth.
            stamps: Sequence[Stamp] = ()
            if glyph is not None and weight > (ONE // 2 if glyph.is_text else 0):
                if mark.motions:
                    is_resting = worn.place and worn.elapsed_ms <= elapsed_ms < due_ms < NEVER
                    if worn.target:
                        worn.elapsed_ms = elapsed_ms
                    if is_resting and is_coarse and worn.target:
                        place, resting_ms = worn.place, due_ms - elapsed_ms
                    else:
                        place, resting_ms = moved(place, mark.motions, worn.elapsed_ms, is_coarse)
                    worn.place, worn.due_ms = place, elapsed_ms + resting_ms
                    if resting_ms < still_ms:
                        still_ms = resting_ms
                stamps = worn.pinned(glyph, place, weight, layout)
            has_changed = has_changed or stamps != worn.stamps
            worn.point, worn.stamps = point, stamps
        if has_changed:
            self._stamps = _gathered(self.worn)
        # Those that are leaving come first.
        while progress == ONE and self.worn and not self.worn[0].target:
            del self.worn[0]
        return self._stamps, still_ms


def _gathered(marks: Sequence[_Worn]) -> list[Stamp]:
    stamps: list[Stamp] = []
    for worn in marks:
        stamps += worn.stamps
    return stamps
