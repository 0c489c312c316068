import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from mochiface.packs.events import make_event
from mochiface.runtime.runtime import Runtime
from mochiface.runtime.settings import load_settings, save_settings
from mochiface.runtime.warnings import Warnings
from mochiface.runtime.weather import Weather
from tests.driving import until

TOWNS = [
    {"latitude": 45.5, "longitude": -122.7, "admin1": "Oregon", "country_code": "US"},
    {"latitude": 43.7, "longitude": -70.3, "admin1": "Maine", "country_code": "US"},
    {"latitude": 50.6, "longitude": -2.4, "country_code": "GB"},
]


class OpenMeteo(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        self.server.asked.append((url.path, query))
        answer = {"current": {"temperature_2m": 12.5, "weather_code": 61}}
        if url.path == "/search":
            answer = {"results": TOWNS} if query["name"] == "Portland" else {}
        status, body = self.server.outage or (200, json.dumps(answer))
        if status:
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def service(home):
    with HTTPServer(("127.0.0.1", 0), OpenMeteo) as server:
        server.asked, server.outage = [], None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        save_settings(home, {f"weather.{p}_url": f"{url}/{p}" for p in ("search", "forecast")})
        yield server
        server.shutdown()


@pytest.fixture
def weather(service, home, packs):
    def post(event, **fields):
        weather.readings.append(make_event(packs, event, fields).fields)

    warnings = Warnings()
    weather = Weather(lambda: load_settings(home), post, warnings)
    weather.readings, weather.warnings = [], warnings.current
    return weather


def test_with_no_place_there_is_no_request(weather, service):
    assert weather.check() is None
    assert service.asked == []


@pytest.mark.parametrize(
    ("place", "latitude", "searches"),
    [
        ("Portland", "45.5", 1),
        ("Portland, maine, US", "43.7", 1),
        ("Portland, USA", "45.5", 1),
        ("Portland, UK", "50.6", 1),
        ("53.8, -1.55", "53.8", 0),
    ],
)
def test_a_place_is_found_once_and_then_read(weather, service, home, place, latitude, searches):
    save_settings(home, {"place": place})
    assert [weather.check(), weather.check()] == [1800, 1800]
    assert weather.readings == [{"temperature_c": 12.5, "code": 61}] * 2
    assert [path for path, _ in service.asked] == ["/search"] * searches + ["/forecast"] * 2
    assert service.asked[-1][1]["latitude"] == latitude


@pytest.mark.parametrize("place", ["Nowhere", "Portland, France"])
def test_an_unknown_place_is_reported_and_not_guessed(weather, home, place):
    save_settings(home, {"place": place})
    weather.check()
    assert weather.readings == []
    assert "not found" in weather.warnings()[0]


def test_a_region_that_is_not_known_gets_those_that_are(weather, home):
    save_settings(home, {"place": "Portland, OR"})
    weather.check()
    assert '"Portland, Oregon", "Portland, Maine", "Portland, GB" or' in weather.warnings()[0]


def test_a_garbled_search_is_an_outage(weather, service, home):
    save_settings(home, {"place": "Portland"})
    service.outage = 200, '{"results": [{"latitude": "north", "longitude": 0}]}'
    assert weather.check() == 60
    assert "no sense" in weather.warnings()[0]


@pytest.mark.parametrize(
    "outage",
    [
        (503, ""),
        (None, ""),
        (200, "<html>Sign in to this network</html>"),
        (200, "[]"),
        (200, '{"current": {"temperature_2m": null, "weather_code": 3}}'),
        (200, '{"current": {"temperature_2m": NaN, "weather_code": 3}}'),
    ],
)
def test_an_outage_invents_nothing_backs_off_and_recovers(weather, service, home, outage):
    save_settings(home, {"place": "1, 2"})
    service.outage = outage
    assert [weather.check() for _ in range(7)] == [60, 120, 240, 480, 960, 1800, 1800]
    assert weather.readings == []
    assert len(weather.warnings()) == 1
    service.outage = None
    weather.check()
    assert (len(weather.readings), weather.warnings()) == (1, [])


def test_setting_a_place_fetches_the_weather_without_a_restart(service, home):
    runtime = Runtime(home, None, 0)
    runtime.start([])
    try:
        save_settings(home, {"place": "Portland"})
        until(lambda: runtime.character.world.readings(0)[0]["temperature"] == "13°C")
    finally:
        runtime.close()
