"""Gesture files: the keys of a movement of the head."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import Spec
from mochiface.packs.fields import Description, Milliseconds, Name

MOST_MS = 60_000
# These have no file, since Vector makes them with his own animations.
VECTOR_GESTURES = ("raise_lift", "roll_cube", "seek_cube", "go_quiet", "nap")

Position = tuple[float, float]  # Pan and tilt, each from -1 to 1.
_Share = Annotated[float, Field(ge=-1, le=1)]


class GestureKeySpec(Spec):
    pan: _Share = 0
    tilt: _Share = 0
    hold_ms: Milliseconds = 400
    ease: Literal["both", "in", "out"] = "both"


class GestureSpec(Spec):
    name: Name | None = None
    description: Description = ""
    keys: Annotated[list[GestureKeySpec], Field(min_length=1, max_length=500)]


@dataclass(frozen=True)
class Gesture:
    """Each key eases to the next in its `hold_ms`, and the last back to no offset at all."""

    keys: Sequence[GestureKeySpec]
    length_ms: int

    def offset_at(self, elapsed_ms: float) -> Position:
        """How far the head is from where it would otherwise point."""
        for key, following in zip(self.keys, (*self.keys[1:], _REST), strict=True):
            if elapsed_ms < key.hold_ms:
                share = _eased(key.ease, elapsed_ms / key.hold_ms)
                return (
                    key.pan + (following.pan - key.pan) * share,
                    key.tilt + (following.tilt - key.tilt) * share,
                )
            elapsed_ms -= key.hold_ms
        return 0, 0


_REST = GestureKeySpec.model_construct()


def build_gesture(spec: GestureSpec) -> Gesture:
    length_ms = sum(key.hold_ms for key in spec.keys)
    if not length_ms:
        raise MochifaceError("keys: Every hold_ms is 0. Give the keys some time, such as 400.")
    if length_ms > MOST_MS:
        raise MochifaceError(f"keys: A gesture may last {MOST_MS // 1000} s at most.")
    return Gesture(tuple(spec.keys), length_ms)


def _eased(ease: str, share: float) -> float:
    if ease == "both":
        return share * share * (3 - 2 * share)
    return share * share if ease == "in" else share * (2 - share)
