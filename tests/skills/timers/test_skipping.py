"""An alarm that repeats can stay silent on some days. It is Wednesday afternoon, 10 March."""

import pytest


@pytest.fixture
def converse(robot):
    """Gives the last answer, and the day and time at which each alarm is next due."""
    robot.say("wake me at 7 on weekdays")
    robot.skills.last_said = "Something else."

    def converse(turns):
        answer = [robot.say(turn) for turn in turns.split("|")][-1]
        return answer, sorted(each["due"][8:16] for each in robot.timers.listing())

    return converse


@pytest.mark.parametrize(
    ("turns", "due"),
    [
        ("turn off my alarm just for tomorrow", "12T07:00"),
        ("cancel my alarm for tomorrow only", "12T07:00"),
        ("don't wake me just this once", "12T07:00"),
        ("turn off my alarm until Tuesday", "16T07:00"),
        ("turn off my alarm until Wednesday", "17T07:00"),
        ("turn off my weekday alarm until the 23rd of March", "23T07:00"),
        ("pause my alarm until next week", "15T07:00"),
        ("pause my alarm for a week", "18T07:00"),
        ("don't wake me up for the next two weeks", "25T07:00"),
        ("pause my alarm for a week|turn my alarm back on", "11T07:00"),
        ("pause my alarm for a week|don't skip Friday's alarm", "12T07:00"),
        ("turn my alarm off every day this week", "15T07:00"),
        ("skip my alarm|skip my alarm|don't skip Friday's alarm", "12T07:00"),
        ("skip my alarm|skip my alarm for 2 days from now", "15T07:00"),
        ("turn off my alarm until tomorrow|yes", "11T07:00"),
        ("pause my alarm for the week", "15T07:00"),
        ("turn off my alarm for the day|yes", "11T07:00"),
    ],
)
def test_it_rings_again_after_the_days_named(converse, turns, due):
    assert converse(turns)[1] == [due]


@pytest.mark.parametrize("text", ["skip my alarm on Saturday", "turn off my alarm this weekend"])
def test_skipping_a_day_on_which_it_is_silent_does_not_cancel_it(converse, text):
    assert converse(f"{text}|yes") == (
        "Your alarm for 7 AM on weekdays does not ring then, so I have left it as it is.",
        ["11T07:00"],
    )


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("turn off my alarm from Friday until Tuesday", [12, 15]),
        ("turn off my alarm from Friday to Tuesday", [12, 15, 16]),
        ("turn off my alarm from the 15th to the 18th", [15, 16, 17, 18]),
        ("turn off my alarm between tomorrow and Monday", [11, 12, 15]),
        ("turn off my alarm tomorrow through Monday", [11, 12, 15]),
        ("turn off my alarm for three days from Monday", [15, 16, 17]),
        ("pause my alarm for a week starting on Friday", [12, 15, 16, 17, 18]),
        ("starting Friday, pause my alarm for a week", [12, 15, 16, 17, 18]),
        ("turn off my alarm tomorrow and on Monday", [11, 15]),
        ("I'm off tomorrow so turn off my alarm", [11]),
        ("I'm off tomorrow cancel my alarm", [11]),
        ("no work tomorrow, so could you turn off my alarm, please?", [11]),
        ("turn off my alarm because tomorrow is a holiday", [11]),
        ("cancel my alarm, I have Friday off", [12]),
        ("I booked Friday off so don't wake me", [12]),
        ("I'm off tomorrow so turn off my alarm on Friday", [12]),
        ("I'm off tomorrow and Monday so cancel my alarm", [11, 15]),
        ("We're away until Tuesday. Cancel my alarm.", [11, 12, 15]),
        ("I'm back on Monday, turn off my alarm", [11, 12]),
        ("I have the week off, cancel my alarm", [11, 12]),
        ("I have six days off, cancel my alarm", [11, 12, 15, 16]),
        ("I'm away from the 16th to the 18th so turn off my alarm", [16, 17, 18]),
        ("school's closed on Monday so scrap my alarm", [15]),
        ("I've a late start on Friday, wake me at 9 instead", [12]),
        ("wake me at 9 instead of 7 on Friday", [12]),
        ("move my alarm to 9 instead of 7 tomorrow", [11]),
        ("wake me at 8 tomorrow instead", [11]),
        ("I start late on Friday so move my alarm to 8", [12]),
    ],
)
def test_just_the_days_named_are_skipped(converse, robot, text, days):
    converse(text)
    (alarm,) = [each for each in robot.timers.entries() if each.repeat]
    assert [day.day for day in alarm.skip] == days


@pytest.mark.parametrize(
    "text",
    [
        "I quit my job on Monday so cancel my alarm",
        "I finish work on Friday so delete my alarm for good",
    ],
)
def test_a_day_in_the_reason_does_not_always_save_it(converse, text):
    assert converse(text)[1] == []


def test_a_run_of_days_is_said_by_its_ends(converse):
    assert converse("turn off tomorrow's alarm|turn off my alarm for two weeks")[0] == (
        "Your alarm for 7 AM on weekdays will stay silent from tomorrow to Wednesday, March 24."
    )


def test_weekdays_named_with_a_run_of_days_are_the_only_ones_skipped(converse):
    assert converse("turn off my alarm on Fridays for a month") == (
        "Your alarm for 7 AM on weekdays will stay silent every Friday from Friday, March 12 to "
        "Friday, April 9.",
        ["11T07:00"],
    )
    assert converse("skip my alarm on Mondays this week")[1] == ["11T07:00"]


def test_too_many_days_change_nothing(converse):
    answer, due = converse("turn off my alarm for 100 days")
    assert (answer.startswith("I can skip only 30 days."), due) == (True, ["11T07:00"])


@pytest.mark.parametrize(
    "text",
    [
        "move my alarm to 8 tomorrow",
        "change my alarm to 8 just for tomorrow",
        "change my alarm to 8 just this once",
        "push my alarm back an hour this time",
    ],
)
def test_moving_it_on_one_day_leaves_the_others(converse, text):
    assert converse(text)[1] == ["11T08:00", "12T07:00"]


def test_it_is_pushed_back_on_one_day_alone(converse):
    assert converse("push my alarm back half an hour on Friday only")[1] == ["11T07:00", "12T07:30"]


def test_words_that_are_not_understood_cancel_it_only_after_a_plain_question(converse):
    assert converse("stop my alarm from repeating") == (
        "I have no such alarm. Do you want me to cancel the alarm for 7 AM on weekdays?",
        ["11T07:00"],
    )
    assert converse("yes, cancel it")[1] == []


def test_the_end_of_a_change_is_not_taken_for_its_day(converse):
    assert converse("move my alarm to 8 until Friday") == ("For what time?", ["11T07:00"])


def test_a_reminder_is_paused_and_resumed_too(robot):
    robot.say("remind me every day at 9 am to stretch")
    assert "silent from tomorrow to Sunday" in robot.say("pause my reminders until next week")
    assert robot.say("resume my reminders") == 'You have a reminder "stretch" for 9 AM every day.'
