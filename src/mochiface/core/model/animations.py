"""Expressions, scenes and cards. To the core they are one thing: keys, motions and marks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Sequence

    from .frames import Glyph
    from .poses import Pose

# The talking mouth and slow motions move on this beat, so that they share their frames.
BEAT_MS = 67
MARK_FIELDS = ("x", "y", "size", "angle")


@dataclass(kw_only=True, frozen=True)
class Key:
    """A pose, and the time to ease from it to the next key."""

    pose: Pose
    hold_ms: int = 0
    ease: str = "both"


@dataclass(kw_only=True, frozen=True)
class Motion:
    """A wave added to one field of a pose or a mark.

    With `cycles` it starts after `delay_ms`, runs that many periods and stops for good, dying
    away if it is `damped`. With none it runs for ever, and `delay_ms` shifts its phase.
    On a 1-bit screen it moves on only every `step_ms`, in which it goes about a pixel.
    """

    field: int
    amount: int
    period_ms: int
    wave: str = "sine"
    delay_ms: int = 0
    cycles: int = 0
    damped: bool = False
    step_ms: int = 0


@dataclass(kw_only=True, frozen=True, eq=False)
class Mark:
    """A glyph or a text pinned to a part of the face.

    `place` holds the `MARK_FIELDS`. On both eyes, the right one gets the mirror image unless
    `mirror` is off. `value` names one of the look's values, which then gives the text, the glyph
    or the angle.
    """

    anchor: str
    place: Sequence[int]
    glyph: Glyph | None = None
    text: str = ""
    value: str = ""
    mirror: bool = True
    motions: Sequence[Motion] = ()


@dataclass(kw_only=True, frozen=True, eq=False)
class Animation:
    """An expression has one key. A scene has several, and its last repeats its first.

    `cycle_ms` is one turn through the keys, and `length_ms` is long enough for the keys and
    every motion to play once. `gaze` is how far the eyes wander, in whole pixels, or None for
    the usual amount. Only one that `is_face` can talk, and wears the marks of the mode.
    """

    name: str
    keys: Sequence[Key]
    cycle_ms: int = 0
    length_ms: int = 0
    motions: Sequence[Motion] = ()
    marks: Sequence[Mark] = ()
    gaze: tuple[int, int] | None = None
    blinks: bool = True
    is_face: bool = True
