"""The requests that code answers, since a model would only claim to have done them.

A command is the whole of what was said, give or take some politeness. So "what time is it" is one,
and "what time is it in Tokyo" goes to the model. They are in English.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from mochiface.brain.host import Situation

_VOLUME_STEP = 0.15
_LEAST_VOLUME = 0.05
_OPENING = r"(?:(?:hey|hi|ok|okay|please|now|robot|jarvis|(?:can|could|would|will) you|{name}) )*"
_CLOSING = r"(?: (?:please|now|right now|thanks|thank you|for me|{name}))*"
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SKIES = {
    "sun": "clear",
    "cloud": "cloudy",
    "fog": "foggy",
    "drizzle": "drizzling",
    "rain": "raining",
    "snow": "snowing",
    "thunder": "stormy",
}


@dataclass(frozen=True)
class Command:
    """What to say, and the event to post first, or `afterwards` if speaking would undo it."""

    reply: str = ""
    feeling: str = "neutral"
    event: str | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    afterwards: bool = False


def find_command(text: str, situation: Situation) -> Command | None:
    words = _words(text)
    name = re.escape(_words(situation.settings["name"]) or "robot")
    for pattern, make in _COMMANDS:
        whole = f"{_OPENING}(?:{pattern}){_CLOSING}".replace("{name}", name)
        found = re.fullmatch(whole, words) if len(words) < 100 else None
        if found and (command := make(next(filter(None, found.groups()), ""), situation)):
            return command
    return None


def _words(text: str) -> str:
    text = re.sub("['’]", "", text.lower().replace("%", " percent"))
    return " ".join(re.findall(r"[^\W_]+", text))


def _mode(heard: str, situation: Situation) -> Command | None:
    """A name as it is heard: "Wally" is wall-e, "Johnny Five" is johnny5 and "canine" is k9."""
    spelt = "".join(str(_NUMBERS.index(w)) if w in _NUMBERS else w for w in heard.split())
    names = {_words(name).replace(" ", ""): name for name in situation.modes}
    spelt = spelt if spelt in names else spelt.replace("canine", "k9")
    near = get_close_matches(spelt, names, n=1, cutoff=0.75)
    if not near:
        return None
    return Command(f"Now I am {names[near[0]]}.", "happy", "mode", {"name": names[near[0]]})


def _mode_or_regret(heard: str, situation: Situation) -> Command:
    return _mode(heard, situation) or Command(f"I have no mode called {heard}.", "confused")


def _volume(level: float) -> Command:
    level = round(min(1, max(0, level)), 2)
    fields = {"volume": level, "mute": False}
    return Command(f"Volume {level * 100:.0f} percent.", "neutral", "settings", fields)


def _set_volume(heard: str, _: Situation) -> Command | None:
    """A bare number up to ten is in tenths, as other assistants take it."""
    number = heard.removesuffix(" percent")
    if named := {"max": 1, "maximum": 1, "full": 1, "half": 0.5, "minimum": 0.1}.get(number):
        return _volume(named)
    if not (number.isdecimal() or number in _NUMBERS):
        return None
    value = int(number) if number.isdecimal() else _NUMBERS.index(number)
    return _volume(value / 10 if value <= 10 and number == heard else value / 100)


def _louder(_: str, situation: Situation) -> Command:
    return _volume(situation.settings["volume"] + _VOLUME_STEP)


def _quieter(_: str, situation: Situation) -> Command:
    now = situation.settings["volume"]
    return _volume(max(now - _VOLUME_STEP, min(now, _LEAST_VOLUME)))


def _time(_: str, situation: Situation) -> Command:
    if situation.time is None:
        return Command("My clock has not been set yet.", "embarrassed")
    return Command(f"It is {situation.time}.")


def _weather(_: str, situation: Situation) -> Command:
    if situation.temperature is None:
        return Command("I have no weather report. It needs a place in my settings.", "embarrassed")
    degrees = situation.temperature.partition("°")[0].replace("-", "minus ")
    unit = "degree" if degrees.split()[-1] == "1" else "degrees"
    sky = f" and {_SKIES[situation.sky]}" if situation.sky in _SKIES else ""
    return Command(
        f"It is {degrees} {unit}{sky}.", "happy" if situation.sky == "sun" else "neutral"
    )


def _always(command: Command) -> Callable[[str, Situation], Command]:
    return lambda _, __: command


_TURN = r"(?:turn |put )?(?:the |your )?(?:volume|sound|it)"
_COMMANDS: tuple[tuple[str, Callable[[str, Situation], Command | None]], ...] = (
    (
        r"(?:stop ?)+|stop (?:it|that|talking)|cancel|never ?mind|be quiet|quiet|shut up|shush|"
        r"hush|(?:thats )?enough",
        _always(Command(event="cancel")),
    ),
    (
        rf"un ?mute(?: yourself| the sound)?|{_TURN} (?:back )?on|turn on (?:the |your )?sound",
        _always(Command("I can speak again.", "happy", "settings", {"mute": False})),
    ),
    (
        r"mute(?: yourself| the sound)?|(?:turn )?(?:the |your )?sound off|"
        r"turn off (?:the |your )?sound",
        _always(Command("Muted.", "neutral", "settings", {"mute": True})),
    ),
    (rf"{_TURN} up|(?:turn up|raise|increase) (?:the |your )?volume|speak up", _louder),
    (r"(?:(?:speak|talk|be) )?(?:a (?:bit|little) )?louder", _louder),
    (rf"{_TURN} down|(?:turn down|lower|decrease) (?:the |your )?volume", _quieter),
    (r"(?:(?:speak|talk|be) )?(?:a (?:bit|little) )?(?:quieter|softer|more quietly)", _quieter),
    (r"(?:(?:set|turn|change) )?(?:the |your )?volume (?:to |at )?(\w+(?: percent)?)", _set_volume),
    (
        r"what time is it|(?:whats|what is|tell me|do you (?:have|know)) the (?:current )?time|"
        r"(?:tell me|do you know) what time it is|(?:the )?time",
        _time,
    ),
    (
        r"(?:(?:(?:whats|what is|hows|how is|tell me) )?(?:the )?(?:weather|temperature)(?: like)?|"
        r"is it (?:raining|snowing|sunny|cold|hot|warm)|how (?:hot|cold|warm) is it)"
        r"(?: (?:today|outside|out there))*",
        _weather,
    ),
    (
        r"(?:go (?:back )?to |time to )?sleep|go to bed|good ?night|take a nap",
        _always(Command("Good night.", "sleepy", "sleep", afterwards=True)),
    ),
    (
        r"(?:switch|change|go)(?: back)? (?:to|into|the) (?:the )?(.+?) mode|"
        r"(?:switch|change|set) (?:the |your )?modes? to (.+?)",
        _mode_or_regret,
    ),
    (
        r"(?:(?:switch|change|turn)(?: back)? (?:to|into)|become|be) (?:an? |the )?(.+?)|"
        r"(?:activate |enter |use )?(.+?) mode|mode (.+?)",
        _mode,
    ),
)
