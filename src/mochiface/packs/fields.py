"""Field types that several kinds of file share."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field

from mochiface.core.model import rules
from mochiface.core.model.errors import MochifaceError
from mochiface.packs.names import checked_name, unknown

T = TypeVar("T")


def _color(value: str) -> str:
    rules.COLOR.check("This", value or "empty")
    return value


def _sound(value: str) -> str:
    parts = value.split("/")
    if len(parts) > 2:
        raise MochifaceError("Name a sound as NAME or SET/NAME.")
    return "/".join(checked_name(part, "sound") for part in parts)


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [] if value is None else [value]


Text = Annotated[str, Field(max_length=rules.MAX_TEXT)]
Description = Annotated[Text, BeforeValidator(lambda value: "" if value is None else value)]
Name = Annotated[str, Field(min_length=1, max_length=64)]
Color = Annotated[str, AfterValidator(_color)]
Sound = Annotated[str, AfterValidator(_sound)]
Fraction = Annotated[float, Field(ge=0, le=1)]
Seconds = Annotated[float, Field(ge=0, le=86400)]
Milliseconds = Annotated[int, Field(ge=0, le=600_000)]
OneOrMore = Annotated[list[T], BeforeValidator(_as_list)]


def rgb(color: str) -> int:
    return rules.parse_color(color) or 0


def look_up(field: str, kind: str, name: str, known: Mapping[str, T]) -> T:
    """Follows a name in one file to the thing in another."""
    if name not in known:
        raise MochifaceError(f"{field}: {unknown(kind, name, known)}")
    return known[name]
