"""How the eyes follow `face_at`: in jumps, with small shifts and breaks of contact between.

It is outside the core to spare a board's memory. There the eyes simply look at each place.
"""

import math

from mochiface.core.character import Character
from mochiface.core.mind.dressing import EXPRESSION
from mochiface.core.model.chance import Chance
from mochiface.core.model.events import LISTENING, TALKING, THINKING, Event
from mochiface.core.model.numbers import fixed

_HOLD_MS = 2500  # So the eyes stay through missed pictures, and then wander off.
_SHIFT_MS = (500, 1400)
_CONTACT_MS = {LISTENING: (9000, 15_000), TALKING: (2500, 4500)}
_USUAL_CONTACT_MS = (4000, 8000)
_BREAK_MS = {LISTENING: (250, 400)}
_USUAL_BREAK_MS = (600, 1300)
_SMALL_MOVE = 0.1  # Less than this is not worth a jump.
_LARGE_MOVE = 0.25  # This ends a break, and draws a glance even during a scene.
_GLANCE_MS = 1200


class Following:
    """It has no timers, and acts only when it is told of a place."""

    def __init__(self, character: Character, seed: int) -> None:
        self._character, self._chance = character, Chance(seed, "following")
        self._place = (math.inf, math.inf)  # Where the person was at the latest jump.
        self._state = ""
        self._held_until_ms = self._shift_ms = self._break_ms = self._break_end_ms = 0

    def follow(self, event: Event, now_ms: int) -> None:
        character, chance = self._character, self._chance
        x, y = event.fields["x"], event.fields["y"]
        state, held_until_ms = character.controller.status.state, character.face.gaze.held_until_ms
        is_held = now_ms < held_until_ms
        if is_held and held_until_ms != self._held_until_ms:
            return  # It was asked to look elsewhere.
        moved = math.dist((x, y), self._place)
        if state == THINKING or character.showing()[0] != EXPRESSION:
            self._leave_eyes_free(x, y, moved, is_held, now_ms)
            return
        is_back = 0 < self._break_end_ms <= now_ms
        if state != self._state or not is_held or is_back or moved > _LARGE_MOVE:
            contact_ms = chance.between(*_CONTACT_MS.get(state, _USUAL_CONTACT_MS))
            self._state, self._break_ms, self._break_end_ms = state, now_ms + contact_ms, 0
            self._jump(x, y, 0, now_ms)
        elif self._break_end_ms:
            return
        elif moved > _SMALL_MOVE:
            self._jump(x, y, 0, now_ms)
        elif now_ms >= self._break_ms:
            self._break_end_ms = now_ms + chance.between(*_BREAK_MS.get(state, _USUAL_BREAK_MS))
            side = chance.pick((-1, 1)) if abs(x) < 0.4 else -math.copysign(1, x)
            aside = x + side * chance.between(40, 65) / 100
            self._look(aside, y + chance.between(-20, 45) / 100, now_ms, _HOLD_MS)
        elif now_ms >= self._shift_ms:
            self._jump(x, y, 4 if state == LISTENING else 7, now_ms)

    def _leave_eyes_free(
        self, x: float, y: float, moved: float, is_held: bool, now_ms: int
    ) -> None:
        """Thinking and scenes have their own use for the eyes."""
        if self._state and is_held:
            self._character.face.release_gaze(now_ms)
        self._state = ""
        if moved > _LARGE_MOVE:
            self._place = (x, y)
            self._look(x, y, now_ms, _GLANCE_MS)

    def _jump(self, x: float, y: float, spread: int, now_ms: int) -> None:
        """Looks at the person, or up to `spread` hundredths off, as at one eye or the other."""
        self._place, self._shift_ms = (x, y), now_ms + self._chance.between(*_SHIFT_MS)
        across, down = (self._chance.between(-spread, spread) / 100 for _ in "xy")
        self._look(x + across, y + down, now_ms, _HOLD_MS)

    def _look(self, x: float, y: float, now_ms: int, lasting_ms: int) -> None:
        self._held_until_ms = now_ms + lasting_ms
        across, down = (fixed(min(max(at, -1), 1)) for at in (x, y))
        self._character.face.look_at(across, down, now_ms, self._held_until_ms)
