"""Finds the parts of a request that say when: a length, a time, a day, and days to repeat on."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import cache, lru_cache

from mochiface.skills import spoken_days
from mochiface.skills.spoken_days import WEEKDAY, WEEKDAYS, read_day
from mochiface.skills.spoken_times import (
    BARE_CLOCK,
    CLOCK,
    DURATION,
    UNIT,
    ClockTime,
    part_of_day,
    read_clock,
    read_duration,
)

MARK = "@"
_SHORT_DAY = r"(?:mon|tues?|weds?|thu|thurs?|fri|sat|sun)"
_DAYS = rf"(?:{WEEKDAY}s?|{_SHORT_DAY}|week ?days?|work ?days?|week ?nights?|weekends?)"
DAY_LIST = rf"{_DAYS}(?:(?: and| or| to| through| thru| till)?(?: on| every)? {_DAYS})*"
_PERIOD = r"(?:morning|afternoon|evening|night)"
_EVERY = r"(?:every|each)(?: single)?"
_REPEAT = (
    rf"(?:(?:{_EVERY} (?:day|{_PERIOD})|everyday|daily|nightly|all week|{_EVERY} day of the week)|"
    rf"(?:{_EVERY} (?:week (?:on )?)?|weekly (?:on )?){DAY_LIST}|"
    rf"{DAY_LIST} (?:every week|weekly)|"
    rf"(?:from )?(?={WEEKDAY}s|week|work|{_DAYS} (?:\w+ )?{_DAYS}\b){DAY_LIST}|during the week)"
    rf"(?: {_PERIOD}s?)?(?: (?:except|but not|but|apart from)(?: on| for)? {DAY_LIST})?(?: only)?"
)
_OTHER_REPEAT = (
    rf"(?:(?!{_EVERY} day\b){_EVERY} (?:other \w+|(?:(?:[\d./]+|half|few|couple|quarter|of|an)"
    rf" ){{0,3}}(?:{UNIT}|weeks?|fortnight|months?|years?))|hourly|"
    r"weekly|monthly|yearly|annually|(?:once|twice|\d+ times) (?:a|an|per) (?:hour|day|week|month))"
)
_MONTH = rf"(?:{'|'.join(spoken_days.MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
_NTH = r"\d\d?(?:st|nd|rd|th)"
_DATE = (
    rf"(?:(?:the )?\d\d?(?:st|nd|rd|th)? (?:of )?{_MONTH}|{_MONTH} (?:the )?\d\d?(?:st|nd|rd|th)?"
    r"(?! (?:[ap] ?m|o ?clock)\b))(?: 20\d\d)?"
)
_SPAN = r"(?:\d+|an?) (?:days?|weeks?|fortnight|months?|years?)"
DAY = (
    rf"(?:(?:{WEEKDAY} )?{_DATE}|(?:{WEEKDAY} )?the {_NTH}(?: of (?:this|next) month)?"
    r"(?=$| (?:at|to|in|that|about|remind|wake|set|until|till|through|and|for)\b)|"
    r"(?:the )?day after tomorrow|todays?|tomorrows?|tonights?|"
    rf"yesterday|(?:(?:this coming|this|next|coming|next week(?: on)?) )?{WEEKDAY}(?: next week)?|"
    rf"{_SPAN} from (?:today|tomorrow|now|{WEEKDAY})|in {_SPAN}(?: time| from now| from)?"
    rf"(?! (?:and )?\d+ {UNIT}| and 1/2)|this(?= {_PERIOD})|(?<=on ){spoken_days.HOLIDAY}|"
    rf"\d{{4}} - \d\d - \d\d)(?: {_PERIOD}s?)?"
)
_VAGUE = (
    r"(?:(?:next|this) (?:week(?:end)?|month|year)|later(?: on)?|soon|in a (?:bit|while|few \w+)|"
    r"(?:on |at )?the (?:end|last day) of (?:the|this|next) (?:week|month|year)|"
    r"(?:at|around) (?:(?:breakfast|lunch|dinner|tea|bed) ?time|sunrise|sunset|dawn|dusk))"
)
_AT = r"(?:(?:at|for|by|until|till) )?(?:(?:about|around|exactly|like) )?"
_AFTER_LENGTH = r" (?:from now|from|time|long|or so)"
# Each is a kind of part, the words that may lead into it, and the part. The earlier ones win.
_PARTS = (
    (
        "other_repeat",
        "",
        rf"(?!{_EVERY} week (?:on )?{_DAYS}|weekly (?:on )?{_DAYS}){_OTHER_REPEAT}",
    ),
    ("repeat", r"(?:(?:on|for|at) )?(?:(?<=on )the |(?<=at )the )?(?<!this )(?<!next )", _REPEAT),
    ("day", r"(?:(?:on|for|by) )?", DAY),
    ("clock", _AT, rf"{CLOCK}(?: sharp)?"),
    (
        "length",
        r"(?:(?:in|for|after|of|with|within) )?(?:(?:about|around|exactly|like) )?",
        rf"{DURATION}(?:{_AFTER_LENGTH})?",
    ),
    ("period", r"(?:(?:for|in|at) )?", rf"(?:(?<=in )the |(?<=for )the |(?<=at )){_PERIOD}|[ap] m"),
    ("vague", r"(?:for )?", _VAGUE),
    ("bare_clock", _AT, BARE_CLOCK),
)


@dataclass(frozen=True)
class Part:
    """`start` and `end` take in its `lead`, such as "at"."""

    kind: str
    lead: str
    words: str
    start: int
    end: int


@cache
def _compiled() -> list[tuple[str, re.Pattern[str]]]:
    return [(kind, re.compile(rf"(?<!\S)({lead})({part})(?!\S)")) for kind, lead, part in _PARTS]


@lru_cache(maxsize=64)
def find_parts(words: str) -> tuple[Part, ...]:
    """In the order said. Any number that could be an hour counts as a `bare_clock`."""
    parts: list[Part] = []
    for kind, pattern in _compiled():
        for found in pattern.finditer(words):
            start, end = found.span()
            parts.append(Part(kind, found[1].strip(), found[2], start, end))
            words = words[:start] + MARK * (end - start) + words[end:]
    return tuple(sorted(parts, key=lambda part: part.start))


def marked(words: str, parts: Iterable[Part]) -> str:
    """The words with `MARK` in place of each part."""
    for part in sorted(parts, key=lambda part: -part.start):
        words = words[: part.start] + MARK + words[part.end :]
    return words


def is_all_when(words: str) -> bool:
    parts = find_parts(words)
    return bool(parts) and set(marked(words, parts).split()) <= {MARK, "and", "am", "pm", "the"}


@dataclass(frozen=True)
class When:
    """What some parts say together. `period` is "am", "pm" or "night".

    It `is_unclear` if they contradict each other or cannot be read, and then holds nothing else.
    """

    seconds: int | None = None
    clock: ClockTime | None = None
    period: str | None = None
    day: date | None = None
    day_words: str = ""
    repeat: tuple[str, ...] = ()
    is_unclear: bool = False
    repeats_otherwise: bool = False

    def __bool__(self) -> bool:
        return self != When()


def read_when(parts: Sequence[Part], now: datetime) -> When:
    by_kind: dict[str, list[str]] = {}
    for part in parts:
        by_kind.setdefault(part.kind.removeprefix("bare_"), []).append(part.words)
    if "other_repeat" in by_kind:
        return When(repeats_otherwise=True)
    unclear = When(is_unclear=True)
    kinds = set(by_kind) - {"vague"} if by_kind.get("vague") == ["later"] else set(by_kind)
    if "vague" in kinds or {"day", "repeat"} <= kinds or ("length" in kinds and len(kinds) > 1):
        return unclear
    if len(by_kind.get("clock", ())) > 1 or len(by_kind.get("length", ())) > 1:
        return unclear
    if "length" in kinds:
        seconds = read_duration(re.sub(f"{_AFTER_LENGTH}$", "", by_kind["length"][0]))
        return unclear if seconds is None else When(seconds=seconds)

    others = " ".join(part.words for part in parts if not part.kind.endswith("clock"))
    days = {read_day_part(words, now.date()) for words in by_kind.get("day", ())}
    clock = read_clock(by_kind["clock"][0]) if "clock" in kinds else None
    repeat = read_repeat(" ".join(by_kind.get("repeat", ())))
    if None in days or len(days) > 1 or ("clock" in kinds and not clock):
        return unclear
    if "repeat" in kinds and not repeat:
        return unclear
    period = part_of_day(f"{others} {' '.join(by_kind.get('clock', ()))}")
    day_words = " ".join(by_kind.get("day", ()))
    day = days.pop() if days else None
    return When(None, clock and clock.within(period), period, day, day_words, repeat)


def settled(when: When, now: datetime, is_for_waking: bool) -> When:
    """Takes the day as people mean it around midnight, and when it names today's weekday."""
    clock, day, words = when.clock, when.day, when.day_words
    if day is None:
        return when
    is_small_hours = bool(clock and not clock.is_either and clock.at < time(5))
    is_night = part_of_day(words) == "night" or bool(clock and clock.at == time(0))
    if is_small_hours and is_night and not (day == now.date() and clock and now.time() < clock.at):
        day += timedelta(1)
    elif words.startswith("tomorrow") and is_for_waking and now.hour < 4:
        # To someone who has not yet slept, tomorrow morning is the coming one.
        is_coming = now.time() < clock.at < time(12) if clock else when.period in (None, "am")
        day -= timedelta(is_coming)
    elif day == now.date() and re.fullmatch(rf"{WEEKDAY}(?: \w+)?", words):
        is_ahead = clock and now.time() < clock.choices[0 if is_for_waking else -1]
        day += timedelta(0 if is_ahead else 7)
    return replace(when, day=day)


def read_day_part(words: str, today: date) -> date | None:
    """The day in words that `DAY` matches."""
    words = re.sub(rf" {_PERIOD}s?$| from$|(?<=day|row|ght)s\b", "", words).replace(" - ", "-")
    words = re.sub(r"^(?!in )(.*) from now$", r"in \1", words)
    return today if words == "this" else read_day(words, today)


def read_repeat(words: str) -> tuple[str, ...]:
    """The days of the week in words such as "weekdays except Friday"."""
    wanted, *unwanted = re.split(r" (?:except|but|apart from) ", words)
    days = _days_in(wanted) or set(range(7) if words else ())
    return tuple(WEEKDAYS[day] for day in sorted(days - _days_in(" ".join(unwanted))))


def _days_in(words: str) -> set[int]:
    days: set[int] = set()
    if re.search(r"(?:week|work) ?(?:day|night)|during the week", words):
        days |= {0, 1, 2, 3, 4}
    if "weekend" in words:
        days |= {5, 6}
    names, last = [name[:3] for name in WEEKDAYS], None
    for to, name in re.findall(
        rf"(to |through |thru |till )?\b({WEEKDAY}|{_SHORT_DAY})s?\b", words
    ):
        day = names.index(name[:3])
        span = (day - last) % 7 if to and last is not None else 0
        days |= {(day - back) % 7 for back in range(span + 1)}
        last = day
    return days
