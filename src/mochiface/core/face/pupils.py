"""Where the pupil and the highlight lie in an eye. Every painter places them by these rules."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.frames import FULL_GAZE
from ..model.numbers import ONE, clamp

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..model.frames import Blob, Eyes, Form, Spot, Stamp

    # Its centre from the eye's, and its width and height.
    Oval = tuple[int, int, int, int]

SPOT_PX = 16  # The height of a spot's glyph.
SLIT = 80  # A slit's width, as a share of its height.


def spot_place(form: Form, eyes: Eyes, spot: Spot) -> Oval | None:
    """None for an eye that is shut, arched or waisted, which is too thin to hold one."""
    width, height = form[0], form[1]
    _, _, _, lead_x, lead_y, dilation, usual = eyes
    lids = form[5] - form[8]
    if form[2] or 4 * (height - form[5] - form[8]) < usual or 5 * abs(form[3]) > height:
        return None
    # A blink flattens the eye, and must cover the pupil and not shrink it.
    unit = height if height > usual else usual
    if width < unit:
        unit = width
    high = unit * spot.size >> 8
    wide = high * SLIT >> 8 if spot.is_slit else high
    if not spot.is_pupil:
        return -unit * 46 >> 8, (lids * 150 - height * 50) >> 8, wide, high
    if spot.is_slit:
        wide = min(wide * dilation * dilation >> 16, high)
    else:
        wide = high = min(high * dilation >> 8, unit * 7 >> 3)
    if high < unit >> 3 or not wide:
        return None
    x = (width - wide) * clamp(lead_x // FULL_GAZE[0], -ONE, ONE) // (7 * ONE // 2)
    y = max(height - high, 0) * clamp(lead_y // FULL_GAZE[1], -ONE, ONE) // (4 * ONE)
    return x, y + (lids * 90 >> 8), wide, high


def spot_stamps(blobs: Sequence[Blob], eyes: Eyes, spots: Sequence[Spot]) -> list[Stamp]:
    """The cuts that stand for pupils and highlights on a 1-bit screen."""
    stamps = []
    for spot in spots:
        last = oval = None
        for index in range(eyes[0]):
            x, y, form = blobs[index]
            if form is not last:
                last, oval = form, spot_place(form, eyes, spot)
            if oval and spot.glyph:
                wide = oval[2] * ONE // SLIT if spot.is_slit else oval[2]
                # Whole pixels from the eye's centre, so that both eyes are alike.
                x, y = x + (oval[0] + 128 & -ONE), y + (oval[1] + 128 & -ONE)
                stamps.append((x, y, spot.glyph, wide // SPOT_PX, oval[3] // SPOT_PX, 0))
    return stamps
