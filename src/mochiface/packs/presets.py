"""Preset files: temperaments that modes can share."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from mochiface.core.model.animations import Animation
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.modes import Preset
from mochiface.core.model.numbers import fixed, to_ms
from mochiface.packs.documents import Spec
from mochiface.packs.fields import Description, Fraction, Name, look_up

STOCK = "stock"

Pace = Annotated[float, Field(ge=0.1, le=10)]
Wait = Annotated[float, Field(ge=10, le=86400)]


class PresetSpec(Spec):
    name: Name | None = None
    description: Description = ""
    blink_pace: Annotated[float, Field(ge=0, le=10)] = 1
    gaze_pace: Pace = 1
    scene_speed: Pace = 1
    favourites: Annotated[list[Name], Field(max_length=32)] = []
    chatter_seconds: tuple[Wait, Wait] = (120, 420)
    gestures: Fraction = 1
    quiet: bool = False


def build_preset(name: str, spec: PresetSpec, scenes: Mapping[str, Animation]) -> Preset:
    for scene in spec.favourites:
        look_up("favourites", "scene", scene, scenes)
    shortest, longest = spec.chatter_seconds
    if shortest > longest:
        raise MochifaceError("chatter_seconds: Give the shortest wait first.")
    return Preset(
        name=name,
        blink_pace=fixed(spec.blink_pace),
        gaze_pace=fixed(spec.gaze_pace),
        scene_speed=to_ms(spec.scene_speed),
        favourites=tuple(spec.favourites),
        chatter_ms=(to_ms(shortest), to_ms(longest)),
        gesture_percent=round(spec.gestures * 100),
        quiet=spec.quiet,
    )
