"""One robot's skills: understanding a request, running it, and offering them all as tools."""

import asyncio
from contextlib import ExitStack

from mochiface.core.model.errors import MochifaceError
from mochiface.models.protocols import TextEmbedder, Tool, ToolCall
from mochiface.packs.documents import parse_object
from mochiface.packs.names import unknown
from mochiface.runtime.runtime import Runtime
from mochiface.runtime.warnings import log
from mochiface.skills.context import Context
from mochiface.skills.declaration import Request, Result, Skill
from mochiface.skills.families import built_in
from mochiface.skills.matcher import MOST_CHARACTERS, Matcher, Question

RUN_SECONDS = 20
QUESTION_SECONDS = 45


class Skills:
    """The coroutines belong to one event loop, and never block it."""

    def __init__(self, runtime: Runtime, embedder: TextEmbedder | None) -> None:
        skills, services = built_in()
        self.context = Context(runtime, services)
        self.context.skills = {each.name: each for each in skills}
        self.has_more_tools = False
        self.has_capable_model = False
        self._embedder = embedder
        self._question: Question | None = None
        self._closers = ExitStack()

    def start(self) -> None:
        for service in self.context.services.values():
            self._closers.callback(service.close)
            service.start()

    def close(self) -> None:
        self._closers.close()

    @property
    def last_said(self) -> str:
        return self.context.last_said

    @last_said.setter
    def last_said(self, text: str) -> None:
        self.context.last_said = text

    async def understand(self, text: str) -> Request | None:
        """What would be done, or None for the language model. It changes nothing."""
        if len(text) > MOST_CHARACTERS:
            return None
        return await asyncio.to_thread(self._match, text)

    def _match(self, text: str) -> Request | None:
        matcher, question = Matcher(text, self.context), self._question
        request = matcher.by_pattern()
        if not request and question and self.context.runtime.loop.now_ms() < question.until_ms:
            return matcher.as_answer(question)
        return request

    async def run(self, request: Request) -> Result:
        """Carries out a request, or asks for what it lacks. A failure is a result too."""
        skill = self.context.skills[request.skill]
        self._question = None
        result = await self._within_limit(skill, request)
        if result.asks:
            until_ms = self.context.runtime.loop.now_ms() + QUESTION_SECONDS * 1000
            self._question = Question(request, result.asks, result.text, until_ms)
        return result

    def tools(self) -> list[Tool]:
        skills = [each for each in self.context.skills.values() if each.is_tool]
        return [Tool(each.name, each.description, each.parameters.schema) for each in skills]

    async def call_tool(self, call: ToolCall) -> Result:
        """A call that is wrong runs nothing, and its result tells the model why."""
        tools = {name: each for name, each in self.context.skills.items() if each.is_tool}
        try:
            if call.name not in tools:
                raise unknown("tool", call.name, tools)
            arguments = parse_object(call.arguments.strip() or "{}")
            tools[call.name].parameters.checked(arguments)
        except MochifaceError as error:
            return Result(f"Nothing was done. {error}")
        return await self.run(Request(call.name, arguments))

    async def context_for(self, text: str) -> list[str]:
        """What a language model should be told before it answers `text`."""
        services = self.context.services.values()
        return await asyncio.to_thread(
            lambda: [line for each in services for line in each.context_for(text)]
        )

    async def _within_limit(self, skill: Skill, request: Request) -> Result:
        try:
            async with asyncio.timeout(RUN_SECONDS):
                return await asyncio.to_thread(self._call, skill, request)
        except TimeoutError:
            return Result(self.context.say("skill.slow"), "worried")

    def _call(self, skill: Skill, request: Request) -> Result:
        context, parameters = self.context, skill.parameters
        try:
            for name in parameters.missing(request.arguments):
                question = context.say(skill.asks.get(name, "skill.which"), argument=name)
                return Result(question, "curious", asks=name)
            values = parameters.checked(request.arguments)
            if parameters.context:
                values[parameters.context] = context
            result = skill.function(**values)
        except MochifaceError as error:
            return Result(str(error), "confused")
        except Exception:
            log.exception("The skill %s failed.", skill.name)
            return Result(context.say("skill.failed"), "sad")
        return result if isinstance(result, Result) else Result(str(result))
