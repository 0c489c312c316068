"""Sounds as the core knows them: by name and length, never by their samples."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Sequence

# Who wins the speaker: lower goes first.
FAULT_CUE, SPEECH, ASKED, REACTION, CHATTER = range(5)

RING_SET = "ring"  # For timers, alarms and reminders. It is there even with starter sounds off.

PAUSE_MS, LETTER_MS = 500, 60


@dataclass(kw_only=True, frozen=True)
class Take:
    """One recording of a sound.

    `sound` is "SET/NAME", and `name` is unique among that sound's takes. `path` is the user's
    file, or None for a starter, which is synthesised.
    """

    sound: str
    name: str
    duration_ms: int
    path: str | None = None


@dataclass(kw_only=True, frozen=True)
class Line:
    """A remark in words. `about` is the event that it remarks on, or "chatter"."""

    about: str
    text: str


@dataclass(kw_only=True, frozen=True)
class QueuedSound:
    """A turn at the speaker: clips that play one after another with nothing between them.

    A clip given as "SET/NAME" gets its take when it starts.
    """

    clips: Sequence[str | Take | Line]
    priority: int
    asked_ms: int
    volume: float | None = None


def reading_ms(text: str) -> int:
    """How long a text takes to say at an easy pace."""
    return PAUSE_MS + LETTER_MS * len(text) if text else 0
