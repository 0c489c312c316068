"""Reads lengths of time and times of day from `Heard.words`, and says them back."""

import re
from dataclasses import dataclass
from datetime import time
from fractions import Fraction

from mochiface.packs.wordings import phrase
from mochiface.skills.context import listed
from mochiface.skills.rounding import counted
from mochiface.skills.spoken_numbers import NUMBER, read_number

_UNITS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
UNIT = r"(?:days?|hours?|hrs?|minutes?|mins?|seconds?|secs?)"
_SOME = r"(?:an? )?(?:half|quarter)(?: of)?(?: an?)?|(?:a )?couple(?: of)?|an?|another"
_COUNT = rf"(?:{NUMBER}(?: (?:of )?an?)?|{_SOME})"
_AMOUNT = (
    rf"(?:{_COUNT} (?:more |extra )?{UNIT}|(?<=for )hour(?= and 1/2)|"
    r"\d+(?:\.\d+)? [hms](?:\d+[ms]?)*)"
    r"(?: and (?:1/2|1/4|3/4|half)(?! (?:of )?(?:an? )?(?:hour|minute)))?"
)
# The 30 of "1 hour 30", but not the 3 of "10 minutes 3 eggs".
_REMAINDER = r"(?: (?:and )?[1-5]?\d(?=$| (?:timer|countdown|for|to|called|from|that|about)\b))?"
DURATION = (
    rf"(?!a second (?:timer|alarm|reminder|1)\b){_AMOUNT}(?: (?:and )?{_AMOUNT})*{_REMAINDER}"
)

_HOUR = r"(?:2[0-4]|[01]?\d)"
_HALF = r"(?:[ap] ?m|in the (?:morning|afternoon|evening|night)|at night)"
_NAMED = r"(?:noon|midday|midnight)"
_SIGNS = {
    "am": r"\b(?:a m|(?<!\bi )am)\b|morning",
    "pm": r"\bp ?m\b|afternoon|evening",
    "night": "(?<!fort)night",
}
_OFFSET = (
    r"(?:(?:(?:a )?quarter|1/4|half|[12]?\d(?: min(?:ute)?s?)?) (?:past|after)|half|"
    r"(?:(?:a )?quarter|1/4|5|10|20|25|[12]?\d min(?:ute)?s?) (?:to|till?|before)|quarter of)"
)
_MINUTES = r"(?:[:.][0-5]\d| [0-5]\d| (?:oh?|0) \d)"
_NO_UNIT = rf"(?! (?:more )?{UNIT}\b)"
# Can only be a time of day.
CLOCK = (
    rf"(?:{_OFFSET} (?:1[0-2]|[1-9]|{_NAMED}){_NO_UNIT}(?: o ?clock)?"
    rf"(?: {_HALF})?|(?:12 )?{_NAMED}|"
    rf"{_HOUR}(?:{_MINUTES}|[0-5]\d)?(?: o ?clock)? {_HALF}|{_HOUR}(?::00)? o ?clock|"
    rf"{_HOUR}:[0-5]\d(?: hours)?{_NO_UNIT}|(?:oh [1-9]|[012]\d)[0-5]\d hours)"
)
# A time of day only where one is expected, as after "at".
BARE_CLOCK = rf"(?:oh )?{_HOUR}(?:{_MINUTES}|[0-5]\d)?{_NO_UNIT}"
CLOCK_TEXT = r"^(?:(?:[01]?\d|2[0-3]):[0-5]\d|(?:1[0-2]|[1-9]):[0-5]\d am or pm|am|pm)$"


def read_duration(words: str) -> int | None:
    """The seconds in words that `DURATION` matches. None if they can be read in two ways."""
    words = re.sub(r"(?<=\b[hms])(?=\d)|(?<=\d)(?=[ms])|(?<=\d[ms])(?=\d)", " ", words)
    words = re.sub(r"\b(?:more|extra|of) ", "", re.sub("^hour", "1 hour", words))
    total, last_unit = Fraction(), None
    for found in re.finditer(rf"({_COUNT})(?: ({UNIT}|[hms])\b)?", re.sub(r"\band ", "", words)):
        count = _count(found[1])
        unit = _UNITS[found[2][0]] if found[2] else None
        # "1.30 hours" may be meant as an hour and thirty minutes.
        if count is None or re.search(r"\.(?:[1-5]0|15|45)$", found[1]):
            return None
        if unit is None and last_unit:
            unit = last_unit if count < 1 else {3600: 60, 60: 1}.get(last_unit)
        elif unit and last_unit and unit >= last_unit and count >= 1:
            return None
        if unit is None:
            return None
        total, last_unit = total + count * unit, unit
    return round(total)


def _count(words: str) -> Fraction | None:
    for word, count in (("half", Fraction(1, 2)), ("quarter", Fraction(1, 4)), ("couple", 2)):
        if word in words:
            return Fraction(count)
    number = re.match(NUMBER, words)
    return read_number(number[0]) if number else Fraction(1)


def say_duration(seconds: float, *, as_adjective: bool = False) -> str:
    """Such as "1 hour and 30 minutes", or "1 hour 30 minute" before "timer"."""
    parts, rest = [], round(seconds)
    for name in ("day", "hour", "minute", "second"):
        count, rest = divmod(rest, _UNITS[name[0]])
        if count:
            key = f"duration_before_noun.{name}" if as_adjective else f"duration.{name}"
            parts.append(counted(key, count))
    return (" ".join(parts) if as_adjective else listed(parts)) or counted("duration.second", 0)


@dataclass(frozen=True)
class ClockTime:
    """A time of day as far as it was said. With `is_either`, it may also be twelve hours later."""

    at: time
    is_either: bool = False

    @property
    def choices(self) -> list[time]:
        later = [self.at.replace(hour=self.at.hour + 12)] if self.is_either else []
        return [self.at, *later]

    def within(self, part_of_day: str | None) -> "ClockTime":
        """Settles it by "am", "pm" or "night"."""
        if not (self.is_either and part_of_day):
            return self
        is_pm = part_of_day == "pm" or (part_of_day == "night" and self.at.hour >= 5)
        return ClockTime(self.choices[is_pm])

    def __str__(self) -> str:
        """As `CLOCK_TEXT` has it."""
        if self.is_either:
            return f"{self.at.hour or 12}:{self.at.minute:02} am or pm"
        return f"{self.at:%H:%M}"

    @classmethod
    def from_text(cls, text: str) -> "ClockTime":
        hour, minute = map(int, text.split()[0].split(":"))
        is_either = text.endswith("am or pm")
        return cls(time(hour % 12 if is_either else hour, minute), is_either)


def part_of_day(words: str) -> str | None:
    """ "am", "pm" or "night", if the words say."""
    return next((part for part, sign in _SIGNS.items() if re.search(sign, words)), None)


def read_clock(words: str) -> ClockTime | None:
    """The time in words that `CLOCK` or `BARE_CLOCK` matches. None for one such as "19 am"."""
    offset = 0
    if found := re.match(f"{_OFFSET} ", words):
        count = _count(found[0]) or Fraction()
        offset = int(count * 60 if count < 1 else count)
        offset *= -1 if re.search(r"(?:to|till?|before|of) $", found[0]) else 1
        words = words[found.end() :]
    if named := re.search(rf"\b{_NAMED}", words):
        return _shifted(ClockTime(time(0 if named[0] == "midnight" else 12)), offset)
    figures = re.sub(r"\b(?:oh?|0) (?=\d)", "0", words)
    digits = "".join(re.findall(r"\d", figures))
    hour_digits, minute = (digits[:-2], int(digits[-2:])) if len(digits) > 2 else (digits, 0)
    hour, part = int(hour_digits), part_of_day(words)
    if hour > 24 or (hour > 12 and part == "am") or (hour == 0 and part == "pm"):
        return None
    is_either = 1 <= hour <= 12 and hour_digits[0] != "0" and "hours" not in words
    is_either = is_either or (1 <= hour <= 12 and part is not None)
    clock = ClockTime(time(hour % (12 if is_either else 24), minute), is_either)
    if offset < 0 and hour == 12 and part and not re.search(r"\b[ap] ?m\b", words):
        # "Ten to twelve in the morning" is before noon, though "twelve in the morning" is midnight.
        return _shifted(clock, offset).within(part)
    return _shifted(clock.within(part), offset)


def _shifted(clock: ClockTime, minutes: int) -> ClockTime:
    total = (clock.at.hour * 60 + clock.at.minute + minutes) % (720 if clock.is_either else 1440)
    return ClockTime(time(*divmod(total, 60)), clock.is_either)


def say_clock(at: time) -> str:
    """Such as "7 AM", "6:30 PM" or "noon"."""
    if at.minute == 0 and at.hour % 12 == 0:
        return phrase("clock.noon" if at.hour else "clock.midnight")
    minutes = f":{at.minute:02}" if at.minute else ""
    return phrase("clock.am" if at.hour < 12 else "clock.pm", time=f"{at.hour % 12 or 12}{minutes}")
