"""The character runtime for small desk robots."""

from typing import TYPE_CHECKING

from .core.model.errors import MochifaceError

if TYPE_CHECKING:
    from .robot import Robot

__all__ = ["MochifaceError", "Robot"]


def __getattr__(name: str) -> object:
    # `Robot` is imported when it is asked for, so that `mochiface.core` loads alone on a board.
    if name == "Robot":
        from .robot import Robot

        return Robot
    raise AttributeError(f"module 'mochiface' has no attribute {name!r}")
