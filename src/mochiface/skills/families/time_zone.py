"""How the clocks of two places compare."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from mochiface.packs.wordings import phrase
from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.families.time import PLAIN, WHAT, place_in
from mochiface.skills.heard import Heard
from mochiface.skills.local_time import (
    PlaceName,
    TimeOfDay,
    clock_in,
    in_zone,
    name_of,
    now_here,
    say_time,
    with_caveat,
    with_place,
    zone_of,
)
from mochiface.skills.rounding import in_brief
from mochiface.skills.spoken_places import (
    HERE,
    place_named,
)
from mochiface.skills.spoken_times import (
    BARE_CLOCK,
    CLOCK,
    say_duration,
)
from mochiface.skills.time_zones import known_zone

_ZONE = r"time ?zones?"
# With no AM or PM, "8" is taken for the morning and "7" for the evening.
_EARLIEST_HOUR = 8


def _read_places(heard: Heard, _: Context) -> Arguments | None:
    arguments: Arguments = {}
    for name, words in heard.groups.items():
        name, words = name.rstrip("_"), re.sub(r"^in | time$", "", words)
        if name == "at":
            arguments[name] = words
        elif not re.fullmatch(rf"{HERE}|us|me|my|our|(?:my )?local|my {_ZONE}", words):
            if not (place := place_named(heard, words)):
                return None
            arguments[name] = place
    places = [words for name, words in arguments.items() if name != "at"]
    # "5 to 10 miles in km" has the form of a time in a place.
    is_surely_a_time = re.search(r"[ap] ?m\b|:|noon|night|clock", arguments.get("at", ":"))
    return arguments if places and (is_surely_a_time or all(map(known_zone, places))) else None


@skill(
    examples=["what is 3 pm in London in Tokyo"],
    patterns=[
        rf"(?:if|when) (?:its|it is) (?P<at>{CLOCK}|{BARE_CLOCK})(?: (?P<source>.+?))? "
        r"(?:what time is it|what time will it be|whats the time) (?P<target>.+)",
        rf"what time (?:is it|will it be) (?P<target>.+?) (?:when its|when it is|if its|at) "
        rf"(?P<at>{CLOCK}|{BARE_CLOCK})(?: (?P<source>.+))?",
        rf"(?:(?:convert|whats|what is|what time is|when is) )?(?P<at>{CLOCK})"
        r"(?: (?P<source>.+?))? (?:(?:in|to|for) (?P<target>.+)|here)",
    ],
    needs=CLOCK,
    read=_read_places,
)
def time_convert(
    context: Context, at: TimeOfDay, source: PlaceName = "", target: PlaceName = ""
) -> Result:
    """Says what a time of day in one place is in another, today."""
    now, clock = now_here(context), clock_in(context, at)
    zones = [zone_of(context, place) if place else None for place in (source, target)]
    likely = clock.choices[0 if clock.at.hour >= _EARLIEST_HOUR else -1]
    start = datetime.combine(in_zone(now, zones[0]).date(), likely)
    start = start.replace(tzinfo=ZoneInfo(zones[0].key)) if zones[0] else start.astimezone()
    end = in_zone(start, zones[1])
    there = with_place(say_time(context, end.time()), zones[1])
    if end.date() != start.date():
        key = "clock.next_day" if end.date() > start.date() else "clock.day_before"
        there = phrase(key, time=there)
    here = with_place(say_time(context, start.time()), zones[0])
    text = context.say("time.equals", time=here, other=there)
    return Result(with_caveat(context, text, *zones), note=say_time(context, end.time()))


def _read_zone(heard: Heard, context: Context) -> Arguments | None:
    if heard.groups:
        arguments = _read_places(heard, context)
        return (
            {"place": arguments["other"]} if arguments and "place" not in arguments else arguments
        )
    words = re.sub(
        rf" (?:in|use|uses|located in|falls? (?:in|under))$|\b{_ZONE}\b", "", heard.words
    )
    place, rest = place_in(heard, re.sub(r"\b(?:for|of)\b", "in", words)) or ("", "?")
    if not PLAIN.fullmatch(re.sub(r"\b(?:which|my|our|used|name)\b ?", "", rest)):
        return None
    return {"place": place} if place else {}


@skill(
    examples=["what is the time difference to Tokyo"],
    patterns=[
        rf"(?:{WHAT} )?(?:the )?time difference between (?P<place>.+) and (?P<other>.+)",
        rf"(?:{WHAT} )?(?:the )?(?:time difference (?:to|with|in)|{_ZONE} (?:in|of|for)) "
        r"(?P<place>.+)",
        r"how (?:many hours|far) (?:ahead|behind)(?: or behind)?(?:(?: of)? (?P<other>.+?))? is "
        r"(?P<place>.+?)(?: (?:from|of|than) (?P<other_>.+))?",
        rf"(?:what|which) {_ZONE} (?:am i|are we|are you|is this)(?: in)?|whats (?:my|the) {_ZONE}",
        rf"(?:what|which) {_ZONE} (?:is|does) (?P<place>.+?)(?: in| use)?",
    ],
    needs=rf"{_ZONE}|time difference",
    read=_read_zone,
)
def time_zone(context: Context, place: PlaceName = "", other: PlaceName = "") -> Result:
    """Says a place's time zone, and how far its clocks are ahead of those in `other`."""
    now = now_here(context)
    zone, base = (zone_of(context, each) if each else None for each in (place, other))
    there = in_zone(now, zone)
    if not zone and not base:
        name = str(there.tzname())
        if there.utcoffset():
            offset, _ = _compared(there, now.astimezone(UTC), phrase("zone.utc"))
            name = phrase("zone.with_offset", zone=name, offset=offset)
        return Result(context.say("time.zone", zone=name), note=there.tzname())
    name = name_of(zone) or phrase("zone.this_place")
    # Zones with no abbreviation in common use are named by their offset, as in "+04".
    if not other and str(there.tzname()).isalpha():
        name = phrase("zone.named", place=name, zone=there.tzname())
    offset, note = _compared(there, in_zone(now, base), name_of(base) or phrase("zone.here"))
    text = context.say("time.difference", place=name, offset=offset)
    return Result(with_caveat(context, text, zone, base), note=note)


def _compared(one: datetime, other: datetime, other_name: str) -> tuple[str, str]:
    """To say and to show, as in "9 hours ahead of London" and "9 hours ahead"."""
    seconds = (one.replace(tzinfo=None) - other.replace(tzinfo=None)).total_seconds()
    way = "ahead" if seconds > 0 else "behind" if seconds else "same"
    duration = say_duration(abs(seconds))
    said = phrase(f"zone.{way}", duration=duration, other=other_name)
    return said, phrase(f"zone_note.{way}", duration=in_brief(duration))
