"""Dresses the winner of the face in the theme, the mode and the user's settings."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.events import HAPPY, LISTENING, SAD, THINKING
from ..model.frames import STOCK_EYE_COLOR, Palette, is_light
from ..model.looks import Look
from ..model.rules import parse_color

if TYPE_CHECKING:
    from ..model.animations import Animation
    from ..model.context import Context
    from ..model.looks import Values

STATE, EXPRESSION, SCENE, AMBIENT, SLEEP = "state", "expression", "scene", "ambient", "sleep"
STATUS, CARD = "status", "card"

# A note's status has a card of its own name, and borrows its accent or picture from a state.
_STATE_LIKE = {"working": THINKING, "waiting": LISTENING, "done": HAPPY, "failed": SAD}

# Transition and hold in milliseconds. A state's come from the theme. Ambient has no hold, since
# it must leave at once.
_TIMING = {EXPRESSION: (160, 250), SCENE: (260, 250), AMBIENT: (480, 0), SLEEP: (1600, 0)}
_TIMING[CARD] = _TIMING[AMBIENT]
_WEARY_TRANSITION_MS = 2000
_CARD_MS = 5000


def scene_speed(context: Context) -> int:
    """In thousandths. The user's setting beats the temperament's."""
    speed = context.settings["speed"]
    return context.mode.preset.scene_speed if speed is None else round(float(speed) * 1000)


def find_scene(context: Context, name: str) -> Animation | None:
    """A scene or a card. The one that lies over a picture would be a black screen by itself."""
    library = context.library
    return library.scenes.get(name) or (None if name == "picture" else library.cards.get(name))


def scene_ms(context: Context, name: str) -> int:
    """How long a scene takes to play once, or a card to be read."""
    scene = find_scene(context, name)
    return (scene.cycle_ms if scene else 0) * 1000 // scene_speed(context) or _CARD_MS


def dress(
    context: Context, kind: str, name: str, state: str, values: Values, cue: int, weary: bool
) -> Look:
    library, theme = context.library, context.theme
    usual = theme.states[_STATE_LIKE[name] if kind == STATUS else state]
    values["label"] = usual.label or state
    eye, background, glow = _eye_color(context), theme.background, theme.glow
    transition_ms, hold_ms = _TIMING.get(kind, (usual.transition_ms, usual.hold_ms))
    expression = usual.expression if kind in (STATE, STATUS) else name

    is_scene = kind in (SCENE, AMBIENT, CARD)
    animation = find_scene(context, name) if is_scene else library.expressions.get(expression)
    if kind in (STATUS, CARD):
        animation = library.cards[name]
    film, shading = None, theme.shading
    if kind == STATE and usual.label:
        animation = library.cards["label"]
        eye, background, glow = 0 if is_light(usual.accent) else 0xFFFFFF, usual.accent, 0
        shading = None
    # An image theme keeps its own face through the ambient scenes. Sleep is always drawn, because
    # a picture that fills the screen cannot drift to spare it.
    elif theme.films and not weary and kind in (STATE, EXPRESSION, STATUS, AMBIENT):
        films = theme.films
        film = films.get(expression) or films.get(usual.expression) or films["neutral"]
        animation = library.cards["picture"]

    return Look(
        # A reload can take away what was being shown.
        animation=animation or library.expressions[usual.expression],
        palette=Palette(
            eye=eye,
            accent=usual.accent,
            background=background,
            glow=glow,
            spots=context.mode.spots,
            shading=shading,
        ),
        cue=cue,
        film=film,
        values=values,
        transition_ms=_WEARY_TRANSITION_MS if weary else transition_ms,
        hold_ms=hold_ms,
        loop=usual.loop or kind != STATE,
        blink_rate=usual.blink_rate,
        speed=scene_speed(context) if is_scene else 1000,
        weary=weary,
    )


def _eye_color(context: Context) -> int:
    mode, chosen = context.mode, parse_color(context.settings["eye_color"] or "")
    for color in (mode.eye_color, chosen, context.theme.eye_color, mode.usual_eye_color):
        if color is not None:
            return color
    return STOCK_EYE_COLOR
