"""Dates, years and times of day as an English speaker says them."""

import re
from collections.abc import Callable

_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
_DECADES = (
    *("hundreds", "tens", "twenties", "thirties", "forties", "fifties", "sixties", "seventies"),
    *("eighties", "nineties"),
)
_MONTH = "|".join((*_MONTHS, "Sept", *(month[:3] for month in _MONTHS)))
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_YEAR = r"(?:1\d|20)\d\d"
_NO_MORE_FIGURES = r"(?![\w%°]|[.,:/]\d)"
# "In 1500 years" and "from 1200 people" count things.
_NO_NOUN = r"(?! (?!(?:was|is|as|has|his|its|this)\b)(?:[a-z]+s|people|feet|BCE?|k[mg]|m[lm])\b)"
_BEFORE_YEAR = (
    r"(?i:\b(?:in|since|from|until|till|by|before|after|during|year|circa|between|early|late|mid|"
    rf"(?:spring|summer|autumn|fall|winter|end|war) of|born|died|AD|{_MONTH})|\d(?:st|nd|rd|th),?) "
)
_PAST_MIDNIGHT = {0: "midnight", 15: "quarter past midnight", 30: "half past midnight"}


def ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def _year(figures: str) -> str:
    century, rest = divmod(int(figures), 100)
    if century % 10 == 0 and rest < 10:
        return figures
    return f"{century} {rest if rest >= 10 else f'oh {rest}' if rest else 'hundred'}"


def _years(found: re.Match[str]) -> str:
    return re.sub(rf"\b{_YEAR}\b", lambda year: _year(year[0]), found[0])


def _decade(found: re.Match[str]) -> str:
    if (found[1], found[2]) == ("20", "0"):
        return "two thousands"
    return f"{found[1] or ''} {_DECADES[int(found[2])]}".strip()


def _month(name: str) -> str:
    return next(month for month in _MONTHS if month.startswith(name))


def _date(year: str, month: int, day: int) -> str | None:
    if 1 <= month <= len(_MONTHS) and 1 <= day <= 31:
        return f"{_MONTHS[month - 1]} {ordinal(day)}, {_year(year)}"
    return None


def _year_first(found: re.Match[str]) -> str:
    return _date(found[1], int(found[3]), int(found[4])) or found[0]


def _year_last(found: re.Match[str]) -> str:
    """Countries differ on 3/4/2027, so its numbers are said as they stand."""
    first, second, year = int(found[1]), int(found[3]), found[4]
    readings = {_date(year, first, second), _date(year, second, first)} - {None}
    if len(readings) > 1:
        return f"{first}, {second}, {_year(year)}"
    return next(iter(readings), None) or found[0]


def _month_first(found: re.Match[str]) -> str:
    days = " to ".join(ordinal(int(day)) for day in found.groups()[1:] if day)
    return f"{_month(found[1])} {days}"


def _day_first(found: re.Match[str]) -> str:
    return f"the {ordinal(int(found[1]))} of {_month(found[2])}"


def _time(found: re.Match[str]) -> str:
    hour, minute, has_half = int(found[1]), int(found[2]), bool(found[3])
    if not (hour or has_half):
        minutes = f"{minute} minute{'s' * (minute != 1)} past midnight"
        return _PAST_MIDNIGHT.get(minute, minutes) if found[1] == "00" or not minute else found[0]
    if minute:
        return f"{hour} oh {minute}" if minute < 10 else f"{hour}:{minute}"
    if has_half:
        return f"{hour}"
    return f"{hour} hundred" if hour > 12 else f"{hour} o'clock"


# The first three read dashes and slashes, so they come before the rules for ranges and fractions.
DATES_AND_TIMES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (rf"(?<![\w/-])({_YEAR})([-/])(\d\d?)\2(\d\d?)(?![\w/-])", _year_first),
    (rf"(?<![\w/.-])(\d\d?)([-/.])(\d\d?)\2({_YEAR})(?![\w/-])", _year_last),
    (
        rf"\b({_MONTH})\.? ({_DAY})(?:st|nd|rd|th)?(?: ?[-–] ?({_DAY}))?{_NO_MORE_FIGURES}",
        _month_first,
    ),
    (
        rf"(?:\b[Tt]he )?(?<![\w:.,])({_DAY}) ({_MONTH})\b(?! \d\d?[a-z])(?:\.(?= [a-z\d]))?",
        _day_first,
    ),
    (
        r"(?:\b(1\d|20)|['’]|(?<=the )|(?<=my )|(?<=your )|(?<=her )|(?<=his ))(\d)0['’]?s\b",
        _decade,
    ),
    (
        rf"{_BEFORE_YEAR}{_YEAR}(?: (?:to|and|or|until) {_YEAR})?{_NO_MORE_FIGURES}"
        rf"(?! (?:to|and|or) \d){_NO_NOUN}|\({_YEAR}(?: to {_YEAR})?\)|\b{_YEAR} (?:AD|BCE?|CE)\b",
        _years,
    ),
    (r"(?i)(?<![\d:])([01]?\d|2[0-3]):([0-5]\d)(?!\d|:\d)(?=( ?[ap]\.?m\b)?)", _time),
]
