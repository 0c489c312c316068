"""Checks this machine's set-up, for `mochiface doctor` and the settings page."""

from .checks import examine

__all__ = ["examine"]
