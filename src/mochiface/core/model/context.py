"""What every part of one character shares: its data, its choices, and the effects so far."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .effects import Traced
from .library import DEFAULT_MODE, DEFAULT_THEME
from .numbers import to_ms
from .settings import SETTINGS, default_settings

if TYPE_CHECKING:
    from typing import Any

    from .effects import Effect
    from .library import Library


class Context:
    def __init__(self, library: Library, mode: str, settings: dict[str, Any]) -> None:
        self.library = library
        self.settings = default_settings()
        self.effects: list[Effect] = []
        self.choose(mode, settings)

    def choose(self, mode: str, changes: dict[str, Any]) -> None:
        """Takes up a mode and changed settings. A mode or theme that has gone gives the default."""
        for name, value in changes.items():
            if name in SETTINGS:
                self.settings[name] = SETTINGS[name][0] if value is None else value
        modes, themes = self.library.modes, self.library.themes
        self.mode = modes.get(mode) or modes[DEFAULT_MODE]
        self.theme = (
            themes.get(self.settings["theme"] or "")
            or themes.get(self.mode.theme or "")
            or themes[DEFAULT_THEME]
        )

    def ms(self, setting: str) -> int:
        return to_ms(self.settings[setting])

    def trace(self, at_ms: int, kind: str, name: str, entry: int = 0, **more: object) -> None:
        record: dict[str, Any] = {"at_ms": at_ms, "kind": kind, "name": name}
        record.update(more)
        self.effects.append(Traced(record=record, entry=entry))
