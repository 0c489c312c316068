"""A time that is put into words, in any of the usual ways, is read back as that time."""

import random
from datetime import datetime, timedelta

import pytest

NOW = datetime(2027, 3, 10, 15, 10)
HOURS = "twelve one two three four five six seven eight nine ten eleven twelve"
CLOCKS = {
    0: ["{n}", "{word}", "{word} o'clock", "{n}:00"],
    5: ["five past {word}", "{word} oh five", "5 minutes past {n}"],
    15: ["quarter past {n}", "a quarter after {word}", "{word} fifteen"],
    30: ["{n}:30", "{n}.30", "{n}30", "{word}-thirty", "half past {word}", "half {word}"],
    40: ["twenty to {next}", "20 minutes to {next}", "{word} forty"],
    45: ["a quarter to {next}", "{word} forty-five"],
}
DAYS = {
    "": 10,
    "tomorrow": 11,
    "on Friday": 12,
    "this Saturday": 13,
    "the day after tomorrow": 12,
    "on March 20th": 20,
    "on the 19th": 19,
    "in three days": 13,
    "in a fortnight": 24,
    "a week from today": 17,
}
REQUESTS = [
    "set an alarm {}",
    "wake me up {}",
    "remind me {} to call Jo",
    "remind me to call Jo {}",
    "{}, remind me to call Jo",
]


def ways_to_say(hour, minute, day):
    word, after = HOURS.split()[hour % 12 :][:2]
    period = "morning" if hour < 12 else "afternoon" if hour < 18 else "evening"
    for form in CLOCKS[minute]:
        clock = form.format(n=hour % 12 or 12, word=word, next=after)
        halves = [f"in the {period}", *["at night"] * (hour >= 20)]
        # "Twenty to twelve p.m." can be read in two ways.
        if "to twelve" not in clock:
            halves += ["am", "a.m."] if hour < 12 else ["PM", "p.m."]
        for half in halves:
            yield from (f"at {clock} {half} {day}", f"{day} at {clock} {half}")
        if day in ("tomorrow", "on Friday"):
            yield from (f"{day} {period} at {clock}", f"at {clock} {day} {period}")


def test_it_is_set_for_the_time_that_was_meant(robot):
    choose = random.Random(0).choice
    for _ in range(300):
        hour, minute, day = choose(range(1, 24)), choose([*CLOCKS]), choose([*DAYS])
        text = choose(REQUESTS).format(choose([*ways_to_say(hour, minute, day)]).strip())
        meant = NOW.replace(day=DAYS[day], hour=hour, minute=minute)
        robot.say(text)
        assert [each.at for each in robot.timers.entries()] == [meant + timedelta(meant <= NOW)], (
            text
        )
        robot.timers.change(lambda _: [])


def test_a_fortnight_is_not_a_night(robot):
    robot.say("set an alarm for 8 in a fortnight")
    robot.say("set an alarm for 2 am in a fortnight")
    assert [f"{each.at:%d %H}" for each in robot.timers.entries()] == ["24 08", "24 02"]


@pytest.mark.parametrize(
    ("text", "at"),
    [
        ("set an alarm for 6 for my morning run", "11 06"),
        ("remind me at 6 to tell Tom that we leave on Friday", "10 18"),
        ("remind me at 6 to return that book on Friday", "12 18"),
        ("remind me at 5 it's time to go", "10 17"),
    ],
)
def test_the_other_words_tell_which_time_is_meant(robot, text, at):
    robot.say(text)
    assert [f"{each.at:%d %H}" for each in robot.timers.entries()] == [at]


@pytest.mark.parametrize(
    "text", ["remind me at 5 New York time to call", "remind me at 5 pm EST to call"]
)
def test_a_time_in_another_zone_is_asked_for_again(robot, text):
    assert (robot.say(text), list(robot.timers.entries())) == ("When shall I remind you?", [])
