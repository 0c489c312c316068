"""The weather, here or elsewhere, now or in the next two weeks."""

import re
from dataclasses import replace
from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from mochiface.core.model.errors import MochifaceError
from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.heard import Heard, words_of
from mochiface.skills.spoken_places import (
    FOLLOW_UP,
    HERE,
    place_answered,
    place_followed_up,
    place_just_named,
    place_named,
    search_place,
    split_known_place,
    spoken_failures,
)
from mochiface.skills.weather_periods import is_beyond_forecasts, is_now, read_period, split_when
from mochiface.skills.weather_reports import Reporter, Topic

_TOPICS = {
    "umbrella": r"umbrella|brolly|rain ?(?:coat|jacket)",
    "sunrise": r"sun ?rise|sun (?:come|comes) up|sun rises|dawn|get light",
    "sunset": r"sun ?set|sun (?:go|goes) down|sun sets|dusk|get dark",
    "snow": r"snow\w*|blizzard",
    "thunder": r"thunder\w*|storm\w*|lightning",
    "rain": r"rain\w*|showers?|drizzl\w+|wet|dry|precipitation|pour(?:ing)?",
    "fog": r"fog\w*|misty?",
    "wind": r"winds?|windy|breez\w+",
    "humidity": r"humid\w*|muggy",
    "general": r"weather|forecast|temp|temperatures?|degrees|hot(?:ter)?|(?:cold|warm|cool)(?:er)?|"
    r"chilly|freez\w+|frost\w*|sunny|sunshine|cloud\w*|overcast|high|low|coat|jacket|sweater|jumper|gloves|"
    r"shorts|outside|like out|(?<=it be )nice",
}
_ABOUT_WEATHER = rf"\b(?:{'|'.join(_TOPICS.values())})\b"
# Words that add nothing to a question about the weather, once its place and time are taken out.
_FILLER = re.compile(
    rf"{_ABOUT_WEATHER}|\b(?:whats?|hows?|when|whens|is|it|its|are|will|would|be|been|was|did|"
    r"going|gonna|to|the|a|an|any|there|like|looks?|looking|doing|out|me|tell|give|show|check|get|"
    r"do|does|i|we|you|know|need|want|should|take|bring|wear|pack|have|of|for|and|or|if|whether|"
    r"chances?|likely|expect\w*|supposed|report|update|conditions|current|local|much|many|very|"
    r"outlook|day|"
    r"speed|strong|still|stop|start|next|time|feels?|my|can|say|says|about|nice|id|let|outdoors)\b"
)
_ASKING = r"(?:whats?|hows?|when|whens|is|are|will|was|did|do|does|should|tell|give|show|check|any)"
_NOT_A_FORECAST = (
    r"\b(?:usually|usual|normally|average|typical\w*|ever|record|why|causes?|climate|inside|"
    r"indoors?|in here|ac|air con\w*|fridge|freezer|\w*room|thanks?|"
    r"thermostat|heating|oven|cook\w*|bake|boil\w*|fever|body|water|pollen|uv|"
    r"air quality|sales|stocks?|on (?:mars|venus|jupiter|the (?:moon|sun)))\b|"
    r"\b(?:you|i|we) (?:(?:very|a|feel) )*(?:hot|cold|cool|warm|high|low|wet|dry|like)\b(?! to)|"
    r"\bmy temp|^(?:whats|what is|what are) (?!the |it )(?:an? )?\w+$"
)
_TO_COME = (
    r"\b(?:will|going|gonna|forecast|high|low|chances?|likely|expect\w*|supposed|should|need)\b"
)
# "Is snow cold" has none of these, and is about snow in general.
_HERE_AND_NOW = (
    r"\b(?:its?|there|i|we|out|outside|weather|forecast|outlook|conditions|"
    r"temp\w*|chances?|sun ?rise|sun ?set|"
    r"the (?:wind|humidity|high|low|rain|sun (?:go|come)s?)|any|expected)\b"
)
_TOO_VAGUE = r"\b(?:high|low|cool|dry|wet|degrees|shorts|showers?|pour|outside)\b"


def _read(heard: Heard, context: Context) -> Arguments | None:
    if heard.asked:
        return {"place": place} if (place := place_answered(heard)) else None
    if "follow_up" in heard.groups:
        return _read_follow_up(heard, context)
    words, arguments = heard.words, dict[str, str]()
    words = re.sub(r"(?:for )?today (?:and|or) tomorrow", "for the next 2 days", words)
    if found := re.search(r" in (?:degrees )?(celsius|fahrenheit)\b", words):
        arguments["units"], words = found[1], words.replace(found[0], "")
    today = date.fromtimestamp(context.clock())
    when, words = split_when(words, today)
    if re.search(_NOT_A_FORECAST, words) and not (when and re.fullmatch("whats \\w+", words)):
        return None
    if not (split := _split_place(heard, re.sub(rf" {HERE}\b", "", words))):
        return None
    place, words = split
    if re.search(r"(?<!out )(?<!is )(?<!are )(?<!will )\bthere$", words):
        place = place or place_just_named(context)
    # By meaning, "what will it be like tomorrow" is about the weather though no word says so.
    is_implied = re.search(r"\b(?:it (?:be )?like|conditions|outlook|nice)\b", words)
    if not re.search(_ABOUT_WEATHER, words) and not (
        (place and "it like" in words) or (is_implied and not heard.is_pattern)
    ):
        return None
    if not (when or place or re.search(_HERE_AND_NOW, words)):
        return None
    if _FILLER.sub("", words).strip():
        if heard.is_pattern or re.search(r"\d", words) or split_when(words, today)[0]:
            return None
        # One of those words may be a town, so the answer is to name the place that it is for.
        place = place or context.runtime.settings.place.strip()
    elif heard.is_pattern and not _is_a_question(words, bool(when or place)):
        return None
    topic = next((name for name, way in _TOPICS.items() if re.search(rf"\b(?:{way})\b", words)), "")
    if not when and re.search(r"\b(?:was|did)\b", words):
        when = "yesterday"
    elif not when and re.match(r"when (?!.*stop).*(?:rain|snow)", words):
        when = "this week"
    elif not when and (re.search(_TO_COME, words) or topic in ("umbrella", "sunrise", "sunset")):
        when = "today"
    arguments |= {"place": place, "when": when, "topic": topic.replace("general", "")}
    return {name: value for name, value in arguments.items() if value}


def _read_follow_up(heard: Heard, context: Context) -> Arguments | None:
    """Takes "what about tomorrow" or "and in Bonn" as the last question, changed."""
    if (last := context.just_asked("weather")) is None:
        return None
    when, words = split_when(heard.groups["follow_up"], date.fromtimestamp(context.clock()))
    place = "" if re.fullmatch(HERE, words) else words and place_followed_up(heard, words)
    if place is None:
        return None
    return last | ({"when": when} if when else {}) | ({"place": place} if words else {})


def _split_place(heard: Heard, words: str) -> tuple[str, str] | None:
    """The place, or "" for here, and the other words. None if what follows "in" is no place."""
    ending = r"(?: (?:be |going to be )?like| going to be| be| (?:is|will|whats|hows) .*)?$"
    lead = (
        r"\bin|(?:(?<=weather )|(?<=forecast )|(?<=report )|(?<=like )|(?<=temperature ))(?:for|at)"
    )
    found = re.search(rf"(?:{lead}) (?!the forecast)(.+?)(?={ending})", words)
    if not found:
        return split_known_place(heard, words)
    place = place_named(heard, found[1])
    return (place, words.replace(found[0], "").strip()) if place else None


def _is_a_question(words: str, has_detail: bool) -> bool:
    """ "Is it cold" and "weather" are. "It is cold" and "how cool" are not."""
    if not re.search(_ABOUT_WEATHER, re.sub(_TOO_VAGUE, "", words)):
        return bool(re.search(r"\b(?:is it|it be|it like)\b|(?:whats|is) the (?:high|low)", words))
    is_noun = re.match(r"(?:the |current |local )*(?:weather|forecast|temp|sunrise|sunset)", words)
    is_wish = re.match(
        r"(?:i (?:need|want)|id like|get|let me know)\b.*(?:weather|forecast|know)", words
    )
    is_topic = has_detail and re.match(r"(?:chance of )?(?:rain|snow|wind|humidity)$", words)
    is_remark = re.fullmatch(r"(?:how|what) (?:a )?\w+(?: weather)?|do you .*", words)
    is_asked = re.match(rf"{_ASKING}\b", words) and (not is_remark or "know" in words)
    return bool(is_noun or is_wish or is_topic or is_asked)


@skill(
    examples=["what is the weather"],
    patterns=[rf".*(?:{_ABOUT_WEATHER}|\bit like in\b).*", FOLLOW_UP],
    needs=_ABOUT_WEATHER,
    read=_read,
)
def weather(
    context: Context,
    place: Annotated[str, Field(description='Such as "Bonn, Germany". Empty for here')] = "",
    when: Annotated[
        str, Field(description='Such as "now", "tonight", "Friday", "2027-05-03" or "this week"')
    ] = "now",
    topic: Topic = "general",
    units: Literal["celsius", "fahrenheit"] | None = None,
) -> Result:
    """Gives the weather, or the forecast for up to two weeks ahead, here or in another place."""
    from mochiface.runtime.open_meteo import forecast

    runtime, settings = context.runtime, context.runtime.settings
    when = when if re.fullmatch(r"\d{4}-\d\d-\d\d", when) else words_of(when)
    when = "today" if is_now(when) and topic in ("umbrella", "sunrise", "sunset") else when
    if is_beyond_forecasts(when):
        raise MochifaceError(context.say("weather.out_of_range"))
    reporter = Reporter(context, units or runtime.snapshot().settings["units"])
    reading = None if place else runtime.weather.reading()
    shown = reading and reporter.reading(reading["temperature_c"], reading.get("code", -1))
    if shown and is_now(when) and topic not in ("wind", "humidity"):
        return shown
    if not place and not settings.place.strip():
        if shown:
            return replace(shown, text=f"{context.say('weather.no_forecast')} {shown.text}")
        return Result(context.say("weather.no_place"), "curious", asks="place")
    with spoken_failures(context, place or settings.place.strip(), "weather.unreachable"):
        found, name = (
            search_place(context, place) if place else (runtime.weather.home(settings), "")
        )
        report = forecast(found, settings.weather)
    reporter = replace(reporter, place=name)
    if is_now(when):
        return reporter.now(report.current, topic)
    if not (period := read_period(when, report.time)):
        raise MochifaceError(context.say("date.unclear"))
    result = reporter.ahead(report, period, topic)
    if when == "today" and topic == "general":
        now = replace(reporter, place="").reading(report.current.celsius, report.current.code)
        return replace(now, text=f"{now.text} {result.text}")
    return result
