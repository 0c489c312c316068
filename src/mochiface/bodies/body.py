"""What a body is. It needs `open` and `close`, and offers whichever other abilities it has.

Each body gets a thread of its own, so its methods may block. If one raises, the body is closed,
opened again after a pause, and given the current mode and frame. `play`, `talk`, `record`, `watch`
and `follow` come from other threads, so that none of them waits for a screen. A `MochifaceError`
from a body's constructor stops the robot from starting.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from mochiface.core.model.effects import Outcome
from mochiface.core.model.frames import Frame
from mochiface.core.model.modes import Mode

if TYPE_CHECKING:
    from PIL.Image import Image

SAMPLE_RATE = 16_000

# Takes the milliseconds heard so far, and says whether to go on.
Progress = Callable[[int], bool]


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
    def play(self, samples: bytes, volume: float, progress: Progress) -> None:
        """Plays mono 16-bit samples at `SAMPLE_RATE`, and returns when they have been heard.

        Calls `progress` about every 20 ms with the milliseconds heard so far, and stops at once
        if it returns False. `volume` runs from 0 to 1.
        """


@runtime_checkable
class Talker(Protocol):
    """A body with a voice of its own. While open, it says all words, brain or no brain.

    While it sets `is_resting`, lines and chatter are only captions, so that they never wake it.
    """

    def talk(self, text: str, volume: float, progress: Progress) -> None:
        """Says one sentence of plain words, and returns when it has been heard.

        It calls `progress` as `Speaker.play` does. If it raises, the caption stands.
        """


@runtime_checkable
class Microphone(Protocol):
    """One that takes the robot's own sound out of what it hears sets `cancels_echo = True`.

    One that posts `wake_word` itself, for follow-ups too, sets `wakes_itself = True`. It may then
    send samples only while the robot listens, and no wake word or canceller is loaded for it.

    `speech_detector()`, if it has one, gives a function to use in place of the usual detector.
    """

    def record(self, hear: Callable[[bytes], bool]) -> None:
        """Calls `hear` with mono 16-bit samples at `SAMPLE_RATE`, until that returns False.

        It is called only while the user has listening on. Blocks may be of any length.
        """


@runtime_checkable
class Camera(Protocol):
    def watch(self, see: Callable[["Image"], bool]) -> None:
        """Calls `see` with each new picture, upright and not mirrored, until that returns False.

        It is called once after each `open`. Pictures may be of any size, and none is kept.
        """


@runtime_checkable
class Gestures(Protocol):
    def gesture(self, name: str) -> None:
        """Makes the gesture, or ignores one that this body cannot make."""


@runtime_checkable
class Head(Protocol):
    def move(self, pan: float, tilt: float) -> None:
        """Points the head, up to 30 times a second and never with a jump, on a thread of its own.

        Each runs from -1 to 1 in the directions of the gaze. The first call is for the centre, and
        so is the last before the robot closes the body. None comes while the head is at rest.
        """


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
        """Told what became of each event, in order. A `say` that had to wait is told twice."""
