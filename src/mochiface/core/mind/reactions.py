"""Finds the reaction that the mode has for an event, given the conditions and cooldowns."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.modes import IN_VIEW, WAITING
from ..model.numbers import NEVER

if TYPE_CHECKING:
    from ..model.context import Context
    from ..model.modes import Reaction
    from .world import World

# Nobody asked for these, so quiet hours silence them. A robot docks by itself, even at night.
UNPROMPTED = ("face_seen", "face_lost", "battery_low", "docked", "undocked", IN_VIEW, WAITING)
STANDING = (IN_VIEW, WAITING)


class Reactions:
    def __init__(self, context: Context, world: World) -> None:
        self._context, self._world = context, world
        self._used_ms: dict[Reaction, int] = {}

    def forget(self) -> None:
        self._used_ms = {}

    def claims(self, name: str) -> bool:
        return name in self._context.mode.reactions

    def take(self, name: str, now_ms: int) -> Reaction | None:
        """The first reaction whose conditions hold. Its cooldown starts now."""
        for reaction in self._context.mode.reactions.get(name, ()):
            if self._ready_ms(name, reaction) <= now_ms:
                self._used_ms[reaction] = now_ms
                return reaction
        return None

    def standing_due_ms(self) -> int:
        """When a reaction that needs no event, only patience, will next be ready."""
        due_ms = NEVER
        for name in STANDING:
            for reaction in self._context.mode.reactions.get(name, ()):
                due_ms = min(due_ms, self._ready_ms(name, reaction))
        return due_ms

    def _ready_ms(self, name: str, reaction: Reaction) -> int:
        world = self._world
        if reaction.docked not in (None, world.docked) or world.away_ms < reaction.away_ms:
            return NEVER
        ignored_since_ms = world.attended_ms
        if name == IN_VIEW:
            if world.in_view_since_ms is None:
                return NEVER
            ignored_since_ms = max(ignored_since_ms, world.in_view_since_ms)
        rested_ms = self._used_ms.get(reaction, -NEVER) + reaction.cooldown_ms
        return max(rested_ms, ignored_since_ms + reaction.ignored_ms)
