"""What a body is. It needs `open` and `close`, and offers whichever other abilities it has.

Each body gets a thread of its own, so its methods may block. If one raises, the body is closed,
opened again after a pause, and given the current mode and frame. `Speaker.play` alone comes from
another thread. A `MochifaceError` from a body's constructor stops the robot from starting.
"""

from collections.abc import Callable
from typing import Any, Protocol, runtime_checkable

from mochiface.core.model.effects import Outcome
from mochiface.core.model.frames import Frame
from mochiface.core.model.modes import Mode

SAMPLE_RATE = 16_000


class Post(Protocol):
    def __call__(self, event: str, /, **fields: Any) -> None:
        """Sends an event without waiting, from any thread: `post("touched")`."""


@runtime_checkable
class Body(Protocol):
    def open(self, post: Post) -> None:
        """Connects to the device, and keeps `post` if it has senses."""

    def close(self) -> None:
        """Leaves the device dark and quiet. Also called after an `open` that failed."""


@runtime_checkable
class Display(Protocol):
    """A screen. One with finer pixels than 128×64 sets `smooth = True` to get `Frame.lift`."""

    def show(self, frame: Frame) -> None:
        """Called when the frame has changed. A slow body gets only the newest."""


@runtime_checkable
class Speaker(Protocol):
    def play(self, samples: bytes, volume: float, progress: Callable[[int], bool]) -> None:
        """Plays mono 16-bit samples at `SAMPLE_RATE`, and returns when they have been heard.

        Calls `progress` about every 20 ms with the milliseconds heard so far, and stops at once
        if it returns False. `volume` runs from 0 to 1.
        """


@runtime_checkable
class Gestures(Protocol):
    def gesture(self, name: str) -> None:
        """Makes the gesture, or ignores one that this body cannot make."""


@runtime_checkable
class HealthChecked(Protocol):
    def check(self) -> None:
        """Called every few seconds. Raises if the device has gone."""


@runtime_checkable
class ModeAware(Protocol):
    def wear(self, mode: Mode) -> None:
        """Called on opening, and whenever the mode is switched or edited."""


@runtime_checkable
class Follower(Protocol):
    def follow(self, outcome: Outcome) -> None:
        """Told what became of each event. It comes from the loop's thread, and must not block."""
