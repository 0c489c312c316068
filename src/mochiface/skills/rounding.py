"""Writes a result as a person would give it: exactly if that is short, and else "about" so much."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from mochiface.packs.wordings import phrase, phrases

_DECIMAL = Context(prec=40, rounding=ROUND_HALF_UP)
_MOST_WHOLE_DIGITS = 15
_MOST_LEADING_ZEROS = 6


def say_number(value: Fraction, *, digits: int, places: int = 0, is_exact: bool = True) -> str:
    return say_about(*round_number(value, digits=digits, places=places, is_exact=is_exact))


def round_number(
    value: Fraction, *, digits: int, places: int = 0, is_exact: bool = True
) -> tuple[str, bool]:
    """The figures, and whether they are exact.

    It rounds to `digits` significant digits, but keeps at least `places` decimal places. An exact
    value is given in full if that takes only two digits more.
    """
    number = _DECIMAL.divide(abs(value.numerator), value.denominator)
    exponent = number.adjusted() if number else 0
    is_plain = -_MOST_LEADING_ZEROS <= exponent < _MOST_WHOLE_DIGITS
    kept = max(digits, exponent + 1 + places) if is_plain else digits
    rounded = _to_digits(number, kept + 2)
    if not is_exact or Fraction(rounded) != abs(value):
        rounded, is_exact = _to_digits(number, kept), False
    if is_plain:
        figures = _figures(rounded)
    else:
        exponent = rounded.adjusted()
        figures = _figures(rounded.scaleb(-exponent))
        figures = phrase("number.power_of_ten", figures=figures, power=say_signed(exponent))
    return _with_sign(figures, value), is_exact


def say_money(value: Fraction, currency: str) -> str:
    """To the nearest cent. `currency` is a sign such as "$", a word such as "pounds", or empty."""
    cents = int(abs(value) * 100 + Fraction(1, 2))
    whole, part = divmod(cents, 100)
    figures = _figures(Decimal(whole)) + (f".{part:02d}" if part else "")
    amount = f"{figures} {currency}" if currency.isalpha() else currency + figures
    return say_about(_with_sign(amount, value), is_exact=cents == abs(value) * 100)


def say_about(amount: str, is_exact: bool) -> str:
    return amount if is_exact else phrase("number.about", amount=amount)


def say_signed(number: int | Fraction) -> str:
    """As in "3", "minus 3" and "minus 1/2"."""
    return _with_sign(str(abs(number)), number)


def say_mixed(number: Fraction) -> str:
    """As in "1 and 1/2", for a number above zero that is not whole."""
    whole, part = divmod(number, 1)
    return phrase("number.mixed", whole=whole, fraction=part) if whole else str(part)


def counted(key: str, count: int) -> str:
    """The phrase in the form that suits the count, as in "1 day" and "3 days"."""
    return phrase(key, is_one=abs(count) == 1, count=say_signed(count))


def in_brief(said: str) -> str:
    """The same figures for the face, whose font has no signs for currencies."""
    for key, forms in phrases().items():
        if key.startswith("shorter."):
            said = said.replace(key.removeprefix("shorter."), forms[0])
    return re.sub("[$€£]", "", said)


def _with_sign(amount: str, value: int | Fraction) -> str:
    return phrase("number.minus", amount=amount) if value < 0 else amount


def _to_digits(number: Decimal, digits: int) -> Decimal:
    return Context(prec=digits, rounding=ROUND_HALF_UP).normalize(number)


def _figures(number: Decimal) -> str:
    return f"{number:,f}" if number >= 10_000 else f"{number:f}"
