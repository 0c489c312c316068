"""Changing the days on which an alarm repeats. It is Wednesday afternoon, 10 March."""

import pytest


@pytest.fixture
def alarms_after(robot):
    """Gives each alarm's time and days, as in "07:00 mon tue"."""
    robot.say("wake me at 7 on weekdays")

    def alarms_after(turns):
        for turn in turns.split("|"):
            robot.say(turn)
        return sorted(
            " ".join([f"{each.at:%H:%M}", *(day[:3] for day in each.repeat)])
            for each in robot.timers.entries()
        )

    return alarms_after


@pytest.mark.parametrize(
    ("turns", "days"),
    [
        ("add Saturday to my alarm", "mon tue wed thu fri sat"),
        ("make my alarm ring on weekends too", "mon tue wed thu fri sat sun"),
        ("remove Friday from my alarm", "mon tue wed thu"),
        ("take Monday and Tuesday off my alarm", "wed thu fri"),
        ("knock Fridays off my alarm", "mon tue wed thu"),
        ("don't wake me on Fridays any more", "mon tue wed thu"),
        ("skip my alarm every Friday", "mon tue wed thu"),
        ("skip my alarm on Friday|remove Friday from my alarm", "mon tue wed thu"),
        ("change my alarm to 7 on Fridays", "fri"),
        ("only wake me on Mondays and Fridays", "mon fri"),
        ("cancel my alarm every day except Monday", "mon"),
        ("turn off my alarm except on Mondays", "mon"),
        ("I don't work on Fridays any more, so turn off my alarm", "mon tue wed thu"),
    ],
)
def test_days_are_added_and_removed_for_good(alarms_after, turns, days):
    assert alarms_after(turns) == [f"07:00 {days}"]


@pytest.mark.parametrize(
    "turns",
    [
        "cancel Friday's alarm",
        "cancel my alarm on Monday and Friday",
        "take tomorrow off my alarm",
        "strike tomorrow from my alarm",
        "remove Sunday from my alarm|yes",
        "don't wake me on Fridays until April|yes",
        "change my alarm on weekends to 8|yes",
    ],
)
def test_one_day_or_a_day_that_it_lacks_leaves_its_days_alone(alarms_after, turns):
    assert alarms_after(turns) == ["07:00 mon tue wed thu fri"]


@pytest.mark.parametrize(
    "text",
    [
        "move my alarm to 8 on Fridays",
        "change my alarm on Fridays and Saturdays to 8",
        "push my alarm back an hour on Fridays",
    ],
)
def test_a_new_time_for_some_weekdays_leaves_the_others(alarms_after, text):
    assert alarms_after(text) == ["07:00 mon tue wed thu", "08:00 fri"]


@pytest.mark.parametrize(
    ("text", "alarms"),
    [
        ("from now on wake me at 6", ["06:00 mon tue wed thu fri"]),
        ("move my alarm to 6 from now on", ["06:00 mon tue wed thu fri"]),
        ("wake me at 6 instead of 7", ["06:00 mon tue wed thu fri"]),
        ("wake me up at 8 on Fridays instead", ["07:00 mon tue wed thu", "08:00 fri"]),
        ("cancel my alarm|wake me at 6 from now on", ["06:00 mon tue wed thu fri sat sun"]),
    ],
)
def test_waking_at_another_time_adds_no_second_alarm(alarms_after, text, alarms):
    assert alarms_after(text) == alarms


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("wake me at 9 on weekends from now on", "09:00 sat sun"),
        ("wake me at 9 on Saturday instead", "09:00"),
        ("move my alarm to 9 on Saturday", "09:00"),
    ],
)
def test_a_time_on_a_day_that_it_lacks_is_an_alarm_of_its_own(alarms_after, text, other):
    assert alarms_after(text) == ["07:00 mon tue wed thu fri", other]


def test_the_days_outlast_a_question(alarms_after):
    assert alarms_after("wake me at 9 every day|don't wake me on Fridays|both") == [
        "07:00 mon tue wed thu",
        "09:00 mon tue wed thu sat sun",
    ]


def test_it_is_cancelled_when_no_day_is_left(alarms_after):
    assert alarms_after("don't wake me on Fridays|no alarm on weekdays") == []


def test_the_answer_names_the_days_briefly_and_keeps_those_to_skip(robot):
    robot.say("wake me at 7 on weekdays")
    robot.say("skip my alarm")
    assert robot.say("add Saturday to my alarm") == (
        "Your alarm is now set for 7 AM every day except Sunday, but not tomorrow."
    )
    assert robot.say("move my alarm to 9 on Saturdays") == (
        "Your alarm is now set for 9 AM every Saturday. "
        "It also stays set for 7 AM on weekdays, but not tomorrow."
    )
    assert robot.say("take Monday off my 7 am alarm") == (
        "Your alarm is now set for 7 AM every Tuesday to Friday, but not tomorrow."
    )


def test_no_day_is_added_to_one_that_does_not_repeat(robot):
    robot.say("wake me at 7")
    before = robot.timers.entries()
    assert "does not repeat" in robot.say("add Saturday to my alarm")
    assert robot.timers.entries() == before


def test_a_day_that_is_replaced_is_not_added(robot):
    robot.say("wake me at 7 on Friday")
    assert robot.say("move my alarm to 9 on Saturday instead of 7 on Friday") == (
        "Your alarm is now set for 9 AM on Saturday, March 13."
    )
