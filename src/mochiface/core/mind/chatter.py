"""Remarks in words: a line about an event that the mode does not claim, and idle chatter."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.modes import CHATTER
from ..model.numbers import NEVER
from ..model.sounds import Line

if TYPE_CHECKING:
    from ..model.chance import Chance
    from ..model.context import Context

LINE_GAP_MS = 8000


class Chatter:
    """`due_ms` is when the next unprompted remark is due."""

    def __init__(self, context: Context, chance: Chance, now_ms: int) -> None:
        self._context, self._chance = context, chance
        self.forget(now_ms)

    def forget(self, now_ms: int) -> None:
        self._recent: dict[str, list[str]] = {}
        self._said_ms: dict[str, int] = {}
        self.postpone(now_ms)

    def postpone(self, now_ms: int) -> None:
        mode = self._context.mode
        self.due_ms = now_ms + self._chance.between(*mode.preset.chatter_ms)
        if not mode.chatter:
            self.due_ms = NEVER

    def line(self, about: str, now_ms: int) -> Line | None:
        """One of the mode's lines that has not been used lately, unless it is too soon for one."""
        lines = self._context.mode.lines.get(about)
        if not lines or now_ms - self._said_ms.get(about, -NEVER) < LINE_GAP_MS:
            return None
        self._said_ms[about] = now_ms
        recent = self._recent.setdefault(about, [])
        text = self._chance.pick([line for line in lines if line not in recent] or lines)
        recent.append(text)
        if len(recent) > len(lines) * 3 // 4:
            recent.pop(0)
        if about != CHATTER:
            self.postpone(now_ms)
        return Line(about=about, text=text)
