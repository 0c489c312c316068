"""Single frames of an animation, with no character behind them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.frames import Palette
from ..model.library import DEFAULT_MODE
from ..model.looks import Look
from .face import Face

if TYPE_CHECKING:
    from ..model.frames import Frame
    from ..model.library import Library


def still(library: Library, name: str, at_ms: int = 0, mode: str = DEFAULT_MODE) -> Frame:
    """An expression or a scene `at_ms` after its start, with no blink, breath or idle gaze."""
    animation = library.expressions.get(name) or library.scenes[name]
    look = Look(animation=animation, palette=Palette())
    return Face(look, library.modes[mode], library.font, 0, alive=False).frame(at_ms)
