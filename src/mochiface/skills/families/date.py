"""The date, of today or another day."""

import calendar
import datetime as dt
import re
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import Field

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.wordings import phrase
from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.heard import ASKING_WORDS, Heard
from mochiface.skills.local_time import name_of, now_here, say_time, with_caveat, zone_of
from mochiface.skills.spoken_days import (
    HOLIDAY,
    MONTHS,
    WEEKDAY,
    WEEKDAYS,
    read_day,
    say_day,
    say_month,
    split_day,
)
from mochiface.skills.spoken_places import FOLLOW_UP, HERE, place_followed_up, place_named

DayName = Annotated[
    str, Field(description='Such as "2027-05-03", "tomorrow", "in 10 days" or "Easter"')
]
MONTH = f"(?:{'|'.join(MONTHS)})"
ASK = r"(?:(?:tell me|do you know|i (?:need|want) to know|remind me) )?"
# All that a plain question about a date may hold, beside the day.
_PLAIN = re.compile(
    rf"(?:(?:{ASKING_WORDS}|weekday|"
    r"whats?|which|when|whens|is|it|its|was|will|would|be|the|day|date|dates|of|week|month|"
    r"year|current(?:ly)?|full|exact|right|now|me|tell|give|say|says|show|check|do|does|did|you|"
    r"have|know|i|id|im|need|want|like|to|on|falls?|fell|lands?|we|are|in|this|calendar|remind|"
    r"please|can|could|let|get|going|gonna|for|and|forgot|forget|again|find|out|a|that|time|if|"
    r"wonder(?:ing)?|happen|any|idea|todays|name)(?: |$))*"
)
_DAY_OF_WEEK = rf"(?:(?:a )?{WEEKDAY}|(?:the|a) weekend|a weekday)"
_PARTS = {"week", "month", "year"}


def _read(heard: Heard, context: Context) -> Arguments | None:
    if words := heard.groups.get("follow_up"):
        if (last := context.just_asked("date")) is None:
            return None
        if read_day(words, rough_today(context)):
            return last | {"day": words}
        return last | {"place": place} if (place := place_followed_up(heard, words)) else None
    words = re.sub(rf"\b(tomorrow|yesterday|{WEEKDAY})s\b", r"\1", heard.words)
    words = re.sub(
        r" (?:falls? on|fall|on|be)(?= (?:(?:this|next|last) year|in \d{4})$)", "", words
    )
    words = re.sub(rf" {HERE}\b|(?<!from) (?:right )?now\b", "", words)
    words = re.sub(r"(?<=week) (?:of the year|number)", "", words)
    arguments: Arguments = {}
    if re.fullmatch(r"(?:whats|what is) (?:an? )?(?:day|week|month|year)|.* a date", words):
        return None
    if re.fullmatch(rf"is (?:it|today) (?:{_DAY_OF_WEEK}|the \d+\w\w)(?: today| yet)?", words):
        return arguments
    words = re.sub(
        rf"^is (tomorrow) {_DAY_OF_WEEK}$|^is it {_DAY_OF_WEEK} (tomorrow)$", r"\1\2", words
    )
    if found := split_day(words, rough_today(context)):
        day, words = found
        arguments |= {} if day == "today" else {"day": day}
        arguments |= {"is_past": True} if re.search(r"\b(?:was|did|fell)\b", words) else {}
    elif re.search(r"\b(?:when|whens|was|will|did|that|falls?|for|this (?:week|month))\b", words):
        return None
    if not _PLAIN.fullmatch(words) and (where := re.search(r" in (.+)", words)):
        arguments["place"], words = place_named(heard, where[1]), words[: where.start()]
    if not _PLAIN.fullmatch(words) or None in arguments.values():
        return None
    if "time" in words.split():
        return arguments | {"part": "date and time"} if "and" in words and not found else None
    parts = set(re.findall(r"\b(?:day|date|week|month|year)\b", words))
    return arguments | ({"part": parts.pop()} if len(parts) == 1 and parts < _PARTS else {})


@skill(
    examples=["what is the date"],
    patterns=[
        rf"{ASK}(?:what|which) (?:day|date|month|year|week)\b.* (?:is|was|will|does|did|are)\b.*",
        rf"{ASK}(?:what|which) (?:day|date|month|year|week) (?:is|was|will|does|did|are|it)\b.*",
        r"(?:(?:whats|what is|what was|what will|tell me|give me|do you (?:have|know)) )?"
        r"(?:the |\w+s )?(?:current |full )?(?:time and )?(?:date|day|month|year|week number)\b.*",
        rf"(?:whats|what is) (?:today|tomorrow|next {WEEKDAY})",
        rf"(?:whens|when is|when was) (?:.*{HOLIDAY}.*|next {WEEKDAY})",
        r"(?:whats|what is|when is) \d+ (?:days?|weeks?|months?) (?:from|after|before) .+",
        rf"is (?:it|today|tomorrow) {_DAY_OF_WEEK}(?: today| tomorrow| yet)?",
        FOLLOW_UP,
    ],
    needs=rf"\b(?:date|day|month|year|today|tomorrow)s?\b|{HOLIDAY}",
    read=_read,
)
def date(
    context: Context,
    day: DayName = "today",
    place: Annotated[str, Field(description="A town or country. Empty for here")] = "",
    part: Literal["date", "date and time", "week", "month", "year"] = "date",
    is_past: Annotated[bool, Field(description='Whether "Friday" is the last one')] = False,
) -> Result:
    """Says the weekday and date of today, or of another day."""
    now = now_here(context)
    zone = zone_of(context, place) if place else None
    now = now.astimezone(ZoneInfo(zone.key)) if zone else now
    then = day_in(context, day, now.date(), is_past)
    said = {
        "year": str(then.year),
        "month": say_month(then.year, then.month),
        "week": phrase("day.week", number=then.isocalendar().week),
    }.get(part, say_day(then))
    if part == "date and time":
        on_day = phrase("day.on", day=said)
        said = phrase("clock.with_day", time=say_time(context, now.time()), day=on_day)
    if zone:
        said = phrase("day.in_place", date=said, place=name_of(zone))
    key = "is" if then == now.date() else "will_be" if then > now.date() else "was"
    text = with_caveat(context, context.say(f"date.{key}", date=said), zone)
    return Result(text, note=_in_brief(then) if part.startswith("date") else said)


def rough_today(context: Context) -> dt.date:
    """For reading words, which must not fail on a clock that is not set."""
    return dt.date.fromtimestamp(context.clock())


def named_day(words: str, today: dt.date, is_past: bool) -> dt.date | None:
    """As `read_day`, with the start of a month, year or weekend too."""
    words = words.lower()
    if re.fullmatch("(?:the end of )?(?:this|the) month", words):
        return today.replace(day=calendar.monthrange(today.year, today.month)[1])
    for pattern, day in (
        (rf"({MONTH})( \d{{4}})?", r"\1 1\2"),
        (r"(\d{4})", r"january 1 \1"),
        ("next year", "january 1 next year"),
        ("(?:the end of )?(?:this|the) year", "december 31"),
        ("(?:this|the) weekend", "today" if today.weekday() == 6 else "saturday"),
    ):
        words = re.sub(f"^{pattern}$", day, words)
    return read_day(words, today, past=is_past)


def day_in(context: Context, words: str, today: dt.date, is_past: bool) -> dt.date:
    if not (day := named_day(words, today, is_past)):
        raise MochifaceError(context.say("date.unclear"))
    return day


def _in_brief(day: dt.date) -> str:
    weekday = phrase(f"weekday_short.{WEEKDAYS[day.weekday()]}")
    month = phrase(f"month_short.{MONTHS[day.month - 1]}")
    return phrase("day.date_note", weekday=weekday, day=day.day, month=month)
