"""The looks that someone asks for: an expression, scene, glance, blink or gesture, or sleep."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .mind.director import ASKED
from .mind.dressing import SCENE, find_scene, scene_ms
from .model.events import HAPPY, SAD
from .model.numbers import fixed, to_ms

if TYPE_CHECKING:
    from .face.face import Face
    from .mind.ambient import Ambient
    from .mind.director import Director
    from .model.context import Context
    from .model.events import Event

FEEDBACK = {"positive_feedback": HAPPY, "negative_feedback": SAD}
_LOOK_SECONDS = 2  # How long `express` and `look_at` last unless they say.


def show_asked(
    event: Event, context: Context, director: Director, ambient: Ambient, face: Face, now_ms: int
) -> str | None:
    """Shows a look that leaves the state alone, and returns the reason if it cannot."""
    name, fields = event.name, event.fields
    if name == "sleep":
        director.clear(ASKED)
        ambient.sleep()
        return None
    lasting_ms = to_ms(fields.get("seconds", _LOOK_SECONDS))
    if name in ("look_at", "face_at"):
        x, y = fixed(fields.get("x", 0)), fixed(fields.get("y", 0))
        face.look_at(x, y, now_ms, now_ms + lasting_ms)
        if name == "face_at":
            return None  # Following a face is not interaction.
    elif name == "blink":
        face.blink(now_ms)
    elif name == "gesture":
        context.trace(now_ms, "gesture", fields["name"])
    elif name in FEEDBACK:
        expression = context.theme.states[FEEDBACK[name]].expression
        director.overlay(ASKED, expression, now_ms, context.ms(FEEDBACK[name] + "_seconds"))
    elif name == "express":
        if fields["name"] not in context.library.expressions:
            return "no such expression"
        director.overlay(ASKED, fields["name"], now_ms, lasting_ms)
    else:
        if find_scene(context, fields["name"]) is None:
            return "no such scene"
        if "seconds" not in fields:
            lasting_ms = scene_ms(context, fields["name"])
        director.overlay(ASKED, fields["name"], now_ms, lasting_ms, SCENE)
    ambient.stir(now_ms)
    return None
