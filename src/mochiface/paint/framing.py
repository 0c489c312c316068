"""Makes the face as large as a screen allows, if that is round or not about twice as wide as high.

The size belongs to the look: it leaves room for all of an animation and its marks, so that nothing
pulses while it plays. What a glance then pushes over an edge is moved back in. Points are complex
numbers, in design pixels from the middle of the design space.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from mochiface.core.face.layout import Layout, Offsets
from mochiface.core.face.marks import Marks
from mochiface.core.face.sampler import Track
from mochiface.core.model.frames import HEIGHT, WIDTH, Frame, Glyph
from mochiface.core.model.numbers import ONE, TURN
from mochiface.core.model.poses import DRIFT, NEUTRAL

if TYPE_CHECKING:
    from mochiface.core.model.frames import Blob, Form, Outfit, Stamp

Disc = tuple[complex, float]
Place = tuple[int, int, int]

UNMOVED = (ONE, 0, 0)
_USUAL_SHAPES = (1.8, 2.3)  # Width over height. These screens show the design space as it is.
_EYES_SHARE, _PORTRAIT_EYES_SHARE = 0.76, 0.84  # Of the width, for the eyes at rest.
_USED = 0.97  # Of the screen. The rest is for the glow.
_GLANCE_ROOM, _DRIFT_ROOM = 2.5, 10
_SAMPLES = 24
_GRAIN = 4  # Sizes come in steps of this many 256ths, so that sprites are found again.
_MIDDLE = complex(WIDTH, HEIGHT) / 2


class Framing:
    """`zoom` is the screen's pixels to one of the design's, when all of the design space shows."""

    def __init__(self, size: tuple[int, int], round_screen: bool, zoom: float) -> None:
        width, height = (min(size),) * 2 if round_screen else size
        self._is_round = round_screen
        self.adapts = not _USUAL_SHAPES[0] <= width / height <= _USUAL_SHAPES[1]
        self._half = complex(width, height) * _USED / (2 * zoom)
        share = _PORTRAIT_EYES_SHARE if height > 1.2 * width else _EYES_SHARE
        self._eyes_width = share * width / zoom
        self._scale_of = lru_cache(maxsize=64)(self._outfit_scale)

    def place(self, frame: Frame) -> Place:
        """The scale and the move for `moved_aside`."""
        if not (self.adapts and frame.outfits) or frame.picture:
            return UNMOVED
        old, new, weight = frame.outfits
        scale = self._scale_of(new)
        if weight < ONE:
            scale += (self._scale_of(old) - scale) * (1 - weight / ONE)
        discs, shift = list(_discs(frame.blobs, frame.stamps)), 0j
        half = self._half / scale
        for _ in range(4):
            if not (over := self._overhang(discs, shift, half)):
                break
            shift -= over
        else:
            scale = min(scale, self._largest(discs, shift, 0))
        if scale <= 1:
            return UNMOVED
        shift *= scale * ONE
        return int(scale * ONE) // _GRAIN * _GRAIN, round(shift.real), round(shift.imag)

    def _outfit_scale(self, outfit: Outfit) -> float:
        animation, style, worn = outfit
        offsets, track, marks = Offsets(), Track(animation), Marks()
        layout = Layout(NEUTRAL, style, offsets)
        left_eye = layout.blobs[0]
        scale = self._eyes_width / (WIDTH - (2 * left_eye[0] - left_eye[2][0]) / ONE)
        marks.change([*(worn if animation.is_face else ()), *animation.marks], ONE)
        for step in range(_SAMPLES if animation.length_ms else 1):
            at_ms = animation.length_ms * step // _SAMPLES
            pose = track.pose_at(at_ms)[0]
            layout.place(pose, style, offsets)
            stamps = marks.stamps(layout, at_ms, ONE, 0, False)[0]
            room = _GLANCE_ROOM + _DRIFT_ROOM * pose[DRIFT] / ONE
            scale = min(scale, self._largest(list(_discs(layout.blobs, stamps)), 0, room))
        return max(scale, 1)

    def _largest(self, discs: list[Disc], shift: complex, room: float) -> float:
        """The largest scale at which the discs are on the screen, with room to spare."""
        half, most = self._half, 1e-3
        for centre, radius in discs:
            at, reach = centre + shift, radius + room
            if self._is_round:
                most = max(most, (abs(at) + reach) / half.real)
            else:
                most = max(
                    most, (abs(at.real) + reach) / half.real, (abs(at.imag) + reach) / half.imag
                )
        return 1 / most

    def _overhang(self, discs: list[Disc], shift: complex, half: complex) -> complex:
        """How far, and which way, the worst of the discs lies over the edge."""
        worst, most, across, down = 0j, 0.01, half.real, half.imag
        for centre, radius in discs:
            at = centre + shift
            if self._is_round:
                if (over := abs(at) + radius - across) > most:
                    worst, most = cmath.rect(over, cmath.phase(at)), over
                continue
            if (over := abs(at.real) + radius - across) > most:
                worst, most = complex(math.copysign(over, at.real)), over
            if (over := abs(at.imag) + radius - down) > most:
                worst, most = complex(0, math.copysign(over, at.imag)), over
        return worst


def _discs(blobs: Sequence[Blob], stamps: Sequence[Stamp]) -> Iterator[Disc]:
    """Discs that reach as far in every direction as the shapes do."""
    for x, y, form in blobs:
        origin = complex(x, y) / ONE - _MIDDLE
        for centre, radius in _corners(form):
            yield origin + centre, radius
    for x, y, glyph, wide, high, angle in stamps:
        if not glyph.is_spot:
            origin = complex(x, y) / ONE - _MIDDLE
            turn = cmath.rect(high / ONE, angle * math.tau / TURN)
            for centre, radius in _outermost(glyph):
                at = -centre.conjugate() if wide < 0 else centre
                yield origin + at * turn, radius * high / ONE


@lru_cache(maxsize=64)
def _corners(form: Form) -> set[Disc]:
    width, height = form[0] / (2 * ONE), form[1] / (2 * ONE)
    sag = (abs(form[3]) / 2 + abs(form[4])) / ONE
    turn = cmath.rect(1, form[11] * math.tau / TURN)
    discs = set()
    for corner, (across, down) in zip(form[10], ((-1, -1), (1, -1), (1, 1), (-1, 1)), strict=True):
        radius = min(width, height) * corner / ONE
        discs.add(
            (complex(across * (width - radius), down * (height + sag - radius)) * turn, radius)
        )
    return discs


@lru_cache(maxsize=64)
def _outermost(glyph: Glyph) -> set[Disc]:
    discs = [
        (complex(x, y) / ONE, part.pen / (2 * ONE))
        for part in glyph.parts
        for x, y in zip(part.points[::2], part.points[1::2], strict=True)
    ]
    ways = [cmath.rect(1, step * math.tau / 12) for step in range(12 if discs else 0)]
    return {max(discs, key=lambda disc: (disc[0] * way).real + disc[1]) for way in ways}
