"""Reads JSON from users, and words what is wrong with it: the file, the field and the fix."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.names import unknown
from mochiface.problems import Problem, as_problem

MAX_JSON_BYTES = 1_000_000
# A problem's code for each of pydantic's, and its names for a limit.
_CODES = {
    **dict.fromkeys(("missing", "string_too_short"), "required"),
    **dict.fromkeys(("float_type", "float_parsing", "int_type", "int_parsing"), "not_a_number"),
    **dict.fromkeys(("greater_than", "greater_than_equal"), "too_low"),
    **dict.fromkeys(("less_than", "less_than_equal"), "too_high"),
    **dict.fromkeys(("too_long", "string_too_long"), "too_long"),
    "int_from_float": "not_whole",
}
_LIMITS = ("gt", "ge", "lt", "le", "max_length")


class Spec(BaseModel):
    """A part of a file. A field that it does not know is a typo, so the nearest is suggested."""

    model_config = ConfigDict(allow_inf_nan=False, frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_fields(cls, data: Any) -> Any:
        if isinstance(data, Mapping) and cls.model_config.get("extra") != "allow":
            for field in data:
                if field not in cls.model_fields:
                    raise unknown("field", str(field), cls.model_fields)
        return data


SpecT = TypeVar("SpecT", bound=Spec)


def _refuse_constant(name: str) -> NoReturn:
    raise MochifaceError(f"{name} is not a number that can be used.")


def _refuse_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise MochifaceError(f"The field {name[:64]!r} is given twice. Keep one.")
        fields[name] = value
    return fields


def parse_object(source: str | bytes, most_bytes: int = MAX_JSON_BYTES) -> dict[str, Any]:
    """One JSON object, usually of at most 1 MB."""
    if len(source) > most_bytes:
        raise MochifaceError(f"This is over the limit of {most_bytes // 1_000_000} MB.")
    try:
        data = json.loads(
            source, parse_constant=_refuse_constant, object_pairs_hook=_refuse_repeats
        )
    except json.JSONDecodeError as error:
        raise MochifaceError(_explain_syntax(error)) from None
    except UnicodeDecodeError:
        raise MochifaceError("This is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise MochifaceError("This is nested too deeply.") from None
    except MochifaceError:
        raise
    except ValueError:
        raise MochifaceError("This holds a number that is far too long.") from None
    if not isinstance(data, dict):
        raise MochifaceError("Expected a JSON object, in { and }.")
    return data


def _explain_syntax(error: json.JSONDecodeError) -> str:
    if not error.doc.strip():
        return "This is empty. Expected a JSON object, in { and }."
    if not error.doc[error.pos :].strip():
        return "Not valid JSON. It ends too soon: a closing } or ] is missing."
    before, after = error.doc[: error.pos].rstrip()[-1:], error.doc[error.pos :].lstrip(", \r\n\t")
    if after[:1] in ("]", "}") and "," in (before, error.doc[error.pos]):
        cause = "Remove the comma after the last item"
    elif after.startswith(("//", "/*", "#")):
        cause = "JSON has no comments"
    elif after.startswith(("'", "“", "”", "\N{LEFT SINGLE QUOTATION MARK}")):
        cause = 'Use straight double quotes (")'
    elif after.startswith("```"):
        cause = "Remove the ``` lines around it"
    elif after.startswith("\N{NO-BREAK SPACE}"):
        cause = "There is a no-break space here, as from a web page. Type an ordinary one"
    else:
        cause = error.msg.removesuffix(" at")
    line = f"line {error.lineno}, " if "\n" in error.doc.strip() else ""
    return f"Not valid JSON at {line}column {error.colno}. {cause}."


def read_object(path: Path, most_bytes: int = MAX_JSON_BYTES) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            return parse_object(file.read(most_bytes + 1), most_bytes)
    except OSError as error:
        raise MochifaceError(f"Cannot be read: {error.strerror}.") from None


def validated(spec: type[SpecT], data: Mapping[str, Any], within: str = "") -> SpecT:
    """`within` is the section that holds `data`, to name in an error."""
    try:
        return spec.model_validate(data)
    except ValidationError as errors:
        first, *more = (_explain(error, within) for error in errors.errors()[:3])
        text = " ".join([first, *more])
        problem = Problem(text, first.code, first.field, first.reason, **first.values)
        raise MochifaceError(problem) from None


def _explain(error: Mapping[str, Any], within: str) -> Problem:
    parts = (f"[{p}]" if isinstance(p, int) else f".{p[:64]}" for p in error["loc"])
    field = (within + "".join(parts)).removeprefix(".").removesuffix(".[key]")
    message = str(error["msg"]).removeprefix("Value error, ").rstrip(".")
    if error["type"] == "missing":
        message = "This field is required. Add it"
    elif error["type"] == "model_type":
        message = "Input should be an object, in { and }"
    message += "" if message.endswith("?") else "."
    text, context = f"{field}: {message}" if field else message, error.get("ctx", {})
    if isinstance(cause := context.get("error"), MochifaceError):
        inner = as_problem(cause)
        field = ".".join(filter(None, (field, inner.field)))
        return Problem(text, inner.code, field, inner.reason, **inner.values)
    limit = next((name for name in _LIMITS if name in context), None)
    values = {"limit": context[limit], "inclusive": limit not in ("gt", "lt")} if limit else {}
    return Problem(text, _CODES.get(error["type"], "invalid"), field, message, **values)


def as_json(data: Any) -> bytes:
    """A file as a person would like to open it."""
    return (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode()
