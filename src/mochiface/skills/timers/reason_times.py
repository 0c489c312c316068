"""What the time in a reason, such as "my flight is at 9 am on Friday", tells of a request's."""

import re
from collections.abc import Sequence

from mochiface.skills.spoken_times import ClockTime, part_of_day, read_clock
from mochiface.skills.timers.day_ranges import DAY_RANGE, FOR_GOOD, FROM, with_from
from mochiface.skills.timers.when import DAY, Part, find_parts

_PAST = (
    r"\b(?:was|were|had|did|didnt|went|woke|got|slept|overslept|quit|lost|left|last|"
    r"(?:i|we) \w+[^e]ed)\b"
)
_AHEAD = (
    r"\b(?:im|am|is|are|will|ive|tomorrow|tonight|next|this|until|till|to \w+day|off|away|"
    r"holiday|vacation|booked)\b"
)


def has_when(words: str) -> bool:
    return bool(find_parts(words) or re.search(DAY_RANGE, _as_run_of_days(words)))


def days_meant(reason: str, request: str, *, is_new: bool) -> str:
    """The reason's words for its days, or "" if they are past or the request has its own."""
    parts = find_parts(request)
    if re.search(DAY_RANGE, request) and (start := re.search(rf"\b{FROM} {DAY}$", reason)):
        return start[0]
    if _days(parts) or re.search(f"{DAY_RANGE}|{FOR_GOOD}", request):
        return ""
    if re.search(_PAST, reason) and not re.search(_AHEAD, reason):
        return ""
    if is_new and any(part.kind == "length" for part in parts):
        return ""
    if not is_new and (day_range := re.search(DAY_RANGE, _as_run_of_days(reason))):
        return day_range[0]
    # "I am tired today, so wake me at 9" may well be for tomorrow.
    days = [part for part in _days(find_parts(reason)) if not (is_new and part.words == "today")]
    if not is_new and days and re.search(r"\b(?:back|return\w*)\b", reason):
        return f"until {days[0].words}"
    return " and ".join(f"{part.lead} {part.words}".strip() for part in days)


def half_meant(reason: str, request: str) -> str:
    """Words for the half of the day that brings the request's hour nearest to the reason's."""
    given, wanted = _clock_in(reason), _clock_in(request)
    if not (given and wanted and wanted.is_either) or given.is_either:
        return ""
    nearest = min(wanted.choices, key=lambda each: abs(each.hour - given.at.hour))
    return "in the morning" if nearest.hour < 12 else "in the afternoon"


def _as_run_of_days(words: str) -> str:
    """Puts "three days off" and "away tomorrow to Monday" as `DAY_RANGE` has them."""
    words = with_from(words)
    if _days(find_parts(words)):
        return words
    words = words.replace("the week off", "this week")
    return re.sub(r"\b((?:\d+|a) (?:day|week|fortnight|month)s?) off\b", r"for \1", words)


def _days(parts: Sequence[Part]) -> list[Part]:
    return [part for part in parts if part.kind in ("day", "repeat", "vague")]


def _clock_in(words: str) -> ClockTime | None:
    clocks = (read_clock(part.words) for part in find_parts(words) if part.kind.endswith("clock"))
    clock = next(clocks, None)
    return clock and clock.within(part_of_day(words))
