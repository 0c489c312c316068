"""A mode is a personality: a look, a temperament, a persona, sounds and remarks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Container, Sequence

    from .animations import Mark
    from .frames import Spot
    from .poses import Style

# Nobody sends these two. They are due whenever their reaction's conditions come to hold.
IN_VIEW = "in_view"
WAITING = "waiting"
CHATTER = "chatter"


@dataclass(kw_only=True, frozen=True)
class Preset:
    """A temperament. A pace of ONE is stock, and more is quicker. `scene_speed` is in 1000ths."""

    name: str
    blink_pace: int
    gaze_pace: int
    scene_speed: int
    favourites: Sequence[str]
    chatter_ms: tuple[int, int]
    gesture_percent: int
    quiet: bool = False


@dataclass(kw_only=True, frozen=True, eq=False)
class Reaction:
    """What to do about an event, and when.

    The conditions: `ignored_ms` with no touch or talk, `away_ms` since a face was last in view,
    and whether the robot is `docked` (None for either). A scene with no `lasting_ms` plays once.
    """

    sounds: Sequence[str] = ()
    expression: str | None = None
    scene: str | None = None
    lasting_ms: int = 0
    gesture: str | None = None
    sleep: bool = False
    cooldown_ms: int = 0
    ignored_ms: int = 0
    away_ms: int = 0
    docked: bool | None = None


@dataclass(kw_only=True, frozen=True)
class Mode:
    """`reactions` has an entry for each event the mode claims; the first that applies is used.

    A mode with a `speech` map talks in sounds. Its keys are feelings, "default" and "name".
    `gaze_room` is how far a glance may move the face sideways and up, if its marks need a limit.
    With no `idle_scenes` it plays every scene when idle, beginning with the `first_scenes`.
    """

    name: str
    preset: Preset
    style: Style
    reactions: dict[str, Sequence[Reaction]]
    lines: dict[str, Sequence[str]]
    speech: dict[str, str]
    spots: Sequence[Spot] = ()
    marks: Sequence[Mark] = ()
    gaze_room: tuple[int, int] | None = None
    description: str = ""
    persona: str | None = None
    sounds: str | None = None
    chatter: bool = False
    eye_color: int | None = None
    usual_eye_color: int | None = None
    theme: str | None = None
    voice: str | None = None
    fallback_sounds: Sequence[str] = ()
    idle_scenes: Sequence[str] = ()
    first_scenes: Sequence[str] = ()
    idle_after_ms: int | None = None

    def full_sound_name(self, name: str, known: Container[str]) -> str:
        """A name with no set belongs to the first of the mode's sets that has it."""
        if "/" in name:
            return name
        # MicroPython cannot unpack into a list.
        for each in [self.sounds] + list(self.fallback_sounds):
            if f"{each}/{name}" in known:
                return f"{each}/{name}"
        return f"{self.sounds}/{name}"
