"""A stand-in for Open-Meteo on the loopback address, after its documentation and source.

A search takes a name, or a postcode, and after a comma one country or state by its exact name. Two
letters must match a whole name, and more match its start. `results` is left out when nothing
matches, and so is any field that is empty or zero. A forecast has only the variables that were
asked for, starts at midnight, and is in GMT unless a time zone is asked for.
"""

import json
import threading
import unicodedata
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from zoneinfo import ZoneInfo

import pytest

from mochiface.runtime.settings import save_settings

_FIELDS = ("name", "latitude", "longitude", "admin1", "country_code", "timezone", "population")
_COUNTRIES = {
    "AU": "Australia",
    "BR": "Brazil",
    "CA": "Canada",
    "DE": "Germany",
    "FR": "France",
    "GB": "United Kingdom",
    "JP": "Japan",
    "NL": "The Netherlands",
    "US": "United States",
}
_TOWNS = [
    ("Tokyo", 35.7, 139.7, "Tokyo", "JP", "Asia/Tokyo", 9_700_000),
    ("São Paulo", -23.5, -46.6, "São Paulo", "BR", "America/Sao_Paulo", 12_400_000),
    ("New York", 40.7, -74.0, "New York", "US", "America/New_York", 8_800_000),
    ("Paris", 48.9, 2.3, "Île-de-France", "FR", "Europe/Paris", 2_100_000),
    ("Paris", 33.7, -95.6, "Texas", "US", "America/Chicago", 25_000),
    ("Perth", -32.0, 115.9, "Western Australia", "AU", "Australia/Perth", 1_900_000),
    ("Amsterdam", 52.4, 4.9, "North Holland", "NL", "Europe/Amsterdam", 740_000),
    ("Portland", 45.5, -122.7, "Oregon", "US", "America/Los_Angeles", 650_000),
    ("Portland", 43.7, -70.3, "Maine", "US", "America/New_York", 67_000),
    ("Portland", 50.6, -2.4, "", "GB", "Europe/London", 13_000),
    ("Leeds", 53.8, -1.5, "England", "GB", "Europe/London", 540_000),
    ("Bonn", 50.7, 7.1, "North Rhine-Westphalia", "DE", "Europe/Berlin", 330_000),
    ("Kitchener", 43.4, -80.5, "Ontario", "CA", "America/Toronto", 260_000),
    ("Salt Lake City", 40.8, -111.9, "Utah", "US", "America/Denver", 200_000),
    ("Dayton", 39.8, -84.2, "Ohio", "US", "America/New_York", 140_000),
    ("Dayton", 30.0, -94.9, "Texas", "US", "America/Chicago", 7_000),
    ("Peacehaven", 50.8, 0, "England", "GB", "Europe/London", 15_000),
    *[("Fairview", 35.9, -87.1, "Tennessee", "US", "America/Chicago", 9_000)] * 100,
    ("Fairview", 47.9, -104.0, "Montana", "US", "America/Denver", 900),
]
TOWNS = [
    {key: value for key, value in zip(_FIELDS, town, strict=True) if value}
    | {"country": _COUNTRIES[town[4]]}
    for town in _TOWNS
]
USUAL = {
    "temperature_2m": 12.5,
    "apparent_temperature": 12.0,
    "weather_code": 61,
    "wind_speed_10m": 10.0,
    "relative_humidity_2m": 70,
    "precipitation_probability": 80,
}


def folded(text):
    return unicodedata.normalize("NFKD", text.strip().lower()).encode("ascii", "ignore").decode()


def search(query):
    name, _, area = (folded(part) for part in query["name"].partition(","))
    matches = str.startswith if len(name) > 2 else str.__eq__
    towns = [
        town
        for town in TOWNS
        if matches(folded(town["name"]), name)
        and area
        in ("", *(folded(town.get(key, "")) for key in ("admin1", "country", "country_code")))
    ]
    found = towns[: int(query.get("count", 10))]
    return {"generationtime_ms": 0.5} | ({"results": found} if found else {})


def forecast(query, server):
    zone = UTC
    if query.get("timezone") == "auto":
        zones = (town["timezone"] for town in TOWNS if str(town["latitude"]) == query["latitude"])
        zone = ZoneInfo(next(zones, "UTC"))
    now = (server.now or datetime.now(UTC)).astimezone(zone).replace(tzinfo=None)
    midnight = now.replace(hour=0, minute=0)
    days = [midnight + timedelta(day) for day in range(int(query.get("forecast_days", 7)))]
    hours = [day + timedelta(hours=hour) for day in days for hour in range(24)]
    now = now.replace(minute=now.minute // 15 * 15)

    def value(name, time):
        return (USUAL | server.weather(time))[name]

    answer = {"current": {"time": f"{now:%Y-%m-%dT%H:%M}", "interval": 900}}
    answer["current"] |= {name: value(name, now) for name in query["current"].split(",")}
    if "hourly" in query:
        answer["hourly"] = {"time": [f"{hour:%Y-%m-%dT%H:%M}" for hour in hours]}
        for name in query["hourly"].split(","):
            answer["hourly"][name] = [value(name, hour) for hour in hours]
    if "daily" in query:
        answer["daily"] = {"time": [f"{day:%Y-%m-%d}" for day in days]}
        for name in query["daily"].split(","):
            answer["daily"][name] = [server.sun(name, day) for day in days]
    return answer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        self.server.asked.append((url.path, query))
        self.server.answering.wait(10)
        status, body = 400, '{"error": true, "reason": "Out of range"}'
        if int(query.get("count", 1)) <= 100 and int(query.get("forecast_days", 1)) <= 16:
            answer = search(query) if url.path == "/search" else forecast(query, self.server)
            status, body = self.server.outage or (200, json.dumps(answer))
        if status:
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def weather_service(home):
    """`weather(local time)` gives what differs from `USUAL`. Clear `answering` to hold answers."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.outage, server.now, server.weather = [], None, None, lambda _: {}
        server.sun = lambda name, day: f"{day:%Y-%m-%d}T{'06:25' if name == 'sunrise' else '18:05'}"
        server.answering = threading.Event()
        server.answering.set()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        save_settings(home, {f"weather.{p}_url": f"{url}/{p}" for p in ("search", "forecast")})
        yield server
        server.answering.set()
        server.shutdown()
