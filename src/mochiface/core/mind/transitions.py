"""The state machine: one table, and a pure function over it.

The rules:

- A row of `TABLE` says where each event leads from that state. `STAY` accepts an event without
  leaving. An event that some row names and this row does not is ignored. An event that no row
  names, such as `express`, is no business of the state machine and passes through.
- Entering a state, even the same one again, counts as a new *entry*. A deadline belongs to one
  entry, so a stale `timeout` does nothing.
- `wake_word`, `ask` and `say` start a new *session*, as does an `activity` that opens a
  conversation. An event stamped with an earlier session is ignored, which is why the answer to
  an abandoned question is never spoken. Health events apply whatever their stamps.
- An `ask` that was `spoken` gives the words of the question that is being thought about already.
- Error is left only when the last open fault is recovered, or on `reset`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..model.events import (
    ERROR,
    HAPPY,
    HEALTH,
    IDLE,
    IN_CONVERSATION,
    LISTENING,
    SAD,
    TALKING,
    THINKING,
)

if TYPE_CHECKING:
    from ..model.events import Event

STAY = "stay"
NAMED = "named"  # The state is the one that the event names.
MAX_FAULTS = 100
STARTS_SESSION = ("wake_word", "ask", "say")


def _row(*parts: dict[str, str]) -> dict[str, str]:
    row = {}
    for part in parts:
        row.update(part)
    return row


UNLESS_ERROR = {
    "wake_word": LISTENING,
    "ask": THINKING,
    "activity": NAMED,
    "cancel": IDLE,
    "fault": ERROR,
    "touched": STAY,
}
_AT_REST = {"say": TALKING, "positive_feedback": HAPPY, "negative_feedback": SAD}
_CONVERSING = {"say": STAY, "positive_feedback": STAY, "negative_feedback": STAY, "failed": SAD}

TABLE = {
    IDLE: _row(UNLESS_ERROR, _AT_REST, {"cancel": STAY}),
    LISTENING: _row(
        UNLESS_ERROR, _CONVERSING, {"speech_end": THINKING, "audio_level": STAY, "timeout": IDLE}
    ),
    THINKING: _row(UNLESS_ERROR, _CONVERSING, {"reply_ready": TALKING, "timeout": SAD}),
    TALKING: _row(
        UNLESS_ERROR,
        _CONVERSING,
        {"audio_finished": IDLE, "touched": IDLE, "timeout": IDLE},
        {"audio_level": STAY, "sentence": STAY},
    ),
    HAPPY: _row(UNLESS_ERROR, _AT_REST, {"timeout": IDLE}),
    SAD: _row(UNLESS_ERROR, _AT_REST, {"timeout": IDLE}),
    ERROR: {"fault": STAY, "recovered": IDLE, "reset": IDLE, "touched": STAY},
}
_RULED = {name for row in TABLE.values() for name in row}


@dataclass(kw_only=True, frozen=True)
class Status:
    state: str = IDLE
    session: int = 0
    entry: int = 0
    faults: tuple[str, ...] = ()


def reduce(status: Status, event: Event) -> Status | str:
    """The status after an event, or the reason why the event is ignored."""
    name, state = event.name, status.state
    is_stamped = event.session is not None or event.entry is not None
    if is_stamped and event.group != HEALTH and (reason := _stale(status, event)):
        return reason
    target = TABLE[state].get(name)
    if target is None:
        return f"not expected in {state}" if name in _RULED else status
    if state == THINKING and event.fields.get("spoken"):
        return status
    if target == NAMED:
        target = event.fields["state"]
        if target == state == IDLE:
            return status

    faults = status.faults
    if event.group == HEALTH:
        fault = event.fields.get("name", "")
        if name == "reset":
            faults = ()
        elif name == "recovered":
            if fault not in faults:
                return "no such fault is open"
            faults = tuple(other for other in faults if other != fault)
            target = STAY if faults else target
        elif fault not in faults:
            if len(faults) == MAX_FAULTS:
                return f"{MAX_FAULTS} faults are already open"
            faults += (fault,)
        if target == STAY:
            return Status(state=state, session=status.session, entry=status.entry, faults=faults)
    if target == STAY:
        return status

    opens = target in IN_CONVERSATION and state not in IN_CONVERSATION
    session = status.session + 1 if opens or name in STARTS_SESSION else status.session
    return Status(state=target, session=session, entry=status.entry + 1, faults=faults)


def _stale(status: Status, event: Event) -> str | None:
    session = event.session
    if session is not None and session != status.session:
        if session < status.session:
            return f"stale: session {session} is over"
        if event.name not in STARTS_SESSION and event.name != "activity":
            return f"session {session} has not started"
    if event.entry is not None and event.entry != status.entry:
        return "stale: that state has ended"
    return None
