"""One robot's skills: understanding a request, running it, and offering them all as tools."""

import asyncio
import inspect
import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from mochiface.core.model.errors import MochifaceError
from mochiface.models.protocols import TextEmbedder, Tool, ToolCall
from mochiface.packs.documents import parse_object
from mochiface.packs.names import unknown
from mochiface.runtime.runtime import Runtime
from mochiface.runtime.warnings import log
from mochiface.skills.approval import Approval
from mochiface.skills.asking import question_for
from mochiface.skills.context import Context
from mochiface.skills.declaration import Request, Result, Skill
from mochiface.skills.matcher import Question
from mochiface.skills.meaning import Meanings
from mochiface.skills.memories import Memories
from mochiface.skills.timed_mute import TimedMute
from mochiface.skills.timers.service import Timers
from mochiface.skills.tool_sources import OfferedTool, ToolSources
from mochiface.skills.understanding import Understanding

RUN_SECONDS = 20
QUESTION_SECONDS = 45
NOTE_SECONDS = 8
_NOTE_ID = "answer"
_MOST_NOTE_CHARACTERS = 120
# Longer texts are left to the language model, which also bounds the work of the patterns.
MOST_CHARACTERS = 400
# What names a family in talk, where its own name does not.
_FAMILY_WORDS = {
    "about": r"\bname\b|call you",
    "alarm": r"alarm|wake|snooze",
    "calculate": r"\btip|\bbill",
    "chance": r"coin|\bdic?e\b|random|pick|choose|roll|flip|toss",
    "date": r"\b(?:date|day|week|month|year)s?\b",
    "memory": r"memor|remember|forg[eo]t|\bname\b|\btold\b",
    "perform": r"\blook",
    "reminder": r"remind",
    "volume": r"volume|mute|loud|quiet",
}


class Skills:
    """The coroutines belong to one event loop, and never block it.

    `sources` lend tools from outside, and `approval` holds a call of one that waits for a yes.
    """

    def __init__(self, runtime: Runtime, embedder: TextEmbedder | None) -> None:
        self.context = Context(runtime, (Timers, Memories, TimedMute))
        self.sources = ToolSources(self._tool_skills, runtime.warnings)
        self.approval = Approval(self.context)
        self.has_capable_model = False
        # May add to what a skill has to say.
        self.amend: Callable[[Request, Result], Result] | None = None
        self._meanings = Meanings(embedder) if embedder else None
        self._question: Question | None = None
        self._closers = ExitStack()

    def start(self) -> None:
        for service in self.context.services.values():
            self._closers.callback(service.close)
            service.start()

    def close(self) -> None:
        self._closers.close()

    def add(self, function: Callable[..., Any], examples: Sequence[str] = ()) -> None:
        """Adds a user's skill, in place of any other of its name. Any thread may call it."""
        from mochiface.skills.own import own_skill

        skill = own_skill(function, examples)
        if skill.name in ("stop", "unable"):
            raise MochifaceError(f"A skill cannot be called {skill.name}. Choose another name.")
        self.context.own_skills[skill.name] = skill
        self.sources.refresh()

    @property
    def has_more_tools(self) -> bool:
        """Whether a language model has tools that no words are matched to."""
        own = (not (each.is_built_in or each.examples) for each in self.context.skills.values())
        return self.has_capable_model and (bool(self.sources.offered) or any(own))

    @property
    def last_said(self) -> str:
        return self.context.last_said

    @last_said.setter
    def last_said(self, text: str) -> None:
        """Words from a program. A yes after them is no longer a yes to a tool."""
        self.approval.drop()
        self.replied(text)

    def replied(self, text: str) -> None:
        """Takes what the user has heard of an answer."""
        self.context.last_said = text
        if result := self.context.last_result:
            said, ours = (re.sub(r"\W", "", each.lower()) for each in (text, result.text))
            # The talk has moved on, so the next words are not about what we did or asked.
            if said not in ours and not (ours and ours in said):
                self._question = self.context.last_result = None

    async def understand(self, text: str) -> Request | None:
        """What would be done, or None for the language model. It changes nothing."""
        if len(text) > MOST_CHARACTERS:
            return None
        question = self._question
        if question and self.context.runtime.loop.now_ms() >= question.until_ms:
            question = None
        understanding = await asyncio.to_thread(
            lambda: Understanding(
                self.context, self._meanings, self.has_capable_model, self.has_more_tools
            )
        )
        return await understanding.of(text, question)

    async def run(self, request: Request) -> Result:
        """Carries out a request, or asks for what it lacks. A failure is a result too."""
        skill = self.context.skills[request.skill]
        result = await self.run_apart(request)
        if request.caveat and not result.is_question:
            result = replace(result, text=f"{result.text} {self.context.say(request.caveat)}")
        if skill.name != "repeat":
            until_ms = self.context.runtime.loop.now_ms() + QUESTION_SECONDS * 1000
            self._question = Question(request, result.asks, until_ms) if result.asks else None
            self.context.last_result, self.context.last_request = result, request
        self._show_note(result)
        return await asyncio.to_thread(self.amend, request, result) if self.amend else result

    async def run_apart(self, request: Request) -> Result:
        """As `run`, but outside the conversation: the user's next words are not about it."""
        skill = self.context.skills[request.skill]
        try:
            async with asyncio.timeout(RUN_SECONDS):
                return await asyncio.to_thread(self._call, skill, request)
        except TimeoutError:
            return Result(self.context.say("skill.slow"), "worried")

    def tools(self, talk: str | None = None) -> list[Tool]:
        """Given the English `talk` so far, a built-in family's lesser tools come only if named.

        All of them would fill a small server's context, and cost money on a hosted one.
        """
        skills = [each for each in self._tool_skills().values() if _bears_on(each, talk)]
        own = [Tool(each.name, each.description, each.parameters.schema) for each in skills]
        return own + [each.for_model() for each in self.sources.offered.values()]

    async def call_tool(self, call: ToolCall) -> Result:
        """A call that is wrong runs nothing, and its result tells the model why."""
        skills, outside = self._tool_skills(), self.sources.offered.get(call.name)
        try:
            if not outside and call.name not in skills:
                raise unknown("tool", call.name, [*skills, *self.sources.offered])
            arguments = parse_object(call.arguments.strip() or "{}")
            (outside.check if outside else skills[call.name].parameters.checked)(arguments)
            if outside and outside.needs_yes:
                question = self.approval.ask(outside, arguments, call.extra)
                self._show_note(result := Result(question, "curious", needs_yes=True))
                return result
        except MochifaceError as error:
            return Result(f"Nothing was done. {error}", is_mistake=True)
        if outside:
            return await self.run_outside(outside, arguments)
        return await self.run(Request(call.name, arguments))

    async def run_outside(self, tool: OfferedTool, arguments: dict[str, Any]) -> Result:
        """Asks nobody. What the tool returns is for the model alone, and is never read out."""
        say = self.context.say
        try:
            data = await tool.call(arguments) or "It returned nothing."
        except TimeoutError:
            data = "No answer came in time. It is not known whether the tool ran."
            return Result(say("skill.slow"), "worried", is_mistake=True, data=data)
        except MochifaceError as error:
            return Result(say("skill.failed"), "sad", is_mistake=True, data=f"It failed. {error}")
        return Result("" if tool.original.is_read_only else say("skill.done"), data=data)

    async def context_for(self, text: str) -> list[str]:
        """What a language model should be told before it answers `text`."""
        services = self.context.services.values()
        return await asyncio.to_thread(
            lambda: [line for each in services for line in each.context_for(text)]
        )

    def _tool_skills(self) -> dict[str, Skill]:
        return {name: each for name, each in self.context.skills.items() if each.is_tool}

    def _call(self, skill: Skill, request: Request) -> Result:
        context, parameters = self.context, skill.parameters
        try:
            if missing := parameters.missing(request.arguments):
                return Result(question_for(skill, missing[0], context), "curious", asks=missing[0])
            values = parameters.checked(request.arguments)
            if parameters.context:
                values[parameters.context] = context
            result = skill.function(**values)
            if inspect.iscoroutine(result):
                result = asyncio.run(result)
            if isinstance(result, Result):
                return result
            if result is None:
                return Result(context.say("skill.done"))
            return Result(str(result), is_users_text=not skill.is_built_in)
        except MochifaceError as error:
            return Result(str(error), "confused", is_users_text=not skill.is_built_in)
        except (Exception, SystemExit):
            # The message may hold a key or an address, so it is for the log alone.
            log.exception("The skill %s failed.", skill.name)
            return Result(context.say("skill.failed"), "sad")

    def _show_note(self, result: Result) -> None:
        """Keeps a short fact that was not heard on the face, until the next answer at most."""
        snapshot = self.context.runtime.snapshot()
        is_unheard = snapshot.mode.speech or snapshot.settings["mute"]
        note = result.text if result.note is None else result.note
        if 0 < len(note) <= _MOST_NOTE_CHARACTERS and (
            is_unheard or not snapshot.settings["volume"]
        ):
            self.context.runtime.post("show", id=_NOTE_ID, text=note, seconds=NOTE_SECONDS)
        elif any(each["id"] == _NOTE_ID for each in snapshot.notes):
            self.context.runtime.post("hide", id=_NOTE_ID)


def _bears_on(skill: Skill, talk: str | None) -> bool:
    if talk is None or not skill.is_built_in or skill.name == skill.family:
        return True
    return bool(re.search(_FAMILY_WORDS.get(skill.family, rf"\b{skill.family}s?\b"), talk.lower()))
