"""Puts the weather into sentences, in the user's units."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING, Literal

from mochiface.core.mind.world import SKIES
from mochiface.core.model.errors import MochifaceError
from mochiface.packs.wordings import phrase
from mochiface.skills.context import Context, listed
from mochiface.skills.declaration import Result
from mochiface.skills.local_time import say_time
from mochiface.skills.rounding import counted, in_brief, say_signed
from mochiface.skills.spoken_times import say_clock
from mochiface.skills.weather_periods import Period, day_name

if TYPE_CHECKING:
    from mochiface.runtime.open_meteo import Conditions, Forecast

Topic = Literal[
    "general", "rain", "umbrella", "snow", "thunder", "fog", "wind", "humidity", "sunrise", "sunset"
]
_WET = ("thunder", "snow", "rain", "drizzle")
_LIKELY, _POSSIBLE = 60, 30
_FEELS_APART_CELSIUS = 3
_MOST_DAYS_NAMED = 4
_KM_IN_A_MILE = 1.609344
_HOUR = timedelta(hours=1)


def sky_of(code: int) -> str:
    return next((sky for first, last, sky in SKIES if first <= code <= last), "")


def _noun(kind: str) -> str:
    return phrase(f"sky.{kind}") if kind else ""


def _brings(hour: "Conditions", kind: str) -> bool:
    sky = sky_of(hour.code)
    if kind != "rain":
        return sky == kind
    return sky != "snow" and (sky in _WET or (hour.chance or 0) >= _LIKELY)


def _some_days(days: list[date], today: date) -> str:
    if len(days) > _MOST_DAYS_NAMED:
        return counted("period.some_days", len(days))
    return listed([day_name(day, today, is_bare=day != days[0]) for day in days])


def _span(low: int, high: int) -> str:
    return str(high) if low == high else phrase("number.span", low=low, high=high)


def _joined(results: list[Result]) -> Result:
    note = phrase("list.separator").join(each.note or "" for each in results)
    return Result(" ".join(each.text for each in results), note=note)


@dataclass(frozen=True)
class Reporter:
    """`place` is empty for here."""

    context: Context
    units: str
    place: str = ""

    def reading(self, celsius: float, code: int) -> Result:
        sky = sky_of(code)
        report = self._degrees(celsius)
        note = phrase(f"weather_note.{self.units}", degrees=self._rounded(celsius))
        if sky:
            said = phrase(f"sky_now.{sky}")
            report = phrase("weather.with_sky", temperature=report, sky=said)
            note += f" {said}"
        text = self.context.say("weather.now", report=self._in_place(report))
        return Result(text, "happy" if sky == "sun" else None, note)

    def now(self, now: "Conditions", topic: Topic) -> Result:
        if topic in ("wind", "humidity"):
            return self._air([now], topic, self._in_place(phrase("period.now")))
        result = self.reading(now.celsius, now.code)
        feels = now.celsius if now.feels_celsius is None else now.feels_celsius
        if abs(feels - now.celsius) < _FEELS_APART_CELSIUS:
            return result
        text = self.context.say("weather.feels", temperature=self._degrees(feels))
        return Result(f"{result.text} {text}", result.feeling, result.note)

    def ahead(self, forecast: "Forecast", period: Period, topic: Topic) -> Result:
        if topic in ("sunrise", "sunset"):
            return self._sun(forecast, period, topic)
        if topic in ("wind", "humidity"):
            hours = self._hours(forecast, period).values()
            return self._air(list(hours), topic, self._in_place(period.name))
        days = period.days(forecast.time.date())
        if len(days) > 2:
            return self._outlook(forecast, period, topic)
        parts = days if len(days) == 2 else [period]
        return _joined([self._one(forecast, part, topic) for part in parts])

    def _one(self, forecast: "Forecast", period: Period, topic: Topic) -> Result:
        when, hours = self._in_place(period.name), self._hours(forecast, period)
        if topic in ("rain", "umbrella"):
            return self._rain(forecast, list(hours), topic, when)
        skies = [sky_of(hour.code) for hour in hours.values()]
        if topic != "general":
            return self._expect(topic, when, is_coming=topic in skies)
        waking = [sky for at, sky in zip(hours, skies, strict=True) if at.hour >= 7]
        skies = waking if len(skies) > 12 and waking else skies
        usual = Counter(skies).most_common(1)[0][0]
        wet = next((sky for sky in _WET if sky in skies), usual)
        sky = phrase(f"sky_ahead.{usual}" if usual else "weather.unsettled")
        if wet != usual:
            sky = phrase("weather.with_some", sky=sky, kind=_noun(wet))
        said, shown = self._range(forecast, period)
        text = self.context.say("weather.forecast", when=when, sky=sky, range=said)
        return Result(text, note=f"{shown} {_noun(wet)}".strip())

    def _outlook(self, forecast: "Forecast", period: Period, topic: Topic) -> Result:
        """For several days, in a sentence or two."""
        when, hours = self._in_place(period.name), self._hours(forecast, period)
        kinds = [topic] if topic in ("snow", "thunder", "fog") else ["rain", "snow"]
        results = []
        for kind in kinds:
            days = sorted({at.date() for at, hour in hours.items() if _brings(hour, kind)})
            if days:
                said = _some_days(days, forecast.time.date())
                said = said if topic == "general" else self._in_place(said)
                count = counted("duration.day", len(days))
                note = phrase("weather_note.days", kind=_noun(kind), days=count)
                results.append(replace(self._expect(kind, said, is_coming=True), note=note))
        if topic != "general":
            return _joined(results or [self._expect(kinds[0], when, is_coming=False)])
        said, shown = self._range(forecast, period)
        warmth = Result(self.context.say("weather.range", when=when, range=said), note=shown)
        results = results or [self._expect("rain", phrase("period.then"), is_coming=False)]
        return _joined([warmth, *results])

    def _expect(self, kind: str, when: str, *, is_coming: bool) -> Result:
        key, noun = "expected" if is_coming else "not_expected", _noun(kind)
        text = self.context.say(f"weather.{key}", kind=noun, when=when)
        return Result(text, note=phrase(f"weather_note.{key}", kind=noun))

    def _hours(self, forecast: "Forecast", period: Period) -> dict[datetime, "Conditions"]:
        """Those that are still to come. A period with any of them missing has no forecast."""
        start = max(period.start, forecast.time.replace(minute=0))
        wanted = [start + _HOUR * ahead for ahead in range((period.end - start) // _HOUR)]
        if not wanted or not forecast.hours.keys() >= set(wanted):
            raise MochifaceError(self.context.say("weather.out_of_range"))
        return {at: forecast.hours[at] for at in wanted}

    def _range(self, forecast: "Forecast", period: Period) -> tuple[str, str]:
        """To say and to show. It is over the whole period, so today's high is the same all day."""
        all_celsius = [
            h.celsius for at, h in forecast.hours.items() if period.start <= at < period.end
        ]
        low, high = self._rounded(min(all_celsius)), self._rounded(max(all_celsius))
        said = counted("weather.degrees", high)
        if low != high:
            said = phrase("weather.range", low=say_signed(low), high=said)
        return said, f"{_span(low, high)}°"

    def _rain(
        self, forecast: "Forecast", starts: list[datetime], topic: Topic, when: str
    ) -> Result:
        say = self.context.say
        # An hour's chance is given at its end.
        ends = {at: forecast.hours.get(at + _HOUR, forecast.hours[at]) for at in starts}
        skies = {at: sky_of(hour.code) for at, hour in ends.items()}
        wet = [at for at in starts if skies[at] in _WET or (ends[at].chance or 0) >= _POSSIBLE]
        chances = [hour.chance for hour in ends.values() if hour.chance is not None]
        kind = "snow" if set(skies.values()) & set(_WET) == {"snow"} else "rain"
        if not wet:
            result = self._expect("rain", when, is_coming=False)
        else:
            if 1 < len(starts) > (wet[-1] - wet[0]) // _HOUR + 1:
                first, last = say_clock(wet[0].time()), say_clock((wet[-1] + _HOUR).time())
                when = phrase("period.between", when=when, first=first, last=last)
            if chances:
                key = "weather.likely" if max(chances) >= _LIKELY else "weather.possible"
                noun, chance = _noun(kind), round(max(chances))
                note = phrase("weather_note.chance", kind=noun, percent=chance)
                result = Result(say(key, kind=noun, when=when, chance=chance), note=note)
            else:
                result = self._expect(kind, when, is_coming=True)
        if topic == "umbrella":
            advice = say("weather.umbrella" if wet else "weather.no_umbrella")
            return replace(result, text=f"{advice} {result.text}")
        return result

    def _air(self, hours: list["Conditions"], topic: Topic, when: str) -> Result:
        values = [hour.wind if topic == "wind" else hour.humidity for hour in hours]
        if not (known := [value for value in values if value is not None]):
            raise MochifaceError(self.context.say("weather.out_of_range"))
        scale, unit = 1.0, "number.percent" if topic == "humidity" else "weather.kph"
        if topic == "wind" and self.units == "fahrenheit":
            scale, unit = _KM_IN_A_MILE, "weather.mph"
        low, high = round(min(known) / scale), round(max(known) / scale)
        amount = phrase(unit, amount=_span(low, high))
        text = self.context.say(f"weather.{topic}", when=when, amount=amount)
        return Result(text, note=in_brief(amount))

    def _sun(self, forecast: "Forecast", period: Period, topic: Topic) -> Result:
        day = period.start.date()
        if day not in forecast.sunrises or day not in forecast.sunsets:
            raise MochifaceError(self.context.say("weather.out_of_range"))
        rise, sets = forecast.sunrises[day], forecast.sunsets[day]
        when = self._in_place(day_name(day, forecast.time.date()))
        # In a polar day or night the service gives midnights.
        if rise.time() == sets.time():
            return self._expect(topic, when, is_coming=False)
        said = say_time(self.context, (rise if topic == "sunrise" else sets).time())
        text = self.context.say("weather.sun", event=_noun(topic), when=when, time=said)
        return Result(text, note=said)

    def _in_place(self, what: str) -> str:
        return phrase("place.in", what=what, place=self.place) if self.place else what

    def _rounded(self, celsius: float) -> int:
        """Halves go up, as they do on the face."""
        return math.floor((celsius * 9 / 5 + 32 if self.units == "fahrenheit" else celsius) + 0.5)

    def _degrees(self, celsius: float) -> str:
        return counted("weather.degrees", self._rounded(celsius))
