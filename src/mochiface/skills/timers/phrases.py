"""How a timer, an alarm or a reminder is named in an answer and on the face."""

import math
from collections.abc import Sequence
from datetime import date

from mochiface.skills.context import listed
from mochiface.skills.free_text import said_back
from mochiface.skills.spoken_days import WEEKDAYS, say_day
from mochiface.skills.spoken_times import say_clock, say_duration
from mochiface.skills.timers.entries import Entry, Now

MOST_SAID = 6
_REPEATS: dict[tuple[str, ...], str] = {
    WEEKDAYS: "every day",
    WEEKDAYS[:5]: "on weekdays",
    WEEKDAYS[5:]: "on weekends",
}


def say_date(day: date, now: Now) -> str:
    today = now.local.date()
    near = {-1: "yesterday", 0: "today", 1: "tomorrow"}
    return near.get((day - today).days) or f"on {say_day(day, today)}"


def say_dates(days: Sequence[date], now: Now, last: str = "and") -> str:
    """They are in order. A run of three or more is said by its ends."""
    if len(days) > 2 and (days[-1] - days[0]).days == len(days) - 1:
        first, final = (say_date(day, now).removeprefix("on ") for day in (days[0], days[-1]))
        return f"from {first} to {final}"
    return listed([say_date(day, now) for day in days], last)


def say_due(entry: Entry, now: Now) -> str:
    """Its next or last time in full, as in "7 AM tomorrow"."""
    due = entry.due(now)
    if entry.at and not now.is_known:
        return f"{say_clock(due.time())} on {say_day(due.date(), due.date())}"
    if due.hour == due.minute == 0 and (due.date() - now.local.date()).days == 1:
        return "midnight tonight"
    return f"{say_clock(due.time())} {say_date(due.date(), now)}"


def say_when(entry: Entry, now: Now, before_time: str = "for") -> str:
    """Such as "for 7 AM on weekdays" or "in 20 minutes"."""
    if entry.at and entry.repeat:
        days = _REPEATS.get(entry.repeat) or f"every {listed([d.title() for d in entry.repeat])}"
        skipped = [day for day in entry.skip if day >= now.local.date()]
        but = f", but not {say_dates(skipped, now, 'or')}" if skipped else ""
        return f"{before_time} {say_clock(entry.at.time())} {days}{but}"
    left = entry.left(now)
    if entry.countdown and left and left > 0:
        return f"{'for' if before_time == 'for' else 'in'} {say_left(left)}" + (
            " from now" if before_time == "for" else ""
        )
    return f"{before_time} {say_due(entry, now)}"


def say_left(seconds: float) -> str:
    """To the second, or to the minute if it is an hour or more."""
    return say_duration(math.ceil(seconds - 0.01) if seconds < 3600 else round(seconds / 60) * 60)


def short_name(entry: Entry) -> str:
    """Such as "pasta timer", "10 minute timer" or "gym alarm", to follow "your"."""
    label = said_back(entry.label)
    if entry.kind == "reminder" or len(label.split()) > 2:
        return f'{entry.kind} "{label}"'
    if entry.kind == "timer" and entry.countdown and not label:
        label = say_duration(entry.countdown.seconds, as_adjective=True)
    return f"{label} {entry.kind}".strip()


def full_name(entry: Entry, now: Now, others: Sequence[Entry] = ()) -> str:
    """Enough to tell it from the `others`, to follow "your" or "the"."""
    name = short_name(entry)
    if entry.kind != "timer":
        return f"{name} {say_when(entry, now)}"
    left = entry.left(now)
    if left and left > 0 and [short_name(each) for each in others].count(name) > 1:
        return f"{name} with {say_left(left)} left"
    return name


def full_names(entries: Sequence[Entry], now: Now, last: str = "and", the: str = "the") -> str:
    """`the` may also be "your" or "a". Two that are alike are told apart only after "the"."""
    names = [full_name(each, now, entries if the == "the" else ()) for each in entries[:MOST_SAID]]
    names = [f"{the}{'n' * (the == 'a' and name[0].lower() in 'aeio')} {name}" for name in names]
    more = [f"{len(entries) - MOST_SAID} more"] if len(entries) > MOST_SAID else []
    return listed(names + more, last)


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
        return f"{digits_left(entry.countdown.seconds)} timer"
    return say_clock(entry.due(now).time()) if now.is_known else "Alarm"
