from datetime import UTC, datetime

import pytest

from mochiface.core.model.errors import MochifaceError
from mochiface.runtime.open_meteo import PlaceNotFoundError, forecast, locate
from mochiface.runtime.settings import load_settings


@pytest.fixture
def urls(weather_service, home):
    return load_settings(home).weather


@pytest.mark.parametrize(
    ("place", "position"),
    [
        ("Portland", (45.5, -122.7)),
        ("Portland, maine, US", (43.7, -70.3)),
        ("Portland, USA", (45.5, -122.7)),
        ("Portland, U.K.", (50.6, -2.4)),
        ("portland me", (43.7, -70.3)),
        ("Portland Maine, United States of America", (43.7, -70.3)),
        ("Dayton, TX", (30.0, -94.9)),
        ("Dayton,Texas", (30.0, -94.9)),
        ("Bonn Germany", (50.7, 7.1)),
        ("Bonn in Germany", (50.7, 7.1)),
        ("Bonn North Rhine-Westphalia", (50.7, 7.1)),
        ("Amsterdam, Netherlands", (52.4, 4.9)),
        ("Amsterdam the Netherlands", (52.4, 4.9)),
        ("Amsterdam, Holland", (52.4, 4.9)),
        ("Paris, Ile de France", (48.9, 2.3)),
        ("New York New York", (40.7, -74.0)),
        ("Salt Lake City UT", (40.8, -111.9)),
        ("Perth WA", (-32.0, 115.9)),
        ("Kitchener, ON, Canada", (43.4, -80.5)),
        ("Sao Paulo, Brazil", (-23.5, -46.6)),
        ("Fairview, Montana", (47.9, -104.0)),
        ("Peacehaven", (50.8, 0)),
        (" 53.8, -1.55 ", (53.8, -1.55)),
        ("53.8 −1.55", (53.8, -1.55)),
        ("33.9° S, 70.7° W", (-33.9, -70.7)),
    ],
)
def test_a_place_is_found_as_people_write_it(urls, place, position):
    found = locate(place, urls)
    assert (found.latitude, found.longitude) == position


@pytest.mark.parametrize(
    "place", ["Nowhere", "Portland, France", "Bonn Texas", "Dayton, Texas, Canada", "91, 0", ","]
)
def test_an_unknown_place_is_not_guessed(urls, place):
    with pytest.raises(PlaceNotFoundError):
        locate(place, urls)


def test_a_region_that_is_not_known_gets_those_that_are(urls):
    with pytest.raises(
        MochifaceError, match='"Portland, Oregon", "Portland, Maine", "Portland, GB"'
    ):
        locate("Portland, ZZ", urls)


def test_a_garbled_search_is_not_a_missing_place(urls, weather_service):
    weather_service.outage = 200, '{"results": [{"name": "Leeds", "latitude": "north"}]}'
    with pytest.raises(MochifaceError, match="no sense"):
        locate("Leeds", urls)


def test_hours_that_the_service_leaves_empty_are_left_out(urls, weather_service):
    weather_service.weather = lambda time: {"temperature_2m": None} if time.minute == 0 else {}
    weather_service.now = datetime(2026, 3, 11, 9, 20, tzinfo=UTC)
    assert forecast(locate("Leeds", urls), urls).hours == {}
