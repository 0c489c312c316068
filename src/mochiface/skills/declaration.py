"""How a skill is declared: a typed function, a docstring, and the ways to ask for it."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from mochiface.skills.context import Context
from mochiface.skills.heard import Heard
from mochiface.skills.parameters import Parameters

Arguments = dict[str, Any]
Reader = Callable[[Heard, Context], Arguments | None]


@dataclass(frozen=True)
class Request:
    """A skill's name, and arguments that JSON can hold. Some may still be missing.

    `then` is what else was asked in the same breath. It is understood once this has been done.
    `caveat` is the key of a wording that follows the answer, about a part that was not done.
    """

    skill: str
    arguments: Arguments = field(default_factory=dict)
    then: str = ""
    caveat: str = ""


@dataclass(frozen=True)
class Result:
    """What to say, and the expression to say it with.

    `note` is the fact in a few characters, for the face of a robot that cannot say it. None shows
    the text, and "" nothing. `asks` makes the text a question: the skill is run again, with the
    answer as that argument. `afterwards` is an event and its fields, to post once the robot is
    idle, since speaking would undo it. `is_mistake` marks a model's tool call that was wrong.

    `data` is what a language model is told, if that is not the text. With `needs_yes`, the text
    asks whether an outside tool may run, and is said exactly as it is.
    `is_users_text` marks the words of a user's skill, which need not be English as ours are.
    """

    text: str = ""
    feeling: str | None = None
    note: str | None = None
    asks: str | None = None
    afterwards: tuple[str, dict[str, Any]] | None = None
    is_mistake: bool = False
    data: str | None = None
    needs_yes: bool = False
    is_users_text: bool = False

    @property
    def is_question(self) -> bool:
        return self.asks is not None or self.needs_yes


@dataclass(frozen=True, eq=False)
class Skill:
    """See `skill` for the fields.

    A user's skill has `match` in place of patterns: it is given the text and its cuts.
    """

    function: Callable[..., Any]
    examples: Sequence[str] = ()
    patterns: Sequence[str] = ()
    needs: str = ""
    read: Reader | None = None
    asks: Mapping[str, str] = field(default_factory=dict)
    is_tool: bool = True
    is_built_in: bool = True
    match: Callable[[str, Sequence[str]], Arguments | None] | None = None

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def family(self) -> str:
        return self.name.partition("_")[0]

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or self.name.replace("_", " ")

    @cached_property
    def parameters(self) -> Parameters:
        return Parameters(self.function)

    @cached_property
    def compiled(self) -> list[re.Pattern[str]]:
        return [re.compile(pattern) for pattern in self.patterns]

    def arguments_in(self, heard: Heard, context: Context) -> Arguments | None:
        """None if the words turn out not to be for this skill."""
        return (self.read or self.parameters.read)(heard, context)


def skill(
    *,
    examples: Sequence[str] = (),
    patterns: Sequence[str] = (),
    needs: str = "",
    read: Reader | None = None,
    asks: Mapping[str, str] | None = None,
    is_tool: bool = True,
) -> Callable[[Callable[..., Any]], Skill]:
    """Declares a function as a skill. It returns a `Result` or text, and may block.

    A parameter of the type `Context` is filled in, and the rest are its arguments.

    - `examples` are matched by meaning, and the first is quoted as help. A built-in skill has many
      more in `examples/FAMILY.txt`.
    - `patterns` are regular expressions for the whole of `Heard.words`. They need no model, and
      win over meaning.
    - `needs` is a regular expression to be found in the words, unless the meaning is beyond doubt.
    - `read` gives the arguments that the words hold, or None to turn the words down. It must
      change nothing. Without it, arguments are read by their types.
    - `asks` gives the wording that asks for each required argument, should it be missing.
    - `is_tool` offers it to a language model.
    """
    return lambda function: Skill(function, examples, patterns, needs, read, asks or {}, is_tool)
