"""Examines this machine's set-up, for `mochiface doctor` and whatever else wants to show it."""

from .checks import examine
from .findings import Finding

__all__ = ["Finding", "examine"]
