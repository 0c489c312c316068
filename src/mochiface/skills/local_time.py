"""The date and time for skills, here and in other places. It is never guessed."""

import re
from datetime import datetime, time
from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import Field

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.wordings import phrase
from mochiface.skills.context import Context
from mochiface.skills.heard import words_of
from mochiface.skills.spoken_places import search_place, spoken_failures
from mochiface.skills.spoken_times import BARE_CLOCK, CLOCK, ClockTime, read_clock
from mochiface.skills.time_zones import Zone, known_zone

PlaceName = Annotated[str, Field(description="A town, state or country. Empty for here")]
TimeOfDay = Annotated[str, Field(description='A time of day, such as "15:00"')]


def now_here(context: Context) -> datetime:
    """By this machine's clock and zone. Raises what to say if the clock cannot be trusted."""
    if not context.runtime.clock.is_set or context.runtime.snapshot().time is None:
        raise MochifaceError(context.say("time.unknown"))
    return datetime.fromtimestamp(context.clock()).astimezone()


def zone_of(context: Context, place: str) -> Zone:
    """Only a place that is not well known is looked up on the network."""
    if zone := known_zone(place) or known_zone(place.rpartition("/")[2]):
        return zone
    with spoken_failures(context, place, "time.no_zone"):
        found, name = search_place(context, place)
    try:
        ZoneInfo(found.timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise MochifaceError(context.say("time.no_zone", place=place)) from None
    return Zone(name, found.timezone)


def with_caveat(context: Context, text: str, *zones: Zone | None) -> str:
    """Says first that a place has several zones, if one has."""
    several = (zone.name for zone in zones if zone and zone.city)
    return " ".join([*(context.say("time.several", place=name) for name in several), text])


def say_time(context: Context, at: time) -> str:
    """As the face shows it: "15:04" or "3:04 PM"."""
    if context.runtime.snapshot().settings["clock_hours"] == 24:
        return f"{at:%H:%M}"
    figures = f"{at.hour % 12 or 12}:{at.minute:02}"
    return phrase("clock.am" if at.hour < 12 else "clock.pm", time=figures)


def clock_in(context: Context, text: str) -> ClockTime:
    words = words_of(text)
    if not re.fullmatch(f"{CLOCK}|{BARE_CLOCK}", words) or not (clock := read_clock(words)):
        raise MochifaceError(context.say("time.unclear"))
    return clock


def in_zone(moment: datetime, zone: Zone | None) -> datetime:
    return moment.astimezone(ZoneInfo(zone.key) if zone else None)


def name_of(zone: Zone | None) -> str:
    return zone.city or zone.name if zone else ""


def with_place(what: str, zone: Zone | None) -> str:
    """As in "3 PM in Tokyo" and "3 PM here"."""
    return phrase("place.in" if zone else "place.here", what=what, place=name_of(zone))
