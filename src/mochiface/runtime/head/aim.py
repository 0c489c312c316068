"""Where the head should point: after the eyes or at a person, with any gesture on top."""

import math
from typing import TYPE_CHECKING

from mochiface.core.mind.ambient import ASLEEP
from mochiface.core.model.effects import Outcome, Traced
from mochiface.core.model.events import IDLE
from mochiface.core.model.frames import Frame
from mochiface.core.model.looks import Look
from mochiface.packs.gestures import Gesture, Position
from mochiface.runtime.engine import Engine

from .facing import Facing
from .smoothing import CENTRE, travel_ms

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect

LEAD_MS = 150  # How long the eyes are ahead of the head.
_WIDE_GAZE = 0.5  # The small glances of a resting face leave the head alone.
_GAZE_SHARE = 0.75
_PERSON_MS = 5000  # How long one sighting holds the head.
_WAKEFUL_MS = 2500  # Longer than any wait between a cause and its turn.


class Aim:
    """It is handed the time. After `busy_until_ms`, `target` stays as it is until there is news.

    `on_frame` and `on_effect` read the character, so they belong on the thread that owns it.
    """

    def __init__(self, engine: Engine) -> None:
        self.busy_until_ms = 0
        self._engine = engine
        self._facing = Facing()
        self._target = self._gaze = self._wanted_gaze = CENTRE
        self._gaze_ms = self._still_ms = self._asked_until_ms = self._held_until_ms = 0
        self._held = CENTRE
        self._look: Look | None = None
        self._asked_name = ""
        self._gesture: Gesture | None = None
        self._gesture_ms = 0
        self._scene: Look | None = None  # The scene that the gesture keeps time with, if any.
        self._is_named_by_look = False

    def target(self, now_ms: int) -> Position:
        has_person = now_ms < self._facing.seen_ms + _PERSON_MS
        if now_ms >= self._gaze_ms + LEAD_MS:
            self._gaze = self._wanted_gaze
        if now_ms < self._held_until_ms:
            pan, tilt = self._held
        else:
            if has_person and now_ms >= self._asked_until_ms and self._gaze == CENTRE:
                if self._target == self._facing.aim:
                    self._facing.update(now_ms, self._still_ms)
                pan, tilt = self._facing.aim
            else:
                pan, tilt = self._gaze
            across, down = self._offset(now_ms)
            pan, tilt = min(max(pan + across, -1), 1), min(max(tilt + down, -1), 1)
        if (pan, tilt) != self._target:
            arrival_ms = now_ms + travel_ms(math.dist((pan, tilt), self._target))
            self._target, self._still_ms = (pan, tilt), max(self._still_ms, arrival_ms)
        if self._gesture:
            self._stay_busy(now_ms)
        return self._target

    def hold(self, position: Position, now_ms: int, lasting_ms: int) -> None:
        """Points there whatever the character does, as while the limits are being set."""
        self._held, self._held_until_ms = position, now_ms + lasting_ms
        self._stay_busy(self._held_until_ms)

    def on_frame(self, frame: Frame, now_ms: int) -> None:
        look = self._engine.character.face.look
        if not self._look or look.cue != self._look.cue:
            self._begin_look(look, now_ms)
        self._look = look
        if self._facing.seen_ms > -math.inf and now_ms >= self._facing.seen_ms + _PERSON_MS:
            self._facing.lose()
            self._stay_busy(now_ms)
        gaze = self._followed(frame.gaze, now_ms)
        if gaze != self._wanted_gaze:
            if self._gaze == self._wanted_gaze:
                self._gaze_ms = now_ms
            self._wanted_gaze = gaze
            self._stay_busy(now_ms)

    def on_effect(self, effect: "Effect", now_ms: int) -> None:
        if isinstance(effect, Traced) and effect.record["kind"] == "gesture":
            self._begin_gesture(effect.record["name"], now_ms)
        elif isinstance(effect, Outcome) and effect.accepted:
            name, fields = effect.event.name, effect.event.fields
            if name == "face_at" and not (fields.get("glance") or self._is_resting(now_ms)):
                self._facing.see((fields["x"], fields["y"]), now_ms)
                self._stay_busy(now_ms)
            elif name == "face_lost":
                self._facing.lose()
                self._stay_busy(now_ms)
            elif name == "look_at":
                self._asked_until_ms = now_ms + round(1000 * fields.get("seconds", 2))
            elif name in ("express", "scene"):
                self._asked_name = fields["name"]

    def _followed(self, gaze: Position, now_ms: int) -> Position:
        """The head's share of a gaze."""
        if now_ms >= self._asked_until_ms:
            # A gesture speaks for the head, and eyes that follow a person only lead it.
            is_taken = self._gesture or self._facing.seen_ms > -math.inf
            if is_taken or max(map(abs, gaze)) <= _WIDE_GAZE or self._is_resting(now_ms):
                return CENTRE
        return round(gaze[0] * _GAZE_SHARE, 2), round(gaze[1] * _GAZE_SHARE, 2)

    def _is_resting(self, now_ms: int) -> bool:
        return self._engine.character.ambient.slot == ASLEEP or self._is_hushed(now_ms)

    def _is_hushed(self, now_ms: int) -> bool:
        """Servos are noisy, so in quiet hours they move only when asked, or in a conversation."""
        character = self._engine.character
        is_quiet = character.world.is_quiet(now_ms)
        is_quiet = is_quiet or not character.context.mode.preset.gesture_percent
        return is_quiet and character.controller.status.state == IDLE

    def _begin_look(self, look: Look, now_ms: int) -> None:
        if self._scene:
            self._gesture = self._scene = None
        is_scene, was_asked = look.animation.cycle_ms > 0, look.animation.name == self._asked_name
        if was_asked:
            self._asked_name = ""
        entries = self._engine.packs.entries["scene" if is_scene else "expression"]
        entry = entries.get(look.animation.name)
        is_free = not self._gesture or self._is_named_by_look
        # The look that was already showing when the head came is no news.
        is_wanted = was_asked or (self._look and not self._is_hushed(now_ms))
        if entry and entry.spec.gesture and is_free and is_wanted:
            self._begin_gesture(entry.spec.gesture, now_ms)
            self._scene, self._is_named_by_look = look if is_scene else None, True

    def _begin_gesture(self, name: str, now_ms: int) -> None:
        if gesture := self._engine.packs.gestures.get(name):
            self._gesture, self._gesture_ms = gesture, now_ms
            self._scene, self._is_named_by_look = None, False
            self._stay_busy(now_ms)

    def _offset(self, now_ms: int) -> Position:
        if not (gesture := self._gesture):
            return CENTRE
        elapsed_ms = now_ms - self._gesture_ms
        if scene := self._scene:
            elapsed_ms = elapsed_ms * scene.speed // 1000
            elapsed_ms = elapsed_ms % scene.animation.cycle_ms if scene.loop else elapsed_ms
        elif elapsed_ms >= gesture.length_ms:
            self._gesture = None
        return gesture.offset_at(elapsed_ms)

    def _stay_busy(self, from_ms: int) -> None:
        self.busy_until_ms = max(self.busy_until_ms, from_ms + _WAKEFUL_MS)
