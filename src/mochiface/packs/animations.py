"""Expression, scene and card files, and the poses, motions and marks in them."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from mochiface.core.model.animations import BEAT_MS, MARK_FIELDS, Animation, Key, Mark, Motion
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.frames import Glyph
from mochiface.core.model.numbers import ONE, TURN, fixed
from mochiface.core.model.poses import POSE_FIELDS, pack
from mochiface.core.model.rules import number
from mochiface.packs.documents import Spec
from mochiface.packs.fields import Description, Milliseconds, Name, OneOrMore, look_up
from mochiface.packs.names import unknown

_INDEX = {field[0]: index for index, field in enumerate(POSE_FIELDS)}
_RULES = {name: number(low, high) for name, _, low, high in POSE_FIELDS}
_BOTH_EYES = {name: (f"{name}_left", f"{name}_right") for name in ("size", "shut", "bend", "lid")}
_BOTH_EYES["brow"] = ("brow_left", "brow_right")
_WIDEST_PX, _SHARE_PX = 64, 24
_TRAVEL = {"sine": 4, "bounce": 2, "pulse": 2, "ramp": 1}  # In one period, for an amount of 1.
_STEPS_MS = (4 * BEAT_MS, 2 * BEAT_MS, BEAT_MS)
_VALUES = ("$fault", "$label", "$time", "$half", "$hour", "$minute", "$temperature", "$sky")


def _pose_fields(name: str) -> Sequence[str]:
    if name not in _INDEX and name not in _BOTH_EYES:
        raise unknown("pose field", name, [*_INDEX, *_BOTH_EYES])
    return _BOTH_EYES.get(name, (name,))


def checked_pose(values: Mapping[str, Any]) -> dict[str, float]:
    """Checks a pose, and spells out fields such as `lid` that stand for both eyes."""
    pose = {}
    for name in sorted(values, key=lambda name: name not in _BOTH_EYES):
        for field in _pose_fields(name):
            _RULES[field].check(name, values[name])
            pose[field] = values[name]
    return pose


def _pose_as_written(values: dict[str, Any]) -> dict[str, Any]:
    checked_pose(values)
    return values


class MotionSpec(Spec):
    field: Name
    amount: Annotated[float, Field(ge=-360, le=360)]
    period_ms: Annotated[int, Field(ge=50, le=600_000)]
    wave: Literal["sine", "bounce", "pulse", "ramp"] = "sine"
    delay_ms: Milliseconds = 0
    cycles: Annotated[int, Field(ge=0, le=100)] = 0
    damped: bool = False


Motions = Annotated[list[MotionSpec], Field(max_length=16)]
Offset = Annotated[float, Field(ge=-128, le=128)]


class MarkSpec(Spec):
    glyph: Name | None = None
    text: Annotated[str, Field(max_length=64)] | None = None
    at: Literal["eyes", "left", "right", "mouth", "face"] = "face"
    x: Offset = 0
    y: Offset = 0
    size: Annotated[float, Field(ge=0, le=6)] = 1
    angle: Annotated[float, Field(ge=-360, le=360)] | Literal["$hour", "$minute"] = 0.0
    mirror: bool = True
    motions: Motions = []


Marks = Annotated[list[MarkSpec], Field(max_length=24)]


class _AnimationSpec(Spec):
    name: Name | None = None
    description: Description = ""
    poster_ms: Milliseconds = 0
    gesture: Name | None = None
    motions: Motions = []
    marks: Marks = []


class ExpressionSpec(_AnimationSpec):
    emoji: OneOrMore[Name] = []
    pose: Annotated[dict[str, Any], AfterValidator(_pose_as_written)] = {}
    gaze: tuple[Annotated[int, Field(ge=0, le=16)], Annotated[int, Field(ge=0, le=7)]] | None = None
    blinks: bool = True
    is_face: bool = True


class KeySpec(Spec):
    """Its other fields are the pose."""

    model_config = ConfigDict(extra="allow")

    hold_ms: Milliseconds = 400
    ease: Literal["both", "in", "out"] = "both"

    @model_validator(mode="after")
    def _check_pose(self) -> "KeySpec":
        for name in self.model_extra or {}:
            if name not in _INDEX and name not in _BOTH_EYES:
                raise unknown("field", name, [*_INDEX, *_BOTH_EYES, "hold_ms", "ease"])
        self.pose()
        return self

    def pose(self) -> tuple[int, ...]:
        # A scene carries all its own motion, so it does not breathe unless it asks to.
        return pack(POSE_FIELDS, {"breath": 0, **checked_pose(self.model_extra or {})})


class SceneSpec(_AnimationSpec):
    keys: Annotated[list[KeySpec], Field(min_length=1, max_length=500)]

    def is_closed(self) -> bool:
        return len(self.keys) > 1 and self.keys[0].pose() == self.keys[-1].pose()


def build_expression(name: str, spec: ExpressionSpec, glyphs: Mapping[str, Glyph]) -> Animation:
    motions, marks = _pose_motions(spec.motions), build_marks(spec.marks, glyphs)
    # One that draws pupils of its own does without the mode's.
    own_pupils = {"pupil": 0.0} if any(mark.glyph == "pupil" for mark in spec.marks) else {}
    return Animation(
        name=name,
        keys=(Key(pose=pack(POSE_FIELDS, own_pupils | checked_pose(spec.pose))),),
        length_ms=_length_ms(motions, marks),
        motions=motions,
        marks=marks,
        gaze=spec.gaze,
        blinks=spec.blinks,
        is_face=spec.is_face,
    )


def build_scene(name: str, spec: SceneSpec, glyphs: Mapping[str, Glyph]) -> Animation:
    """An open loop is closed by easing from its last key back to its first."""
    keys = [Key(pose=key.pose(), hold_ms=key.hold_ms, ease=key.ease) for key in spec.keys]
    if not spec.is_closed():
        last = keys.pop()
        keys += [
            Key(pose=last.pose, hold_ms=last.hold_ms or 400, ease=last.ease),
            keys[0] if keys else last,
        ]
    cycle_ms = sum(key.hold_ms for key in keys[:-1])
    if not cycle_ms:
        raise MochifaceError("keys: No key lasts any time. Give each some, such as 400 ms.")
    motions, marks = _pose_motions(spec.motions), build_marks(spec.marks, glyphs)
    return Animation(
        name=name,
        keys=tuple(keys),
        cycle_ms=cycle_ms,
        length_ms=max(cycle_ms, _length_ms(motions, marks)),
        motions=motions,
        marks=marks,
        gaze=(0, 0),
        blinks=False,
    )


def build_marks(specs: Sequence[MarkSpec], glyphs: Mapping[str, Glyph]) -> tuple[Mark, ...]:
    return tuple(_mark(f"marks[{i}]", spec, glyphs) for i, spec in enumerate(specs))


def _mark(where: str, spec: MarkSpec, glyphs: Mapping[str, Glyph]) -> Mark:
    if (spec.glyph is None) == (spec.text is None):
        raise MochifaceError(f"{where}: Give a glyph or a text, and not both.")
    value = next((v for v in (spec.angle, spec.glyph, spec.text) if v in _VALUES), "")
    glyph = None
    if spec.glyph is not None and spec.glyph != value:
        glyph = look_up(f"{where}.glyph", "glyph", spec.glyph, glyphs)
    motions = []
    for i, motion in enumerate(spec.motions):
        fields = {name: index for index, name in enumerate(MARK_FIELDS)}
        index = look_up(f"{where}.motions[{i}].field", "mark field", motion.field, fields)
        if motion.field == "size":
            number(-2, 2).check(f"{where}.motions[{i}].amount", motion.amount)
        reach = max(map(abs, glyph.bounds)) / ONE if glyph else _WIDEST_PX
        pixels = {"size": reach, "angle": math.radians(reach * max(spec.size, 1))}
        unit = TURN / 360 if motion.field == "angle" else 1
        motions.append(_motion(motion, index, pixels.get(motion.field, 1), unit))
    angle = 0 if isinstance(spec.angle, str) else spec.angle * TURN / 360
    return Mark(
        anchor=spec.at,
        place=(fixed(spec.x), fixed(spec.y), fixed(spec.size), fixed(angle)),
        glyph=glyph,
        text="" if spec.text == value else spec.text or "",
        value=str(value).removeprefix("$"),
        mirror=spec.mirror,
        motions=tuple(motions),
    )


def _pose_motions(specs: Sequence[MotionSpec]) -> tuple[Motion, ...]:
    motions = []
    for i, spec in enumerate(specs):
        try:
            for field in _pose_fields(spec.field):
                _, _, low, high = POSE_FIELDS[_INDEX[field]]
                number(low - high, high - low).check("amount", spec.amount)
                # A field with a small range is a share of something, and any other is in pixels.
                motions.append(_motion(spec, _INDEX[field], _SHARE_PX if high <= 3 else 1))
        except MochifaceError as error:
            raise MochifaceError(f"motions[{i}]: {error}") from None
    return tuple(motions)


def _motion(spec: MotionSpec, field: int, pixels: float, unit: float = 1) -> Motion:
    """`pixels` is how far an amount of 1 moves anything on the screen."""
    speed = abs(spec.amount) * pixels * _TRAVEL[spec.wave] / spec.period_ms
    return Motion(
        field=field,
        amount=fixed(spec.amount * unit),
        period_ms=spec.period_ms,
        wave=spec.wave,
        delay_ms=spec.delay_ms,
        cycles=spec.cycles or (3 if spec.damped else 0),
        damped=spec.damped,
        step_ms=next((ms for ms in _STEPS_MS if speed * ms < 1.25 and 7 * ms <= spec.period_ms), 0),
    )


def _length_ms(motions: Sequence[Motion], marks: Sequence[Mark]) -> int:
    every = [*motions, *(motion for mark in marks for motion in mark.motions)]
    return max(
        (m.delay_ms + m.cycles * m.period_ms if m.cycles else m.period_ms for m in every), default=0
    )
