"""The time of day, here and elsewhere."""

import re
from datetime import datetime, timedelta
from typing import Annotated

from pydantic import Field

from mochiface.packs.wordings import phrase
from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.heard import ASKING_WORDS, Heard
from mochiface.skills.local_time import (
    PlaceName,
    TimeOfDay,
    clock_in,
    in_zone,
    now_here,
    say_time,
    with_caveat,
    with_place,
    zone_of,
)
from mochiface.skills.rounding import in_brief
from mochiface.skills.spoken_days import say_weekday
from mochiface.skills.spoken_places import (
    FOLLOW_UP,
    HERE,
    place_followed_up,
    place_just_named,
    place_named,
    split_known_place,
)
from mochiface.skills.spoken_times import (
    BARE_CLOCK,
    CLOCK,
    DURATION,
    read_duration,
    say_duration,
)
from mochiface.skills.time_zones import Zone

_YEAR_MINUTES = 366 * 24 * 60

WHAT = r"(?:whats|what is|tell me|give me|say|check|do you (?:have|know)|(?:have you |you )?got)"
_KNOW = r"(?:(?:tell me|do you know|i (?:need|want) to know|i wonder|any idea) )?"
_NOW = r"(?: (?:right now|now|currently|at the moment|exactly|today))?"
_THE_TIME = (
    rf"(?:{_KNOW}what time (?:is it|it is|do you (?:have|make it))|{_KNOW}what the time is|"
    rf"(?:{WHAT} )?(?:the )?(?:(?:current|local|exact|right) )*time|how late is it)"
)
_IS_IT = (
    r"is it (?:still |already |past |after |before |nearly )?"
    rf"(?:{CLOCK}|morning|afternoon|evening|(?:day|night) ?time|night|am or pm)(?: yet)?"
)
# All that a plain question about the time may hold. "What time does it open" has more.
PLAIN = re.compile(
    rf"(?:(?:{ASKING_WORDS}|clocks|"
    r"whats?|is|it|its|the|time|times|of|day|current(?:ly)?|local|exact(?:ly)?|right|now|me|"
    r"tell|give|say|says|show|check|do|does|you|u|your|have|know|got|i|id|im|need|want|would|like|"
    r"to|how|late|early|clock|watch|hour|at|on|moment|present(?:ly)?|today|please|can|could|let|get|"
    r"any|idea|happen|wonder(?:ing)?|find|out|be|will|was|correct|this|read|make|over|there|for|"
    r"look|up|if|by|chance|mind|telling|a|an|am|curious|about|ask|may|we|are|us)(?: |$))*"
)


def place_in(heard: Heard, words: str) -> tuple[str, str] | None:
    """The place, or "" for here, and the other words. None if what follows "in" is no place."""
    words = " ".join(re.sub(rf"\b{HERE}\b", "", words).split())
    words = re.sub(r"^((?:over )?in .+?) ((?:what|whats|tell me|how) .+)", r"\2 \1", words)
    pattern = rf"\b(?:in|on(?= the \w+ coast)) (.+?)(?:{_NOW}| is it| it is| in)$"
    if found := re.search(pattern, words):
        place = place_named(heard, found[1])
        return (place, words[: found.start()]) if place else None
    return split_known_place(heard, words)


def _read(heard: Heard, context: Context) -> Arguments | None:
    if "follow_up" in heard.groups:
        place = place_followed_up(heard, heard.groups["follow_up"])
        last = context.just_asked("time")
        return last | {"place": place} if place and last is not None else None
    words, arguments = heard.words, dict[str, object]()
    if found := re.search(rf" in ({DURATION})(?: time)?| ({DURATION}) (from now|ago)", words):
        if (seconds := read_duration(found[1] or found[2])) is None:
            return None
        arguments["minutes_from_now"] = seconds / (-60 if found[3] == "ago" else 60)
        words = words.replace(found[0], "", 1)
    if re.fullmatch(r"(?:whats|what is) (?:an? )?\w+", words):
        return None  # "What is time?" is not about the clock.
    if not arguments and re.search(r"\btime (?:was it|will it be)\b", words):
        return None
    words = re.sub(f"^{_IS_IT}", "what time is it", words)
    place, rest = place_in(heard, words) or ("", "?")
    if not place and "there" in rest.split() and not (place := place_just_named(context)):
        return None
    if not PLAIN.fullmatch(rest) or not re.search("time|clock|hour|late", words):
        return None
    return arguments | ({"place": place} if place else {})


@skill(
    examples=["what time is it"],
    patterns=[
        rf"{_THE_TIME}{_NOW}(?: {HERE}| (?:over )?(?:there|(?:in|on) .+))?{_NOW}",
        rf"{_IS_IT}(?: in .+)?",
        FOLLOW_UP,
        rf"what time (?:will it be|was it|is it) .*{DURATION}.*",
        rf"(?:{WHAT} )?(?:the )?\w+(?: \w+)? time{_NOW}|in .+ what time is it",
    ],
    needs=r"\b(?:time|clock|hour|late)\b",
    read=_read,
)
def time(
    context: Context,
    place: PlaceName = "",
    minutes_from_now: Annotated[float, Field(ge=-_YEAR_MINUTES, le=_YEAR_MINUTES)] = 0,
) -> Result:
    """Says what time it is, here or in another place."""
    # A `clock` event may have set the face to a time that this machine does not have.
    if not place and not minutes_from_now and (shown := context.runtime.snapshot().time):
        return Result(context.say("time.is", time=shown), note=shown)
    now = now_here(context)
    zone = zone_of(context, place) if place else None
    then = in_zone(now + timedelta(minutes=minutes_from_now), zone)
    key = "is" if not minutes_from_now else "will_be" if minutes_from_now > 0 else "was"
    text = context.say(f"time.{key}", time=_said(context, then, zone, now))
    return Result(with_caveat(context, text, zone), note=say_time(context, then.time()))


@skill(
    examples=["how long until 5 pm"],
    patterns=[
        r"how (?:long|much (?:time|longer)|many (?:hours|minutes))(?: is it| is there| are there)?"
        rf"(?: left)? (?:until|till?|to|before) (?P<at>{CLOCK}|{BARE_CLOCK})"
    ],
    needs=CLOCK,
    read=lambda heard, _: dict(heard.groups) or None,
)
def time_until(context: Context, at: TimeOfDay) -> Result:
    """Says how long it is until a time of day."""
    now = now_here(context).replace(second=0, microsecond=0)
    moments = (
        datetime.combine(now.date() + timedelta(days), choice).astimezone()
        for days in (0, 1)
        for choice in clock_in(context, at).choices
    )
    then = next(moment for moment in moments if moment > now)
    wait = say_duration((then - now).total_seconds())
    text = context.say("time.until", duration=wait, time=say_time(context, then.time()))
    return Result(text, note=in_brief(wait))


def _said(context: Context, then: datetime, zone: Zone | None, now: datetime) -> str:
    """With the weekday if that is not today's, here."""
    said = say_time(context, then.time())
    if then.date() != now.date():
        said = phrase("clock.with_day", time=said, day=phrase("day.on", day=say_weekday(then)))
    return with_place(said, zone) if zone else said
