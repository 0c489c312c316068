"""A turn: one holder's time in listening, thinking and talking."""

from contextvars import ContextVar
from typing import Any

from mochiface.core.model.effects import Outcome, Speak
from mochiface.core.model.events import Event
from mochiface.packs.events import make_event
from mochiface.runtime.loop import Stepper

# An event and its fields, to post once the robot is idle, since talking would undo it.
Afterwards = tuple[str, dict[str, Any]] | None


class Turn:
    """Holds the stamps that make an event count only while this turn holds the state.

    The brain's answer, a `say` and a program's `with robot.thinking()` block are each one turn.
    Once anything else changes the state it is `cancelled`, and the core ignores all that it sends.
    `speech` is what the core asked it to say on entering talking, and `said` is how far it got.
    """

    def __init__(self, loop: Stepper, opening: Outcome, speech: Speak | None = None) -> None:
        self.session, self.speech = opening.session, speech
        self._loop, self._opening, self._entry = loop, opening, opening.entry
        self._step: Event | None = None
        self.said = ""

    @property
    def cancelled(self) -> bool:
        """True once it no longer holds the state, so that slow work can stop early."""
        now = self._loop.snapshot()
        is_current = now.entry == self._entry or (self._step and now.cause is self._step)
        return not (self._opening.accepted and is_current)

    def holds(self, loop: Stepper) -> bool:
        """Whether it holds the state of that loop's robot."""
        return loop is self._loop and not self.cancelled

    def event(self, name: str, /, **fields: Any) -> Event:
        stamps = {"session": self.session, "entry": self._entry}
        return make_event(self._loop.engine.packs, name, fields | stamps)

    def step(self, name: str, /, **fields: Any) -> Event:
        """An event that leads to this turn's own next state, and so does not cancel it."""
        self._step = self.event(name, **fields)
        return self._step

    def follow(self, outcome: Outcome, speech: Speak | None) -> bool:
        """Takes the outcomes in order, and says whether the turn goes on after this one."""
        # Anyone may say that the speaker has finished, as a button that is let go does.
        if outcome.accepted and (outcome.event is self._step or outcome.event.name == "speech_end"):
            self.session, self._entry, self.speech = outcome.session, outcome.entry, speech
        return outcome.entry == self._entry

    def post(self, event: str, /, **fields: Any) -> None:
        self._loop.post(self.event(event, **fields))

    def send(self, event: str, /, **fields: Any) -> Outcome:
        """As `post`, but waits for the outcome."""
        if not self._opening.accepted:
            return self._opening
        return self._loop.deliver(self.event(event, **fields))

    def say(self, text: str, feeling: str | None = None, wait: bool = False) -> Outcome:
        """Gives the one reply of a `thinking` block. A late or cancelled one is never spoken."""
        outcome = self.send("reply_ready", text=text, feeling=feeling)
        if wait:
            wait_until_said(self._loop, outcome.event)
        return outcome


# The conversation's turn that is waiting for the running code, such as a skill.
waiting_turn: ContextVar[Turn | None] = ContextVar("waiting_turn", default=None)


def wait_until_said(loop: Stepper, event: Event) -> None:
    """Returns when a `say` or a reply has been said, or never will be."""
    loop.wait_until(lambda: event not in ((now := loop.snapshot()).cause, *now.waiting))
