"""Works out a sum from its signs and numbers, in exact fractions wherever it can.

It is a small parser, so nothing is run as code. The sizes of numbers are checked before the work.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from mochiface.skills.spoken_numbers import NUMBER, read_number

MOST_TOKENS = 100
MOST_DEPTH = 20
MOST_DIGITS = 300

_MOST_EXACT_BITS = 4000
_MOST_FACTORIAL = 170
# How tightly each sign holds the numbers beside it.
_STRENGTHS = {"+": 1, "-": 1, "*": 2, "/": 2, "mod": 2, "off": 2, "of": 3, "^": 5, "root": 5}
_STRENGTHS |= {"%": 6, "!": 6, "degrees": 6, "radians": 6}
_PREFIX_STRENGTH = 4
_ANGLES: dict[str, Callable[[float], float]] = {"sin": math.sin, "cos": math.cos, "tan": math.tan}
_LOGARITHMS: dict[str, Callable[[float], float]] = {"log": math.log10, "ln": math.log}
_MULTIPLES = {"twice": 2, "triple": 3}
FUNCTIONS = ("sqrt", "cbrt", *_MULTIPLES, *_ANGLES, *_LOGARITHMS)
SIGNS = frozenset((*_STRENGTHS, *FUNCTIONS, "(", ")", "pi"))


class SumError(Exception):
    """`reason` is "unclear", "too_long", "too_big", "by_zero" or "no_answer"."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


@dataclass(frozen=True)
class Value:
    """`unit` is "%" for a percentage, whose `number` is then the part of one, or "radians"."""

    number: Fraction
    is_exact: bool = True
    unit: str = ""


_Tree = tuple["str | _Tree", ...]


def parse(tokens: Sequence[str]) -> _Tree:
    if len(tokens) > MOST_TOKENS:
        raise SumError("too_long")
    rest = list(reversed(tokens))
    tree = _parse(rest, 0, 0)
    if rest:
        raise SumError("unclear")
    return tree


def work_out(tree: "str | _Tree") -> Value:
    if isinstance(tree, str):
        return _number(tree)
    sign, *operands = tree
    values = [work_out(each) for each in operands]
    try:
        value = _binary(str(sign), *values) if values[1:] else _unary(str(sign), values[0])
    except ZeroDivisionError:
        raise SumError("by_zero") from None
    number = value.number
    if number and abs(_magnitude(number)) > MOST_DIGITS:
        raise SumError("too_big")
    if number.denominator.bit_length() > _MOST_EXACT_BITS:
        return replace(value, number=Fraction(float(number)), is_exact=False)
    return replace(value, is_exact=value.is_exact and all(each.is_exact for each in values))


def _parse(rest: list[str], strength: int, depth: int) -> _Tree:
    if depth > MOST_DEPTH:
        raise SumError("too_long")
    token = rest.pop() if rest else ""
    tree: _Tree
    if token == "(":
        tree = _parse(rest, 0, depth + 1)
        if not rest or rest.pop() != ")":
            raise SumError("unclear")
    elif token in FUNCTIONS and rest[-1:] == ["("]:
        tree = (token, _parse(rest, max(_STRENGTHS.values()), depth + 1))
    elif token in ("-", *FUNCTIONS):
        tree = (token, _parse(rest, _PREFIX_STRENGTH, depth + 1))
    elif token == "pi" or re.fullmatch(NUMBER, token):
        tree = ("number", token)
    else:
        raise SumError("unclear")
    while rest and _STRENGTHS.get(rest[-1], 0) > strength:
        sign = rest.pop()
        if sign in ("%", "!", "degrees", "radians"):
            tree = (sign, tree)
        else:
            # Powers, and parts of parts, group from the right.
            tree = (sign, tree, _parse(rest, _STRENGTHS[sign] - (sign in ("^", "of")), depth + 1))
    return tree


def _number(token: str) -> Value:
    if token == "pi":
        return Value(Fraction(math.pi), is_exact=False, unit="radians")
    if (number := read_number(token)) is None:
        raise SumError("by_zero" if re.search("/0+$", token) else "too_big")
    return Value(number)


def _unary(sign: str, value: Value) -> Value:
    number = value.number
    if sign in ("number", "degrees"):
        return value
    if sign in ("-", *_MULTIPLES):
        return replace(value, number=number * _MULTIPLES.get(sign, -1))
    if sign in ("%", "radians"):
        return Value(number / (100 if sign == "%" else 1), unit=sign)
    if sign in ("sqrt", "cbrt"):
        return _power(number, Fraction(1, 2 if sign == "sqrt" else 3))
    if sign == "!":
        if number < 0 or number.denominator > 1:
            raise SumError("no_answer")
        if number > _MOST_FACTORIAL:
            raise SumError("too_big")
        return Value(Fraction(math.factorial(int(number))))
    if sign in _LOGARITHMS:
        if number <= 0:
            raise SumError("no_answer")
        logarithm = _LOGARITHMS[sign](float(number))
        is_exact = number == 1 or (sign == "log" and Fraction(10) ** round(logarithm) == number)
        return Value(Fraction(round(logarithm) if is_exact else logarithm), is_exact)
    radians = float(number) if value.unit == "radians" else math.radians(number % 360)
    if abs(radians) > 1e6:
        raise SumError("too_big")
    if sign == "tan" and abs(math.cos(radians)) < 1e-12:
        raise SumError("no_answer")
    ratio = Fraction(f"{_ANGLES[sign](radians):.14f}")
    return Value(ratio, is_exact=ratio.denominator <= 2)


def _binary(sign: str, left: Value, right: Value) -> Value:
    a, b = left.number, right.number
    if sign in ("+", "-"):
        # "80 plus 10 percent" is 88, as on a pocket calculator.
        change = a * b if right.unit == "%" != left.unit else b
        unit = left.unit if left.unit == right.unit else ""
        return Value(a + change if sign == "+" else a - change, unit=unit)
    if sign in ("of", "off"):
        # "3 of 12" might be a quarter or 36.
        if left.unit != "%" and (sign == "off" or a.denominator == 1) and not 0 < a < 1:
            raise SumError("unclear")
        return Value(b * (a if sign == "of" else 1 - a), unit=right.unit)
    if sign in ("^", "root"):
        return _power(a, b) if sign == "^" else _power(b, 1 / a)
    unit = "radians" if "radians" in (left.unit, right.unit) else ""
    return Value(a * b if sign == "*" else a / b if sign == "/" else a % b, unit=unit)


def _power(base: Fraction, exponent: Fraction) -> Value:
    if base < 0 and exponent.denominator % 2 == 0:
        raise SumError("no_answer")
    if not base:
        return Value(Fraction(0) ** ((exponent > 0) - (exponent < 0)))
    sign = -1 if base < 0 and exponent.numerator % 2 else 1
    base = abs(base)
    if base == 1:
        return Value(Fraction(sign))
    if abs(_magnitude(base) * float(exponent)) > MOST_DIGITS or abs(exponent) > 10**9:
        raise SumError("too_big")
    bits = max(base.numerator, base.denominator).bit_length()
    if bits * abs(exponent.numerator) <= _MOST_EXACT_BITS and exponent.denominator <= bits:
        degree = exponent.denominator
        root = base
        if degree > 1:
            root = Fraction(float(base) ** (1 / degree)).limit_denominator(10**6)
        if root**degree == base:
            return Value(sign * root**exponent.numerator)
    return Value(sign * Fraction(float(base) ** float(exponent)), is_exact=False)


def _magnitude(number: Fraction) -> float:
    return math.log10(abs(number.numerator)) - math.log10(number.denominator)
