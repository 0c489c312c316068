"""Counting days: until a date, between two, or in a month or year."""

import calendar
import datetime as dt
import re
from typing import Annotated, Literal

from pydantic import Field

from mochiface.packs.wordings import phrase
from mochiface.skills.context import Context, listed
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.families.date import (
    ASK,
    MONTH,
    DayName,
    day_in,
    named_day,
    rough_today,
)
from mochiface.skills.heard import Heard
from mochiface.skills.local_time import now_here
from mochiface.skills.rounding import counted
from mochiface.skills.spoken_days import HOLIDAY, MONTHS, WEEKDAY, WEEKDAYS, say_day, say_month

_UNIT = r"(?P<unit>days|weeks|months|years|sleeps)"
_OTHER_FAMILIES = r"\b(?:timer|alarm|reminder|countdown)s?\b"


_COUNTING = (
    rf"(?:(?:many|more|the|of) {_UNIT}|how long)(?: (?:is|are|it|there|left|to|go|do|i|we|have|"
    r"wait|remain\w*))* (?:until|till?|before) (?P<end>.+)"
)


def _read_span(heard: Heard, context: Context) -> Arguments | None:
    today, groups = rough_today(context), dict(heard.groups)
    if heard.asked:
        words = re.sub(r"^(?:its|it is|thats|that is) ", "", heard.words)
        return {heard.asked: words} if named_day(words, today, False) else None
    if not groups:
        found = re.search(_COUNTING, heard.words)
        groups = {name: part for name, part in found.groupdict().items() if part} if found else {}
    unit = groups.pop("unit", "")
    arguments: Arguments = {"unit": unit} if unit not in ("", "days", "sleeps") else {}
    if not groups or re.search(_OTHER_FAMILIES, heard.words):
        return None
    if all(named_day(words, today, False) for words in groups.values()):
        return {"end": "today"} | arguments | groups
    # The day of "my birthday" can be asked for, but "how long until the bus" is about no day.
    is_own = re.fullmatch(r"(?:my|our|\w+s) \w+(?: \w+)?", groups.get("end", ""))
    return (
        arguments if is_own and (unit or "birthday" in heard.words) and len(groups) == 1 else None
    )


_HOW_MANY = (
    rf"{ASK}(?:how many (?:more )?{_UNIT}|how long|how much longer|how far(?: away| off)?)"
    r"(?: (?:is it|are there|is there|are|has it been|have passed|do (?:i|we) have))?"
    r"(?: left| to go| remain(?:ing)?)?"
)


@skill(
    examples=["how many days until Christmas"],
    patterns=[
        rf"{_HOW_MANY} (?:between|from) (?P<start>.+) (?:and|to|until|till?) (?P<end>.+)",
        rf"{_HOW_MANY} (?:until|till?|to|before) (?P<end>.+)",
        rf"(?:how many {_UNIT} away|how far(?: away| off)?) is (?P<end>.+)",
        rf"{_HOW_MANY} (?:since|ago was) (?P<start>.+)",
        rf"{_HOW_MANY}(?<=left)(?: in| of)? (?P<end>(?:this|the) (?:year|month))",
        rf"{_UNIT} (?:left )?(?:until|till?|to) (?P<end>.+)",
    ],
    needs=r"\b(?:until|till?|before)\b",
    read=_read_span,
    asks={"end": "date.which"},
)
def date_until(
    context: Context,
    end: DayName,
    start: DayName = "today",
    unit: Literal["days", "weeks", "months", "years"] = "days",
) -> Result:
    """Counts the days until a date, since one, or between two."""
    today = now_here(context).date()
    first = day_in(context, start, today, is_past=end == "today")
    # "From May 1 to April 3" ends in the next year, but "tomorrow" is always counted from today.
    is_calendar_day = re.search(f"{MONTH}|{HOLIDAY}|{WEEKDAY}", end.lower())
    last = day_in(context, end, first if is_calendar_day else today, is_past=False)
    span = _span(min(first, last), max(first, last), unit)
    if today not in (first, last):
        text = context.say("date.between", span=span, start=say_day(first), end=say_day(last))
    elif first == last:
        return Result(context.say("date.today"), "happy")
    else:
        other = last if first == today else first
        key = "date.until" if other > today else "date.since"
        text = context.say(key, span=span, date=say_day(other))
    return Result(text, note=span)


def _read_length(heard: Heard, context: Context) -> Arguments | None:
    today, groups = rough_today(context), heard.groups
    if not groups:
        return None
    named = groups.get("year", "this year")
    ahead = {"next year": 1, "last year": -1}.get(named, 0)
    year = int(named) if named.isdecimal() else today.year + ahead
    if "next" in groups:
        year = next(each for each in range(year + 1, year + 9) if calendar.isleap(each))
    month = groups.get("month")
    if not month:
        return {"year": year}
    return {"year": year, "month": MONTHS.index(month) + 1 if month in MONTHS else today.month}


_YEAR = r"(?P<year>\d{4}|(?:this|next|last) year)"


@skill(
    examples=["how many days are in February"],
    patterns=[
        r"how many days (?:(?:are |are there |were )?in|does|has) "
        rf"(?:(?P<month>{MONTH}|this month)(?: have)?(?: in)? ?)?{_YEAR}?(?: have)?",
        rf"(?:is|was|will) (?:{_YEAR}|it|this)(?: be)? a leap year",
        r"(?:is it|is this|are we in) (?P<leap>a leap year)",
        r"(?:whens|when is|whats|what is|what year is) the (?P<next>next) leap year",
    ],
    needs="leap year",
    read=_read_length,
)
def date_length(
    context: Context,
    year: Annotated[int, Field(ge=1, le=9999)],
    month: Annotated[int | None, Field(ge=1, le=12)] = None,
) -> Result:
    """Says how many days a month or a year has, and so whether it is a leap year."""
    if month:
        days = calendar.monthrange(year, month)[1]
        text = context.say("date.length", month=say_month(year, month), days=days)
    else:
        days = 366 if calendar.isleap(year) else 365
        text = context.say("date.leap" if days == 366 else "date.not_leap", year=year)
    return Result(text, note=counted("duration.day", days))


@skill(
    patterns=[
        r"(?=.*\bhow old\b)(?:how old (?:am i|is (?:some(?:one|body)|a person)) )?(?:if )?"
        r"(?:i was |who was )?born in (?P<year>\d{4})(?: how old am i)?"
    ],
    is_tool=False,
)
def date_age(context: Context, year: int) -> Result:
    """Says the age that someone born in a year reaches in this one."""
    if (age := now_here(context).year - year) < 1:
        return Result(context.say("date.unclear"), "confused")
    return Result(context.say("date.age", age=age), note=str(age))


_CYCLES = {"weekday": WEEKDAYS, "month": MONTHS}


@skill(
    patterns=[
        r"(?:(?:what|which) (?:(?:day|month)(?: of the \w+)? )?(?:comes|is)|"
        r"(?:whats|what is) the (?:day|month)) (?:right |just )?(?P<side>after|before) "
        rf"(?P<name>{'|'.join([*WEEKDAYS, *MONTHS])})"
    ],
    is_tool=False,
)
def date_order(context: Context, side: Literal["after", "before"], name: str) -> Result:
    """Says which day of the week, or which month, is next to another."""
    kind, cycle = next((kind, cycle) for kind, cycle in _CYCLES.items() if name in cycle)
    other = cycle[(cycle.index(name) + (1 if side == "after" else -1)) % len(cycle)]
    answer, named = phrase(f"{kind}.{other}"), phrase(f"{kind}.{name}")
    return Result(context.say(f"date.{side}", answer=answer, named=named), note=answer)


def _span(first: dt.date, last: dt.date, unit: str) -> str:
    from dateutil.relativedelta import relativedelta

    days, apart = (last - first).days, relativedelta(last, first)
    counts = {
        "days": {"day": days},
        "weeks": {"week": days // 7, "day": days % 7},
        "months": {"month": apart.years * 12 + apart.months, "day": apart.days},
        "years": {"year": apart.years, "month": apart.months, "day": apart.days},
    }[unit]
    parts = [counted(f"duration.{name}", count) for name, count in counts.items() if count]
    return listed(parts) or counted("duration.day", 0)
