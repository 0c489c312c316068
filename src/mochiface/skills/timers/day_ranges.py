"""Runs of days, such as "next week", "for three days" and "from Friday until Monday"."""

import re
from datetime import date, timedelta

from mochiface.skills.spoken_days import WEEKDAY
from mochiface.skills.timers.when import DAY, MARK, find_parts, marked, read_day_part

FROM = r"(?:from|between|(?:starting|beginning)(?: on| from)?)"
DAY_RANGE = (
    rf"\b(?:{FROM} (?P<start>{DAY}) )?(?:(?P<week>this|next|the rest of the) week|"
    r"for (?:the next |another |an? )?(?:(?P<count>\d{1,3}|couple)(?: of)? )?"
    r"(?P<unit>day|week|fortnight|month)s?(?!s? from (?:now|today))|"
    rf"(?:until|till) (?P<end>next week|{DAY})|(?(start)(?:to|through|and) (?P<last>{DAY})|(?!)))"
    rf"(?: {FROM} (?P<start_after>{DAY}))?(?!\S)"
)
FOR_GOOD = r" (?:for good|for ?ever|permanently|completely|altogether)$"
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14, "month": 30}
_MOST_DAYS = 366


def with_from(words: str) -> str:
    """Puts "from" before "tomorrow to Monday", but not in "my Monday to Friday alarm"."""
    run = rf"(?!{WEEKDAY} (?:to|through) {WEEKDAY}){DAY} (?:to|through|until|till) {DAY}"
    return re.sub(rf"(?<!every )\b(?:(?:on|from) )?({run})", r"from \1", words, count=1)


def days_in_range(found: re.Match[str], today: date, first: date) -> list[date]:
    """The days from `first` on in a match of `DAY_RANGE`. "Until Monday" leaves Monday out."""
    next_monday = today + timedelta(7 - today.weekday())
    if start := found["start"] or found["start_after"]:
        first = max(first, read_day_part(start, today) or first)
    if found["week"] == "next":
        first, count = next_monday, 7
    elif found["unit"]:
        count = int((found["count"] or "1").replace("couple", "2")) * _DAYS_IN[found["unit"]]
    elif found["week"] or found["end"] == "next week":
        count = (next_monday - first).days
    else:
        words = found["end"] or found["last"]
        # A weekday is the first after the start. So on a Monday, "until Monday" is a week.
        after = (first if start else today) + timedelta(1)
        end = read_day_part(words, after if re.fullmatch(WEEKDAY, words) else today)
        count = ((end or first) - first).days + bool(found["last"])
    return [first + timedelta(ahead) for ahead in range(min(count, _MOST_DAYS))] or [today]


def is_repeat_with_end(words: str) -> bool:
    """True of "at 8 every day for a week", but not of "every Monday to plan food for a week"."""
    found = re.search(DAY_RANGE, words)
    # "From Monday to Friday" are days to repeat on.
    if not found or re.fullmatch(rf"\w+ {WEEKDAY} \w+ {WEEKDAY}", found[0]):
        return False
    words = f"{words[: found.start()]}#{words[found.end() :]}"
    parts = find_parts(words)
    kinds = {part.kind.removeprefix("bare_") for part in parts}
    repeats = "repeat" in kinds or ("clock" in kinds and found[0].startswith("for the next"))
    return repeats and bool(re.search(f"{MARK} #|# {MARK}", marked(words, parts)))
