"""What a step asks of the world outside. Completions come back only as events."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any

    from .events import Event
    from .sounds import Line, Take


@dataclass(kw_only=True, frozen=True)
class Traced:
    """A trace record. Gestures and mode switches reach the bodies as these.

    A `state` record comes with the number of that `entry`.
    """

    record: dict[str, Any]
    entry: int = 0


class Outcome:
    """What became of an event: `reason` says why it was ignored, and the rest is where we are.

    A `say` that is queued gets a second outcome when it begins, with `has_waited` set.
    """

    # Every event gets one, and a keyword-only data class is slow to make.
    __slots__ = ("entry", "event", "has_waited", "reason", "session", "state")

    def __init__(
        self,
        event: Event,
        reason: str | None,
        state: str,
        session: int,
        entry: int,
        has_waited: bool = False,
    ) -> None:
        self.event = event
        self.reason = reason
        self.state = state
        self.session = session
        self.entry = entry
        self.has_waited = has_waited

    def __repr__(self) -> str:
        return f"Outcome({self.event.name}, {self.reason or 'accepted'}, {self.state})"

    @property
    def accepted(self) -> bool:
        return self.reason is None


@dataclass(kw_only=True, frozen=True)
class Speak:
    """Say this, posting `audio_level` as it goes and `audio_finished` at the end.

    When it is `wordless`, the mode's sounds stand in for the voice and last `duration_ms`.
    """

    event: Event
    text: str
    feeling: str | None
    session: int
    entry: int
    duration_ms: int
    wordless: bool


@dataclass(kw_only=True, frozen=True)
class StopSpeech:
    """Abandon the last `Speak` at once."""


@dataclass(kw_only=True, frozen=True)
class Play:
    """Play this take or say this line.

    A speaker that posts `sound_started` with the `clip` is waited for until it posts
    `sound_finished`. Otherwise the clip is taken to last its own length.
    """

    clip: int
    what: Take | Line
    volume: float


@dataclass(kw_only=True, frozen=True)
class StopClip:
    """Cut the last `Play` short."""


@dataclass(kw_only=True, frozen=True)
class Missing:
    """A sound was wanted and is not there. Each name is reported once."""

    sound: str

    def __str__(self) -> str:
        return f"The sound {self.sound} is missing, so it is skipped."


if TYPE_CHECKING:
    Effect = Traced | Outcome | Speak | StopSpeech | Play | StopClip | Missing
