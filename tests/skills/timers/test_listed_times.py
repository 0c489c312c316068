"""One request with several times sets one timer, alarm or reminder for each."""

import pytest


def do_all(robot, text):
    while text:
        request = robot.understand(text)
        assert not robot.wait_for(robot.skills.run(request)).is_question
        text = request.then


def standing(robot):
    return [
        " ".join([each["due"][8:16], *(day[:2] for day in each["repeat"]), each["label"]]).strip()
        for each in robot.timers.listing()
    ]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Set timers for 25, 45 and 90 minutes.", ["10T15:35", "10T15:55", "10T16:40"]),
        ("set two timers, one for five minutes and one for ten", ["10T15:15", "10T15:20"]),
        ("set a 5 minute and a 10 minute timer", ["10T15:15", "10T15:20"]),
        ("set timers for 30 minutes and 1 hour", ["10T15:40", "10T16:10"]),
        ("set a timer for 1 hour and 30 minutes", ["10T16:40"]),
        ("set timers for an hour and a half and two hours", ["10T16:40", "10T17:10"]),
        ("set timers for two and a half minutes and 9 minutes", ["10T15:12", "10T15:19"]),
        ("set a timer for 1 hour and 5 minutes and wake me at 7", ["10T16:15", "11T07:00"]),
        ("wake me at six and again at half past six", ["11T06:00", "11T06:30"]),
        ("set alarms for 6, 6:10 and 6:20 p.m. tomorrow", ["11T18:00", "11T18:10", "11T18:20"]),
        (
            "Wake me at 7 on weekdays and 9 on weekends.",
            ["11T07:00 mo tu we th fr", "13T09:00 sa su"],
        ),
        ("wake me at 7 on Monday and Friday and 9 on Sunday", ["12T07:00 mo fr", "14T09:00"]),
        ("wake me on Friday at 7 and Saturday and Sunday at 8", ["12T07:00", "13T08:00 sa su"]),
        (
            "remind me tomorrow at 9 and 5 pm to feed Tom",
            ["11T09:00 feed Tom", "11T17:00 feed Tom"],
        ),
        ("remind me to drink at 4 pm and noon", ["10T16:00 drink", "11T12:00 drink"]),
        ("nudge me at 4 and 6 to stand up", ["10T16:00 stand up", "10T18:00 stand up"]),
        ("remind me in 10 and 20 minutes to stir", ["10T15:20 stir", "10T15:30 stir"]),
        (
            "set a timer for 2 minutes and set alarms for 4 and 5 pm",
            ["10T15:12", "10T16:00", "10T17:00"],
        ),
    ],
)
def test_each_time_is_set_once(robot, text, wanted):
    do_all(robot, text)
    assert sorted(standing(robot)) == wanted


def test_a_request_after_the_list_is_done_once(robot):
    do_all(robot, "set alarms for tomorrow at 6 and 7 and set a timer for 2 minutes")
    assert sorted(standing(robot)) == ["10T15:12", "11T06:00", "11T07:00"]


def test_a_list_with_a_time_that_cannot_be_read_is_not_taken_in_part(robot):
    assert robot.understand("set an alarm for 7 and 25:00") is None


def test_more_than_ten_times_set_nothing(robot):
    times = " and ".join(f"6:{minute}" for minute in range(10, 21))
    assert robot.say(f"set an alarm for {times}") == "For what time?"
    assert standing(robot) == []
