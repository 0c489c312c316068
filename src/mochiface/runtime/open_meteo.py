"""Asks Open-Meteo where a place is, and what its weather is."""

import re
from collections.abc import Iterator
from datetime import date, datetime
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, NaiveDatetime, ValidationError

from mochiface.core.model.errors import MochifaceError
from mochiface.runtime.regions import country_names, plain_name, state_names
from mochiface.runtime.settings import WeatherSettings

# The service offers 16, but in some time zones the last has hours missing.
FORECAST_DAYS = 15
_TIMEOUT_SECONDS = 8
_DEGREES = r"\s*([-−+]?\d+(?:\.\d+)?)\s*°?\s*"
_COORDINATES = re.compile(rf"\(?{_DEGREES}([NS]?)\s*[,;\s]{_DEGREES}([EW]?)\)?", re.IGNORECASE)
_MOST_REGION_WORDS = 4
_MOST_PLACE_CHARACTERS = 200

Celsius = Annotated[float, Field(ge=-100, le=100)]


class PlaceNotFoundError(MochifaceError):
    """The service answered, and has no such place."""


class _Answer(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


AnswerT = TypeVar("AnswerT", bound=_Answer)


class Place(_Answer):
    """The service leaves out whatever is empty or zero, as it does the longitude of Greenwich."""

    name: str
    latitude: float = 0
    longitude: float = 0
    timezone: str = ""
    country_code: str = ""
    country: str = ""
    admin1: str = ""
    admin2: str = ""
    admin3: str = ""
    population: int = 0
    postcodes: list[str] = []

    def lies_in(self, regions: str) -> bool:
        """Whether the words name only regions that hold this place, as in "TX, USA"."""
        names = {*map(plain_name, (self.country_code, self.country, self.admin2, self.admin3))}
        names |= {re.sub(r"^county | county$", "", name) for name in names}
        names |= state_names(self.country_code, self.admin1) | set(self.postcodes)
        names |= country_names().get(self.country_code, set())
        words = plain_name(regions)
        for name in sorted(filter(None, names), key=len, reverse=True):
            words = re.sub(rf"\b{re.escape(name)}\b", "", words)
        return not words.strip()


class Conditions(_Answer):
    """The weather at one time, by the place's own clock. Speeds are in km/h.

    The chance of rain or snow, in percent, is for the hour that ends at `time`.
    """

    time: NaiveDatetime | None = None
    celsius: Celsius = Field(alias="temperature_2m")
    code: int = Field(alias="weather_code", ge=0, le=99)
    feels_celsius: Celsius | None = Field(None, alias="apparent_temperature")
    wind: float | None = Field(None, alias="wind_speed_10m")
    humidity: float | None = Field(None, alias="relative_humidity_2m")
    chance: float | None = Field(None, alias="precipitation_probability")


class Forecast(_Answer):
    """`time` is the place's own. `hours` starts at its last midnight, and may have gaps."""

    time: NaiveDatetime
    current: Conditions
    hours: dict[datetime, Conditions]
    sunrises: dict[date, datetime]
    sunsets: dict[date, datetime]


class _Search(_Answer):
    results: list[Place] = []


class _Weather(_Answer):
    current: Conditions
    hourly: dict[str, list[Any]] = {}
    daily: dict[str, list[Any]] = {}


def locate(place: str, service: WeatherSettings) -> Place:
    """Finds "Leeds", "Dayton, TX", "Bonn Germany" or "53.8, -1.55". It never ignores a region."""
    if found := _COORDINATES.fullmatch(place := place.strip()[:_MOST_PLACE_CHARACTERS]):
        latitude, longitude = (float(found[at].replace("−", "-")) for at in (1, 3))
        if abs(latitude) > 90 or abs(longitude) > 180:
            advice = "Give the latitude (up to 90) and then the longitude (up to 180)."
            raise PlaceNotFoundError(advice)
        latitude = -abs(latitude) if found[2] in ("S", "s") else latitude
        longitude = -abs(longitude) if found[4] in ("W", "w") else longitude
        return Place(name=place, latitude=latitude, longitude=longitude)
    namesakes: list[Place] = []
    for name, regions in _splits(place):
        towns = _search(name, service)
        namesakes += towns
        if towns and regions and not any(town.lies_in(regions) for town in towns):
            # A small town may rank below all that one answer holds, unless the service filters.
            towns = _search(f"{name}, {regions.partition(',')[0].strip()}", service)
        for town in towns:
            if town.lies_in(regions):
                return town
    choices = (f'"{town.name}, {town.admin1 or town.country_code}"' for town in namesakes)
    advice = ", ".join(list(dict.fromkeys(choices))[:5]) or '"Town, Country"'
    raise PlaceNotFoundError(f'The place was not found. Try {advice} or "latitude, longitude".')


def current_weather(place: Place, service: WeatherSettings) -> dict[str, Any]:
    """The fields of a `weather` event."""
    now = _weather(place, service, current="temperature_2m,weather_code").current
    return {"temperature_c": now.celsius, "code": now.code}


def forecast(place: Place, service: WeatherSettings) -> Forecast:
    wanted = "temperature_2m,weather_code,wind_speed_10m,relative_humidity_2m"
    answer = _weather(
        place,
        service,
        current=f"{wanted},apparent_temperature",
        hourly=f"{wanted},precipitation_probability",
        daily="sunrise,sunset",
        timezone="auto",
        forecast_days=FORECAST_DAYS,
    )
    hours = [row for row in _rows(answer.hourly) if row.get("temperature_2m") is not None]
    days = _rows(answer.daily)
    fields = {
        "time": answer.current.time,
        "current": answer.current,
        "hours": {
            str(row.get("time")): row for row in hours if row.get("weather_code") is not None
        },
        "sunrises": {str(row.get("time")): row["sunrise"] for row in days if row.get("sunrise")},
        "sunsets": {str(row.get("time")): row["sunset"] for row in days if row.get("sunset")},
    }
    return _checked(Forecast, fields)


def _splits(place: str) -> Iterator[tuple[str, str]]:
    """The ways to read a place as a name and its regions, the longest name first."""
    name, comma, regions = place.partition(",")
    words = name.split()
    yield " ".join(words), regions.strip()
    for cut in range(len(words) - 1, max(0, len(words) - 1 - _MOST_REGION_WORDS), -1):
        if words[cut - 1].lower() not in ("the", "in"):
            after = " ".join(words[cut + (words[cut].lower() == "in") :])
            yield " ".join(words[:cut]), f"{after}{comma}{regions}"


def _search(name: str, service: WeatherSettings) -> list[Place]:
    return _checked(_Search, _get(service.search_url, name=name, count=100)).results


def _weather(place: Place, service: WeatherSettings, **query: str | int) -> _Weather:
    position = {"latitude": place.latitude, "longitude": place.longitude}
    return _checked(_Weather, _get(service.forecast_url, **position, **query))


def _rows(columns: dict[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=False)]


def _checked(kind: type[AnswerT], answer: object) -> AnswerT:
    try:
        return kind.model_validate(answer)
    except ValidationError as error:
        raise _garbled() from error


def _get(url: str, **query: str | float) -> object:
    import httpx

    try:
        return httpx.get(url, params=query, timeout=_TIMEOUT_SECONDS).raise_for_status().json()
    except httpx.HTTPStatusError as error:
        raise MochifaceError(f"The service answered {error.response.status_code}.") from None
    except (httpx.HTTPError, httpx.InvalidURL):
        raise MochifaceError("The service cannot be reached.") from None
    except ValueError as error:
        raise _garbled() from error


def _garbled() -> MochifaceError:
    return MochifaceError("The service's answer made no sense.")
