"""Questions about numbers that are not sums: which is larger, what divides one, and counting."""

from fractions import Fraction
from math import isqrt

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.wordings import phrase
from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.heard import Heard
from mochiface.skills.spoken_numbers import NUMBER, read_number

# Trying every divisor of this takes a million steps.
_LARGEST_PRIME_TEST = 10**12
_MOST_COUNTED = 100
_SIGNED = rf"(?:minus |negative |-)?{NUMBER}"
_WHOLE = r"(?:the number )?(?P<number>\d{1,300})"
_THAN = r"(?:bigger|larger|greater|higher|more|smaller|lower|less|biggest|largest|smallest)"


def _read_pair(heard: Heard, _: Context) -> Arguments | None:
    pair = dict(heard.groups)
    return pair if all(read_number(each) is not None for each in pair.values()) else None


@skill(
    patterns=[
        rf"(?:which|what)(?:s| is| 1 is| number is) (?:the )?{_THAN}(?: number)? "
        rf"(?P<first>{_SIGNED}) or (?P<second>{_SIGNED})",
        rf"is (?P<first>{_SIGNED}) {_THAN} than (?P<second>{_SIGNED})",
        rf"is (?P<first>{_SIGNED}) or (?P<second>{_SIGNED}) {_THAN}",
    ],
    read=_read_pair,
    is_tool=False,
)
def calculate_compare(context: Context, first: str, second: str) -> Result:
    """Says which of two numbers is the larger."""
    values = {each: read_number(each) or Fraction() for each in (first, second)}
    smaller, larger = sorted((first, second), key=values.__getitem__)
    if values[first] == values[second]:
        return Result(context.say("calculate.equal", first=first, second=second))
    return Result(context.say("calculate.larger", larger=larger, smaller=smaller))


def _read_whole(heard: Heard, _: Context) -> Arguments:
    return {name: int(each) for name, each in heard.groups.items()}


@skill(patterns=[rf"is {_WHOLE} (?:a )?prime(?: number)?"], read=_read_whole, is_tool=False)
def calculate_prime(context: Context, number: int) -> Result:
    """Says whether a number is prime, and if not, what divides it."""
    if number > _LARGEST_PRIME_TEST:
        raise MochifaceError(context.say("calculate.too_big"))
    divisor = next((each for each in range(2, isqrt(number) + 1) if number % each == 0), None)
    key = "not_prime" if divisor or number < 2 else "prime"
    text = context.say(f"calculate.{key}", number=number)
    if divisor:
        text += " " + context.say("calculate.product", first=divisor, second=number // divisor)
    return Result(text)


@skill(
    patterns=[rf"is {_WHOLE} (?:an )?(?:odd|even)(?: or (?:an )?(?:odd|even))?(?: number)?"],
    read=_read_whole,
    is_tool=False,
)
def calculate_parity(context: Context, number: int) -> Result:
    """Says whether a number is odd or even."""
    return Result(context.say(f"calculate.{'odd' if number % 2 else 'even'}", number=number))


@skill(
    patterns=[
        r"count(?: up)? to (?P<last>\d{1,9})",
        r"count(?: up| down| backwards?)? from (?P<first>\d{1,9})(?: up| down)? "
        r"to (?P<last>\d{1,9})",
        r"count (?:down|backwards?) from (?P<first>\d{1,9})",
    ],
    read=_read_whole,
    is_tool=False,
)
def calculate_count(context: Context, first: int = 1, last: int = 1) -> Result:
    """Counts aloud, up or down."""
    if abs(last - first) > _MOST_COUNTED:
        raise MochifaceError(context.say("calculate.too_far", count=_MOST_COUNTED))
    step = 1 if last >= first else -1
    return Result(phrase("list.separator").join(map(str, range(first, last + step, step))) + ".")
