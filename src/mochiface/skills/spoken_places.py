"""Tells the names of places from other words, and finds the place that a name stands for."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from mochiface.core.model.errors import MochifaceError
from mochiface.runtime.regions import plain_name
from mochiface.skills.context import Context
from mochiface.skills.heard import Heard
from mochiface.skills.time_zones import known_zone

if TYPE_CHECKING:
    from mochiface.runtime.open_meteo import Place

HERE = (
    r"(?:(?:right |around |over |out |in )?here|(?:in|for|at) (?:my|our|this) "
    r"(?:area|town|city|location|neighbou?rhood|time ?zone)|where (?:i am|i live|we are)|locally)"
)
FOLLOW_UP = r"(?:and|(?:and )?(?:what|how) about) (?P<follow_up>.+)"
_NICKNAMES = {"la": "Los Angeles", "nyc": "New York", "new york city": "New York"}
_NICKNAMES |= {"vegas": "Las Vegas", "dc": "Washington DC", "rio": "Rio de Janeiro"}
_MOST_WORDS = 6
_NO_NAME = re.compile(
    r"\b(?:an?|my|our|your|his|her|their|this|that|these|there|it|its|i|im|me|you|we|us|they|is|"
    r"are|was|be|do|dont|not|to|for|if|or|when|what|with|about|please|thanks?|yes|yeah|sorry|stop|"
    r"never|nevermind|nothing|cancel|forget|tell|play|set|turn|say|some\w*|any\w*|every\w*|other|"
    r"another|general|total|detail|words|format|military|hours?|minutes?|seconds?|days?|weeks?|"
    r"months?|years?|morning|afternoon|evening|night|summer|winter|autumn|fall|future|past|"
    r"\w*room|kitchen|house|office|oven|fridge|car|bed|work|school|home|town|space|hell|"
    r"mars|venus|moon|sun|jupiter|english|spanish|french|german|italian|japanese|chinese)\b"
)


def place_named(heard: Heard, words: str) -> str | None:
    """The words as they were typed, if they could be a place. Only such words are ever sent out."""
    typed = heard.as_typed(words)
    if known_zone(words):
        return typed
    is_common_noun = words.startswith("the ") and typed[4:].islower()
    has_number = re.search(r"\d", words) and not re.fullmatch(r"\d{5}", words)
    if is_common_noun or has_number or len(words.split()) > _MOST_WORDS:
        return None
    # Capitals show that "White House" or "Sun Valley" is a name.
    is_name = " " in words and typed.istitle() and not heard.asked
    return typed if is_name or not _NO_NAME.search(words) else None


def split_known_place(heard: Heard, words: str) -> tuple[str, str]:
    """A well-known place that stands anywhere in the words, or "", and the other words."""
    tokens = words.split()
    for length in (3, 2, 1):
        for at in range(len(tokens) - length + 1):
            name = " ".join(tokens[at : at + length])
            if (
                name != "us"
                and "the" not in (tokens[at], tokens[at + length - 1])
                and known_zone(name)
            ):
                return heard.as_typed(name), " ".join(tokens[:at] + tokens[at + length :])
    return "", words


def place_followed_up(heard: Heard, words: str) -> str | None:
    """The place of "what about Tokyo" or "and in Bonn". "What about dinner" has none."""
    name = re.sub("^(?:in|for) ", "", words)
    is_a_name = known_zone(name) or words.startswith("in ") or heard.as_typed(name).istitle()
    return place_named(heard, name) if is_a_name else None


def place_just_named(context: Context) -> str:
    """What "there" means, or "" if no place has just been spoken of."""
    return str((context.just_asked("time", "time_zone", "date", "weather") or {}).get("place", ""))


def place_answered(heard: Heard) -> str | None:
    return place_named(heard, re.sub(r"^(?:(?:i live|im|i am|its) )?(?:in|for) ", "", heard.words))


@contextmanager
def spoken_failures(context: Context, place: str, outage: str) -> Iterator[None]:
    """Turns the service's failures into things to say. `outage` is a wording's key."""
    from mochiface.runtime.open_meteo import PlaceNotFoundError

    try:
        yield
    except PlaceNotFoundError:
        raise MochifaceError(context.say("weather.not_found", place=place)) from None
    except MochifaceError:
        raise MochifaceError(context.say(outage, place=place)) from None


def search_place(context: Context, name: str) -> tuple["Place", str]:
    """Asks the service. Also gives the place's name, in enough detail to show a wrong guess."""
    from mochiface.runtime.open_meteo import PlaceNotFoundError, locate

    name = _NICKNAMES.get(plain_name(name), name)
    place = locate(re.sub("(?i)^the ", "", name), context.runtime.settings.weather)
    asked, found = plain_name(name), plain_name(place.name)
    # The service also matches the start of a name, as "Kitchener" for "kitchen".
    if re.match(rf"{re.escape(asked)}\w\w", found):
        raise PlaceNotFoundError(name)
    zone = known_zone(place.name)
    region = place.admin1 if place.country_code in ("US", "CA", "AU") else place.country
    is_plain = not region or plain_name(region) == found or (zone and zone.key == place.timezone)
    return place, place.name if is_plain else f"{place.name}, {region}"
