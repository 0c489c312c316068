"""The character as a folder for a MicroPython board."""

from mochiface.export.board.bundle import Bundle, build_bundle
from mochiface.export.board.folder import export_board, write_bundle

__all__ = ["Bundle", "build_bundle", "export_board", "write_bundle"]
