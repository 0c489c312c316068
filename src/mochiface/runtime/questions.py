"""Puts a question to the robot and collects the answer, whether the brain or a program gives it."""

from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mochiface.core.model.effects import Outcome
from mochiface.core.model.events import IN_CONVERSATION, Event
from mochiface.runtime.loop import Loop

if TYPE_CHECKING:
    from mochiface.brain.brain import Brain
    from mochiface.brain.thinker import Reply
    from mochiface.core.model.effects import Effect


@dataclass(frozen=True)
class Answer:
    """`problem` says why there is no `reply`, or only a part of one. "Stop" has neither."""

    reply: str
    problem: str | None
    session: int


class Questions:
    def __init__(self, loop: Loop) -> None:
        self.brain: Brain | None = None
        self._loop = loop
        self._sent: dict[Event, Future[Answer]] = {}
        self._open: tuple[Outcome, Future[Answer]] | None = None
        loop.subscribe(self._on_effect)

    def ask(self, event: Event) -> Future[Answer]:
        """Sends an `ask`. The answer comes once its words are known, while they are being said."""
        answer: Future[Answer] = Future()
        answer.set_running_or_notify_cancel()
        self._sent[event] = answer
        self._loop.send(event)
        return answer

    def close(self) -> None:
        for answer in [*self._sent.values(), *(self._open[1:] if self._open else ())]:
            _give(answer, Answer("", "The robot was closed before it answered.", 0))

    def _on_effect(self, effect: "Effect") -> None:
        if not isinstance(effect, Outcome):
            return
        if self._open and effect.accepted and self._settles(*self._open, effect):
            self._open = None
        if answer := self._sent.pop(effect.event, None):
            if effect.accepted:
                self._open = (effect, answer)
            else:
                problem = f"The robot cannot answer now: {effect.reason}."
                _give(answer, Answer("", problem, effect.session))

    def _settles(self, asked: Outcome, answer: Future[Answer], now: Outcome) -> bool:
        session, event = asked.session, now.event
        text = event.fields.get("text")
        if now.session != session:
            _give(answer, Answer("", "Something newer took its place.", session))
        elif event.name in ("reply_ready", "sentence") and text:
            if reply := self.brain and self.brain.reply_in(session):
                reply.sentences.ended.on(lambda: _give(answer, _whole(reply, session)))
            else:
                _give(answer, Answer(text, None, session))
        elif now.state not in IN_CONVERSATION:
            _give(answer, Answer("", self._why_not(event), session))
        else:
            return False
        return True

    def _why_not(self, event: Event) -> str | None:
        if event.name == "failed":
            return str(event.fields.get("reason") or "The answer failed.")
        if event.name == "timeout":
            absent = "" if self.brain else " The robot has no brain, and no program answered."
            return "No answer came in time." + absent
        if event.name == "fault":
            return f"The robot has a fault: {event.fields['name']}."
        if event.name == "cancel" and event.entry is not None:
            # Only whoever is answering knows the entry, so the question itself was "stop".
            return None
        return "It was cancelled." if event.name in ("cancel", "touched") else "It had no words."


def _whole(reply: "Reply", session: int) -> Answer:
    cut = "It was interrupted." if reply.sentences.stop.is_set() and not reply.command else None
    return Answer(reply.text, reply.sentences.error or cut, session)


def _give(future: Future[Answer], answer: Answer) -> None:
    with suppress(InvalidStateError):
        future.set_result(answer)
