"""A message that also says, as data, what kind of trouble it is and which field it is about."""

import re
from typing import Any, Self

from mochiface.core.model.errors import MochifaceError

# How a message about a file begins, as in "keys[2].hold_ms: ".
_FIELD = re.compile(r"([a-z_]\w*(?:\.[\w-]+|\[\d+\])*): (.*)", re.DOTALL)


class Problem(str):
    """The words for a terminal or a log. It goes wherever a string does, as into an error.

    A page uses the rest to find words of its own. `reason` is the cause alone, with no file,
    field or flag in it. Joining or slicing one gives a plain string, so use `prefixed`.
    """

    code: str
    field: str | None
    reason: str
    values: dict[str, Any]

    def __new__(
        cls,
        text: str,
        code: str = "refused",
        field: str | None = None,
        reason: str | None = None,
        **values: Any,
    ) -> Self:
        problem = super().__new__(cls, text)
        problem.code, problem.field, problem.values = code, field or None, values
        problem.reason = reason or text[:]
        return problem

    def __str__(self) -> str:
        return self  # So that `str(error)` keeps it whole.

    def prefixed(self, prefix: str) -> "Problem":
        return Problem(prefix + self, self.code, self.field, self.reason, **self.values)

    def followed_by(self, more: str) -> "Problem":
        return Problem(self + more, self.code, self.field, self.reason + more, **self.values)

    def about(self, field: str) -> "Problem":
        """The same, for a field that its words do not name."""
        return Problem(self, self.code, field, self.reason, **self.values)


def as_problem(source: str | BaseException) -> Problem:
    """Any message or error as a `Problem`. An error that repeats its cause takes after that."""
    text = str(source)
    if isinstance(text, Problem):
        return text
    if isinstance(source, MochifaceError):
        if source.wanted:
            field = source.subject.removeprefix("--").replace("-", "_")
            reason = f"This must be {source.wanted}."
            return Problem(text, "must_be", field if field.islower() else None, reason)
        cause = source.__context__
        if isinstance(cause, MochifaceError) and text.endswith(str(cause)):
            problem = as_problem(cause).prefixed(text.removesuffix(str(cause)))
            outer = _FIELD.fullmatch(text)
            return problem.about(outer[1]) if outer and "[" in outer[1] else problem
    named = _FIELD.fullmatch(text)
    return Problem(text, "invalid", named[1], named[2]) if named else Problem(text)


def describe(source: str | BaseException) -> dict[str, Any]:
    """As the HTTP API gives it."""
    problem = as_problem(source)
    return {
        "detail": problem[:],
        "code": problem.code,
        "field": problem.field,
        "reason": problem.reason,
        "values": problem.values,
    }


def too_large(reason: str, advice: str, *remedies: str) -> Problem:
    """An export that is too large. Each remedy names the option that `advice` would change."""
    return Problem(f"{reason} {advice}", "too_large", reason=reason, remedies=remedies)
