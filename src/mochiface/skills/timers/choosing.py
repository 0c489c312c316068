"""Finds which timers, alarms or reminders some words mean. It never guesses among several."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from mochiface.skills.heard import words_of
from mochiface.skills.keywords import keywords
from mochiface.skills.timers.entries import Entry, Now, weekday_of
from mochiface.skills.timers.setting_words import ALARM, REMINDER, TIMER
from mochiface.skills.timers.when import MARK, When, find_parts, marked, read_when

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
    r"labell?ed|scheduled|wake|number|remaining|1$)\b"
)
_ID = r"#([0-9a-f]{8})"


@dataclass(frozen=True)
class Choice:
    """`entries` fit the words, which ask for them all if `is_all`. `day` is one that they name."""

    entries: list[Entry]
    is_all: bool
    day: date | None


def in_order(entries: Sequence[Entry], now: Now) -> list[Entry]:
    """As they are said: timers in the order in which they were set, and the others by time."""
    return sorted(
        entries, key=lambda each: 0 if each.kind == "timer" else each.due(now).timestamp()
    )


def as_which(entries: Sequence[Entry], is_all: bool = False, day: date | None = None) -> str:
    """Words for `choose` that mean exactly these."""
    return " ".join(
        [*["all"] * is_all, *(f"#{each.id}" for each in entries), *[str(day)] * bool(day)]
    )


def choose(entries: Sequence[Entry], which: str, now: Now, *, is_answer: bool = False) -> Choice:
    """`entries` are in the order in which they were set. `is_answer` if we just listed them."""
    if ids := re.findall(_ID, which):
        entries = [each for each in entries if each.id in ids]
    words = words_of(re.sub(_ID, "", which))
    words, *unwanted = re.split(r" (?:except|but|apart from|other than) ", words, maxsplit=1)
    words = re.sub(r"^(?:my )?(?=\d(?:st|nd|rd|th) |second )", "the ", words)
    words = words.replace("the second", "the 2nd")
    is_all = bool(re.search(_ALL, words))
    words = re.sub(r"(?<=\S) (?:1|ones)$", "", words)
    words = re.sub(
        r"(?<!the )\b(morning|afternoon|evening)(?= alarm| reminder|$)", r"in the \1", words
    )
    words = re.sub(r"^the (morning|afternoon|evening)\b", r"in the \1", words)

    # A label may itself hold a time or a number, as in "book a table for 8".
    named = _labelled(entries, re.sub(_ALL, "", words)) if not find_parts(words)[1:] else []
    is_label_only = named and any(each.label for each in named) and len(named) < len(entries)
    place = None if is_label_only else re.search(_PLACE, words)
    words = words.replace(place[0], "", 1) if place else words
    parts = () if is_label_only and not is_all else find_parts(words)
    when = read_when(parts, now.local)
    rest = marked(words, parts).replace(MARK, "")
    half = re.search(r"(?<!i )\b[ap]m\b", rest)
    rest = re.sub(rf"{_ALL}|\b[ap]m\b", "", rest)
    fitting = [each for each in _labelled(entries, rest) if _is_then(each, when, now)]
    if half:
        fitting = [each for each in fitting if _is_then(each, When(period=half[0]), now)]
    if place:
        fitting = _at_place(fitting, place[0], now, is_answer)
    if unwanted:
        spared = choose(fitting, unwanted[0], now).entries
        fitting = [each for each in fitting if each not in spared] if spared else []
    return Choice(in_order(fitting, now), is_all, when.day)


def _labelled(entries: Sequence[Entry], words: str) -> list[Entry]:
    wanted = keywords(re.sub(f"{_NOUN}|{_IDLE_WORDS}", "", words))
    if not wanted:
        return list(entries)
    exact = [each for each in entries if wanted == keywords(each.label)]
    return exact or [each for each in entries if wanted <= keywords(each.label)]


def _is_then(entry: Entry, when: When, now: Now) -> bool:
    if when.is_unclear or when.repeats_otherwise:
        return False
    if when.seconds is not None:
        left = entry.left(now) or 0
        return bool(entry.countdown and entry.countdown.seconds == when.seconds) or (
            entry.kind != "timer" and abs(left - when.seconds) < 60
        )
    due = entry.at or entry.due(now)
    if when.clock and due.time().replace(second=0) not in when.clock.choices:
        return False
    if when.period and not when.clock and (due.hour < 12) != (when.period == "am"):
        return False
    if when.day and entry.repeat:
        return (
            weekday_of(when.day) in entry.repeat
            and when.day >= due.date()
            and (when.day not in entry.skip)
        )
    if when.day and due.date() != when.day:
        return False
    return not when.repeat or set(when.repeat) == set(entry.repeat)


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
