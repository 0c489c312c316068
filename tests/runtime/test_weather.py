import pytest

from mochiface.core.model.effects import Outcome
from mochiface.packs.events import make_event
from mochiface.runtime.runtime import Runtime
from mochiface.runtime.settings import load_settings, save_settings
from mochiface.runtime.warnings import Warnings
from mochiface.runtime.weather import Weather
from tests.driving import until

READING = {"temperature_c": 12.5, "code": 61}


@pytest.fixture
def weather(weather_service, home, packs):
    """One that is driven by hand. `time` is its wall clock."""

    def post(event, **fields):
        weather.posted.append(fields)
        event = make_event(packs, event, fields)
        weather.on_effect(Outcome(event=event, reason=None, state="idle", session=0, entry=0))

    warnings = Warnings()
    weather = Weather(lambda: load_settings(home), post, warnings, lambda: weather.time)
    weather.posted, weather.warnings, weather.time, weather.post = [], warnings.current, 1e9, post
    return weather


@pytest.fixture
def runtime(weather_service, home):
    save_settings(home, {"place": "Portland"})
    runtime = Runtime(home, None, 0)
    runtime.start([])
    until(lambda: runtime.snapshot().temperature == "13°C")
    yield runtime
    runtime.close()


def minutes_of_requests(weather, weather_service, minutes):
    asked = []
    for minute in range(minutes):
        weather_service.asked.clear()
        weather.check()
        weather.time += 60
        asked += [minute] * len(weather_service.asked)
    return asked


def test_with_no_place_there_is_no_request(weather, weather_service):
    assert minutes_of_requests(weather, weather_service, 3) == []


def test_a_place_is_found_once_and_read_each_half_hour(weather, weather_service, home):
    save_settings(home, {"place": "Portland"})
    assert minutes_of_requests(weather, weather_service, 61) == [0, 0, 30, 60]
    assert weather.posted == [READING] * 3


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
def test_an_outage_invents_nothing_backs_off_and_recovers(weather, weather_service, home, outage):
    save_settings(home, {"place": "1, 2"})
    weather_service.outage = outage
    assert minutes_of_requests(weather, weather_service, 91) == [0, 1, 3, 7, 15, 31, 61]
    assert weather.posted == []
    assert len(weather.warnings()) == 1
    weather_service.outage = None
    weather.check()
    assert (weather.posted, weather.warnings()) == ([READING], [])


def test_a_reading_is_withdrawn_after_a_suspend_and_fetched_again(weather, weather_service, home):
    save_settings(home, {"place": "Leeds"})
    weather.check()
    weather.time += 3600
    assert weather.reading() == READING
    weather.time += 11 * 3600
    assert weather.reading() is None
    weather.check()
    assert weather.posted == [READING, {}, READING]


def test_a_reading_from_a_program_ages_too(weather):
    weather.post("weather", temperature_c=3)
    weather.check()
    assert weather.reading() == {"temperature_c": 3}
    weather.time += 24 * 3600
    weather.check()
    assert weather.posted[-1] == {}


@pytest.mark.parametrize("place", ["", "Nowhere", "Leeds"])
def test_the_old_town_leaves_the_face_before_the_service_answers(
    runtime, weather_service, home, place
):
    weather_service.answering.clear()
    save_settings(home, {"place": place})
    until(lambda: runtime.snapshot().temperature is None)
    assert runtime.weather.reading() is None


def test_a_place_that_is_not_found_is_a_warning(runtime, home):
    save_settings(home, {"place": "Nowhere"})
    until(
        lambda: "No weather for Nowhere. The place was not found" in str(runtime.warnings.current())
    )


def test_an_answer_for_the_old_town_that_comes_late_is_dropped(runtime, weather_service, home):
    shown = []
    runtime.loop.subscribe(lambda _: shown.append(runtime.weather.reading()))
    weather_service.answering.clear()
    save_settings(home, {"place": "1, 2"})
    until(lambda: weather_service.asked[-1][1].get("latitude") == "1.0")
    save_settings(home, {"place": "Nowhere"})
    until(lambda: runtime.settings.place == "Nowhere")
    weather_service.answering.set()
    until(lambda: "Nowhere" in str(runtime.warnings.current()))
    assert runtime.snapshot().temperature is None
    assert not any(shown)
