"""What a built-in skill can see and do."""

import time
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.wordings import filled, phrase, wordings_for
from mochiface.runtime.runtime import Runtime

if TYPE_CHECKING:
    from mochiface.skills.declaration import Request, Result, Skill

_SEND_SECONDS = 5


class Service:
    """State that a family keeps for one robot. `Skills` starts and closes it."""

    def __init__(self, context: "Context") -> None:
        self.context = context

    def start(self) -> None:
        """Called once the runtime has started."""

    def close(self) -> None:
        """May be called without `start`."""

    def context_for(self, text: str) -> Sequence[str]:
        """Sentences that a language model should be told before it answers `text`."""
        return ()


ServiceT = TypeVar("ServiceT", bound=Service)


class Context:
    """One robot, as its skills know it. Any thread may use it.

    `clock` gives seconds since 1970. It and `random` are here so that a test can replace them.
    `last_result` is the latest skill's, until the robot says something else.
    """

    def __init__(self, runtime: Runtime, services: Iterable[type[Service]] = ()) -> None:
        self.runtime = runtime
        self.clock: Callable[[], float] = time.time
        self.random = Random()
        self.last_said = ""
        self.last_result: Result | None = None
        self.last_request: Request | None = None
        self.own_skills: dict[str, Skill] = {}
        self._used_wordings: dict[str, list[str]] = {}
        self.services = {kind: kind(self) for kind in services}

    @property
    def skills(self) -> "dict[str, Skill]":
        """By name. The built-in ones are loaded when they are first wanted."""
        from mochiface.skills.families import built_in

        return {each.name: each for each in built_in()} | self.own_skills

    def service(self, kind: type[ServiceT]) -> ServiceT:
        return cast(ServiceT, self.services[kind])

    def just_asked(self, *skills: str) -> dict[str, Any] | None:
        """The arguments of the last request, if one of these skills has just answered it."""
        request, result = self.last_request, self.last_result
        is_answered = request and result and not result.is_question and request.skill in skills
        return request.arguments if request and is_answered else None

    def say(self, key: str, /, **facts: object) -> str:
        """The wording called `key` in the current mode, with the facts filled in."""
        snapshot = self.runtime.snapshot()
        own = snapshot.packs.entries["mode"][snapshot.mode.name].spec.wordings
        choices = wordings_for(key, own)
        used = self._used_wordings.get(key, [])
        fresh = [each for each in choices if each not in used]
        # Not `self.random`, or a seeded die would fall differently in each mode.
        wording = Random().choice(fresh or choices)
        # Each has its turn before any comes again.
        self._used_wordings[key] = [wording, *used][: len(choices) - 1]
        return filled(wording, facts)

    def send(self, event: str, /, **fields: Any) -> None:
        """Waits until the robot has taken an event, and raises if it would not."""
        outcome = self.runtime.loop.send(self.runtime.event(event, fields)).result(_SEND_SECONDS)
        if not outcome.accepted:
            raise MochifaceError(self.say("skill.refused"))


def listed(items: Sequence[str], joint: Literal["and", "or"] = "and") -> str:
    """As in "tea, eggs and rice"."""
    if len(items) < 2:
        return "".join(items)
    return phrase(f"list.{joint}", others=phrase("list.separator").join(items[:-1]), last=items[-1])
