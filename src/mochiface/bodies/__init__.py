"""Places where the character appears."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .body import Body
    from .lcd import Lcd
    from .oled import Oled

__all__ = ["Body", "Lcd", "Oled"]


def __getattr__(name: str) -> object:
    # Each is imported when it is asked for, so that a robot pays only for the bodies it has.
    if name in __all__:
        return getattr(import_module(f"{__name__}.{name.lower()}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
