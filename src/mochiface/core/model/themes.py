"""A theme says how each state looks and sounds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .frames import Film, Shading


@dataclass(kw_only=True, frozen=True)
class StateLook:
    """With a `label`, that word on the accent colour takes the place of the face."""

    expression: str
    transition_ms: int
    hold_ms: int
    loop: bool
    blink_rate: int
    accent: int
    sound: str | None = None
    label: str | None = None


@dataclass(kw_only=True, frozen=True)
class Theme:
    """`films` maps expressions to an image theme's animations, and is empty for a drawn face."""

    name: str
    states: dict[str, StateLook]
    films: dict[str, Film]
    background: int
    glow: int
    eye_color: int | None = None
    shading: Shading | None = None
