"""Runs a character through timed events in simulated time, with no brain and no speech."""

from collections.abc import Iterable, Iterator
from typing import Any

from mochiface.core.character import Character
from mochiface.core.model.effects import Missing, Traced
from mochiface.core.model.events import Event
from mochiface.core.model.frames import Frame
from mochiface.core.model.numbers import NEVER
from mochiface.runtime.warnings import log

AFTERWARDS_MS = 5000


def replay(
    character: Character,
    events: Iterable[tuple[int, Event]],
    until_ms: int,
    frame_ms: int | None = None,
) -> Iterator[dict[str, Any] | Frame]:
    """Yields trace records as they happen and, given `frame_ms`, a frame that often."""
    upcoming = iter(events)
    at_ms, event = next(upcoming, (NEVER, None))
    next_frame_ms = 0 if frame_ms else NEVER
    while (now_ms := min(at_ms, character.due_ms, next_frame_ms)) <= until_ms:
        while event and at_ms == now_ms:
            character.post(event)
            at_ms, event = next(upcoming, (NEVER, None))
        for effect in character.step(now_ms):
            if isinstance(effect, Traced):
                yield effect.record
            elif isinstance(effect, Missing):
                log.warning("%s", effect)
        if frame_ms and now_ms == next_frame_ms:
            yield character.frame(now_ms)
            next_frame_ms += frame_ms
