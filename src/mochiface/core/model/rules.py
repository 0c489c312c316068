"""What a field of an event or a setting may hold. A board checks its input by these too."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .errors import MochifaceError

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

MAX_TEXT = 4000
_NUMBER, _TEXT = "a number from {} to {}", "text of {} to {} characters"


class Rule:
    """`wanted` completes "must be ...". `is_text` tells a command line not to parse the value."""

    def __init__(self, wanted: str, allows: Callable[[Any], bool], is_text: bool = False) -> None:
        self._wanted, self._allows, self.is_text = wanted, allows, is_text

    @property
    def wanted(self) -> str:
        return self._wanted

    def allows(self, value: Any) -> bool:
        return self._allows(value)

    def check(self, what: str, value: object) -> None:
        if not self.allows(value):
            long = isinstance(value, str) and len(value) > 40
            shown = f"{len(str(value))} characters" if long else repr(value)[:40]
            if isinstance(value, str) and not (self.is_text or long):
                shown = "the text " + shown
            error = MochifaceError(f"{what} must be {self.wanted}, not {shown}.")
            error.subject, error.wanted = what, self.wanted
            raise error


class _Range(Rule):
    """Most rules are of this kind. It keeps only its ends, which saves a board's memory."""

    def __init__(self, kind: str, low: float, high: float) -> None:
        self._ends = kind, low, high
        self.is_text = kind == _TEXT

    @property
    def wanted(self) -> str:
        return self._ends[0].format(*self._ends[1:])

    def allows(self, value: Any) -> bool:
        kind, low, high = self._ends
        if kind is _NUMBER and (type(value) is float or type(value) is int):
            return low <= value <= high
        if self.is_text:
            return isinstance(value, str) and len(value) <= high and bool(not low or value.strip())
        if not isinstance(value, (int, float)) or isinstance(value, bool):
            return False
        # NaN fails both comparisons, so it is refused with the rest.
        return low <= value <= high and (kind == _NUMBER or value == int(value))


def number(low: float, high: float) -> Rule:
    return _Range(_NUMBER, low, high)


def whole(low: int, high: int) -> Rule:
    return _Range("a whole number from {} to {}", low, high)


def text(longest: int, blank: bool = False) -> Rule:
    return _Range(_TEXT, 0 if blank else 1, longest)


def one_of(*choices: str) -> Rule:
    return Rule("one of " + ", ".join(choices), lambda v: v in choices, is_text=True)


def parsed_by(wanted: str, parse: Callable[[str], object]) -> Rule:
    def allows(value: object) -> bool:
        if not isinstance(value, str) or len(value) > 32:
            return False
        try:
            parse(value)
        except ValueError:
            return False
        return True

    return Rule(wanted, allows, is_text=True)


def parse_time(value: str) -> int:
    """Milliseconds since midnight, from "HH:MM" or "HH:MM:SS"."""
    parts = [int(part) for part in value.split(":")]
    hours, minutes, seconds = parts + [0] if len(parts) == 2 else parts
    if not (0 <= hours < 24 and 0 <= minutes < 60 and 0 <= seconds < 60):
        raise ValueError(value)
    return ((hours * 60 + minutes) * 60 + seconds) * 1000


def parse_hours(value: str) -> tuple[int, int]:
    """The start and end of "22:00-08:00". An empty text is an empty span."""
    if not value:
        return 0, 0
    start, end = value.replace("–", "-").split("-")
    return parse_time(start), parse_time(end)


def parse_color(value: str) -> int | None:
    """0xRRGGBB from "#rrggbb" or "#rgb". An empty text is no colour."""
    if not value:
        return None
    digits = value[1:].lower()
    if value[0] != "#" or len(digits) not in (3, 6) or digits.strip("0123456789abcdef"):
        raise ValueError(value)
    return int(digits if len(digits) == 6 else "".join(digit * 2 for digit in digits), 16)


FLAG = Rule("true or false", lambda v: isinstance(v, bool))
NAME = text(200)
SECONDS = number(0.001, 86400)
COLOR = parsed_by('a colour such as "#66ddff"', parse_color)
