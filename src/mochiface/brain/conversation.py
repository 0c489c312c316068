"""Follows the loop's outcomes, and answers each session that a wake word or a question began."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from mochiface.brain.ears import Tap
from mochiface.brain.feeds import Feed, Stop, reason_for
from mochiface.brain.feelings import NEUTRAL
from mochiface.brain.host import Host
from mochiface.brain.listening import Listener
from mochiface.brain.thinker import Reply, Sentence, Thinker
from mochiface.brain.utterances import Utterance, caption
from mochiface.core.model.effects import Outcome, Speak
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import IDLE, LISTENING, SAD, THINKING
from mochiface.core.model.rules import MAX_TEXT

TOO_SLOW = "I took too long to think. A smaller model or a longer thinking_seconds would help."


@dataclass(frozen=True)
class Draft:
    """A reply and its sound, both under way."""

    reply: Reply
    utterance: Utterance


@dataclass
class Turn:
    """One session that the brain answers. `opening` is the text of its own `reply_ready`."""

    session: int
    entry: int
    state: str
    tap: Tap | None = None
    stop: Stop = field(default_factory=Stop)
    draft: Draft | None = None
    opening: str | None = None

    @property
    def stamps(self) -> dict[str, int]:
        return {"session": self.session, "entry": self.entry}


@dataclass(frozen=True, kw_only=True)
class Senses:
    """`tap` gives None while the microphone is closed. `utter` starts making the sound."""

    tap: Callable[[], Tap | None]
    pause_ms: Callable[[], int]
    transcribe: Callable[[bytes, Stop], str]
    utter: Callable[[Iterable[Sentence], Stop], Utterance]
    is_audible: Callable[[], bool]


class Conversation:
    """`hear` and `prepared` are for the loop's thread. Each turn has a thread of its own."""

    def __init__(self, host: Host, thinker: Thinker, senses: Senses) -> None:
        self._host, self._thinker, self._senses = host, thinker, senses
        self.turn: Turn | None = None
        self._apology: tuple[int, str] | None = None

    def hear(self, outcome: Outcome) -> None:
        event, turn = outcome.event, self.turn
        if turn and outcome.entry != turn.entry and not self._moves_on(turn, outcome):
            self.turn = None
            turn.stop.set()
            self._conclude(turn, outcome)
        if not outcome.accepted:
            return
        if event.name == "timeout" and self._apology and self._apology[0] == event.entry:
            # A robot with no screen has no other way to say why it was sad.
            if outcome.state == IDLE and self._senses.is_audible():
                self._host.post("say", text=self._apology[1], entry=outcome.entry)
        elif event.name == "ask" and "text" in event.fields:
            self._begin(Turn(outcome.session, outcome.entry, THINKING), event.fields["text"])
        elif event.name == "wake_word":
            tap = None if event.fields.get("own_ears") else self._senses.tap()
            if tap:
                self._begin(Turn(outcome.session, outcome.entry, LISTENING, tap), None)

    def prepared(self, speech: Speak) -> Utterance | None:
        """The whole reply, if this `Speak` is its first sentence."""
        turn = self.turn
        if turn and turn.draft and (turn.session, turn.opening) == (speech.session, speech.text):
            return turn.draft.utterance
        return None

    def close(self) -> None:
        if turn := self.turn:
            turn.stop.set()

    def _moves_on(self, turn: Turn, outcome: Outcome) -> bool:
        """Takes the next step of its own session. Any other means that someone has taken over."""
        name, text = outcome.event.name, outcome.event.fields.get("text")
        is_own = name == "speech_end" or (name == "reply_ready" and text and text == turn.opening)
        if not (is_own and outcome.accepted and outcome.session == turn.session):
            return False
        turn.entry, turn.state = outcome.entry, outcome.state
        if turn.tap:
            turn.tap.end()
        return True

    def _conclude(self, turn: Turn, outcome: Outcome) -> None:
        name, command = outcome.event.name, turn.draft and turn.draft.reply.command
        if name == "audio_finished" and command and command.event and command.afterwards:
            self._host.post(command.event, **command.fields, entry=outcome.entry)
        if outcome.state == SAD and name in ("failed", "timeout"):
            reason = outcome.event.fields.get("reason", "") if name == "failed" else TOO_SLOW
            if reason:
                self._host.warn("reply", reason)
                self._apology = (outcome.entry, reason.partition(". ")[0].rstrip(".") + ".")
        elif name == "audio_finished" and not command:
            self._host.warn("reply")

    def _begin(self, turn: Turn, question: str | None) -> None:
        self.turn = turn
        if turn.tap:
            turn.stop.on(turn.tap.end)
        threading.Thread(
            target=self._take, args=(turn, question), name="mochiface turn", daemon=True
        ).start()

    def _take(self, turn: Turn, question: str | None) -> None:
        try:
            draft = self._draft(question, turn.stop) if question else self._listen(turn)
            if draft and not turn.stop.is_set():
                self._answer(turn, draft)
        except Exception as error:
            if not turn.stop.is_set():
                self._post(turn, "failed", reason=reason_for(error)[:MAX_TEXT])

    def _draft(self, question: str, stop: Stop) -> Draft:
        reply = self._thinker.answer(question, stop, eager=self._senses.is_audible())
        # A command may change the voice or mute it, so its reply is voiced only afterwards.
        if reply.command or self._host.situation().mode.speech:
            return Draft(reply, Feed((), stop))
        return Draft(reply, self._senses.utter(reply.sentences, stop))

    def _listen(self, turn: Turn) -> Draft | None:
        assert turn.tap
        senses, stamps = self._senses, turn.stamps

        def on_speech() -> None:
            self._host.post("audio_level", level=0.5, **stamps)

        def on_end() -> None:
            if turn.state == LISTENING:
                self._host.send("speech_end", **stamps)

        listener = Listener(senses.transcribe, self._draft, on_speech, on_end, senses.pause_ms())
        draft = listener.listen(turn.tap, turn.stop)
        if draft is None:
            raise MochifaceError("I did not hear a question.")
        return draft

    def _answer(self, turn: Turn, draft: Draft) -> None:
        reply, command = draft.reply, draft.reply.command
        reply.keep()
        if command and command.event and not command.afterwards:
            self._host.send(command.event, **command.fields, **turn.stamps)
        # Waiting for the first sound keeps the face thinking until there is something to hear.
        if first := next(iter(draft.utterance), None):
            opening = first.sentence
        elif sentences := list(reply.sentences):
            feelings = [each.feeling for each in sentences if each.feeling != NEUTRAL]
            opening = Sentence(reply.text, max(feelings or [NEUTRAL], key=feelings.count))
        else:
            return
        turn.draft, turn.opening = draft, opening.text
        self._post(turn, "reply_ready", **caption(opening))

    def _post(self, turn: Turn, event: str, **fields: Any) -> None:
        self._host.post(event, **fields, **turn.stamps)
