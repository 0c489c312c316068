"""Theme files. A theme need give only what differs from the built-in default."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from mochiface.core.model.animations import Animation
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.frames import Film, Shading
from mochiface.core.model.numbers import fixed
from mochiface.core.model.themes import StateLook, Theme
from mochiface.packs.documents import Spec
from mochiface.packs.fields import Color, Description, Fraction, Name, Sound, Text, look_up, rgb

State = Literal["idle", "listening", "thinking", "talking", "happy", "sad", "error"]
Brief = Annotated[int, Field(ge=0, le=5000)]


class StateSpec(Spec):
    expression: Name = "neutral"
    transition_ms: Brief = 180
    hold_ms: Brief = 250
    loop: bool = True
    blink_rate: Annotated[float, Field(ge=0, le=10)] = 1
    accent: Color = "#ffffff"
    sound: Sound | None = None
    label: Name | None = None


class ShadingSpec(Spec):
    depth: Fraction = 0
    gloss: Fraction = 0
    outline: Color | None = None
    pattern: Literal["dots", "lines", "grain"] | None = None
    pattern_size: Annotated[float, Field(ge=1, le=8)] = 2
    pattern_strength: Fraction = 0.6


class ThemeSpec(Spec):
    name: Name | None = None
    description: Description = ""
    eye_color: Color | None = None
    background: Color = "#000000"
    glow: Fraction = 0.75
    shading: ShadingSpec | None = None
    states: dict[State, StateSpec] = {}
    images: dict[str, Text] = {}


def build_theme(
    name: str, spec: ThemeSpec, base: ThemeSpec, folder: Path, expressions: Mapping[str, Animation]
) -> Theme:
    states = {}
    for state, usual in base.states.items():
        own = spec.states.get(state)
        look = usual.model_copy(update=own.model_dump(exclude_unset=True)) if own else usual
        look_up(f"states.{state}.expression", "expression", look.expression, expressions)
        states[str(state)] = StateLook(
            expression=look.expression,
            transition_ms=look.transition_ms,
            hold_ms=look.hold_ms,
            loop=look.loop,
            blink_rate=fixed(look.blink_rate),
            accent=rgb(look.accent),
            sound=look.sound,
            label=look.label,
        )
    for expression in spec.images:
        look_up("images", "expression", expression, expressions)
    return Theme(
        name=name,
        states=states,
        films=_films(spec.images, folder) if spec.images else {},
        eye_color=rgb(spec.eye_color) if spec.eye_color else None,
        background=rgb(spec.background),
        glow=fixed(spec.glow),
        shading=_shading(spec.shading) if spec.shading else None,
    )


def _shading(spec: ShadingSpec) -> Shading:
    outline = rgb(spec.outline) if spec.outline else None
    return Shading(**spec.model_dump(exclude={"outline"}), outline=outline)


def _films(images: Mapping[str, str], folder: Path) -> dict[str, Film]:
    from mochiface.paint.films import read_film

    if "neutral" not in images:
        raise MochifaceError('images: Add "neutral", which every other expression falls back to.')
    films: dict[str, Film] = {}
    for expression, file in images.items():
        if file in films:
            continue
        if "\0" in file or not (folder / file).resolve().is_relative_to(folder.resolve()):
            raise MochifaceError(f"images.{expression}: Name a file inside the theme's folder.")
        try:
            films[file] = read_film(folder / file)
        except MochifaceError as error:
            raise MochifaceError(f"images.{expression}: {error}") from None
    return {expression: films[file] for expression, file in images.items()}
