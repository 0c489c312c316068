import pytest

from tests.driving import until


def showers_tomorrow(time):
    """It rains from 2 PM to 5 PM on Thursday, and snows on Sunday. An hour is given at its end."""
    is_wet, is_white = time.day == 12 and 14 < time.hour <= 17, time.day == 15
    return {
        "temperature_2m": 14 - abs(time.hour - 14) / 2,
        "apparent_temperature": 12,
        "weather_code": 61 if is_wet else 73 if is_white else 0,
        "precipitation_probability": 80 if is_wet or is_white else 3,
        "wind_speed_10m": 10 + time.hour,
    }


@pytest.fixture
def rig(in_london, weather_service):
    weather_service.weather = showers_tomorrow
    return in_london


@pytest.fixture
def in_leeds(rig):
    rig.runtime.settings_store.change({"place": "Leeds"})
    until(rig.runtime.weather.reading)
    return rig


def test_the_weather_here(in_leeds):
    wanted = {
        "What's the current weather?": "It is 12 degrees and clear.",
        "is it raining": "It is 12 degrees and clear.",
        "what's the temperature in Fahrenheit": "It is 53 degrees and clear.",
        "What's the weather like today?": "It is 12 degrees and clear. Today it will be clear, "
        "from 7 to 14 degrees.",
        "tomorrow's forecast": "Tomorrow it will be clear with some rain, from 7 to 14 degrees.",
        "how cold will it get tonight": "Tonight it will be clear, from 7 to 12 degrees.",
        "weather at 4 tomorrow": "Tomorrow at about 4 PM it will be rainy, 13 degrees.",
        "is it going to rain": "No rain is expected today.",
        "will it rain tomorrow morning": "No rain is expected tomorrow morning.",
        "do I need an umbrella tomorrow": "Take an umbrella. Rain is likely tomorrow, between 2 PM "
        "and 5 PM. The chance is 80 percent.",
        "when will it rain": "Expect rain tomorrow. Expect snow on Sunday.",
        "will it snow this weekend": "No snow is expected on Saturday. Expect snow on Sunday.",
        "forecast for next week": "Next week it will be from 7 to 14 degrees. No rain is expected "
        "then.",
        "how windy is it": "The wind now is 19 kilometers per hour.",
        "when is sunset": "Sunset today is at 18:05.",
    }
    assert {said: in_leeds.ask(said).text for said in wanted} == wanted


def test_a_follow_up_changes_the_day_or_the_place(in_leeds):
    assert in_leeds.understand("what about tomorrow") is None
    in_leeds.ask("will it snow today")
    assert in_leeds.understand("what about dinner") is None
    assert in_leeds.ask("What about Sunday?").text == "Expect snow on Sunday."
    assert in_leeds.ask("and in Paris").text == "Expect snow on Sunday in Paris."
    assert in_leeds.ask("what time is it there").text == "It is 10:20 in Paris."
    assert in_leeds.ask("how about Tokyo").text == "It is 18:20 in Tokyo."
    assert in_leeds.ask("what's the weather there").text.endswith("in Tokyo.")


def test_a_robot_with_no_words_shows_the_gist(in_leeds):
    wanted = {
        "weather tomorrow": "7 to 14° rain",
        "will it rain tomorrow": "rain 80%",
        "will it snow this weekend": "no snow, snow ahead",
        "forecast for next week": "7 to 14°, no rain",
        "how windy is it": "19 km/h",
    }
    assert {said: in_leeds.ask(said).note for said in wanted} == wanted


def test_the_users_units_are_used(in_leeds):
    in_leeds.context.send("settings", units="fahrenheit")
    assert in_leeds.ask("weather").note == "53°F clear"
    assert in_leeds.ask("how windy is it").text == "The wind now is 12 miles per hour."


def test_another_place_is_named_and_has_its_own_clock(rig):
    assert rig.ask("weather in Tokyo").text == "It is 12 degrees and clear in Tokyo."
    assert "tomorrow in Dayton, Texas," in rig.ask("will it rain in dayton tx tomorrow").text
    assert "no forecast for then" in rig.ask("weather in Tokyo this morning").text
    assert rig.runtime.snapshot().temperature is None


@pytest.mark.parametrize("when", ["yesterday", "next month", "on April 20", "in 15 days"])
def test_a_day_out_of_range_is_said_to_be(in_leeds, when):
    assert "no forecast for then" in in_leeds.ask(f"what's the weather {when}").text


def test_what_the_service_leaves_out_is_not_made_up(in_leeds, weather_service):
    weather_service.weather = lambda time: {
        "precipitation_probability": None,
        "temperature_2m": None if (time.day, time.hour) == (13, 22) else 5,
    }
    assert in_leeds.ask("will it rain tomorrow").text == "Expect rain tomorrow."
    assert "no forecast for then" in in_leeds.ask("weather on Friday").text
    weather_service.sun = lambda _, day: f"{day:%Y-%m-%d}T00:00"
    assert in_leeds.ask("when is sunrise").text == "No sunrise is expected today."


def test_an_outage_is_said(in_leeds, weather_service):
    weather_service.outage = None, ""
    assert in_leeds.ask("will it rain tomorrow").text == (
        "I cannot reach the weather service, so I have no report for Leeds."
    )


def test_a_place_that_is_not_found_is_said_to_be(in_leeds):
    assert in_leeds.ask("weather in Kitchen City").text.startswith("I could not find")
    assert in_leeds.call("weather", place="Kitch").text.startswith("I could not find")
    in_leeds.runtime.settings_store.change({"place": "Nowhere"})
    assert in_leeds.ask("what's the weather").text == "I could not find a place called Nowhere."


def test_with_no_place_nothing_is_sent_until_one_is_named(rig, weather_service):
    assert rig.ask("What is the weather?").asks == "place"
    assert rig.understand("tell me a joke") is None
    assert weather_service.asked == []
    assert rig.ask("in Bonn").text == "It is 12 degrees and clear in Bonn, Germany."


def test_a_reading_from_a_program_is_given_with_no_place(rig, weather_service):
    rig.context.send("settings", units="fahrenheit")
    rig.context.send("weather", temperature_c=-20, code=73)
    until(rig.runtime.weather.reading)
    assert rig.ask("What is the weather?").text == "It is minus 4 degrees and snowing."
    assert rig.ask("Is it going to rain?").text.startswith("I have no forecast. It is minus 4")
    assert weather_service.asked == []


def test_other_talk_of_heat_and_rain_is_left_alone(rig):
    for said in (
        "What is temperature?",
        "Will it rain on Mars?",
        "what's the temperature in the kitchen",
        "what temperature does water boil at",
        "does it usually snow in Tokyo",
        "it's cold",
        "are you cold",
        "do you like rain",
        "how cool",
        "is snow cold",
        "tell me about snow",
    ):
        assert getattr(rig.understand(said), "skill", None) != "weather", said
