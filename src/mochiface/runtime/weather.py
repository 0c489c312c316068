"""Fetches the weather from Open-Meteo, once the user has set a place."""

import re
from collections.abc import Callable
from typing import Any

from mochiface.bodies.body import Post
from mochiface.core.model.errors import MochifaceError
from mochiface.runtime.settings import Settings, WeatherSettings
from mochiface.runtime.warnings import Warnings

REFRESH_SECONDS = 1800
FIRST_RETRY_SECONDS = 60
_COORDINATES = re.compile(r"\s*(-?\d+(?:\.\d+)?)\s*[,\s]\s*(-?\d+(?:\.\d+)?)\s*")
_REGIONS = ("country", "country_code", "admin1", "admin2")
_COUNTRY_CODES = {"uk": "gb", "usa": "us"}


class Weather:
    def __init__(self, settings: Callable[[], Settings], post: Post, warnings: Warnings) -> None:
        self._settings, self._post, self._warnings = settings, post, warnings
        self._found: tuple[str, tuple[float, float]] | None = None
        self._retry_seconds = FIRST_RETRY_SECONDS

    def check(self) -> float | None:
        """Posts a reading if it can get one, and returns the seconds until the next try."""
        settings = self._settings()
        place = settings.place.strip()
        if not place:
            self._warnings.clear("weather")
            return None
        try:
            if not self._found or self._found[0] != place:
                self._found = (place, locate(place, settings.weather))
            self._post("weather", **current_weather(self._found[1], settings.weather))
        except MochifaceError as error:
            self._warnings.warn("weather", f"No weather for {place}. {error}")
            seconds = self._retry_seconds
            self._retry_seconds = min(2 * seconds, REFRESH_SECONDS)
            return seconds
        self._warnings.clear("weather")
        self._retry_seconds = FIRST_RETRY_SECONDS
        return REFRESH_SECONDS


def locate(place: str, service: WeatherSettings) -> tuple[float, float]:
    """The latitude and longitude of "Leeds", "Portland, Maine" or "53.8, -1.55"."""
    if match := _COORDINATES.fullmatch(place):
        latitude, longitude = float(match[1]), float(match[2])
        if abs(latitude) > 90 or abs(longitude) > 180:
            raise MochifaceError("Give the latitude (up to 90) and then the longitude (up to 180).")
        return latitude, longitude
    name, *regions = (part.strip() for part in place.split(","))
    wanted = {_COUNTRY_CODES.get(each, each) for each in map(str.casefold, regions) if each}
    reply = _get(service.search_url, name=name, count=30)
    namesakes = []
    try:
        for town in reply.get("results", ()):
            if wanted <= {str(town.get(key)).casefold() for key in _REGIONS}:
                return float(town["latitude"]), float(town["longitude"])
            region = town.get("admin1") or town.get("country_code")
            namesakes += [f'"{name}, {region}"'] if region else []
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise _garbled() from error
    choices = ", ".join(list(dict.fromkeys(namesakes))[:5]) or '"Town, Country"'
    raise MochifaceError(f'The place was not found. Try {choices} or "latitude, longitude".')


def current_weather(position: tuple[float, float], service: WeatherSettings) -> dict[str, Any]:
    """The fields of a `weather` event."""
    reply = _get(
        service.forecast_url,
        latitude=position[0],
        longitude=position[1],
        current="temperature_2m,weather_code",
    )
    try:
        current = reply["current"]
        return {"temperature_c": current["temperature_2m"], "code": current["weather_code"]}
    except (KeyError, TypeError) as error:
        raise _garbled() from error


def _get(url: str, **query: str | float) -> Any:
    import httpx

    try:
        return httpx.get(url, params=query, timeout=10).raise_for_status().json()
    except httpx.HTTPStatusError as error:
        raise MochifaceError(f"The service answered {error.response.status_code}.") from None
    except (httpx.HTTPError, httpx.InvalidURL):
        raise MochifaceError("The service cannot be reached.") from None
    except ValueError as error:
        raise _garbled() from error


def _garbled() -> MochifaceError:
    return MochifaceError("The service's answer made no sense.")
