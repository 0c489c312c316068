"""Runs of days, such as "next week", "for three days" and "until Monday"."""

import re
from datetime import date, timedelta

from mochiface.skills.timers.when import DAY, MARK, find_parts, marked, read_day_part

DAY_RANGE = (
    r"\b(?:(?P<week>this|next|the rest of the) week|"
    r"for (?:the next |another |an? )?(?:(?P<count>\d{1,3}|couple)(?: of)? )?"
    r"(?P<unit>day|week|fortnight|month)s?(?!s? from\b)|"
    rf"(?:until|till) (?P<end>next week|{DAY}))(?!\S)"
)
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14, "month": 30}
_MOST_DAYS = 366


def days_in_range(found: re.Match[str], today: date, first: date) -> list[date]:
    """The days from `first` on in a match of `DAY_RANGE`. "Until Monday" leaves Monday out."""
    next_monday = today + timedelta(7 - today.weekday())
    if found["week"] == "next":
        first, count = next_monday, 7
    elif found["unit"]:
        count = int((found["count"] or "1").replace("couple", "2")) * _DAYS_IN[found["unit"]]
    elif found["end"] in (None, "next week"):
        count = (next_monday - first).days
    else:
        end = read_day_part(found["end"], today)
        # On a Monday, "until Monday" is a week.
        count = ((end + timedelta(7 * (end == today)) if end else first) - first).days
    return [first + timedelta(ahead) for ahead in range(min(count, _MOST_DAYS))] or [today]


def is_repeat_with_end(words: str) -> bool:
    """True of "at 8 every day for a week", but not of "every Monday to plan food for a week"."""
    if not (found := re.search(DAY_RANGE, words)):
        return False
    words = f"{words[: found.start()]}#{words[found.end() :]}"
    parts = find_parts(words)
    kinds = {part.kind.removeprefix("bare_") for part in parts}
    repeats = "repeat" in kinds or ("clock" in kinds and found[0].startswith("for the next"))
    return repeats and bool(re.search(f"{MARK} #|# {MARK}", marked(words, parts)))
