"""What the brain is handed: a way to post events, and a view of the character."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from mochiface.brain.feelings import Lookup
from mochiface.core.model.effects import Outcome
from mochiface.core.model.modes import Mode


@dataclass(kw_only=True, frozen=True)
class Situation:
    """The character at one moment. What it does not know of the world is None.

    `stocked` names the topics that have a fresh line waiting.
    """

    state: str
    mode: Mode
    modes: Collection[str]
    settings: Mapping[str, Any]
    expression: Lookup
    stocked: Collection[str] = ()
    time: str | None = None
    date: str | None = None
    temperature: str | None = None
    sky: str | None = None


class Host(Protocol):
    """Any thread may call these, except that `send` waits for the loop, and so not the loop's."""

    def post(self, event: str, /, **fields: Any) -> None: ...

    def send(self, event: str, /, **fields: Any) -> Outcome: ...

    def situation(self) -> Situation: ...

    def warn(self, subject: str, *texts: str) -> None:
        """Replaces the warnings about a subject. With no text, it clears them."""

    def is_sounding(self) -> bool:
        """Whether the robot's own sound may be in the air."""

    def wants_samples(self) -> bool:
        """Whether synthesised speech would be played: not when muted, nor by a body that talks."""

    def show_status(self) -> None:
        """Tells whoever is watching that `Brain.status` has changed."""
