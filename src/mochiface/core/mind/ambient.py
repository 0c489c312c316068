"""What an idle character does when it is left alone: slots of scenes and cards, then sleep."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.numbers import NEVER

if TYPE_CHECKING:
    from ..model.chance import Chance
    from ..model.context import Context
    from .world import World

SCENES, ASLEEP = "mochi", "asleep"
_SLOTS = (SCENES, "clock", "weather", "clock_eyes")


class Ambient:
    """`slot` is one of the slots, ASLEEP or None. `showing` names its scene or card.

    Clear `shows_cards` to keep to the slots that have eyes.
    """

    def __init__(self, context: Context, world: World, chance: Chance, now_ms: int) -> None:
        self._context, self._world, self._chance = context, world, chance
        self.slot: str | None = None
        self.showing = ""
        self.shows_cards = True
        self.since_ms = now_ms
        self._alone_since_ms = now_ms
        self._sleepy = False
        self._order: list[str] = []
        self._last_opener = ""
        self._scenes_shown = 0
        self._last_rotation: list[str] = []

    def stir(self, now_ms: int) -> None:
        """Someone has interacted."""
        self._sleepy = False
        self.restart(now_ms)

    def restart(self, now_ms: int) -> None:
        """Leaves and starts the idle timer again, but remembers a request to sleep."""
        self._alone_since_ms = now_ms
        if self.slot:
            self.slot = None
            self._context.trace(now_ms, "ambient", "off")

    def sleep(self) -> None:
        """Falls asleep as soon as the character is idle."""
        self._sleepy = True

    def update(self, now_ms: int, idle: bool) -> int:
        """Moves on if it is time to, and returns when to ask again."""
        context = self._context
        if not idle or self.slot == ASLEEP:
            return NEVER
        sleep_ms = self._alone_since_ms + context.ms("sleep_seconds")
        if self._sleepy or now_ms >= sleep_ms:
            self._show(ASLEEP, now_ms)
            return NEVER
        if self.slot is None:
            wait_ms = context.mode.idle_after_ms or context.ms("ambient_seconds")
            start_ms = self._alone_since_ms + wait_ms
            if now_ms < start_ms:
                return min(start_ms, sleep_ms)
            self._open(now_ms)
        elif now_ms >= self._slot_end_ms(self.slot, now_ms):
            self._advance(now_ms)
        return min(self._slot_end_ms(self.slot or SCENES, now_ms), sleep_ms)

    def _slot_end_ms(self, slot: str, now_ms: int) -> int:
        end_ms = self.since_ms + self._context.ms("slot_seconds")
        return min(end_ms, self._good_until_ms(slot, now_ms))

    def _good_until_ms(self, slot: str, now_ms: int) -> int:
        if slot != SCENES and not self.shows_cards:
            return now_ms
        if slot == "weather":
            return self._world.weather_until_ms
        return NEVER if slot == SCENES or self._world.time_of_day_ms(now_ms) is not None else now_ms

    def _open(self, now_ms: int) -> None:
        self._order = self._chance.shuffled(_SLOTS)
        if self._next_slot(now_ms) == self._last_opener:
            self._next_slot(now_ms)
        self._last_opener = self._order[-1]
        self._show(self._last_opener, now_ms)

    def _advance(self, now_ms: int) -> None:
        self._show(self._next_slot(now_ms), now_ms)

    def _next_slot(self, now_ms: int) -> str:
        """Turns the order round to the next slot that has its data. Scenes always do."""
        while True:
            self._order.append(self._order.pop(0))
            if self._good_until_ms(self._order[-1], now_ms) > now_ms:
                return self._order[-1]

    def _show(self, slot: str, now_ms: int) -> None:
        self.slot = self.showing = name = slot
        self.since_ms = now_ms
        if slot == SCENES:
            self.showing = self._next_scene()
            name += "/" + self.showing
        self._context.trace(now_ms, "ambient", name)

    def _next_scene(self) -> str:
        """One that has just joined the rotation does not wait for its turn."""
        rotation, before = self._rotation(), self._last_rotation
        joined = [name for name in rotation if before and name not in before]
        if joined:
            self._scenes_shown = rotation.index(joined[0])
        self._last_rotation = rotation
        self._scenes_shown += 1
        return rotation[(self._scenes_shown - 1) % len(rotation)]

    def _rotation(self) -> list[str]:
        """The mode's choice, or else every scene, with the temperament's favourites twice."""
        mode, scenes = self._context.mode, self._context.library.scenes
        chosen = [name for name in mode.idle_scenes if name in scenes]
        if chosen:
            return chosen
        favourites = list(mode.preset.favourites)
        first = [name for name in mode.first_scenes if name in scenes and name not in favourites]
        others = [name for name in sorted(scenes) if name not in favourites + first]
        half = (len(others) + 1) // 2
        return first + favourites + others[:half] + favourites + others[half:]
