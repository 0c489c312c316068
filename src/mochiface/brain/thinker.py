"""Answers a text in the current mode, as sentences with feelings. It speaks nothing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from mochiface.brain.chat import Chat, Message, OutOfTokens
from mochiface.brain.commands import Command, find_command
from mochiface.brain.feeds import Feed, Stop
from mochiface.brain.feelings import NEUTRAL, Lookup, feeling_of
from mochiface.brain.host import Situation
from mochiface.brain.markup import plain, take_cues
from mochiface.brain.persona import Memory, briefing
from mochiface.brain.sentences import is_unfinished, split
from mochiface.core.model.errors import MochifaceError

# A small model rambles, and every model is tiring to listen to at length.
_EMBEDDED_CHARACTERS = 200
_MOST_CHARACTERS = 1500
EMBEDDED_OPTIONS = {"max_tokens": 110, "temperature": 0.3, "repeat_penalty": 1.1}


@dataclass(frozen=True)
class Sentence:
    """Plain words, and the name of an expression."""

    text: str
    feeling: str = NEUTRAL


@dataclass(frozen=True)
class Reply:
    """A reply on its way. It changes nothing until `keep` is called or its `command` is run."""

    question: str
    sentences: Feed[Sentence]
    command: Command | None
    memory: Memory

    @property
    def text(self) -> str:
        """All that has come so far."""
        return " ".join(sentence.text for sentence in self.sentences.items)

    def keep(self) -> None:
        """Has the exchange remembered once the reply is over, as far as it got."""

        def remember() -> None:
            if self.text and not self.command:
                self.memory.add(self.question, self.text)

        self.sentences.ended.on(remember)


class Thinker:
    """`chat` gives the language model, waiting if it is being loaded, or raises with why not."""

    def __init__(self, situation: Callable[[], Situation], chat: Callable[[Stop], Chat]) -> None:
        self._situation, self._chat = situation, chat
        self.memory = Memory()

    def forget(self) -> None:
        # A reply that is still coming holds the old memory, so it cannot reach the new mode's.
        self.memory = Memory()

    def answer(self, question: str, stop: Stop, eager: bool = False) -> Reply:
        """Returns at once. With `eager`, the first sentence may come in two parts."""
        situation, memory = self._situation(), self.memory
        source: Iterable[Sentence]
        if command := find_command(question, situation):
            source = [Sentence(command.reply, command.feeling)] if command.reply else []
        else:
            asked = [*memory.messages(), {"role": "user", "content": question}]
            source = self.generate(asked, situation, stop, eager)
        return Reply(question, Feed(source, stop), command, memory)

    def generate(
        self,
        messages: Sequence[Message],
        situation: Situation,
        stop: Stop,
        eager: bool = False,
        temperature: float | None = None,
    ) -> Iterator[Sentence]:
        """At least one sentence from the model, or an error."""
        chat = self._chat(stop)
        # Hosted models differ in the options that they refuse, so they are sent none.
        options = dict(EMBEDDED_OPTIONS) if chat.embedded else {}
        if chat.embedded and temperature:
            options["temperature"] = temperature
        request = Stop(stop)
        prompt = [*briefing(situation, chat.embedded), *messages]
        pieces = chat.stream(prompt, request, **options)
        most, length = _EMBEDDED_CHARACTERS if chat.embedded else _MOST_CHARACTERS, 0
        try:
            with suppress(OutOfTokens):
                for sentence in felt(split(pieces, eager), situation.expression):
                    yield sentence
                    length += len(sentence.text)
                    if length >= (2 * most if is_unfinished(sentence.text) else most):
                        break
        finally:
            request.set()
        if not length:
            raise MochifaceError("My language model had nothing to say.")


def felt(texts: Iterable[str], lookup: Lookup) -> Iterator[Sentence]:
    """A model's raw sentences as plain ones. A cue that stands alone passes to the next."""
    waiting: list[str] = []
    unfinished = None
    for raw in texts:
        text, cues = take_cues(raw)
        waiting += cues
        if text := plain(text):
            feeling = feeling_of(text, waiting, lookup) or unfinished or NEUTRAL
            waiting, unfinished = [], feeling if is_unfinished(text) else None
            yield Sentence(text, feeling)
