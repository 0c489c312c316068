"""Reads the name of a day as people say it: "tomorrow", "next Friday", "the 3rd of May"."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, timedelta
from typing import cast

from mochiface.packs.wordings import phrase
from mochiface.skills.spoken_numbers import in_figures

# Not from `calendar`, whose names follow the machine's locale.
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)

_NEAR = {"today": 0, "tonight": 0, "now": 0, "tomorrow": 1, "yesterday": -1}
_NEAR |= {"day after tomorrow": 2, "day before yesterday": -2}
_SPANS = {"day": (0, 1), "week": (0, 7), "fortnight": (0, 14), "month": (1, 0), "year": (12, 0)}
_FIXED_HOLIDAYS = {
    "christmas(?: day)?|xmas": (12, 25),
    "christmas eve": (12, 24),
    "boxing day": (12, 26),
    "new years eve|end of the year": (12, 31),
    "new years?(?: day)?": (1, 1),
    "(?:(?:st|saint) )?valentines(?: day)?": (2, 14),
    "(?:st|saint) patricks day": (3, 17),
    "april fools(?: day)?": (4, 1),
    "halloween": (10, 31),
}
_DAYS_FROM_EASTER = {"easter(?: sunday| day)?": 0, "good friday": -2, "easter monday": 1}
_THANKSGIVING = "thanksgiving(?: day)?"
HOLIDAY = f"(?:{'|'.join([*_FIXED_HOLIDAYS, *_DAYS_FROM_EASTER, _THANKSGIVING])})"

WEEKDAY = f"(?:{'|'.join(WEEKDAYS)})"
_MONTH = f"(?:{'|'.join(MONTHS)}|sept|{'|'.join(month[:3] for month in MONTHS)})"
_NTH = r"(\d{1,2})(?:st|nd|rd|th)?"
_SPAN = rf"(\d{{1,5}}|an?) ({'|'.join(_SPANS)})s?"
_YEAR = r"(?: (?:in |of )?(\d{4}|(?:1[5-9]|20) \d\d|(?:this|next|last) year))?"
_LAST_WORD = re.compile(
    rf"\d|day|\b(?:tomorrow|tonight|now|ago|time|week|month|year|eve|xmas|fool|{_MONTH}\b)|{HOLIDAY}|valentine"
)
_AFTER_A_DAY = ("at", "to", "in", "that", "fall", "on", "be")
_MOST_WORDS = 9
# A sentence with more numbers and day words than this is not searched, which bounds the work.
_MOST_ENDS = 16
_LEAP_YEARS_APART = 8


def read_day(text: str, today: date, *, past: bool = False) -> date | None:
    """The day that the whole text names. None if it names none, or one such as 30 February.

    "Friday" or "3 May" is the next one, today included, or with `past` the latest one. "Next
    Friday" is the coming one unless that is today or tomorrow. People differ on that, so say the
    date back. "3/5" is not read, since it is March in some countries and May in others.
    """
    words = " ".join(re.sub("[,.?!]", " ", re.sub("['’]", "", _without_points(text))).split())
    try:
        return _day(re.sub("^(?:on |for )?(?:the )?", "", words), today, past)
    except (ValueError, OverflowError):
        return None


def find_day(text: str, today: date, *, past: bool = False) -> tuple[date, str] | None:
    """The day that a sentence names, and the sentence without it or its "on" or "for"."""
    named, rest = split_day(text, today) or ("", "")
    day = read_day(named, today, past=past)
    return (day, rest) if day else None


def split_day(text: str, today: date) -> tuple[str, str] | None:
    """The longest run of words that names a day, and the other words."""
    words = text.split()
    ends = [at for at, word in enumerate(words, 1) if _LAST_WORD.search(in_figures(f"the {word}"))]
    if len(ends) > _MOST_ENDS:
        return None
    for length in range(min(_MOST_WORDS, len(words)), 0, -1):
        for end in (end for end in ends if end >= length):
            named, after = " ".join(words[end - length : end]), words[end:]
            if not read_day(named, today):
                continue
            # "The 30th" is a day, but not in "the 30th of February" or "the 2nd timer".
            is_bare = re.fullmatch(r"(?:on |for )?(?:the )?\d+[a-z]{2}", in_figures(named))
            if not is_bare or (length > 1 and (not after or after[0].lower() in _AFTER_A_DAY)):
                return named, " ".join(words[: end - length] + after)
    return None


def say_day(day: date, today: date | None = None) -> str:
    """Such as "Friday, May 3", with the year unless it is that of `today`."""
    key = "day.date" if today and day.year == today.year else "day.date_with_year"
    month = phrase(f"month.{MONTHS[day.month - 1]}")
    return phrase(key, weekday=say_weekday(day), month=month, day=day.day, year=day.year)


def say_weekday(day: date) -> str:
    return phrase(f"weekday.{WEEKDAYS[day.weekday()]}")


def say_month(year: int, month: int) -> str:
    return phrase("day.month", month=phrase(f"month.{MONTHS[month - 1]}"), year=year)


def _without_points(text: str) -> str:
    """In figures. A decimal point is made a mark that no day has, so "1.5 days" is not "5 days"."""
    return re.sub(r"(?<=\d)\.(?=\d)", "/", in_figures(text))


def _day(words: str, today: date, past: bool) -> date | None:
    if words in _NEAR:
        return today + timedelta(_NEAR[words])
    if re.fullmatch(r"\d{4}-\d\d-\d\d", words):
        return date.fromisoformat(words)
    return (
        _weekday(words, today, past)
        or _counted(words, today, past)
        or _calendar_day(words, today, past)
    )


def _weekday(words: str, today: date, past: bool) -> date | None:
    week = "(?:(this|next|last) week)"
    pattern = rf"(?:(this|next|last|(?:this )?coming|this past) |{week} (?:on )?)?({WEEKDAY})"
    if not (found := re.fullmatch(rf"{pattern}(?: (?:of )?{week})?", words)):
        return None
    which, ahead = found[1] or "", WEEKDAYS.index(found[3]) - today.weekday()
    if week_named := found[2] or found[4]:
        return today + timedelta(ahead + {"this": 0, "next": 7, "last": -7}[week_named])
    if which in ("last", "this past") or (past and not which):
        return today - timedelta(-ahead % 7 or 7)
    return today + timedelta(ahead % 7 + 7 * (which == "next" and ahead % 7 < 2))


def _counted(words: str, today: date, past: bool) -> date | None:
    start: date | None = today
    if found := re.fullmatch(rf"in {_SPAN}(?: time| from (?:now|today))?", words):
        sign = 1
    elif found := re.fullmatch(rf"{_SPAN} ago(?: today)?", words):
        sign = -1
    elif found := re.fullmatch(rf"{_SPAN} (from|after|on|before) (?:the )?(.+)", words):
        sign = -1 if found[3] == "before" else 1
        start = None if re.match(_SPAN, found[4]) else _day(found[4], today, past)
    if not found or not start:
        return None
    from dateutil.relativedelta import relativedelta

    count = sign * (int(found[1]) if found[1].isdecimal() else 1)
    months, days = _SPANS[found[2]]
    return cast(date, start + relativedelta(months=months * count, days=days * count))


def _calendar_day(words: str, today: date, past: bool) -> date | None:
    named = rf"(?:({WEEKDAY}) (?:the )?)?"
    if found := re.fullmatch(rf"{named}{_NTH} (?:of )?({_MONTH}){_YEAR}", words):
        weekday, number, month, year = found.groups()
    elif found := re.fullmatch(rf"{named}({_MONTH}) (?:the )?{_NTH}{_YEAR}", words):
        weekday, month, number, year = found.groups()
    elif found := re.fullmatch(rf"(?:(this|next|last) )?({HOLIDAY}){_YEAR}", words):
        holiday = found[2]
        past = found[1] == "last" or (past and found[1] != "next")
        return _in_year(lambda year: _holiday(holiday, year), found[3], today, past)
    elif found := re.fullmatch(rf"{named}(\d\d?)(?:st|nd|rd|th)(?: of (this|next) month)?", words):
        return _on_weekday(_day_of_month(int(found[2]), found[3], today, past), found[1])
    else:
        return None
    month_number = [name[:3] for name in MONTHS].index(month[:3]) + 1
    day = _in_year(lambda year: date(year, month_number, int(number)), year, today, past)
    return _on_weekday(day, weekday)


def _on_weekday(day: date | None, weekday: str | None) -> date | None:
    return day if day and weekday in (None, WEEKDAYS[day.weekday()]) else None


def _day_of_month(number: int, month: str | None, today: date, past: bool) -> date | None:
    def in_month(ahead: int) -> date:
        years, index = divmod(today.month - 1 + ahead, 12)
        return date(today.year + years, index + 1, number)

    return in_month(month == "next") if month else _nearest(in_month, range(3), today, past)


def _in_year(on: Callable[[int], date], year: str | None, today: date, past: bool) -> date | None:
    if not year:
        years = range(_LEAP_YEARS_APART + 1)
        return _nearest(lambda ahead: on(today.year + ahead), years, today, past)
    ahead = {"this year": 0, "next year": 1, "last year": -1}.get(year)
    return on(int(year.replace(" ", "")) if ahead is None else today.year + ahead)


def _nearest(
    on: Callable[[int], date], steps: Iterable[int], today: date, past: bool
) -> date | None:
    for step in steps:
        with suppress(ValueError):  # Not each month has a 31st, nor each year a 29 February.
            day = on(-step if past else step)
            if day <= today if past else day >= today:
                return day
    return None


def _holiday(name: str, year: int) -> date:
    from dateutil.easter import easter
    from dateutil.relativedelta import TH, relativedelta

    for pattern, (month, day) in _FIXED_HOLIDAYS.items():
        if re.fullmatch(pattern, name):
            return date(year, month, day)
    for pattern, days in _DAYS_FROM_EASTER.items():
        if re.fullmatch(pattern, name):
            return cast(date, easter(year)) + timedelta(days)
    return cast(date, date(year, 11, 1) + relativedelta(weekday=TH(4)))
