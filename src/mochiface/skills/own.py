"""Makes a user's function into a skill."""

import inspect
import re
from collections.abc import Callable, Sequence
from typing import Any

from pydantic import PydanticUserError

from mochiface.core.model.errors import MochifaceError
from mochiface.skills.declaration import Skill
from mochiface.skills.own_examples import OwnExamples
from mochiface.skills.parameters import Parameters

# What a language model's server accepts as the name of a tool.
_NAME = re.compile(r"[A-Za-z0-9_]{1,64}")


def own_skill(function: Callable[..., Any], examples: Sequence[str]) -> Skill:
    """Whatever is wrong with the declaration is raised here, before anyone asks for it."""
    name = getattr(function, "__name__", "")
    if not callable(function) or not _NAME.fullmatch(name):
        raise MochifaceError(
            "A skill is a function made with def, and named in a to z, 0 to 9 and _."
        )
    examples = (examples,) if isinstance(examples, str) else tuple(examples)
    try:
        if not all(isinstance(each, str) for each in examples):
            raise MochifaceError('Each example is a sentence, as in examples=["lamp on"].')
        for each in inspect.signature(function).parameters.values():
            if each.kind not in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
                raise MochifaceError(f"The parameter {each.name} cannot be given by its name.")
        parameters = Parameters(function)
        parameters.schema  # noqa: B018
        if not examples:
            return Skill(function, is_built_in=False)
        about = f"{name} {(inspect.getdoc(function) or '').partition('.')[0]}"
        own = OwnExamples(examples, about, parameters)
    except (NameError, PydanticUserError) as error:
        problem = str(error).splitlines()[0].partition(". ")[0]
        raise MochifaceError(
            f"The skill {name} has a type that cannot be used: {problem}."
        ) from None
    except MochifaceError as error:
        raise MochifaceError(f"The skill {name}: {error}") from None
    return Skill(function, examples, read=own.read, match=own.match, is_built_in=False)
