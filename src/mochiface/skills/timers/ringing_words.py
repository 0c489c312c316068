"""Reads what is said to a robot that rings or has rung: stop, snooze, and what was missed."""

import re

from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments
from mochiface.skills.heard import Heard
from mochiface.skills.timers.choosing import choose
from mochiface.skills.timers.managing_words import (
    ASKING,
    DENIAL,
)
from mochiface.skills.timers.service import Timers
from mochiface.skills.timers.setting_words import (
    ALARM,
    REMINDER,
    TIMER,
    answered_when,
    local_now,
)
from mochiface.skills.timers.when import find_parts, marked, read_when

RINGER = rf"(?:{TIMER}|{ALARM}|{REMINDER}|ringing|beeping|noise|sound)"


def read_stop(heard: Heard, context: Context) -> Arguments | None:
    """While something rings, "turn off the alarm" must not cancel tomorrow's."""
    timers = context.service(Timers)
    ringing, now, named = timers.ringing(), timers.now(), heard.groups.get("named")
    if named:
        ringing = ringing or ([] if "cancel" in heard.words else timers.just_stopped())
        others = re.search(r"\b(?:all|both)\b", named) or re.match(r"cancel .*s$", heard.words)
        named = re.sub(RINGER, "", named)
        is_another = any(part.kind == "day" for part in find_parts(named))
        return {} if choose(ringing, named, now).entries and not (others or is_another) else None
    return {} if heard.is_pattern and (ringing or _is_dismissal(heard, timers)) else None


def _is_dismissal(heard: Heard, timers: Timers) -> bool:
    return bool(
        timers.missed.entries(timers.now()) and re.match("stop|dismiss|got it", heard.words)
    )


def read_missed(heard: Heard, context: Context) -> Arguments | None:
    timers = context.service(Timers)
    return {} if re.search(RINGER, heard.words) or timers.missed.entries(timers.now()) else None


def read_snooze(heard: Heard, context: Context) -> Arguments | None:
    timers = context.service(Timers)
    if heard.asked:
        seconds = answered_when(heard, context).seconds
        return None if seconds is None else {"seconds": seconds}
    if not re.search(r"\bsnooze\b", heard.words):
        is_ringing = timers.ringing() or timers.just_stopped()
        if not (is_ringing and heard.is_pattern):
            return None
    elif re.search(f"{ASKING}|{DENIAL}", heard.words):
        return None
    parts = find_parts(heard.words)
    when = read_when(parts, local_now(context))
    if when.seconds is not None:
        return {"seconds": when.seconds}
    if bare := re.search(r"\bsnooze(?: it)?(?: for)? (\d\d?)$", heard.words):
        return {"seconds": int(bare[1]) * 60}
    is_plain = all(part.kind == "vague" for part in parts)
    return (
        {} if is_plain and not re.search(r"\d", marked(heard.words, parts)) else {"seconds": None}
    )
