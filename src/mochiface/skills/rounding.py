"""Writes a result as a person would give it: exactly if that is short, and else "about" so much."""

from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

_DECIMAL = Context(prec=40, rounding=ROUND_HALF_UP)
_BRIEFER = {"minus ": "-", " times 10 to the power of ": "e", " percent": "%"}
_BRIEFER |= {" degrees Celsius": "°C", " degrees Fahrenheit": "°F", "$": "", "€": "", "£": ""}
_BRIEFER |= {"kilometers per hour": "km/h", "miles per hour": "mph", "kilometers": "km"}
_BRIEFER |= {"centimeters": "cm", "milliliters": "ml", "kilograms": "kg", "fluid ounces": "fl oz"}
_BRIEFER |= {"liters per 100 km": "l/100 km", " minutes": " min", " and ": " "}
_MOST_WHOLE_DIGITS = 15
_MOST_LEADING_ZEROS = 6


def say_number(value: Fraction, *, digits: int, places: int = 0, is_exact: bool = True) -> str:
    """Rounds to `digits` significant digits, but keeps at least `places` decimal places.

    An exact value is given in full if that takes only two digits more.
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
        power = str(exponent).replace("-", "minus ")
        figures = f"{_figures(rounded.scaleb(-exponent))} times 10 to the power of {power}"
    return f"{'about ' * (not is_exact)}{'minus ' * (value < 0)}{figures}"


def say_money(value: Fraction, currency: str) -> str:
    """To the nearest cent. `currency` is a sign such as "$", a word such as "pounds", or empty."""
    cents = int(abs(value) * 100 + Fraction(1, 2))
    whole, part = divmod(cents, 100)
    figures = _figures(Decimal(whole)) + (f".{part:02d}" if part else "")
    amount = f"{figures} {currency}" if currency.isalpha() else currency + figures
    return f"{'about ' * (cents != abs(value) * 100)}{'minus ' * (value < 0)}{amount}"


def counted(number: object, noun: str) -> str:
    """As in "1 day" and "3 days"."""
    return f"{number} {noun}{'' if str(number).split()[-1] == '1' else 's'}"


def in_brief(said: str) -> str:
    """The same figures for the face, whose font has no signs for currencies."""
    for words, sign in _BRIEFER.items():
        said = said.replace(words, sign)
    return said


def _to_digits(number: Decimal, digits: int) -> Decimal:
    return Context(prec=digits, rounding=ROUND_HALF_UP).normalize(number)


def _figures(number: Decimal) -> str:
    return f"{number:,f}" if number >= 10_000 else f"{number:f}"
