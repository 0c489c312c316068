"""The requests that code answers, since a model would only claim to have done them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from mochiface.brain.host import Situation
from mochiface.brain.mode_names import mode_called
from mochiface.brain.phrasings import readings
from mochiface.core.model.settings import default_settings

_VOLUME_STEP = 0.15
_LEAST_VOLUME = 0.05
_LEVELS = {"max": 1, "maximum": 1, "full": 1, "half": 0.5, "min": 0.1, "minimum": 0.1}
_ABILITIES = "I can chat, tell the time and the weather, change my volume, and switch modes."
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
    for name, argument in readings(text, (situation.settings["name"], situation.mode.name)):
        if command := _COMMANDS[name](argument, situation):
            return command
    return None


def _switch(name: str) -> Command:
    return Command(f"Now I am {name}.", "happy", "mode", {"name": name})


def _mode(heard: str, situation: Situation) -> Command | None:
    name = mode_called(heard, situation.modes)
    return _switch(name) if name else None


def _named_mode(heard: str, situation: Situation) -> Command:
    name = mode_called(heard, situation.modes, is_surely_a_mode=True)
    return _switch(name) if name else Command(f"I have no mode called {heard}.", "confused")


def _volume(level: float) -> Command:
    level = round(min(1, max(0, level)), 2)
    fields = {"volume": level, "mute": False}
    return Command(f"Volume {level * 100:.0f} percent.", "neutral", "settings", fields)


def _set_volume(heard: str, _: Situation) -> Command:
    """A bare number up to ten is in tenths, as other assistants take it."""
    number = heard.removesuffix(" percent")
    if number in _LEVELS:
        return _volume(_LEVELS[number])
    if not number.isdecimal():
        return Command("My volume goes from 0 to 100 percent.", "confused")
    value = int(number)
    return _volume(value / 10 if value <= 10 and number == heard else value / 100)


def _say_volume(_: str, situation: Situation) -> Command:
    return Command(_volume(situation.settings["volume"]).reply)


def _unmute(_: str, situation: Situation) -> Command:
    """At a volume of zero it would still be silent."""
    volume = {} if situation.settings["volume"] else {"volume": default_settings()["volume"]}
    return Command("I can speak again.", "happy", "settings", {"mute": False, **volume})


def _louder(_: str, situation: Situation) -> Command:
    return _volume(situation.settings["volume"] + _VOLUME_STEP)


def _quieter(_: str, situation: Situation) -> Command:
    now = situation.settings["volume"]
    return _volume(max(now - _VOLUME_STEP, min(now, _LEAST_VOLUME)))


def _by_the_clock(reading: str | None) -> Command:
    if reading is None:
        return Command("My clock has not been set yet.", "embarrassed")
    return Command(f"It is {reading}.")


def _weather(_: str, situation: Situation) -> Command:
    if situation.temperature is None:
        return Command("I have no weather report. It needs a place in my settings.", "embarrassed")
    degrees = situation.temperature.partition("°")[0].replace("-", "minus ")
    unit = "degree" if degrees.split()[-1] == "1" else "degrees"
    sky = f" and {_SKIES[situation.sky]}" if situation.sky in _SKIES else ""
    return Command(
        f"It is {degrees} {unit}{sky}.", "happy" if situation.sky == "sun" else "neutral"
    )


def _forecast(_: str, situation: Situation) -> Command:
    now = _weather("", situation)
    return Command(f"I have no forecast. {now.reply}") if situation.temperature else now


_COMMANDS: dict[str, Callable[[str, Situation], Command | None]] = {
    "stop": lambda *_: Command(event="cancel"),
    "unmute": _unmute,
    "mute": lambda *_: Command("Muted.", "neutral", "settings", {"mute": True}),
    "louder": _louder,
    "quieter": _quieter,
    "volume": _set_volume,
    "say volume": _say_volume,
    "time": lambda _, situation: _by_the_clock(situation.time),
    "date": lambda _, situation: _by_the_clock(situation.date),
    "weather": _weather,
    "forecast": _forecast,
    "sleep": lambda *_: Command("Good night.", "sleepy", "sleep", afterwards=True),
    "say mode": lambda _, situation: Command(f"I am in {situation.mode.name} mode."),
    "list modes": lambda _, situation: Command(f"I can be {', '.join(sorted(situation.modes))}."),
    "abilities": lambda *_: Command(_ABILITIES, "confident"),
    "named mode": _named_mode,
    "mode": _mode,
}
