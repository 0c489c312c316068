"""Remarks in words: a line about an event that the mode does not claim, and idle chatter."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.events import EVENTS, SENSES
from ..model.modes import CHATTER
from ..model.numbers import NEVER
from ..model.sounds import Line

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..model.chance import Chance
    from ..model.context import Context

LINE_GAP_MS = 8000


class Chatter:
    """`due_ms` is when the next unprompted remark is due. `fresh` holds the lines handed in."""

    def __init__(self, context: Context, chance: Chance, now_ms: int) -> None:
        self._context, self._chance = context, chance
        self.forget(now_ms)

    def forget(self, now_ms: int) -> None:
        self.fresh: dict[str, str] = {}
        self._recent: dict[str, list[str]] = {}
        self._said_ms: dict[str, int] = {}
        self.postpone(now_ms)

    def postpone(self, now_ms: int) -> None:
        mode = self._context.mode
        self.due_ms = now_ms + self._chance.between(*mode.preset.chatter_ms)
        if not mode.chatter:
            self.due_ms = NEVER

    def stock(self, about: str, text: str, mode: str | None) -> str | None:
        """Keeps a line for the next remark on that topic, and returns the reason if it cannot."""
        current = self._context.mode
        if mode not in (None, current.name):
            return "that mode is not on"
        if about != CHATTER and (about not in EVENTS or EVENTS[about][0] != SENSES):
            return "lines are about a sense event, or chatter"
        if about in current.reactions:
            return "the mode has a reaction to that"
        self.fresh[about] = text
        return None

    def line(self, about: str, now_ms: int) -> Line | None:
        """The fresh line, else one of the mode's own, unless it is too soon for another."""
        lines = self._context.mode.lines.get(about, ())
        too_soon = now_ms - self._said_ms.get(about, -NEVER) < LINE_GAP_MS
        if too_soon or not (lines or about in self.fresh):
            return None
        self._said_ms[about] = now_ms
        text = self.fresh.pop(about, None) or self._least_worn(about, lines)
        if about != CHATTER:
            self.postpone(now_ms)
        return Line(about=about, text=text)

    def _least_worn(self, about: str, lines: Sequence[str]) -> str:
        recent = self._recent.setdefault(about, [])
        text = self._chance.pick([line for line in lines if line not in recent] or lines)
        recent.append(text)
        if len(recent) > len(lines) * 3 // 4:
            recent.pop(0)
        return text
