"""Poses the face for a picture: one frame of it, or a loop whose end meets its start."""

import math
from dataclasses import dataclass, replace
from typing import Any

from mochiface.core.face.face import Face
from mochiface.core.face.layers import BREATH_MS
from mochiface.core.mind.dressing import EXPRESSION, SCENE, STATE, dress, find_scene
from mochiface.core.mind.world import World
from mochiface.core.model.animations import Animation, Key
from mochiface.core.model.context import Context
from mochiface.core.model.events import ERROR, IDLE, STATES, TALKING, Event
from mochiface.core.model.frames import CUT, Frame
from mochiface.core.model.looks import Look
from mochiface.core.model.modes import Mode
from mochiface.core.model.numbers import NEVER, fixed
from mochiface.core.model.poses import POSE_FIELDS, pack
from mochiface.packs.animations import (
    ExpressionSpec,
    SceneSpec,
    build_expression,
    build_scene,
    checked_pose,
)
from mochiface.packs.documents import validated
from mochiface.packs.events import expression_name
from mochiface.packs.fields import look_up
from mochiface.packs.library import LoadedPacks
from mochiface.packs.names import unknown

FRAME_MS = 40  # A GIF counts in hundredths of a second.
_LONGEST_LOOP_MS = 20_000
_GLYPH_REACH_PX = 26


@dataclass(frozen=True)
class Portrait:
    """A look in a mode. `poster_ms` is its most telling moment."""

    look: Look
    mode: Mode
    packs: LoadedPacks
    poster_ms: int = 0
    talks: bool = False

    def still(self, at_ms: int | None = None) -> Frame:
        """With only the animation's own motion: no blink, breath or idle glance."""
        return self._face().frame(self.poster_ms if at_ms is None else at_ms)

    def looks_like(self, other: "Portrait") -> bool:
        """Whether both give the same loop."""
        mine, theirs = self.look, other.look
        return (
            mine.animation is theirs.animation
            and mine.film is theirs.film
            and (mine.palette, mine.values, self.talks)
            == (theirs.palette, theirs.values, other.talks)
        )

    @property
    def loop_ms(self) -> int:
        look, animation = self.look, self.look.animation
        if look.film:
            return look.film.ends_ms[-1]
        if animation.cycle_ms:
            return max(animation.cycle_ms * 1000 // look.speed, FRAME_MS)
        motions = [*animation.motions, *(m for mark in animation.marks for m in mark.motions)]
        together_ms = math.lcm(BREATH_MS, *(m.period_ms for m in motions if not m.cycles))
        if together_ms > _LONGEST_LOOP_MS:
            together_ms = BREATH_MS
        return together_ms * max(math.ceil(animation.length_ms / together_ms), 1)

    def loop(self, frame_ms: int = FRAME_MS, smooth: bool = False) -> list[tuple[Frame, int]]:
        """Frames and how long each lasts. It breathes, blinks and glances, and comes home."""
        look, loop_ms = self.look, self.loop_ms
        face = self._face(replace(look, loop=True))
        # A breath that the loop's end would cut short is left out.
        face.breathes, face.smooth = loop_ms % BREATH_MS == 0, smooth
        if look.film:
            ends = list(look.film.ends_ms)
        else:
            count = max(round(loop_ms / frame_ms), 1)
            ends = [loop_ms * (i + 1) // count for i in range(count)]
        # Each beat is a time, what to do then, and where to look.
        beats: list[tuple[int, str, float, float]] = []
        if look.animation.blinks:
            beats.append((1100, "blink", 0, 0))
        if look.animation.gaze is None:
            beats.append((2200, "look", 0.35, -0.3))
        beats.append((loop_ms - 700, "look", 0, 0))
        if self.talks:
            face.set_talking(True, -NEVER)

        frames = []
        for start_ms, end_ms in zip([0, *ends], ends, strict=False):
            while beats and beats[0][0] <= start_ms:
                _, beat, x, y = beats.pop(0)
                if beat == "blink":
                    face.blink(start_ms)
                else:
                    face.look_at(fixed(x), fixed(y), start_ms, NEVER)
            frames.append((face.frame(start_ms), end_ms - start_ms))
        return frames

    def _face(self, look: Look | None = None) -> Face:
        return Face(look or self.look, self.mode, self.packs.library, seed=0, alive=False)


def _drawn_as(portrait: Portrait, animation: Animation) -> Portrait:
    return replace(portrait, look=replace(portrait.look, animation=animation, film=None))


class Studio:
    """Makes portraits in one mode, with the given settings. `time` is for the clock cards."""

    def __init__(
        self,
        packs: LoadedPacks,
        mode: str,
        settings: dict[str, Any] | None = None,
        time: str | None = None,
    ) -> None:
        mode = packs.require_mode(mode)
        self._packs = packs
        self._context = Context(packs.library, mode, settings or {})
        self.library, self.mode = packs.library, self._context.mode
        self._world = World(self._context, 0)
        if time:
            self._world.notice(Event("clock", {"time": time}), 0)

    def expression(self, name: str) -> Portrait:
        name = expression_name(self._packs, name)
        # An expression that a state wears has that state's accent.
        states = self._context.theme.states
        state = next((s for s in STATES if states[s].expression == name), IDLE)
        return self._portrait(EXPRESSION, name, state, name)

    def state(self, name: str) -> Portrait:
        if name not in STATES:
            raise unknown("state", name, STATES)
        return self._portrait(STATE, name, name, self._context.theme.states[name].expression)

    def scene(self, name: str) -> Portrait:
        if not find_scene(self._context, name):
            raise unknown("scene", name, self._packs.library.scenes)
        portrait = self._portrait(SCENE, name, IDLE, None)
        entry = self._packs.entries["scene"].get(name)
        poster_ms = entry.spec.poster_ms * 1000 // portrait.look.speed if entry else 0
        return replace(portrait, poster_ms=poster_ms)

    def pose(self, values: dict[str, Any]) -> Portrait:
        """The two eyes alone."""
        bare = checked_pose(values) | {"brows": 0, "mouth_width": 0, "breath": 0}
        eyes = Animation(
            name="pose",
            keys=[Key(pose=pack(POSE_FIELDS, bare))],
            gaze=(0, 0),
            blinks=False,
            is_face=False,
        )
        return _drawn_as(self.expression("neutral"), eyes)

    def glyph(self, name: str) -> Portrait:
        """One glyph alone, as large as fits. One that only erases is shown on a wide eye."""
        parts = look_up("name", "glyph", name, self.library.glyphs).parts
        reach = max(max(map(abs, part.points)) + part.pen // 2 for part in parts)
        mark = {"glyph": name, "size": min(fixed(_GLYPH_REACH_PX) / max(reach, 1), 4)}
        pose = {"y": 6, "spread": -24, "mouth_width": 0, "breath": 0}
        erases = all(part.ink == CUT for part in parts)
        pose |= {"width": 72, "height": 60} if erases else {"size": 0}
        return self.draft("expression", {"pose": pose, "marks": [mark], "is_face": False})

    def draft(self, kind: str, content: dict[str, Any]) -> Portrait:
        """An unsaved "scene" or "expression". It is drawn even if the theme has images."""
        glyphs, name = self.library.glyphs, str(content.get("name"))
        if kind == "scene":
            scene = build_scene(name, validated(SceneSpec, content), glyphs)
            return _drawn_as(self._portrait(SCENE, name, IDLE, None), scene)
        expression = build_expression(name, validated(ExpressionSpec, content), glyphs)
        like = self.expression(name if name in self.library.expressions else "neutral")
        return _drawn_as(like, expression)

    def _portrait(self, kind: str, name: str, state: str, expression: str | None) -> Portrait:
        values = self._world.readings(0)[0]
        if state == ERROR and not self._context.theme.states[ERROR].label:
            values["fault"] = "error"
        look = dress(self._context, kind, name, state, values, 0, False)
        poster_ms = (
            self._packs.entries["expression"][expression].spec.poster_ms if expression else 0
        )
        return Portrait(look, self._context.mode, self._packs, poster_ms, talks=state == TALKING)
