"""The trace as the live socket sends it, with the causes that the character does not record."""

from collections.abc import Callable
from typing import Any

from mochiface.core.model.effects import Outcome, Traced
from mochiface.core.model.events import ERROR, HEALTH, SENSES
from mochiface.runtime.runtime import Runtime

Record = dict[str, Any]


class Timeline:
    """It is for the character's thread, where an event's records come just before its outcome."""

    def __init__(self, runtime: Runtime, send: Callable[[Record], None]) -> None:
        self._runtime, self._send = runtime, send
        # A change of state waits here for its cause, and so does all that follows it.
        self._held: list[Record] = []

    def add(self, traced: Traced) -> None:
        record = traced.record
        if record["kind"] == "ignored" and (faults := self._faults()):
            record = record | {"faults": faults}
        if self._held or record["kind"] == "state":
            self._held.append(record)
        else:
            self._send(record)

    def conclude(self, outcome: Outcome) -> None:
        event, held, self._held = outcome.event, self._held, []
        fault = event.fields.get("name") if event.group == HEALTH else None
        cause = {"cause": event.name} | ({"fault": fault} if fault else {})
        for record in held:
            self._send(record | cause if record["kind"] == "state" else record)
        if held or not outcome.accepted or outcome.state != ERROR:
            return
        row = {"at_ms": self._runtime.loop.now_ms(), "name": event.name}
        if event.group == SENSES:
            why = {"reason": "a fault is open", "faults": self._faults()}
            self._send(row | {"kind": "ignored"} | why)
        elif fault:
            self._send(row | {"kind": "health", "fault": fault})

    def _faults(self) -> list[str]:
        return list(self._runtime.loop.engine.character.controller.status.faults)
