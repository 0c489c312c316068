"""Everything the character can draw on, already checked."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from .animations import Animation
    from .frames import Glyph
    from .modes import Mode
    from .sounds import Take
    from .themes import Theme

    Letters = Callable[[str, int], bytes]

DEFAULT_MODE = "mochi"
DEFAULT_THEME = "default"


@dataclass(kw_only=True, frozen=True, eq=False)
class Library:
    """Names in one part always resolve in another, except that a sound may be missing.

    `cards` are the screens that show data, such as the clock. `sounds` is keyed by "SET/NAME".
    `font` holds the capitals that marks are set in. `letters` gives any letter at a size for a
    1-bit screen, as `notes` describes it.
    """

    expressions: Mapping[str, Animation]
    scenes: Mapping[str, Animation]
    cards: Mapping[str, Animation]
    glyphs: Mapping[str, Glyph]
    icons: Mapping[str, Glyph]
    font: Mapping[str, Glyph]
    letters: Letters
    themes: Mapping[str, Theme]
    modes: Mapping[str, Mode]
    sounds: Mapping[str, Sequence[Take]]
