"""One question and its answer, whether the brain or a program gives that."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from mochiface.core.model.effects import Outcome
from mochiface.packs.wordings import phrase
from mochiface.voice.audio_stream import AudioStream
from mochiface.voice.feelings import NEUTRAL
from mochiface.voice.reply import Reply, Sentence, sentences_of

# Words, a recording, or a microphone's frames as they come.
Source = str | bytes | AudioStream
# Takes each sentence as soon as it is written, and makes the sound in the robot's place.
Output = Callable[[Sentence], None]


@dataclass(frozen=True, kw_only=True)
class Answer:
    """`problem` says why there is no `reply`, or only a part of one. "Stop" has neither.

    `apology` is a failure in words that are fit to say. `heard` is a spoken question's words.
    """

    reply: str = ""
    feeling: str
    problem: str | None = None
    apology: str = ""
    is_replaced: bool = False
    skill: str | None = None
    heard: str = ""
    session: int


class Exchange:
    """`answer` is settled once the words are known, while they are still being said.

    `opening` is what became of the event that put the question.
    """

    opening: Future[Outcome]

    def __init__(self, source: Source, is_spoken: bool, output: Output | None = None) -> None:
        self.source, self.is_spoken, self.output = source, is_spoken, output
        self.session = 0
        self.is_follow_up = False
        self.heard = ""
        self.skill: str | None = None
        self.reply: Reply | None = None
        self.answer: Future[Answer] = Future()
        self.answer.set_running_or_notify_cancel()

    def begin(self, reply: Reply) -> None:
        """The brain's reply has begun, so the output gets its sentences from now on."""

        def settle(written: asyncio.Task[None]) -> None:
            if not written.cancelled():
                self.fail(reply.problem) if reply.problem else self.settle()

        self.reply = reply
        if self.output:
            reply.on_sentence = self.output
            for sentence in reply.sentences:
                self.output(sentence)
        reply.written.add_done_callback(settle)

    def give(self, text: str, feeling: str | None) -> None:
        """A program has replied in the brain's place."""
        if self.output:
            for sentence in sentences_of(text, feeling):
                self.output(sentence)
        self.settle(words=Sentence(text, feeling or NEUTRAL))

    def settle(
        self,
        problem: str | None = None,
        apology: str = "",
        words: Sentence | None = None,
        is_replaced: bool = False,
    ) -> None:
        """Only the first call counts."""
        words = words or (self.reply.whole if self.reply else Sentence(""))
        if not self.answer.done():
            answer = Answer(
                reply=words.text,
                feeling=words.feeling,
                problem=problem,
                apology=apology,
                is_replaced=is_replaced,
                skill=self.skill,
                heard=self.heard,
                session=self.session,
            )
            self.answer.set_result(answer)

    def fail(self, problem: str) -> None:
        self.settle(problem, apology_for(problem))

    def end(self, outcome: Outcome, has_brain: bool) -> None:
        """Its session is over, so if there has been no answer, this says why not."""
        event, is_replaced = outcome.event, outcome.session != self.session
        if event.name == "failed":
            self.fail(event.fields.get("reason") or phrase("failure.unknown"))
        elif event.name == "timeout":
            absent = "" if has_brain else " The robot has no brain, and no program answered."
            self.settle("No answer came in time." + absent, phrase("failure.too_slow"))
        elif self.reply:
            self.settle("It was interrupted.", is_replaced=is_replaced)
        elif is_replaced:
            self.settle("Something newer took its place.", is_replaced=True)
        elif event.name == "fault":
            self.settle(f"The robot has a fault: {event.fields['name']}.")
        elif event.name in ("cancel", "touched"):
            self.settle("It was cancelled.")
        else:
            self.settle("It had no words.")


def apology_for(problem: str) -> str:
    """A problem's first sentence is fit to say. The rest is advice, for the page."""
    return problem.partition(". ")[0].rstrip(".") + "."
