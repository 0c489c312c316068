from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from mochiface.skills import time_zones


def replies(rig, wanted):
    return {said: rig.ask(said).text for said in wanted}


def test_the_time_here_is_that_on_the_face(in_london):
    in_london.context.send("clock", time="15:04")
    for said in ("What time is it?", "What’s the time?", "have you got the time", "time please"):
        assert in_london.ask(said).text == "It is 15:04."
    in_london.context.send("settings", clock_hours=12)
    assert in_london.ask("What time is it?").text == "It is 3:04 PM."
    assert in_london.ask("time in Tokyo").text == "It is 6:20 PM in Tokyo."


def test_well_known_places_need_no_network(in_london, weather_service):
    wanted = {
        "What time is it in Tokyo?": "It is 18:20 in Tokyo.",
        "new york time": "It is 05:20 in New York.",
        "what's the time in Paris, France right now": "It is 10:20 in Paris.",
        "what time is it in São Paulo": "It is 06:20 in Sao Paulo.",
        "what time is it in the Netherlands": "It is 10:20 in the Netherlands.",
        "what time is it in India": "It is 14:50 in India.",
        "what time is it in Hawaii": "It is 23:20 on Tuesday in Hawaii.",
        "time in Dallas TX": "It is 04:20 in Dallas.",
        "time in Australia": "Australia has more than one time zone. It is 20:20 in Sydney.",
        "what time will it be in an hour and a half": "It will be 10:50.",
        "what time was it ten hours ago": "It was 23:20 on Tuesday.",
        "if it's 3 pm in Berlin what time is it in Denver": "15:00 in Berlin is 08:00 in Denver.",
        "what is 11 pm in Tokyo": "23:00 here is 08:00 in Tokyo, the next day.",
        "how many hours behind is Boston": "Boston, on EDT, is 4 hours behind here.",
        "time difference between Nepal and India": "Nepal is 15 minutes ahead of India.",
        "what time zone am I in": "The time zone here is GMT.",
        "how long until half past five": "It is 8 hours and 10 minutes until 17:30.",
        "what day is it in Honolulu": "It is Tuesday, March 10, 2026, in Honolulu.",
    }
    assert replies(in_london, wanted) == wanted
    assert weather_service.asked == []


def test_every_listed_zone_exists():
    assert all(ZoneInfo(zone.key) for zone in time_zones._zones().values())


def test_other_places_are_looked_up_and_named(in_london, weather_service):
    wanted = {
        "what time is it in paris texas": "It is 04:20 in Paris, Texas.",
        "what time is it in Portland, Maine": "It is 05:20 in Portland, Maine.",
        "what time is it in Narnia": "I could not find a place called Narnia.",
    }
    assert replies(in_london, wanted) == wanted
    weather_service.outage = 503, ""
    assert "cannot look up" in in_london.ask("what time is it in Bonn").text


def test_hours_are_counted_across_a_change_to_summer_time(in_london):
    in_london.context.clock = datetime(2026, 3, 28, 23, tzinfo=UTC).timestamp
    assert in_london.ask("what time will it be in 3 hours").text == "It will be 03:00 on Sunday."
    assert in_london.ask("how long until 7 am").text == "It is 7 hours until 07:00."


def test_dates(in_london):
    wanted = {
        "What day is it?": "It is Wednesday, March 11, 2026.",
        "what's today's date": "It is Wednesday, March 11, 2026.",
        "is it Friday yet": "It is Wednesday, March 11, 2026.",
        "is it the weekend yet": "It is Wednesday, March 11, 2026.",
        "how old am I if I was born in 1984": "That makes 42 on this year's birthday.",
        "what year is it": "It is 2026.",
        "what week of the year is it": "It is week 11.",
        "what's the date and time": "It is 09:20 on Wednesday, March 11, 2026.",
        "what's tomorrow's date": "That is Thursday, March 12, 2026.",
        "what was the date on Friday": "That was Friday, March 6, 2026.",
        "what's the date in ten days": "That is Saturday, March 21, 2026.",
        "What day is Christmas?": "That is Friday, December 25, 2026.",
        "and tomorrow?": "That is Thursday, March 12, 2026.",
        "what day does Christmas fall on next year": "That is Saturday, December 25, 2027.",
        "what day was July 20, 1969": "That was Sunday, July 20, 1969.",
        "how many days until Easter": "It is 25 days until Sunday, April 5, 2026.",
        "how many weeks till the 3rd of May": "It is 7 weeks and 4 days until Sunday, May 3, 2026.",
        "how long until March 11": "That is today.",
        "how many days since Christmas": "It has been 76 days since Thursday, December 25, 2025.",
        "how many days are left in this month": "It is 20 days until Tuesday, March 31, 2026.",
        "how many days from December 30 to January 2": "It is 3 days from Wednesday, December 30, "
        "2026 to Saturday, January 2, 2027.",
        "how many days in February 2028": "February 2028 has 29 days.",
        "is 2100 a leap year": "2100 is not a leap year. It has 365 days.",
    }
    assert replies(in_london, wanted) == wanted
    assert in_london.call("date", day="2026-05-03").text == "That is Sunday, May 3, 2026."
    assert "not understand" in in_london.call("date", day="February 30").text


def test_a_day_that_only_the_user_knows_is_asked_for(in_london):
    assert in_london.ask("how many days until my birthday").is_question
    assert in_london.ask("It's March the twelfth.").note == "1 day"


@pytest.mark.parametrize("said", ["what time is it", "time in Tokyo", "what day is it"])
def test_an_unknown_clock_is_said_to_be_unknown(in_london, said):
    in_london.context.send("clock")
    assert in_london.ask(said).text == "My clock has not been set yet."


def test_a_time_of_day_from_a_program_does_not_vouch_for_the_date(start):
    rig = start(before_start=lambda context: setattr(context.runtime.clock, "_is_valid", bool))
    rig.context.send("clock", time="15:04")
    assert rig.ask("what time is it").text == "It is 15:04."
    assert rig.ask("what is the date").text == "My clock has not been set yet."


def test_other_questions_that_mention_a_time_or_a_day_are_left_alone(in_london):
    for said in (
        "what time does the bank open",
        "what time is it in the morning",
        "what is time",
        "what time is it there",
        "what is a year",
        "good time",
        "what time was it",
        "5 to 10 miles in km",
        "what year did the war end",
        "what day is my dentist appointment",
        "what day is February 30",
        "how long until the bus comes",
    ):
        skill = getattr(in_london.understand(said), "skill", "")
        assert not skill.startswith(("time", "date")), said


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        ("Which day comes after Sunday?", "Monday comes after Sunday."),
        ("what month is before January", "December comes before January."),
        ("what comes after May", "June comes after May."),
    ],
)
def test_the_order_of_days_and_months(in_london, said, answer):
    assert in_london.ask(said).text == answer
