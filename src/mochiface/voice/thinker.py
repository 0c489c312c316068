"""Works out the answer to a question, with a skill or the language model. It speaks nothing."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial

from mochiface.models.catalog import LLM
from mochiface.models.robot_models import RobotModels
from mochiface.models.settings import NONE
from mochiface.runtime.runtime import Runtime
from mochiface.skills.memories import Memories
from mochiface.skills.skills import Skills
from mochiface.skills.small_talk import SmallTalk
from mochiface.voice.draft import Draft
from mochiface.voice.generation import Cleaner
from mochiface.voice.persona import History
from mochiface.voice.reply import Reply, Sentence, Voice, sentences_of_result
from mochiface.voice.sentences import split


class Thinker:
    """It is for the asyncio loop."""

    def __init__(self, runtime: Runtime, models: RobotModels, skills: Skills) -> None:
        self.history = History()
        self._runtime, self._models, self._skills = runtime, models, skills
        self._small_talk = SmallTalk(skills.context, models)
        skills.context.service(Memories).on_forget.append(self.forget)

    def forget(self) -> None:
        """Starts the conversation afresh. A reply under way adds only to the old history."""
        self.history = History()

    def draft(self, question: str, voice: Voice | None = None, eager: bool = False) -> Draft:
        """Returns at once. With `eager`, the first sentence may come in two parts."""
        history = self.history

        def remember(draft: Draft) -> None:
            if heard := " ".join(sentence.text for sentence in draft.heard):
                self._skills.replied(heard)
                self._skills.approval.told(draft.heard[-1].text)
                # What a skill says may be private, and the model may be on another machine.
                if not draft.skill:
                    history.add(question, heard)

        draft = Draft(question, remember)
        if voice and not self._runtime.settings.voice.is_local:
            voice = partial(_once_confirmed, draft, voice)
        draft.reply = Reply(self._answer(draft, history, eager), voice)
        return draft

    @property
    def _makes_small_talk(self) -> bool:
        """A model that is still to be downloaded is not stood in for, so that the user is told."""
        settings = self._runtime.settings
        has_nothing_to_tell = self._models.can(LLM) or settings.llm.model == NONE
        return settings.is_english and not settings.llm.url and has_nothing_to_tell

    async def _answer(
        self, draft: Draft, history: History, eager: bool
    ) -> AsyncGenerator[Sentence, None]:
        approval, approved = self._skills.approval, None
        if approval.pending:
            await draft.confirmed()
            approved, is_no = approval.answer(draft.question)
            if is_no:
                declined = self._skills.context.say("tool.declined")
                yield Sentence(declined, is_caption=not self._runtime.settings.is_english)
                return
        question = draft.question
        while not approved and (request := await self._skills.understand(question)):
            draft.skill, draft.has_more = request.skill, bool(request.then)
            await draft.confirmed()
            draft.results.append(result := await self._skills.run(request))
            for sentence in sentences_of_result(result, self._runtime.settings.language, eager):
                yield sentence
            if result.is_question or not (question := request.then):
                return
        if self._makes_small_talk and (talk := await self._small_talk.answer(question)):
            cleaner = Cleaner(self._runtime.snapshot().packs.expression_called)
            for sentence in filter(None, map(cleaner.clean, split([talk.text]))):
                yield sentence
            return
        from mochiface.voice.model_answer import ModelAnswer

        model = await self._models.language_model()
        if not model.is_local:
            await draft.confirmed()
        messages = [*history.messages(), {"role": "user", "content": question}]
        answer = ModelAnswer(self._runtime, self._skills, model, draft, messages)
        if approved:
            await answer.run_approved(approved)
        async with aclosing(answer.sentences(eager)) as sentences:
            async for sentence in sentences:
                if draft.is_typed:
                    approval.told(sentence.text)
                yield sentence


async def _once_confirmed(draft: Draft, voice: Voice, text: str) -> bytes:
    await draft.confirmed()
    return await voice(text)
