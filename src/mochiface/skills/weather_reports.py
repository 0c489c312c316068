"""Puts the weather into sentences, in the user's units."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Literal

from mochiface.core.mind.world import SKIES
from mochiface.core.model.errors import MochifaceError
from mochiface.skills.context import Context, listed
from mochiface.skills.declaration import Result
from mochiface.skills.local_time import say_time
from mochiface.skills.rounding import counted
from mochiface.skills.spoken_times import say_clock
from mochiface.skills.weather_periods import Period, day_name

if TYPE_CHECKING:
    from mochiface.runtime.open_meteo import Conditions, Forecast

Topic = Literal[
    "general", "rain", "umbrella", "snow", "thunder", "fog", "wind", "humidity", "sunrise", "sunset"
]
# How each sky is said of the present, and of a time to come.
_NOW = {"sun": "clear", "cloud": "cloudy", "fog": "foggy", "drizzle": "drizzling"}
_NOW |= {"rain": "raining", "snow": "snowing", "thunder": "stormy"}
_AHEAD = _NOW | {"drizzle": "drizzly", "rain": "rainy", "snow": "snowy"}
_WET = ("thunder", "snow", "rain", "drizzle")
_LIKELY, _POSSIBLE = 60, 30
_FEELS_APART_CELSIUS = 3
_KM_IN_A_MILE = 1.609344
_HOUR = timedelta(hours=1)


def sky_of(code: int) -> str:
    return next((sky for first, last, sky in SKIES if first <= code <= last), "")


@dataclass(frozen=True)
class Reporter:
    """`where` is as in " in Leeds", or empty for here."""

    context: Context
    units: str
    where: str = ""

    def reading(self, celsius: float, code: int) -> Result:
        sky = sky_of(code)
        report = f"{self._degrees(celsius)}{f' and {_NOW[sky]}' if sky else ''}{self.where}"
        note = f"{self._rounded(celsius)}°{self.units[0].upper()} {_NOW.get(sky, '')}".strip()
        text = self.context.say("weather.now", report=report)
        return Result(text, "happy" if sky == "sun" else None, note)

    def now(self, now: "Conditions", topic: Topic) -> Result:
        if topic in ("wind", "humidity"):
            return Result(self._air([now], topic, f"now{self.where}"))
        result = self.reading(now.celsius, now.code)
        feels = now.celsius if now.feels_celsius is None else now.feels_celsius
        if abs(feels - now.celsius) < _FEELS_APART_CELSIUS:
            return result
        text = self.context.say("weather.feels", temperature=self._degrees(feels))
        return Result(f"{result.text} {text}", result.feeling, result.note)

    def ahead(self, forecast: "Forecast", period: Period, topic: Topic) -> Result:
        if topic in ("sunrise", "sunset"):
            return self._sun(forecast, period, topic)
        days = period.days(forecast.time.date())
        if len(days) > 2:
            return Result(self._outlook(forecast, period, topic))
        parts = days if len(days) == 2 else [period]
        return Result(" ".join(self._one(forecast, part, topic) for part in parts))

    def _one(self, forecast: "Forecast", period: Period, topic: Topic) -> str:
        say, when = self.context.say, period.name + self.where
        hours = self._hours(forecast, period)
        if topic in ("wind", "humidity"):
            return self._air(list(hours.values()), topic, when)
        if topic in ("rain", "umbrella"):
            return self._rain(forecast, list(hours), topic, when)
        skies = [sky_of(hour.code) for hour in hours.values()]
        if topic != "general":
            key = "weather.expected" if topic in skies else "weather.not_expected"
            return say(key, kind=topic, when=when)
        waking = [sky for at, sky in zip(hours, skies, strict=True) if at.hour >= 7]
        skies = waking if len(skies) > 12 and waking else skies
        usual = Counter(skies).most_common(1)[0][0]
        wet = next((sky for sky in _WET if sky in skies), usual)
        sky = _AHEAD.get(usual, "unsettled") + (f" with some {wet}" if wet != usual else "")
        return say("weather.forecast", when=when, sky=sky, range=self._range(forecast, period))

    def _outlook(self, forecast: "Forecast", period: Period, topic: Topic) -> str:
        """For several days, in a sentence or two."""
        say, when = self.context.say, period.name + self.where
        hours = self._hours(forecast, period)
        if topic in ("wind", "humidity"):
            return self._air(list(hours.values()), topic, when)
        kinds = [topic] if topic in ("snow", "thunder", "fog") else ["rain", "snow"]
        texts = []
        for kind in kinds:
            skies = ("rain", "drizzle", "thunder") if kind == "rain" else (kind,)
            days = {at.date(): None for at, hour in hours.items() if sky_of(hour.code) in skies}
            names = [day_name(day, forecast.time.date()) for day in days]
            if names:
                said = f"on {len(names)} of those days" if len(names) > 4 else listed(names)
                said = re.sub("(?<=.) on ", " ", said) + self.where * (topic != "general")
                texts.append(say("weather.expected", kind=kind, when=said))
        if topic != "general" and not texts:
            return say("weather.not_expected", kind=kinds[0], when=when)
        texts = texts or [say("weather.not_expected", kind="rain", when="then")]
        if topic == "general":
            texts.insert(0, say("weather.range", when=when, range=self._range(forecast, period)))
        return " ".join(texts)

    def _hours(self, forecast: "Forecast", period: Period) -> dict[datetime, "Conditions"]:
        """Those that are still to come. A period with any of them missing has no forecast."""
        start = max(period.start, forecast.time.replace(minute=0))
        wanted = [start + _HOUR * ahead for ahead in range((period.end - start) // _HOUR)]
        if not wanted or not forecast.hours.keys() >= set(wanted):
            raise MochifaceError(self.context.say("weather.out_of_range"))
        return {at: forecast.hours[at] for at in wanted}

    def _range(self, forecast: "Forecast", period: Period) -> str:
        """Over the whole period, so that today's high is the same all day."""
        all_celsius = [
            h.celsius for at, h in forecast.hours.items() if period.start <= at < period.end
        ]
        low, high = self._degrees(min(all_celsius)), self._degrees(max(all_celsius))
        return high if low == high else f"from {low.rpartition(' ')[0]} to {high}"

    def _rain(self, forecast: "Forecast", starts: list[datetime], topic: Topic, when: str) -> str:
        say = self.context.say
        # An hour's chance is given at its end.
        ends = {at: forecast.hours.get(at + _HOUR, forecast.hours[at]) for at in starts}
        skies = {at: sky_of(hour.code) for at, hour in ends.items()}
        wet = [at for at in starts if skies[at] in _WET or (ends[at].chance or 0) >= _POSSIBLE]
        chances = [hour.chance for hour in ends.values() if hour.chance is not None]
        kind = "snow" if set(skies.values()) & set(_WET) == {"snow"} else "rain"
        if not wet:
            text = say("weather.not_expected", kind="rain", when=when)
        else:
            if 1 < len(starts) > (wet[-1] - wet[0]) // _HOUR + 1:
                first, last = say_clock(wet[0].time()), say_clock((wet[-1] + _HOUR).time())
                when += f", between {first} and {last}"
            if chances:
                key = "weather.likely" if max(chances) >= _LIKELY else "weather.possible"
                text = say(key, kind=kind, when=when, chance=round(max(chances)))
            else:
                text = say("weather.expected", kind=kind, when=when)
        if topic == "umbrella":
            return f"{say('weather.umbrella' if wet else 'weather.no_umbrella')} {text}"
        return text

    def _air(self, hours: list["Conditions"], topic: Topic, when: str) -> str:
        values = [hour.wind if topic == "wind" else hour.humidity for hour in hours]
        if not (known := [value for value in values if value is not None]):
            raise MochifaceError(self.context.say("weather.out_of_range"))
        scale, unit = 1.0, "percent" if topic == "humidity" else "kilometers per hour"
        if topic == "wind" and self.units == "fahrenheit":
            scale, unit = _KM_IN_A_MILE, "miles per hour"
        low, high = round(min(known) / scale), round(max(known) / scale)
        amount = f"{high} {unit}" if low == high else f"{low} to {high} {unit}"
        return self.context.say(f"weather.{topic}", when=when, amount=amount)

    def _sun(self, forecast: "Forecast", period: Period, topic: Topic) -> Result:
        day = period.start.date()
        if day not in forecast.sunrises or day not in forecast.sunsets:
            raise MochifaceError(self.context.say("weather.out_of_range"))
        rise, sets = forecast.sunrises[day], forecast.sunsets[day]
        when = day_name(day, forecast.time.date()) + self.where
        # In a polar day or night the service gives midnights.
        if rise.time() == sets.time():
            return Result(self.context.say("weather.not_expected", kind=topic, when=when))
        said = say_time(self.context, (rise if topic == "sunrise" else sets).time())
        return Result(self.context.say("weather.sun", event=topic, when=when, time=said), note=said)

    def _rounded(self, celsius: float) -> int:
        """Halves go up, as they do on the face."""
        return math.floor((celsius * 9 / 5 + 32 if self.units == "fahrenheit" else celsius) + 0.5)

    def _degrees(self, celsius: float) -> str:
        return counted(str(self._rounded(celsius)).replace("-", "minus "), "degree")
