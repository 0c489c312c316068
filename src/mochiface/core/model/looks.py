"""A look: all that the mind tells the face."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from .numbers import ONE

if TYPE_CHECKING:
    from .animations import Animation
    from .frames import Film, Glyph, Palette

    Values = dict[str, "str | int | Glyph"]


@dataclass(kw_only=True, frozen=True, eq=False)
class Look:
    """An animation, or a film in its place, and how to play it.

    `cue` identifies why it is shown: a look with the same cue and animation as the one on screen
    carries on from where that one is. `values` fill the marks that name them. `speed` is in
    thousandths. A `weary` look is dimmed and drifts, to spare the screen.
    """

    animation: Animation
    palette: Palette
    cue: int = 0
    film: Film | None = None
    values: Values | None = None
    transition_ms: int = 0
    hold_ms: int = 0
    loop: bool = True
    blink_rate: int = ONE
    speed: int = 1000
    weary: bool = False
