"""The firmware shows 21 emotions, and a robot may have any number of expressions."""

from mochiface.core.model.library import Library
from mochiface.export.cast import EMOTIONS

# These are alike in meaning, where their poses would mislead.
_ALIKE = {
    "curious": "thinking",
    "worried": "sad",
    "bored": "sleepy",
    "asleep": "sleepy",
    "suspicious": "confused",
    "dizzy": "silly",
    "slow_blink": "relaxed",
}


def nearest_emotion(expression: str | None, library: Library) -> str:
    """A user's own expression gets the emotion whose pose is most like its own."""
    name, poses = _ALIKE.get(expression or "", expression or "neutral"), library.expressions
    if name in EMOTIONS or name not in poses:
        return name if name in EMOTIONS else "neutral"
    own = poses[name].keys[0].pose
    known = {each: poses[each].keys[0].pose for each in EMOTIONS if each in poses}
    # The fields have different units, so each counts by its share of its own range.
    ranges = [max(values) - min(values) or 1 for values in zip(own, *known.values(), strict=True)]

    def distance(emotion: str) -> float:
        return sum(abs(a - b) / r for a, b, r in zip(own, known[emotion], ranges, strict=True))

    return min(known, key=distance)
