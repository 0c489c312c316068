"""Reads the stretch of time that a question about the weather is about."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from mochiface.packs.wordings import phrase
from mochiface.skills.rounding import counted
from mochiface.skills.spoken_days import MONTHS, WEEKDAY, read_day, say_day, say_weekday, split_day
from mochiface.skills.spoken_times import (
    BARE_CLOCK,
    CLOCK,
    DURATION,
    part_of_day,
    read_clock,
    read_duration,
    say_clock,
)

_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)
# The hours at which each starts and ends, from the day's first midnight.
_PARTS = {"morning": (6, 12), "afternoon": (12, 18), "evening": (17, 23), "night": (18, 30)}
_PART = rf"(?:(?:this|in the|at|for the) )?({'|'.join(_PARTS)})|(?:to|over)(night)"
_AT = rf"(?:at|around|by) ({CLOCK}|{BARE_CLOCK}(?!\S))"
_SOON = (
    rf"in (?!\S+ days?\b)({DURATION})(?: time)?|(?:in |for |over )?the next (?:(\d+|few) )?hours?"
)
_DAYS = (
    r"(?:(?:for|over|during|in|on|at) )?(?:the rest of )?(?:(?:the|this) )?"
    r"(?:(?:(next|last|coming) )?(?<!a )(?<!\d )(weekend|week)(?:s|ly| ahead)?|"
    r"(?:next|coming) (\d+|few|couple of) days|(\d+) day)"
)
_FAR = (
    rf"(?:(?:in|for|this|next|last) )+(?:{'|'.join(MONTHS)}|month|year|spring|summer|autumn|winter)"
    r"|last night"
)
_LATER = r"later(?: on)?|soon|(?:for )?(?:the rest of the|all) day"
_NOW = r"(?<!from )(?:right )?now|currently|at the moment|at present"


@dataclass(frozen=True)
class Period:
    """By the place's own clock. `name` is as in "tomorrow morning"."""

    start: datetime
    end: datetime
    name: str

    def days(self, today: date) -> list["Period"]:
        starts = (self.start + _DAY * ahead for ahead in range((self.end - self.start).days))
        return [Period(start, start + _DAY, day_name(start.date(), today)) for start in starts]


def split_when(words: str, today: date) -> tuple[str, str]:
    """The words that say when, and the others."""
    words = re.sub(rf"\b(today|tonight|tomorrow|yesterday|{WEEKDAY})s\b", r"\1", words)
    found: list[str] = []

    def take(pattern: str) -> None:
        nonlocal words
        if match := re.search(rf"(?<!\S)(?:for )?(?:{pattern})(?!\S)", words):
            found.append(match[0].removeprefix("for "))
            words = " ".join(f"{words[: match.start()]} {words[match.end() :]}".split())

    for pattern in (_NOW, _SOON, _AT, "last night", _PART, _LATER):
        take(pattern)
    if day := split_day(words, today):
        found.insert(0, day[0])
        words = day[1]
    for pattern in (_DAYS, _FAR):
        take(pattern)
    return " ".join(found), words


def is_now(when: str) -> bool:
    return bool(re.fullmatch(f"{_NOW}|", when))


def is_beyond_forecasts(when: str) -> bool:
    return bool(re.fullmatch(_FAR, when))


def read_period(when: str, now: datetime) -> Period | None:
    """None unless all of the words are understood."""
    today, midnight = now.date(), datetime.combine(now.date(), time())
    hour = now.replace(minute=0, second=0)
    if found := re.fullmatch(_SOON, when):
        if not found[1]:
            count = {None: 1, "few": 3}.get(found[2]) or min(int(found[2]), 999)
            name = counted("period.next_hours", max(count, 1))
            return Period(hour, hour + _HOUR * (count + 1), name)
        seconds = read_duration(found[1])
        return _hour_of(now + timedelta(seconds=min(seconds, 10**8)), today) if seconds else None
    if found := re.fullmatch(_DAYS, when):
        return _several_days(found, midnight)
    at, part = re.search(_AT, when), re.search(_PART, re.sub(_AT, "", when))
    rest = " ".join(re.sub(f"{_AT}|{_PART}|{_LATER}|{_NOW}", "", when).split())
    if not (day := read_day(rest or "today", today)):
        return None
    start = datetime.combine(day, time())
    if at:
        if not (clock := read_clock(at[1])):
            return None
        moments = [datetime.combine(day, each) for each in clock.within(part_of_day(when)).choices]
        moments += [] if rest else [each + _DAY for each in moments]
        # "At 3" is not in the small hours.
        likely = [
            each for each in moments if each >= hour and (each.hour > 5 or not clock.is_either)
        ]
        return _hour_of((likely or moments)[0], today)
    if not part:
        return Period(start, start + _DAY, day_name(day, today))
    name = part[1] or part[2]
    first, last = _PARTS[name]
    if not rest and name == "night" and now.hour < 5:
        start -= _DAY
    elif not rest and "this" not in part[0] and now.hour >= last:
        start, day = start + _DAY, day + _DAY
    key = f"part_of_today.{name}" if day == today else f"part_of_day.{name}"
    said = phrase(key, day=day_name(day, today))
    return Period(start + _HOUR * first, start + _HOUR * last, said)


def day_name(day: date, today: date, *, is_bare: bool = False) -> str:
    """Such as "tomorrow" or "on Friday". One that `is_bare` has no "on"."""
    ahead = (day - today).days
    if ahead in (0, 1):
        return phrase("day.tomorrow" if ahead else "day.today")
    name = say_weekday(day) if 1 < ahead < 7 else say_day(day, today)
    return name if is_bare else phrase("day.on", day=name)


def _hour_of(moment: datetime, today: date) -> Period:
    start = moment.replace(minute=0, second=0)
    day = day_name(start.date(), today)
    name = phrase("period.at_about", day=day, time=say_clock(start.time()))
    return Period(start, start + _HOUR, name)


def _several_days(found: re.Match[str], midnight: datetime) -> Period:
    which, kind, count = found[1], found[2], found[3] or found[4]
    monday = midnight - _DAY * midnight.weekday()
    is_calendar_week = which in ("next", "last") and "the next" not in found[0]
    monday += _DAY * 7 * (0 if not is_calendar_week else 1 if which == "next" else -1)
    if kind == "weekend" or is_calendar_week:
        start = monday + _DAY * 5 * (kind == "weekend")
        start = start if which == "last" else max(start, midnight)
        name = phrase(f"period.{which if is_calendar_week else 'this'}_{kind}")
        return Period(start, monday + _DAY * 7, name)
    days = {None: 7, "few": 3, "couple of": 2}.get(count) or min(int(count), 999)
    return Period(midnight, midnight + _DAY * days, counted("period.next_days", days))
