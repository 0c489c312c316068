"""Decides which look wins the face, and holds it long enough to be seen.

error > an expression asked for > a reply's feeling > listening, thinking, talking > happy, sad
> a reaction > sleep > a note's status > ambient > rest. The winner is always worked out from what
is true now, so neither a hold nor a finished animation can bring back something old.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.events import ERROR, IDLE, TALKING
from ..model.numbers import NEVER
from .ambient import ASLEEP, SCENES
from .dressing import AMBIENT, CARD, EXPRESSION, SCENE, SLEEP, STATE, STATUS, dress

if TYPE_CHECKING:
    from ..model.context import Context
    from ..model.looks import Look
    from .ambient import Ambient
    from .transitions import Status
    from .world import World

    # What kind of thing, its name, and a number that tells one showing of it from the next.
    Choice = tuple[str, str, int]

ASKED, FEELING, REACTION = range(3)
_SLOT_KINDS = {ASLEEP: SLEEP, SCENES: AMBIENT}
# A fault's face dims and drifts after a while, and later gives way to a small one.
WEARY_AFTER_MS, OLD_AFTER_MS = 60_000, 600_000


class Director:
    """`due_ms` is when the winner or its look may next change with no event."""

    def __init__(self, context: Context, world: World, ambient: Ambient) -> None:
        self._context, self._world, self._ambient = context, world, ambient
        self.due_ms = NEVER
        self._overlays: dict[int, tuple[Choice, int]] = {}
        self._overlays_made = self._set_aside = 0
        self._shown: Choice = ("", "", 0)
        self._cue = 0
        self._shown_ms = self._held_until_ms = self._stale_ms = -NEVER

    def showing(self) -> tuple[str, str]:
        """What has the face: "expression", "scene" or "card", and its name."""
        kind, name, _ = self._shown
        if kind == STATE:
            return EXPRESSION, self._context.theme.states[name].expression
        if kind in (EXPRESSION, SLEEP):
            return EXPRESSION, name
        return SCENE if kind in (SCENE, AMBIENT) else CARD, name

    def overlay(
        self, layer: int, name: str, now_ms: int, lasting_ms: int, kind: str = EXPRESSION
    ) -> None:
        """Lays an expression or a scene over the state, in place of the last on that layer."""
        old = self._overlays.get(layer)
        if layer == FEELING and old and old[0][1] == name:
            return
        self._overlays_made += 1
        self._overlays[layer] = ((kind, name, self._overlays_made), now_ms + lasting_ms)
        self._context.trace(now_ms, "expression", name)

    def clear(self, *layers: int) -> None:
        for layer in layers or (ASKED, FEELING, REACTION):
            self._overlays.pop(layer, None)

    def set_aside(self) -> None:
        """Keeps what has been asked for off the face while the robot talks. Its time runs on."""
        self._set_aside = self._overlays_made

    def preempt(self) -> None:
        self._held_until_ms = -NEVER

    def redress(self) -> None:
        """The mode, a setting or a reading has changed, so the same winner may look different."""
        self._stale_ms = -NEVER

    def update(self, status: Status, remarking: bool, mood: str | None, now_ms: int) -> Look | None:
        """The look to show from now, or None to keep the last. `mood` is a note's status."""
        self.due_ms = NEVER
        for layer in list(self._overlays):
            if now_ms >= self._overlays[layer][1]:
                del self._overlays[layer]
            else:
                self.due_ms = min(self.due_ms, self._overlays[layer][1])

        winner = self._winner(status, remarking, mood)
        changes = winner != self._shown and now_ms >= self._held_until_ms
        if changes:
            self._shown, self._shown_ms = winner, now_ms
            self._cue += 1
        elif winner != self._shown:
            self.due_ms = min(self.due_ms, self._held_until_ms)

        look = None
        if changes or now_ms >= self._stale_ms:
            look = self._look(status, now_ms)
            # The first look of all has nothing to be told apart from.
            if changes and self._cue > 1:
                self._held_until_ms = now_ms + look.hold_ms
        self.due_ms = min(self.due_ms, self._stale_ms)
        return look

    def _winner(self, status: Status, remarking: bool, mood: str | None) -> Choice:
        overlays, ambient = self._overlays, self._ambient
        if status.state != ERROR:
            for layer in (ASKED, FEELING, REACTION) if status.state == IDLE else (ASKED, FEELING):
                if layer in overlays:
                    choice = overlays[layer][0]
                    if status.state != TALKING or choice[2] > self._set_aside:
                        return choice
            if mood and status.state == IDLE and ambient.slot != ASLEEP:
                return STATUS, mood, 0
            # A remark needs a mouth, which a card does not have.
            if ambient.slot and not remarking:
                kind = _SLOT_KINDS.get(ambient.slot, CARD)
                return kind, ambient.showing, ambient.since_ms
        return STATE, status.state, status.entry

    def _look(self, status: Status, now_ms: int) -> Look:
        kind, name, _ = self._shown
        values, self._stale_ms = self._world.readings(now_ms)
        if kind not in (SCENE, AMBIENT, CARD):
            self._stale_ms = NEVER
        weary = False
        if status.faults:
            others = len(status.faults) - 1
            values["fault"] = status.faults[-1] + (f" +{others}" if others else "")
            weary = now_ms >= self._shown_ms + WEARY_AFTER_MS
            self._stale_ms = self._shown_ms + (OLD_AFTER_MS if weary else WEARY_AFTER_MS)
            if now_ms >= self._stale_ms:
                kind, name, weary, self._stale_ms = CARD, "old_fault", False, NEVER
        state = name if kind == STATE else status.state
        return dress(self._context, kind, name, state, values, self._cue, weary)
