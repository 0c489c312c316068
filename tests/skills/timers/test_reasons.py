"""A reason may have a time of its own. It is ten past three on Wednesday, 10 March."""

import pytest


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("my flight is at 9 so wake me at 6", "11T06:00"),
        ("wake me at 6, my flight is at 9", "11T06:00"),
        ("Mochi, my flight is at 9 a.m. on Friday, so set an alarm for 6.", "12T06:00"),
        ("my shift starts at 9 pm so wake me at 6", "10T18:00"),
        ("my train is at 2 pm tomorrow, set an alarm for 11", "11T11:00"),
        ("I work tonight so wake me at 9", "10T21:00"),
        ("I'm tired today so wake me at 9", "11T09:00"),
        ("I slept badly on Monday so wake me at 9", "11T09:00"),
        ("my flight was moved to Friday so wake me at 6", "12T06:00"),
        ("I only slept 4 hours, wake me in 20 minutes", "10T15:30"),
        ("set a timer for 20 minutes because dinner is at 7", "10T15:30"),
        ("the film is 2 hours long, set a timer for 90 minutes", "10T16:40"),
        ("start a one hour, fifteen minute timer", "10T16:25"),
    ],
)
def test_it_is_set_for_the_time_in_the_request(robot, text, due):
    robot.say(text)
    assert [each["due"][8:16] for each in robot.timers.listing()] == [due]


@pytest.mark.parametrize(
    "text",
    [
        "wake me at 6, the kids at 7",
        "wake me at 6, I need another one at 7",
        "in ten minutes, set a timer for 5 minutes",
        "after my call at 4, set a timer for 5 minutes",
        "if I work on Friday, wake me at 6",
    ],
)
def test_other_words_with_a_time_are_not_passed_over(robot, text):
    if robot.understand(text):
        robot.say(text)
    assert not robot.timers.entries()
