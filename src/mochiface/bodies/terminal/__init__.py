"""The face in a terminal, which also works over SSH."""

from .session import Terminal

__all__ = ["Terminal"]
