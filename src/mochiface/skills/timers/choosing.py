"""Finds which timers, alarms or reminders some words mean. It never guesses among several."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from mochiface.skills.heard import words_of
from mochiface.skills.keywords import keywords
from mochiface.skills.spoken_days import WEEKDAY, read_day
from mochiface.skills.timers.day_ranges import DAY_RANGE, days_in_range, with_from
from mochiface.skills.timers.entries import Entry, Now, weekday_of
from mochiface.skills.timers.setting_words import ALARM, REMINDER, TIMER
from mochiface.skills.timers.when import (
    DAY_LIST,
    MARK,
    When,
    find_parts,
    marked,
    read_day_part,
    read_when,
)

_NOUN = rf"\b(?:{TIMER}|{ALARM}|{REMINDER})\b"
_ALL = (
    r"\b(?:all|both|everything|them|timers|alarms|reminders|every(?= timer| alarm| reminder| 1))\b"
)
_PLACE = (
    r"\b(?:(?<!on the )(?<!for the )\d(?:st|nd|rd|th)|last|latest|newest|oldest|next|shorte\w+|"
    rf"longe\w+|earlie\w+|later)(?=$| {_NOUN}| \d)"
)
_IDLE_WORDS = (
    r"\b(?:current(?:ly)?|running|active|set|made|started|existing|upcoming|called|named|left|"
    r"labell?ed|scheduled|wake|number|remaining|just|only|1$)\b"
)
_ID = r"#([0-9a-f]{8})"
_DATE = r"\d{4}-\d\d-\d\d"
_WEEKLY = "weekly"
# Not "Friday's alarm", which has lost its apostrophe by now.
_EVERY_WEEK = (
    rf"\b(?:(?:on|at|for) (?:{WEEKDAY}|week ?day|weekend)s\b(?! {_NOUN})|"
    rf"every (?:{WEEKDAY}|day except))"
)
_EXCEPT = r" (?:except|but|apart from|other than) "
_ALL_BUT_DAYS = rf"(?:(?<=alarm)|(?<=reminder)| every day){_EXCEPT}(?:on |at )?({DAY_LIST})$"
_REWRITES = (
    (r"^(?:my )?(?=\d(?:st|nd|rd|th) |second )", "the "),
    ("the second", "the 2nd"),
    (r"(?<=\S) (?:1|ones)$", ""),
    ("this weekend", "weekend"),
    (r"^(?:the )?(morning|afternoon|evening)\b", r"in the \1"),
)


@dataclass(frozen=True)
class Choice:
    """`entries` fit the words, which ask for them all if `is_all`.

    `days` are named by the words too, and mean only those times of an entry that repeats. If it
    `is_weekly`, as "on Fridays" is, they mean those days of every week.
    """

    entries: list[Entry]
    is_all: bool
    days: list[date]
    is_weekly: bool = False


def in_order(entries: Sequence[Entry], now: Now) -> list[Entry]:
    """As they are said: timers in the order in which they were set, and the others by time."""
    return sorted(entries, key=lambda e: 0 if e.kind == "timer" else e.due(now).timestamp())


def as_which(
    entries: Sequence[Entry],
    is_all: bool = False,
    days: Sequence[date] = (),
    is_weekly: bool = False,
) -> str:
    """Words for `choose` that mean exactly these."""
    ids = [f"#{each.id}" for each in entries]
    return " ".join([*["all"] * is_all, *ids, *map(str, days), *[_WEEKLY] * is_weekly])


def choose(entries: Sequence[Entry], which: str, now: Now, *, is_answer: bool = False) -> Choice:
    """`entries` are in the order in which they were set. `is_answer` if we just listed them."""
    today = now.local.date()
    if ids := re.findall(_ID, which):
        days = [day for each in re.findall(_DATE, which) if (day := read_day(each, today))]
        named = [each for each in entries if each.id in ids]
        return Choice(in_order(named, now), which.startswith("all"), days, _WEEKLY in which)
    words = re.sub(_ALL_BUT_DAYS, r" every day except \1", with_from(words_of(which)))
    words, *unwanted = re.split(f"(?<!every day){_EXCEPT}", words, maxsplit=1)
    is_all = bool(re.search(_ALL, words))
    for pattern, plain in _REWRITES:
        words = re.sub(pattern, plain, words)

    # A label may itself hold a time or a number, as in "book a table for 8".
    named = _labelled(entries, words)
    if not is_all and len(named) < len(entries) and named and not unwanted:
        return Choice(in_order(named, now), False, [])
    if not unwanted and (several := _each_named(entries, words, now)):
        return Choice(in_order(several, now), True, [])
    # The "for 2 days" of a timer is its length.
    is_timers = any(each.kind == "timer" for each in entries)
    if day_range := None if is_timers else re.search(DAY_RANGE, words):
        words = " ".join(words.replace(day_range[0], "").split())
    place = re.search(_PLACE, words)
    words = re.sub(_PLACE, "", words)
    parts = find_parts(words)
    rest = marked(words, parts).replace(MARK, "")
    # Of "tomorrow and Friday", the first stands for both until the days are counted.
    more = [part for part in parts if part.kind == "day"][1:]
    when = read_when([part for part in parts if part not in more], now.local)
    if half := re.search(r"(?<!i )\b[ap]m\b", rest):
        when = replace(when, period=half[0], clock=when.clock and when.clock.within(half[0]))
    fitting = _labelled(entries, re.sub(rf"{_ALL}|\b[ap]m\b", "", rest))
    fitting = [each for each in fitting if _is_at(each, when, now)]

    more_days = filter(None, (read_day_part(part.words, today) for part in more))
    days = sorted({*_days_named(when, today), *more_days})
    if day_range:
        is_today_over = not any(each.due(now).date() == today for each in fitting)
        run = days_in_range(day_range, today, today + timedelta(is_today_over))
        days = [day for day in run if weekday_of(day) in when.repeat or not when.repeat] or days
    weekdays = when.repeat or re.findall(rf"^{WEEKDAY}\b", when.day_words)
    same = [each for each in fitting if each.repeat and set(each.repeat) == set(weekdays)]
    has_end = day_range or re.search(r"\b(?:until|till)\b", words)
    is_weekly = bool(when.repeat and not has_end and re.search(_EVERY_WEEK, words))
    if day_range:
        fitting = [each for each in same or fitting if _rings_on_any(each, days, now)]
    elif same:
        # "My weekday alarm" and "my Monday alarm" name the whole of one with just those days.
        others = [each for each in fitting if when.day and _rings_on_any(each, [when.day], now)]
        fitting, days = (
            [each for each in fitting if each in same + others],
            days * (len(others) > 1),
        )
    elif days:
        every_week = set(when.repeat if is_weekly else ())
        fitting = [e for e in fitting if every_week & {*e.repeat} or _rings_on_any(e, days, now)]
    if place:
        fitting = _at_place(fitting, place[0], now, is_answer)
    if unwanted:
        spared = choose(fitting, re.sub(_EXCEPT, " ", unwanted[0]), now).entries
        fitting = [each for each in fitting if each not in spared] if spared else []
    return Choice(in_order(fitting, now), is_all, days, is_weekly and bool(days))


def _each_named(entries: Sequence[Entry], words: str, now: Now) -> list[Entry]:
    """Those of "the pasta and the rice timer", if each name fits just one and is no day."""
    names = words.split(" and ")
    if len(names) < 2 or any(" and " in part.words for part in find_parts(words)):
        return []
    choices = [choose(entries, name, now) for name in names]
    named = [each.entries[0] for each in choices if len(each.entries) == 1 and not each.days]
    return named if len({each.id for each in named}) == len(names) else []


def _days_named(when: When, today: date) -> list[date]:
    coming = [today + timedelta(ahead) for ahead in range(8)]
    return [when.day] if when.day else [day for day in coming[1:] if weekday_of(day) in when.repeat]


def _rings_on_any(entry: Entry, days: Sequence[date], now: Now) -> bool:
    first = (entry.at or entry.due(now)).date()
    return first in days or any(
        day > first and weekday_of(day) in entry.repeat and day not in entry.skip for day in days
    )


def _labelled(entries: Sequence[Entry], words: str) -> list[Entry]:
    wanted = keywords(re.sub(f"{_NOUN}|{_IDLE_WORDS}", "", words))
    if not wanted:
        return list(entries)
    exact = [each for each in entries if wanted == keywords(each.label)]
    return exact or [each for each in entries if wanted <= keywords(each.label)]


def _is_at(entry: Entry, when: When, now: Now) -> bool:
    """Whether its length or its time of day is the one named, if any is."""
    if when.is_unclear or when.repeats_otherwise:
        return False
    if when.seconds is not None:
        is_soon = entry.kind != "timer" and abs((entry.left(now) or 0) - when.seconds) < 60
        return is_soon or bool(entry.countdown and entry.countdown.seconds == when.seconds)
    due = entry.at or entry.due(now)
    if when.clock:
        return due.time().replace(second=0) in when.clock.choices
    return not when.period or (due.hour < 12) == (when.period == "am")


def _at_place(entries: list[Entry], place: str, now: Now, is_answer: bool) -> list[Entry]:
    said = in_order(entries, now)
    by_time = sorted(entries, key=lambda each: each.due(now))
    if place[0].isdecimal():
        return said[int(place[0]) - 1 : int(place[0])]
    if place == "last":
        # The last that was set, or the last to ring? Only if they differ is there a doubt.
        return said[-1:] if is_answer or said[-1:] == entries[-1:] else [entries[-1], said[-1]]
    if place in ("newest", "oldest"):
        return entries[-1:] if place == "newest" else entries[:1]
    if place.startswith(("short", "long")):
        by_time = sorted(entries, key=lambda each: each.countdown.seconds if each.countdown else 0)
        lengths = {each.countdown and each.countdown.seconds for each in entries}
        if len(lengths) < len(entries):
            return entries
    if place == "latest" and by_time[-1:] != entries[-1:]:
        return [entries[-1], by_time[-1]]
    return by_time[-1:] if place.startswith(("long", "late")) else by_time[:1]
