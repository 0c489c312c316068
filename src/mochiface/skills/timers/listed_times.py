"""Turns a request with a list of times, as in "wake me at 6 and 6:30", into one for each."""

import re
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from mochiface.skills.heard import words_of
from mochiface.skills.spoken_numbers import NUMBER
from mochiface.skills.spoken_times import DURATION, UNIT, part_of_day, read_clock, read_duration
from mochiface.skills.timers.reminder_words import PROMPT, REMIND
from mochiface.skills.timers.setting_words import ALARM, REMINDER, TIMER, WAKE
from mochiface.skills.timers.when import Part, find_parts, is_all_when

_MOST_TIMES = 10
_MOST_WORDS_IN_EACH = 10
_AND = r"(?:,? and|,) "
_ANOTHER = (
    rf"{_AND}(?:(?:(?:then|again|also|another|one) )*(?=for |at |in )|"
    rf"an? (?!half|quarter)(?=\S+[ -]{UNIT}))"
)
_JOINT = re.compile(f"{_ANOTHER}|{_AND}", re.IGNORECASE)
_PLURAL = re.compile(
    r"\b(?:(?:two|three|four|five|\d|some|a couple of) )?(timer|alarm|reminder)s\b(?:[,:]? one\b)?",
    re.IGNORECASE,
)
_SETTING = rf"\b(?:{TIMER}|{ALARM}|{WAKE}|{REMINDER}|{REMIND}|{PROMPT})\b"
_WORD = re.compile(r"[ap]\.m\.|[\w'’]+(?:[-:./]\w+)*", re.IGNORECASE)


@dataclass(frozen=True)
class _Time:
    """The three parts of "at 7 am on weekdays". `value` may be a length too."""

    lead: str
    value: str
    days: str

    def __str__(self) -> str:
        return " ".join(filter(None, (self.lead, self.value, self.days)))


def first_time_and_rest(text: str) -> tuple[str, str] | None:
    """The request with only its first time, and the same with all of the others."""
    if not (re.search(_SETTING, words_of(text)) and (span := _span_of_list(text))):
        return None
    times = _times_in(text[span])
    if not 1 < len(times) <= _MOST_TIMES:
        return None
    # "A timer for 30 minutes and 1 hour" may be one length.
    if len(_units(times)) > 1 and not (_PLURAL.search(text) or re.search(_ANOTHER, text[span])):
        return None
    first, *others = map(str, _completed(times))
    head, tail = _PLURAL.sub(r"a \1", text[: span.start]), text[span.stop :]
    return f"{head}{first}{tail}", f"{head}{' and '.join(others)}{tail}"


def _span_of_list(text: str) -> slice | None:
    for joint in islice(_JOINT.finditer(text), _MOST_TIMES):
        before = [*_WORD.finditer(text, 0, joint.start())][-_MOST_WORDS_IN_EACH:]
        after = [*islice(_WORD.finditer(text, joint.end()), _MOST_TIMES * _MOST_WORDS_IN_EACH)]
        starts = (each.start() for each in before)
        ends = (each.end() for each in reversed(after))
        start = next((at for at in starts if _read(text[at : joint.start()])), None)
        if start is None:
            continue
        for end in ends:
            if all(map(_parts_of, _JOINT.split(text[joint.end() : end]))):
                return slice(start, end)
    return None


def _times_in(text: str) -> list[_Time]:
    """There are none if one cannot be read."""
    groups: list[str] = []
    for piece in _JOINT.split(text):
        if groups and _goes_on(groups[-1], piece):
            groups[-1] += f" and {piece}"
        else:
            groups.append(piece)
    if groups[1:] and not _read(groups[-1]):
        groups[-2:] = [" ".join(groups[-2:])]
    times = [time for each in groups if (time := _read(each))]
    return times if len(times) == len(groups) else []


def _goes_on(before: str, piece: str) -> bool:
    """Whether they are of one time, as in "an hour and a half" or "Monday and Friday"."""
    length = re.fullmatch(rf"(?:for |in )?({DURATION})", words_of(f"{before} and {piece}"))
    if (length and read_duration(length[1])) or not _read(before):
        return True
    return not _read(piece) and not _is_time(_parts_of(before)[-1])


def _parts_of(text: str) -> tuple[Part, ...]:
    """There are none if the text says more than when."""
    words = words_of(text)
    # The 45 of "45 and 50 minutes" is no time by itself.
    if found := re.fullmatch(rf"(?:(for|in|at) )?({NUMBER})", words):
        return (Part("bare_clock", found[1] or "", found[2], 0, len(words)),)
    return find_parts(words) if is_all_when(words) and not words.endswith(("and", " the")) else ()


def _is_time(part: Part) -> bool:
    return part.kind in ("clock", "bare_clock", "length")


def _read(text: str) -> _Time | None:
    parts = _parts_of(text)
    if len(times := list(filter(_is_time, parts))) != 1:
        return None
    days = " ".join(f"{each.lead} {each.words}".strip() for each in parts if not _is_time(each))
    return _Time(times[0].lead, times[0].words, days)


def _completed(times: list[_Time]) -> list[_Time]:
    """What is said once holds for all, as do the last words of "6 and 7 am on Monday"."""
    days = {each.days for each in times} - {""}
    shared_days = days.pop() if len(days) == 1 else ""
    units = _units(times)
    half = "" if units else _shared_half(times)
    completed = []
    for each in times:
        if len(units) == 1 and re.fullmatch(NUMBER, each.value):
            each = replace(each, value=f"{each.value} {min(units)}")
        elif half and (clock := read_clock(each.value)) and clock.is_either:
            each = replace(each, value=f"{each.value} {half}")
        completed.append(_Time(each.lead or times[0].lead, each.value, each.days or shared_days))
    return completed


def _units(times: list[_Time]) -> set[str]:
    return {unit.removesuffix("s") for each in times for unit in re.findall(UNIT, each.value)}


def _shared_half(times: list[_Time]) -> str:
    """ "am" or "pm", but only if the times are then in order, as "9 and 5 pm" would not be."""
    halves = {half for each in times if (half := part_of_day(each.value))}
    if halves not in ({"am"}, {"pm"}):
        return ""
    half = halves.pop()
    clocks = [clock.within(half).at for each in times if (clock := read_clock(each.value))]
    return half if all(earlier < later for earlier, later in pairwise(clocks)) else ""
