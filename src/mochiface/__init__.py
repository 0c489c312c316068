"""The character runtime for small desk robots."""

from .core.model.errors import MochifaceError

TYPE_CHECKING = False  # Importing `typing` would slow `mochiface hook`, which agents run often.
if TYPE_CHECKING:
    from .hub import Hub
    from .robot import Robot

__all__ = ["Hub", "MochifaceError", "Robot"]


def __getattr__(name: str) -> object:
    # These are imported when they are asked for, so that `mochiface.core` loads alone on a board.
    if name == "Robot":
        from .robot import Robot

        return Robot
    if name == "Hub":
        from .hub import Hub

        return Hub
    raise AttributeError(f"module 'mochiface' has no attribute {name!r}")
