"""What the character does of its own accord: reactions, lines and chatter."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .mind.ambient import ASLEEP
from .mind.chatter import Chatter
from .mind.director import REACTION as REACTION_LAYER
from .mind.dressing import SCENE, scene_ms
from .mind.reactions import STANDING, UNPROMPTED, Reactions
from .model import sounds
from .model.chance import Chance
from .model.events import ERROR, IDLE, IN_CONVERSATION
from .model.modes import CHATTER
from .model.numbers import NEVER

if TYPE_CHECKING:
    from .mind.ambient import Ambient
    from .mind.director import Director
    from .mind.world import World
    from .model.context import Context
    from .sound.queue import SoundQueue


class Temperament:
    def __init__(
        self,
        context: Context,
        world: World,
        ambient: Ambient,
        director: Director,
        queue: SoundQueue,
        seed: int,
        now_ms: int,
    ) -> None:
        self._context, self._world, self._ambient = context, world, ambient
        self._director, self._queue = director, queue
        self._chance = Chance(seed, "gestures")
        self._reactions = Reactions(context, world)
        self.chatter = Chatter(context, Chance(seed, "chatter"), now_ms)

    def forget(self, now_ms: int) -> None:
        """A new mode starts with no cooldowns and no memory of what was said."""
        self._reactions.forget()
        self.chatter.forget(now_ms)

    def respond(self, name: str, state: str, now_ms: int) -> None:
        """Reacts to an event that the mode claims, or perhaps remarks on one that it does not."""
        if state == ERROR:
            return
        quiet = name in UNPROMPTED and self._world.is_quiet(now_ms)
        silent = quiet or state in IN_CONVERSATION
        if not self._reactions.claims(name):
            resting = self._ambient.slot == ASLEEP or (self._world.docked and name != "undocked")
            if not (silent or resting):
                self._remark(name, sounds.REACTION, now_ms)
            return
        reaction = self._reactions.take(name, now_ms)
        if reaction is None:
            return
        if reaction.sounds and not silent:
            names = [self._queue.takes.full_name(sound) for sound in reaction.sounds]
            self._queue.add(names, sounds.REACTION, now_ms)
        if reaction.expression and state == IDLE:
            self._director.overlay(REACTION_LAYER, reaction.expression, now_ms, reaction.lasting_ms)
        elif reaction.scene and state == IDLE:
            lasting_ms = reaction.lasting_ms or scene_ms(self._context, reaction.scene)
            self._director.overlay(REACTION_LAYER, reaction.scene, now_ms, lasting_ms, SCENE)
        readiness = self._context.mode.preset.gesture_percent
        if reaction.gesture and not quiet and self._chance.percent(readiness):
            self._context.trace(now_ms, "gesture", reaction.gesture)
        if reaction.sleep:
            self._ambient.sleep()

    def update(self, state: str, now_ms: int) -> int:
        """Does what needs no event, and returns when to ask again."""
        if state != IDLE or self._ambient.slot == ASLEEP:
            return NEVER
        if self._reactions.standing_due_ms() <= now_ms:
            for name in STANDING:
                if self._reactions.claims(name):
                    self.respond(name, state, now_ms)
        if self.chatter.due_ms <= now_ms:
            self.chatter.postpone(now_ms)
            if not (self._world.docked or self._world.is_quiet(now_ms)):
                self._remark(CHATTER, sounds.CHATTER, now_ms)
        return max(min(self._reactions.standing_due_ms(), self.chatter.due_ms), now_ms + 1)

    def _remark(self, about: str, priority: int, now_ms: int) -> None:
        line = self.chatter.line(about, now_ms)
        if line and self._context.mode.speech:
            self._queue.add(self._queue.takes.babble(line.text, None), priority, now_ms)
        elif line:
            self._queue.add([line], priority, now_ms)
