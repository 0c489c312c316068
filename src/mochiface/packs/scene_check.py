"""The one checker for scenes and expressions, built-in or a user's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from mochiface.core.face.layout import Layout, Offsets
from mochiface.core.model.animations import Animation
from mochiface.core.model.modes import Mode
from mochiface.core.model.numbers import HALF, ONE
from mochiface.core.model.poses import STOCK_STYLE, blend
from mochiface.packs.animations import SceneSpec

_SAMPLES = 16


@dataclass(frozen=True)
class Finding:
    """Advice is about something that works as it is. Anything else is a fault."""

    text: str
    is_advice: bool = False


def check_scene(spec: SceneSpec, scene: Animation) -> list[Finding]:
    findings = []
    if not spec.is_closed():
        advice = "The loop is open, so it is closed for you. End with a copy of the first key."
        findings.append(Finding(f"keys: {advice}", is_advice=True))
    holds = [key.hold_ms for key in scene.keys[:-1]]
    if len(holds) > 1 and len(set(holds)) == 1:
        advice = "The keys are evenly timed, which looks mechanical. Hold a pose, then move fast."
        findings.append(Finding(f"keys: {advice}", is_advice=True))

    layouts = [_layout(key.pose) for key in scene.keys]
    for index, layout in enumerate(layouts[:-1]):
        if layout.pushed >= HALF:
            findings.append(
                Finding(
                    f"keys[{index}]: The eyes leave the screen by {round(layout.pushed / ONE)} px. "
                    "Bring x, y or spread in, or make them smaller."
                )
            )
        if _is_pinched_apart(layout):
            findings.append(
                Finding(
                    f"keys[{index}]: Pinched eyes must overlap, with centres closer than an eye's "
                    "width. Lower spread, or widen them."
                )
            )
    for index, (start, end) in enumerate(pairwise(scene.keys)):
        between = (blend(start.pose, end.pose, ONE * i // _SAMPLES) for i in range(1, _SAMPLES))
        at_keys = any(map(_is_pinched_apart, layouts[index : index + 2]))
        if not at_keys and any(_is_pinched_apart(_layout(pose)) for pose in between):
            findings.append(
                Finding(
                    f"keys[{index}]: On the way to the next key the eyes are apart and pinched. "
                    "Add a key between them that is merged and has no pinch."
                )
            )
    return findings


def check_fit(animation: Animation, modes: Iterable[Mode]) -> list[Finding]:
    """Advice on each pose that the eyes of one of these modes are too large or far apart for."""
    names = {tuple(mode.style): mode.name for mode in modes}
    is_scene, findings = bool(animation.cycle_ms), []
    for index, key in enumerate(animation.keys[:-1] if is_scene else animation.keys):
        if is_scene and _layout(key.pose).pushed >= HALF:
            continue  # `check_scene` has it as a fault.
        pushes = ((_layout(key.pose, style).pushed, name) for style, name in names.items())
        pushed, name = max(pushes, default=(0, ""))
        if pushed >= ONE:
            text = (
                f"The eyes of {name} would leave the screen by {round(pushed / ONE)} px, "
                "so they stop short."
            )
            findings.append(Finding(f"{f'keys[{index}]' if is_scene else 'pose'}: {text}", True))
    return findings


def _layout(pose: Sequence[int], style: Sequence[int] = STOCK_STYLE) -> Layout:
    return Layout(pose, style, Offsets())


def _is_pinched_apart(layout: Layout) -> bool:
    distance = layout.right[0] - layout.left[0]
    return any(form[2] >= HALF and distance >= form[0] for _, _, form in layout.blobs)
