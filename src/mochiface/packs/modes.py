"""Mode files: an eye style, reactions, lines, and the names of the rest of a personality."""

from collections.abc import Container, Mapping, Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from mochiface.core.model.animations import Animation
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import CONVERSATION, EVENTS, SENSES
from mochiface.core.model.frames import Glyph
from mochiface.core.model.modes import CHATTER, IN_VIEW, WAITING, Mode, Preset, Reaction
from mochiface.core.model.numbers import to_ms
from mochiface.core.model.poses import STYLE_FIELDS, pack
from mochiface.core.model.sounds import Take
from mochiface.core.model.themes import Theme
from mochiface.packs.animations import Marks, build_marks
from mochiface.packs.documents import Spec
from mochiface.packs.eyes import EyesSpec, build_spots, gaze_room
from mochiface.packs.fields import (
    Color,
    Description,
    Name,
    OneOrMore,
    Seconds,
    Sound,
    Text,
    look_up,
    rgb,
)
from mochiface.packs.names import checked_name, unknown
from mochiface.packs.presets import STOCK
from mochiface.packs.voices import VoiceSpec
from mochiface.packs.wordings import check_wordings

SENSE_EVENTS = tuple(name for name, entry in EVENTS.items() if entry[0] == SENSES)
_SHORTEST_STANDING_COOLDOWN_SECONDS = 10
_EXPRESSION_SECONDS = 2


class MouthSpec(Spec):
    scale: Annotated[float, Field(ge=0, le=2)] = 1
    smile: Annotated[float, Field(ge=-2, le=2)] = 0


class WhenSpec(Spec):
    ignored_seconds: Seconds = 0
    away_seconds: Seconds = 0
    docked: bool | None = None


class ReactionSpec(Spec):
    when: WhenSpec = Field(default_factory=WhenSpec)
    cooldown_seconds: Seconds = 0
    sound: Annotated[OneOrMore[Sound], Field(max_length=8)] = []
    expression: Name | None = None
    scene: Name | None = None
    seconds: Annotated[float, Field(gt=0, le=600)] | None = None
    gesture: Annotated[str, AfterValidator(lambda name: checked_name(name, "gesture"))] | None = (
        None
    )
    sleep: bool = False


def _claimable(name: str) -> str:
    if name in EVENTS and name not in SENSE_EVENTS:
        kind = "Conversation events" if EVENTS[name][0] == CONVERSATION else "Events like this"
        raise MochifaceError(f"{kind} cannot be claimed. Use a sense, such as touched.")
    if name not in (*SENSE_EVENTS, IN_VIEW, WAITING):
        raise unknown("sense event", name, [*SENSE_EVENTS, IN_VIEW, WAITING])
    return name


def _topic(name: str) -> str:
    if name not in (*SENSE_EVENTS, CHATTER):
        raise unknown("sense event", name, [*SENSE_EVENTS, CHATTER])
    return name


Claim = Annotated[str, AfterValidator(_claimable)]
Topic = Annotated[str, AfterValidator(_topic)]
Remark = Annotated[str, Field(min_length=1, max_length=300)]
SetName = Annotated[str, AfterValidator(lambda name: checked_name(name, "set"))]


class IdleSpec(Spec):
    scenes: Annotated[list[Name], Field(min_length=1, max_length=500)] | None = None
    after_seconds: Annotated[float, Field(ge=1, le=86400)] | None = None


class ModeSpec(Spec):
    name: Name
    description: Description = ""
    preset: Name | None = None
    eyes: EyesSpec | None = None
    persona: Text | None = None
    sounds: SetName | None = None
    fallback_sounds: Annotated[OneOrMore[SetName], Field(max_length=32)] = []
    chatter: bool = False
    eye_color: Color | None = None
    usual_eye_color: Color | None = None
    theme: Name | None = None
    voice: VoiceSpec | None = None
    mouth: MouthSpec | None = None
    marks: Marks = []
    speech: dict[str, Sound] | None = None
    reactions: dict[Claim, Annotated[OneOrMore[ReactionSpec], Field(max_length=16)]] | None = None
    lines: dict[Topic, Annotated[OneOrMore[Remark], Field(max_length=500)]] | None = None
    wordings: dict[str, Annotated[OneOrMore[Remark], Field(max_length=50)]] | None = None
    idle: IdleSpec | None = None

    @property
    def sets(self) -> list[str]:
        """Where a sound with no set in its name is looked for, in order."""
        return [self.sounds, *self.fallback_sounds] if self.sounds else []


def build_mode(
    name: str,
    spec: ModeSpec,
    *,
    presets: Mapping[str, Preset],
    themes: Mapping[str, Theme],
    expressions: Mapping[str, Animation],
    scenes: Mapping[str, Animation],
    glyphs: Mapping[str, Glyph],
    sounds: Mapping[str, Sequence[Take]],
    own_scenes: Sequence[str] = (),
) -> Mode:
    check_wordings(spec.wordings or {})
    if spec.theme:
        look_up("theme", "theme", spec.theme, themes)
    for key, sound in (spec.speech or {}).items():
        look_up("speech", "feeling", key, {**expressions, "default": None, "name": None})
        _check_has_set(f"speech.{key}", sound, spec)
    if spec.speech and "default" not in spec.speech:
        raise MochifaceError('speech: Add "default", the sound that stands for ordinary words.')

    reactions: dict[str, Sequence[Reaction]]
    if spec.reactions is None:
        heard = [e for e in SENSE_EVENTS if any(f"{each}/{e}" in sounds for each in spec.sets)]
        reactions = {event: (Reaction(sounds=(event,)),) for event in heard}
    else:
        reactions = {
            event: tuple(_reaction(event, option, spec, expressions, scenes) for option in options)
            for event, options in spec.reactions.items()
        }
    idle = spec.idle or IdleSpec()
    style = _style(spec.eyes or EyesSpec(), spec.mouth or MouthSpec())
    marks = build_marks(spec.marks, glyphs)
    return Mode(
        name=name,
        description=spec.description,
        preset=look_up("preset", "preset", spec.preset or STOCK, presets),
        style=style,
        spots=build_spots(
            spec.eyes or EyesSpec(), None if spec.eye_color else spec.usual_eye_color
        ),
        marks=marks,
        gaze_room=gaze_room(style, marks),
        reactions=reactions,
        lines=dict(spec.lines or {}),
        speech=spec.speech or {},
        persona=spec.persona,
        sounds=spec.sounds,
        fallback_sounds=tuple(spec.sets[1:]),
        idle_scenes=tuple(idle.scenes or ()),
        first_scenes=tuple(own_scenes),
        idle_after_ms=to_ms(idle.after_seconds) if idle.after_seconds else None,
        chatter=spec.chatter,
        eye_color=rgb(spec.eye_color) if spec.eye_color else None,
        usual_eye_color=rgb(spec.usual_eye_color) if spec.usual_eye_color else None,
        theme=spec.theme,
        voice=spec.voice.name if spec.voice else None,
    )


def sounds_named(mode: Mode) -> set[str]:
    """The sounds in its reactions and its speech, each as it is written: NAME or SET/NAME."""
    reactions = (reaction for options in mode.reactions.values() for reaction in options)
    return {sound for reaction in reactions for sound in reaction.sounds} | {*mode.speech.values()}


def is_in_sets(sound: str, mode: Mode, known: Container[str]) -> bool:
    """Whether the mode means this SET/NAME when it says only NAME."""
    return mode.full_sound_name(sound.partition("/")[2], known) == sound


def _style(eyes: EyesSpec, mouth: MouthSpec) -> tuple[int, ...]:
    values = (
        eyes.model_dump(exclude={"scale", "radius", "pupil", "highlight"})
        | eyes.radius.model_dump()
    )
    values["scale_x"], values["scale_y"] = eyes.scale
    return pack(STYLE_FIELDS, values | {"mouth_scale": mouth.scale, "smile": mouth.smile})


def _check_has_set(where: str, sound: str, mode: ModeSpec) -> None:
    if "/" not in sound and mode.sounds is None:
        raise MochifaceError(f'{where}: The mode has no set. Set "sounds", or write SET/{sound}.')


def _reaction(
    event: str,
    spec: ReactionSpec,
    mode: ModeSpec,
    expressions: Mapping[str, Animation],
    scenes: Mapping[str, Animation],
) -> Reaction:
    where = f"reactions.{event}"
    if spec.expression:
        look_up(f"{where}.expression", "expression", spec.expression, expressions)
    if spec.scene:
        look_up(f"{where}.scene", "scene", spec.scene, scenes)
        if spec.expression:
            raise MochifaceError(f"{where}: Give an expression or a scene, not both.")
    if event in (IN_VIEW, WAITING) and spec.cooldown_seconds < _SHORTEST_STANDING_COOLDOWN_SECONDS:
        raise MochifaceError(
            f"{where}.cooldown_seconds: This reaction would never stop. "
            f"Give it {_SHORTEST_STANDING_COOLDOWN_SECONDS} or more."
        )
    return Reaction(
        # With the set taken away, a mode keeps its reactions and makes them silently.
        sounds=tuple(sound for sound in spec.sound if "/" in sound or mode.sounds),
        expression=spec.expression,
        scene=spec.scene,
        lasting_ms=to_ms(spec.seconds or (0 if spec.scene else _EXPRESSION_SECONDS)),
        gesture=spec.gesture,
        sleep=spec.sleep,
        cooldown_ms=to_ms(spec.cooldown_seconds),
        ignored_ms=to_ms(spec.when.ignored_seconds),
        away_ms=to_ms(spec.when.away_seconds),
        docked=spec.when.docked,
    )
