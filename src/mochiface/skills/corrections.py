"""Reads a request whose speaker changes their mind, as in "wake me at six, no, at seven"."""

import re

from mochiface.skills.spoken_days import WEEKDAY
from mochiface.skills.spoken_numbers import NUMBER_WORD
from mochiface.skills.spoken_times import UNIT

_MOST_CHANGES = 5
_PAUSE = r"(?:[,.!?…]+ ?| [-–—] |—)"
_SORRY = r"(?:no+|wait|sorry|actually|oops|i meant?|make (?:it|that)|or rather|scratch that)"
_CHANGE = re.compile(
    rf"(?:{_PAUSE}|,? (?=no,? wait|i mean))(?:{_SORRY}[,.!]* )+(?!{_SORRY}\b)", re.IGNORECASE
)
_WITHDRAWAL = re.compile(
    rf"(?:{_PAUSE}| (?=no |actually ))(?:{_SORRY}[,.!]* )*"
    r"(?:never ?mind|forget (?:it|that)|(?:scratch|cancel) that)\W*$",
    re.IGNORECASE,
)
_FIGURE = rf"(?:\d+(?:[:.]\d+)?|{NUMBER_WORD})"
_MEASURE = rf"(?:(?: |(?<=\d))(?:%|[ap]\.m\.|(?:{UNIT}|percent|[ap]m|o['’]?clock)\b))"
_PART = rf"(?:{_FIGURE}{_MEASURE}?|(?:half )?an hour|half past|quarter (?:past|to))"
_VALUE = re.compile(
    r"(?:\b(?P<link>at|in|for|to|on|by) )?"
    rf"\b(?P<value>(?P<day>today|tonight|tomorrow|{WEEKDAY})|"
    rf"{_PART}(?:[ -](?:and )?{_PART})*)(?!\w)",
    re.IGNORECASE,
)


def withdrawn_in(text: str) -> str:
    """What came before a closing "never mind", or ""."""
    return text[: found.start()] if (found := _WITHDRAWAL.search(text)) else ""


def correction_in(text: str) -> tuple[str, str] | None:
    """What was said first, and what is now meant. That may be no request at all."""
    first, *changes = _CHANGE.split(text, _MOST_CHANGES)
    meant: str | None = first
    for change in changes:
        meant = meant and _changed(meant, change)
    return (first, meant) if changes and meant else None


def _changed(first: str, second: str) -> str | None:
    """A value alone replaces the one of its kind. None if there are several, or none."""
    new = _VALUE.match(second)
    if not (new and re.fullmatch(r"\W*(?:please\W*)?", second[new.end() :])):
        return second
    olds = [each for each in _VALUE.finditer(first) if bool(each["day"]) == bool(new["day"])]
    olds = [each for each in olds if new["link"] and each["link"] == new["link"]] or olds
    if len(olds) != 1:
        return None
    [old], value = olds, new["value"]
    # After "ten minutes", a bare "fifteen" is in minutes too.
    measures = re.findall(_MEASURE, old["value"], re.IGNORECASE)
    if len(measures) == 1 and not re.search(f"{_MEASURE}|hour", value, re.IGNORECASE):
        value += measures[0]
    if link := new["link"] or (not new["day"] and old["link"]):
        value = f"{link} {value}"
    return first[: old.start()] + value + first[old.end() :]
