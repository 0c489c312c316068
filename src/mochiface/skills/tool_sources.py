"""Tools that come from outside, such as an MCP server's or a board's, and the limits on them."""

import asyncio
import json
import re
import threading
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mochiface.core.model.errors import MochifaceError
from mochiface.models.protocols import Tool
from mochiface.runtime.warnings import Warnings

CALL_SECONDS = 20
# A model reads every tool for every question. OpenAI takes 128 at most, the skills included.
MOST_TOOLS = 128
MOST_CHARACTERS = 100_000
MOST_TOOL_CHARACTERS = 10_000
MOST_DESCRIPTION_CHARACTERS = 1000
MOST_RESULT_CHARACTERS = 12_000
_MOST_NAME_CHARACTERS = 64


@dataclass(frozen=True)
class OutsideTool:
    """A tool as its source describes it. `parameters` is a JSON Schema."""

    name: str
    description: str
    parameters: dict[str, Any]
    is_read_only: bool = False

    @cached_property
    def characters(self) -> int:
        described = self.description[:MOST_DESCRIPTION_CHARACTERS]
        return len(self.name) + len(described) + len(json.dumps(self.parameters))


class ToolSource(ABC):
    """Something that lends tools to a robot. Give it to `Skills.sources.add`.

    Set `tools` to a new list whenever they change. Unless it `is_trusted`, a tool that is not
    read-only needs the user's yes. `state` and `problem` are for the dashboard.
    """

    def __init__(self, name: str, is_trusted: bool = False) -> None:
        self.name, self.is_trusted = name, is_trusted
        self.state = "ready"
        self.problem: str | None = None
        self.on_tools: Callable[[], None] = lambda: None
        self._tools: Sequence[OutsideTool] = ()

    @property
    def tools(self) -> Sequence[OutsideTool]:
        return self._tools

    @tools.setter
    def tools(self, tools: Sequence[OutsideTool]) -> None:
        if tools != self._tools:
            self._tools = tools
            self.on_tools()

    @abstractmethod
    async def call(self, name: str, arguments: dict[str, Any]) -> str:
        """Runs a tool, on the robot's asyncio loop. A failure is a `MochifaceError`."""


@dataclass(frozen=True)
class OfferedTool:
    """An outside tool, under the `name` that the language model knows it by."""

    name: str
    source: ToolSource
    original: OutsideTool

    @property
    def needs_yes(self) -> bool:
        return not (self.original.is_read_only or self.source.is_trusted)

    def for_model(self) -> Tool:
        described = self.original.description[:MOST_DESCRIPTION_CHARACTERS]
        # Some servers refuse an object with no properties field.
        schema = {"properties": {}, **self.original.parameters, "type": "object"}
        return Tool(self.name, f"From {self.source.name}. {described}".strip(), schema)

    def check(self, arguments: dict[str, Any]) -> None:
        """Spares the user a question about half a call. The source checks the rest."""
        required = self.original.parameters.get("required")
        for name in required if isinstance(required, list) else ():
            if str(name) not in arguments:
                raise MochifaceError(f"{name}: Field required.")

    async def call(self, arguments: dict[str, Any]) -> str:
        """What it returns, cut to size. It may also raise `TimeoutError`."""
        try:
            async with asyncio.timeout(CALL_SECONDS):
                return _cut(await self.source.call(self.original.name, arguments))
        except MochifaceError as error:
            raise MochifaceError(_cut(str(error))) from None


class ToolSources:
    """One robot's sources. `offered` has their tools by name. Any thread may use it."""

    def __init__(self, skill_names: Callable[[], Collection[str]], warnings: Warnings) -> None:
        self.all: tuple[ToolSource, ...] = ()
        self.offered: dict[str, OfferedTool] = {}
        self._skill_names, self._warnings = skill_names, warnings
        self._lock = threading.RLock()

    def add(self, source: ToolSource) -> None:
        with self._lock:
            self.all, source.on_tools = (*self.all, source), self.refresh
            self.refresh()

    def remove(self, source: ToolSource) -> None:
        with self._lock:
            self.all = tuple(each for each in self.all if each is not source)
            self.refresh()

    def refresh(self) -> None:
        """Chooses and names the tools again, after they or the skills have changed."""
        with self._lock:
            skills = self._skill_names()
            chosen = _within_limits(self.all, MOST_TOOLS - len(skills))
            self.offered = _named(chosen, skills)
            counts = Counter(source for source, _ in chosen)
            self._warnings.warn(
                "tools",
                *(
                    f"Only {counts[each]} of the {len(each.tools)} tools of {each.name} are used. "
                    "The rest are too many or too large for a language model."
                    for each in self.all
                    if counts[each] < len(each.tools)
                ),
            )

    def status(self) -> list[dict[str, Any]]:
        offered = self.offered.values()
        return [
            {
                "name": source.name,
                "state": source.state,
                "problem": source.problem,
                "trusted": source.is_trusted,
                "tools": [
                    {
                        "name": tool.name,
                        "description": tool.original.description[:MOST_DESCRIPTION_CHARACTERS],
                        "needs_yes": tool.needs_yes,
                    }
                    for tool in offered
                    if tool.source is source
                ],
            }
            for source in self.all
        ]


_Chosen = list[tuple[ToolSource, OutsideTool]]


def _within_limits(sources: Sequence[ToolSource], most: int) -> _Chosen:
    """The sources take turns, so that one with many tools does not shut out the others."""
    places = [(at, source, tool) for source in sources for at, tool in enumerate(source.tools)]
    chosen: _Chosen = []
    room = MOST_CHARACTERS
    for _, source, tool in sorted(places, key=lambda place: place[0]):
        if len(chosen) < most and tool.characters <= min(room, MOST_TOOL_CHARACTERS):
            chosen.append((source, tool))
            room -= tool.characters
    return chosen


def _named(chosen: _Chosen, skills: Collection[str]) -> dict[str, OfferedTool]:
    """A name that clashes gets its source's name in front, and then a number if need be."""
    uses = Counter([*skills, *(_accepted(tool.name) for _, tool in chosen)])
    offered: dict[str, OfferedTool] = {}
    for source, tool in chosen:
        is_alone = uses[_accepted(tool.name)] == 1
        name = stem = _accepted(tool.name if is_alone else f"{source.name}_{tool.name}")
        number = 1
        while name in offered or name in skills:
            number += 1
            name = f"{stem[: _MOST_NAME_CHARACTERS - 4]}_{number}"
        offered[name] = OfferedTool(name, source, tool)
    return offered


def _accepted(name: str) -> str:
    """A name that every language model's server takes."""
    return re.sub(r"^(?![A-Za-z_])|[^A-Za-z0-9_-]", "_", name)[:_MOST_NAME_CHARACTERS]


def _cut(text: str) -> str:
    over = len(text) - MOST_RESULT_CHARACTERS
    return f"{text[:MOST_RESULT_CHARACTERS]} [{over} more characters are cut]" if over > 0 else text
