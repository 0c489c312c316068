"""How a timer, an alarm or a reminder is named in an answer and on the face."""

import math
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Literal

from mochiface.packs.wordings import phrase
from mochiface.skills.context import listed
from mochiface.skills.free_text import said_back
from mochiface.skills.rounding import counted
from mochiface.skills.spoken_days import WEEKDAYS, say_day
from mochiface.skills.spoken_times import say_clock, say_duration
from mochiface.skills.timers.entries import Entry, Now, weekday_of

MOST_SAID = 6
_REPEATS: dict[tuple[str, ...], str] = {
    WEEKDAYS: "when.every_day",
    WEEKDAYS[:5]: "when.weekdays",
    WEEKDAYS[5:]: "when.weekends",
}
_NEAR_DAYS = {-1: "day.yesterday", 0: "day.today", 1: "day.tomorrow"}


def say_date(day: date, now: Now, *, is_bare: bool = False) -> str:
    """Such as "tomorrow" or "on Friday, May 3". One that `is_bare` has no "on"."""
    today = now.local.date()
    if key := _NEAR_DAYS.get((day - today).days):
        return phrase(key)
    return say_day(day, today) if is_bare else phrase("day.on", day=say_day(day, today))


def say_dates(
    days: Sequence[date], entry: Entry, now: Now, joint: Literal["and", "or"] = "and"
) -> str:
    """Some of the entry's days, in order. A run of three or more is said by its ends."""
    between = (days[0] + timedelta(ahead) for ahead in range((days[-1] - days[0]).days))
    left_out = {weekday_of(day) for day in between if day not in days}
    weekdays = tuple(sorted({weekday_of(day) for day in days}, key=WEEKDAYS.index))
    first, last = (say_date(day, now, is_bare=True) for day in (days[0], days[-1]))
    span = phrase("day.span", first=first, last=last)
    if len(days) > 2 and left_out.isdisjoint(entry.repeat):
        return span
    if len(days) > 3 and left_out.isdisjoint(weekdays) and len(weekdays) < len(days):
        return phrase("day.weekly_span", days=_say_weekdays(weekdays), span=span)
    return listed([say_date(day, now) for day in days], joint)


def say_due(entry: Entry, now: Now) -> str:
    """Its next or last time in full, as in "7 AM tomorrow"."""
    due = entry.due(now)
    if entry.at and not now.is_known:
        day = phrase("day.on", day=say_day(due.date(), due.date()))
    elif due.hour == due.minute == 0 and (due.date() - now.local.date()).days == 1:
        return phrase("clock.midnight_tonight")
    else:
        day = say_date(due.date(), now)
    return phrase("clock.with_day", time=say_clock(due.time()), day=day)


def say_when(entry: Entry, now: Now, form: Literal["for", "at"] = "for") -> str:
    """Such as "for 7 AM on weekdays" or "in 20 minutes"."""
    left = entry.left(now)
    if entry.countdown and left and left > 0:
        return phrase(f"when.{form}_countdown", duration=say_left(left))
    if entry.at and entry.repeat:
        at = phrase("clock.with_day", time=say_clock(entry.at.time()), day=_say_repeat(entry, now))
    else:
        at = say_due(entry, now)
    return phrase(f"when.{form}", time=at)


def _say_weekdays(days: tuple[str, ...]) -> str:
    names = [phrase(f"weekday.{each}") for each in days]
    if days in _REPEATS or len(days) < 4:
        return phrase(_REPEATS.get(days, "when.every"), days=listed(names))
    if len(left_out := [each for each in WEEKDAYS if each not in days]) == 1:
        return phrase("when.every_day_except", day=phrase(f"weekday.{left_out[0]}"))
    if days == WEEKDAYS[WEEKDAYS.index(days[0]) :][: len(days)]:
        return phrase("when.every", days=phrase("when.run", first=names[0], last=names[-1]))
    return phrase("when.every", days=listed(names))


def _say_repeat(entry: Entry, now: Now) -> str:
    days = _say_weekdays(entry.repeat)
    if skipped := [day for day in entry.skip if day >= now.local.date()]:
        return phrase("when.but_not", days=days, skipped=say_dates(skipped, entry, now, "or"))
    return days


def say_left(seconds: float) -> str:
    """To the second, or to the minute if it is an hour or more."""
    return say_duration(math.ceil(seconds - 0.01) if seconds < 3600 else round(seconds / 60) * 60)


def short_name(entry: Entry) -> str:
    """Such as "pasta timer", "10 minute timer" or "gym alarm", to follow "your"."""
    kind, label = phrase(f"kind.{entry.kind}"), said_back(entry.label)
    if entry.kind == "reminder" or len(label.split()) > 2:
        return phrase("entry.quoted", kind=kind, label=label)
    if entry.kind == "timer" and entry.countdown and not label:
        label = say_duration(entry.countdown.seconds, as_adjective=True)
    return phrase("entry.labelled", kind=kind, label=label).strip()


def full_name(entry: Entry, now: Now, others: Sequence[Entry] = ()) -> str:
    """Enough to tell it from the `others`, to follow "your" or "the"."""
    name = short_name(entry)
    if entry.kind != "timer":
        return phrase("entry.with_time", name=name, when=say_when(entry, now))
    left = entry.left(now)
    if left and left > 0 and [short_name(each) for each in others].count(name) > 1:
        return phrase("entry.with_left", name=name, left=say_left(left))
    return name


def full_names(
    entries: Sequence[Entry],
    now: Now,
    joint: Literal["and", "or"] = "and",
    article: Literal["the", "your", "a"] = "the",
) -> str:
    """Two that are alike are told apart only after "the"."""
    names = []
    for entry in entries[:MOST_SAID]:
        name = full_name(entry, now, entries if article == "the" else ())
        takes_an = article == "a" and name[0].lower() in phrase("entry.letters_after_an")
        names.append(phrase("entry.an" if takes_an else f"entry.{article}", name=name))
    if entries[MOST_SAID:]:
        names.append(counted("list.more", len(entries) - MOST_SAID))
    return listed(names, joint)


def digits_left(seconds: float) -> str:
    """Such as "9:41" or "1:29:59"."""
    minutes, rest = divmod(math.ceil(seconds - 0.01), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
    )


def face_name(entry: Entry, now: Now) -> str:
    """Its label, or else its length or time."""
    if entry.label:
        label = said_back(entry.label)
        return label[:1].upper() + label[1:]
    if entry.kind == "timer" and entry.countdown:
        return phrase("note.timer", length=digits_left(entry.countdown.seconds))
    return say_clock(entry.due(now).time()) if now.is_known else phrase("note.alarm")
