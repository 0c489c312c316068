"""The language model's answer to one question, with the tools that it calls on the way."""

import asyncio
import json
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from mochiface.core.model.errors import MochifaceError
from mochiface.models.protocols import LanguageModel, Message, ToolCall, ToolsRefusedError
from mochiface.packs.documents import parse_object
from mochiface.packs.languages import ENGLISH
from mochiface.packs.wordings import phrase
from mochiface.runtime.runtime import Runtime
from mochiface.skills.approval import PendingCall
from mochiface.skills.declaration import Request, Result
from mochiface.skills.skills import Skills
from mochiface.voice.claims import claims_an_ability, claims_an_action
from mochiface.voice.doubt import Doubt
from mochiface.voice.draft import Draft
from mochiface.voice.generation import generate
from mochiface.voice.persona import briefing, copies, recites
from mochiface.voice.reply import Sentence, sentences_of_result

MOST_TOOL_ROUNDS = 4
_ABILITIES = "about_abilities"


class _CopyError(Exception):
    """The model began with an earlier reply, so it is asked again without the conversation."""


class ModelAnswer:
    """`talk` has the messages of the conversation so far, and ends with the question."""

    def __init__(
        self,
        runtime: Runtime,
        skills: Skills,
        model: LanguageModel,
        draft: Draft,
        talk: list[Message],
    ) -> None:
        self._runtime, self._skills, self._model, self._draft = runtime, skills, model, draft
        self._talk, self._question = talk, talk[-1]["content"]
        self._done: list[tuple[str, object, Result]] = []
        self._untold: list[Result] = []
        self._language = runtime.settings.language

    async def run_approved(self, approved: PendingCall) -> None:
        """Runs the call that the user has just said yes to, so that `sentences` tell of it."""
        tool, arguments = approved.tool, approved.arguments
        # Mistral takes only ids of nine letters or digits.
        call = ToolCall("approved1", tool.name, json.dumps(arguments), approved.extra)
        result = await self._skills.run_outside(tool, arguments)
        self._keep(call, result)
        self._talk += [_asking_for([call], ""), _answer_to(call, result)]

    async def sentences(self, eager: bool) -> AsyncGenerator[Sentence, None]:
        """At least one, or an error. What a tool has done is told, even if the model fails to."""
        has_spoken = False
        try:
            async with aclosing(self._rounds(eager)) as sentences:
                async for sentence in sentences:
                    has_spoken, self._untold = True, []
                    yield sentence
        except MochifaceError:
            if not self._untold:
                raise
        if not (has_spoken or self._untold):
            raise MochifaceError(phrase("failure.nothing_to_say"))
        for result in self._untold:
            # Tidying the words could hide a part of what the user is asked to agree to.
            if result.needs_yes:
                yield Sentence(result.text, "curious")
                continue
            for sentence in sentences_of_result(result, self._language):
                yield sentence

    async def _rounds(self, eager: bool) -> AsyncGenerator[Sentence, None]:
        known = await self._skills.context_for(self._question)
        for rounds_left in range(MOST_TOOL_ROUNDS, -1, -1):
            said: list[str] = []
            calls: list[ToolCall] = []
            try:
                async with aclosing(self._words(known, eager, calls)) as sentences:
                    async for sentence in sentences:
                        said.append(sentence.text)
                        yield sentence
            except ToolsRefusedError:
                continue
            except _CopyError:
                del self._talk[:-1]
                continue
            if not calls:
                return
            if not rounds_left:
                break
            self._talk.append(_asking_for(calls, " ".join(said)))
            for call in calls:
                result = await self._call(call)
                # In another language, the model has to put the question.
                if result.needs_yes or (result.is_question and self._language == ENGLISH):
                    return
                self._talk.append(_answer_to(call, result))
        raise MochifaceError(phrase("failure.tool_loop"))

    async def _words(
        self, known: list[str], eager: bool, calls: list[ToolCall]
    ) -> AsyncGenerator[Sentence, None]:
        """One request. A guess, or a claim that no tool bears out, ends what is said of it."""
        model, asked, now = self._model, self._question, self._runtime.snapshot()
        place, language = self._runtime.settings.place, self._language
        talk = (
            " ".join(message["content"] for message in self._talk) if language == ENGLISH else None
        )
        tools = await asyncio.to_thread(self._skills.tools, talk) if model.takes_tools else []
        messages = [*briefing(now, place, model, known, language), *self._talk]
        # The form of a question can be read only in English. Without it, names are still judged.
        question = asked if language == ENGLISH else ""
        earlier = [each["content"] for each in self._talk[:-1] if each["role"] == "user"]
        doubt = Doubt(question, model.is_embedded, told=[*known, *earlier])

        def on_piece(piece: str | ToolCall) -> None:
            calls.append(piece) if isinstance(piece, ToolCall) else doubt.add(piece)

        eager = eager and not doubt.is_question
        excuse, has_spoken = "", False
        has_acted = any(not result.is_mistake for *_, result in self._done)
        words = generate(model, messages, now, eager, tools, on_piece, language, **doubt.options)
        async with aclosing(words):
            async for sentence in words:
                if not has_acted and claims_an_action(sentence.text, asked):
                    excuse = "unable.do"
                elif model.is_embedded and claims_an_ability(sentence.text, asked):
                    excuse = "" if has_spoken else _ABILITIES
                    break
                elif model.is_embedded and recites(sentence.text, now):
                    excuse = "" if has_spoken else "talk.pass"
                    break
                elif doubt.is_guess(sentence.text):
                    excuse = "" if has_spoken else "unable.unsure"
                    break
                elif model.is_embedded and copies(sentence.text, self._talk):
                    if has_spoken:
                        break
                    raise _CopyError
                if not excuse:
                    has_spoken = True
                    yield sentence
                elif not tools:
                    break
        if excuse and not calls:
            for sentence in sentences_of_result(await self._in_its_place(excuse), language):
                yield sentence

    async def _in_its_place(self, excuse: str) -> Result:
        """`excuse` is the key of a wording, or the skill that says what the robot can really do."""
        if excuse == _ABILITIES:
            return await self._skills.run_apart(Request(excuse))
        return Result(self._skills.context.say(excuse), "embarrassed")

    async def _call(self, call: ToolCall) -> Result:
        """A model that repeats itself gets the first result again, and not a second timer."""
        arguments = _arguments(call)
        for name, earlier, result in self._done:
            if arguments is not None and (name, earlier) == (call.name, arguments):
                return result
        await self._draft.confirmed()
        result = await self._skills.call_tool(call)
        self._keep(call, result)
        return result

    def _keep(self, call: ToolCall, result: Result) -> None:
        self._done.append((call.name, _arguments(call), result))
        if not result.is_mistake:
            self._draft.results.append(result)
        # With no `data`, the text of a mistake is for the model.
        if (result.text and result.data) or not (result.data or result.is_mistake):
            self._untold.append(result)


def _answer_to(call: ToolCall, result: Result) -> Message:
    return {"role": "tool", "tool_call_id": call.id, "content": result.data or result.text}


def _arguments(call: ToolCall) -> dict[str, Any] | None:
    try:
        return parse_object(call.arguments.strip() or "{}")
    except MochifaceError:
        return None


def _asking_for(calls: list[ToolCall], text: str) -> Message:
    """Servers parse the calls that are sent back, so broken arguments are left out."""
    described = [
        {
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": json.dumps(_arguments(call) or {})},
            **({"extra_content": call.extra} if call.extra else {}),
        }
        for call in calls
    ]
    return {"role": "assistant", "content": text, "tool_calls": described}
