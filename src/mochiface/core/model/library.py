"""Everything the character can draw on, already checked."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from .animations import Animation
    from .frames import Glyph
    from .modes import Mode
    from .sounds import Take
    from .themes import Theme

DEFAULT_MODE = "mochi"
DEFAULT_THEME = "default"


@dataclass(kw_only=True, frozen=True, eq=False)
class Library:
    """Names in one part always resolve in another, except that a sound may be missing.

    `cards` are the screens that show data, such as the clock. `sounds` is keyed by "SET/NAME".
    """

    expressions: Mapping[str, Animation]
    scenes: Mapping[str, Animation]
    cards: Mapping[str, Animation]
    glyphs: Mapping[str, Glyph]
    font: Mapping[str, Glyph]
    themes: Mapping[str, Theme]
    modes: Mapping[str, Mode]
    sounds: Mapping[str, Sequence[Take]]
