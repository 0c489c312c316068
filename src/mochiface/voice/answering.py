"""One question's way through the robot, from its first sound to the last of its answer."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import closing
from typing import TYPE_CHECKING

from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import IDLE
from mochiface.packs.wordings import phrase
from mochiface.runtime.runtime import Runtime
from mochiface.voice.exchange import Exchange
from mochiface.voice.speech import Speech
from mochiface.voice.turn import Afterwards, Turn

if TYPE_CHECKING:
    from mochiface.voice.brain import Brain
    from mochiface.voice.draft import Draft

# Returns once the user's own callbacks have had their chance, and says whether there are any.
LetProgramAnswer = Callable[[], Awaitable[bool]]

# The Latin, Chinese and Arabic question marks, and any quotes after them.
_QUESTION = re.compile(r"[?\uff1f\u061f][^\w.]{0,4}$")


class Answering:
    def __init__(
        self,
        runtime: Runtime,
        brain: "Brain | None",
        speech: Speech,
        let_program_answer: LetProgramAnswer,
    ) -> None:
        self._runtime, self._brain, self._speech = runtime, brain, speech
        self._let_program_answer = let_program_answer

    async def answer(self, exchange: Exchange, turn: Turn) -> Afterwards:
        """The turn is listening or thinking. A failure is raised."""
        brain = self._brain
        if brain is None:
            await self._leave_to_program(exchange, turn)
            return None
        speech = None if exchange.output else self._speech
        draft = await brain.draft(exchange.source, turn, speech)
        if draft is None and exchange.is_follow_up:
            turn.post("activity", state=IDLE)
            return None
        if draft is None:
            raise MochifaceError(phrase("failure.no_question"))
        draft.is_typed = not exchange.is_spoken
        with closing(draft):
            await self._announce(draft.question, exchange, turn)
            await self._let_program_answer()
            draft.confirm(lambda: not turn.cancelled)
            await self._reply(draft, exchange, turn)
        is_question = any(each.is_question for each in draft.results[-1:])
        return draft.afterwards or self.follow_up(exchange, draft.reply.whole.text, is_question)

    def follow_up(
        self, exchange: Exchange | None, said: str, is_question: bool = False
    ) -> Afterwards:
        """Listens on with no wake word, after a question of its own or a reply to a spoken one."""
        if not (self._brain and said) or (exchange and exchange.output):
            return None
        if is_question or _QUESTION.search(said):
            return self._brain.hearing.follow_up(is_question=True)
        return self._brain.hearing.follow_up() if exchange and exchange.is_spoken else None

    async def _announce(self, question: str, exchange: Exchange, turn: Turn) -> None:
        """Tells programs the words of a spoken question. A typed one has had its `ask`."""
        if exchange.is_spoken:
            exchange.heard = question
            await self._runtime.send(turn.event("ask", text=question, spoken=True))

    async def _leave_to_program(self, exchange: Exchange, turn: Turn) -> None:
        if isinstance(exchange.source, str) and exchange.source:
            await self._announce(exchange.source, exchange, turn)
        if exchange.is_spoken and not await self._let_program_answer():
            raise MochifaceError(f"{phrase('failure.no_brain')} Start without --no-brain.")

    async def _reply(self, draft: "Draft", exchange: Exchange, turn: Turn) -> None:
        reply, runtime = draft.reply, self._runtime
        # Waiting for the first sound keeps the face thinking until there is something to hear.
        first = await reply.next()
        exchange.skill = draft.skill
        if first is None:
            exchange.settle()
            is_stop = draft.afterwards == ("cancel", {})
            return turn.post("cancel") if is_stop else turn.post("activity", state=IDLE)
        if is_wordless := bool(runtime.snapshot().mode.speech):
            # The mode's sounds follow the length and the feeling of the whole.
            await asyncio.wait([reply.written])
        # With no text, `reply_ready` tells the bodies that the sound is made elsewhere.
        opening = reply.whole.fields if is_wordless else {} if exchange.output else first[0].fields
        if not (await runtime.send(turn.step("reply_ready", **opening))).accepted:
            return None
        exchange.begin(reply)
        if turn.speech and (is_wordless or turn.speech.wordless):
            draft.heard += reply.sentences
            await self._speech.say_text(turn, is_aloud=True)
        else:
            await self._speech.say_reply(turn, reply, first, not exchange.output, draft.heard)
        if reply.problem:
            raise MochifaceError(reply.problem)
        if not draft.skill:
            runtime.warnings.clear("reply")
        return turn.post("audio_finished")
