"""Listing, cancelling and changing. A bar stands between a request and its answers."""

import pytest

SET = {
    "pasta": "set a pasta timer for 10 minutes",
    "five": "set a timer for 5 minutes",
    "six": "set a timer for 6 minutes",
    "work": "alarm at 7 am on weekdays",
    "evening": "alarm at 7 pm",
    "mum": "remind me to call mum at 6",
    "table": "remind me tomorrow at 9 to book a table for 8",
}


@pytest.fixture
def converse(robot):
    """Gives the last answer, the names in `SET` that have gone, and when the changed are due."""
    for text in SET.values():
        robot.say(text)
    robot.skills.last_said = "Something else."
    names = {entry.id: name for entry, name in zip(robot.timers.entries(), SET, strict=True)}

    def due():
        return {names.get(each["id"], "new"): each["due"][8:16] for each in robot.timers.listing()}

    def converse(turns):
        before = due()
        answer = [robot.say(turn) for turn in turns.split("|")][-1]
        changed = {name: at for name, at in due().items() if before.get(name) != at}
        return answer, " ".join(name for name in SET if name not in due()), changed

    return converse


@pytest.mark.parametrize(
    ("turns", "gone"),
    [
        ("cancel the pasta timer", "pasta"),
        ("cancel the pasta", "pasta"),
        ("scrap the pasta one", "pasta"),
        ("bin the pasta timer", "pasta"),
        ("I'm done with the pasta timer", "pasta"),
        ("stop the five minute timer", "five"),
        ("cancel the pasta timer and the 6 minute timer", "pasta six"),
        ("cancel the pasta and the five minute timers", "pasta five"),
        ("delete my 7 am and 7 pm alarms", "work evening"),
        ("cancel my second timer", "five"),
        ("cancel all timers", "pasta five six"),
        ("cancel all timers except the pasta one", "five six"),
        ("cancel the timer|the pasta one", "pasta"),
        ("cancel the timer|the last one", "six"),
        ("cancel the timer|6 minute timer", "six"),
        ("cancel the timer|all of them", "pasta five six"),
        ("delete my 7 am alarm", "work"),
        ("delete my weekday alarm", "work"),
        ("cancel my 7 o'clock alarm|p.m.", "evening"),
        ("cancel my alarm|the evening one", "evening"),
        ("cancel the reminder to call mum", "mum"),
        ("cancel my reminder to book a table for 8", "table"),
        ("delete tomorrow's reminder", "table"),
        ("clear my reminders", "mum table"),
        ("how long on the pasta|cancel it", "pasta"),
    ],
)
def test_only_what_is_meant_is_cancelled(converse, turns, gone):
    assert converse(turns)[1:] == (gone, {})


def test_a_word_for_discarding_can_be_a_label(converse):
    answer, gone, changed = converse("bin timer 3 minutes")
    assert ("bin" in answer, gone, list(changed)) == (True, "", ["new"])


@pytest.mark.parametrize(
    "turns",
    [
        "cancel the timer",
        "cancel the timer|yes",
        "cancel the rice timer",
        "cancel the pasta timer and the rice timer",
        "cancel the 7 minute timer",
        "cancel my 7 o'clock alarm",
        "cancel my 8 am alarm",
        "cancel my reminder to call dad",
        "cancel all timers except the rice one",
        "add a minute",
    ],
)
def test_which_one_is_asked_and_never_guessed(converse, turns):
    answer, gone, changed = converse(turns)
    assert (answer[-1], gone, changed) == ("?", "", {})


def test_the_only_one_is_not_cancelled_under_another_name(robot):
    robot.say("set a pasta timer for 5 minutes")
    assert robot.say("cancel the rice timer").endswith("want me to cancel the pasta timer?")
    assert robot.say("yes") == "I have cancelled your pasta timer."


def test_a_place_in_the_list_is_asked_again_if_the_list_has_changed(robot, converse):
    converse("cancel the timer")
    robot.timers.delete(robot.timers.entries()[0].id)
    assert converse("the first one")[:2] == (
        "I have no such timer. Do you want me to cancel the 5 minute timer or the 6 minute timer?",
        "pasta",
    )


@pytest.mark.parametrize(
    "text", ["don't cancel the timer", "did you cancel my timer", "cancel that"]
)
def test_words_about_cancelling_cancel_nothing(robot, converse, text):
    request = robot.understand(text)
    assert not request or "cancel" not in request.skill


@pytest.mark.parametrize(
    ("turns", "changed"),
    [
        ("add 2 minutes to the pasta timer", {"pasta": "10T15:22"}),
        ("take 3 minutes off the pasta timer", {"pasta": "10T15:17"}),
        ("remove 3 minutes from the pasta timer", {"pasta": "10T15:17"}),
        ("take 30 minutes off the pasta timer", {}),
        ("add a minute|pasta", {"pasta": "10T15:21"}),
        ("change the 5 minute timer to 15 minutes", {"five": "10T15:25"}),
        ("move my 7 am alarm to 7:30", {"work": "11T07:30"}),
        ("change my alarm from 7 pm to 8", {"evening": "10T20:00"}),
        ("push my morning alarm back 15 minutes", {"work": "11T07:15"}),
        ("change my alarm|the first one|9", {"evening": "10T21:00"}),
        ("change my reminder to call mum to 8 pm", {"mum": "10T20:00"}),
        ("move the table reminder to Friday", {"table": "12T09:00"}),
        ("move the table reminder to 4 pm", {"table": "11T16:00"}),
        ("turn off tomorrow's alarm", {"work": "12T07:00"}),
        ("don't wake me up tomorrow", {"work": "12T07:00"}),
        ("turn off my 7 am alarm this week", {"work": "15T07:00"}),
        ("cancel my alarm on Thursday and Friday", {"work": "15T07:00"}),
        ("make it 30 minutes|pasta", {"pasta": "10T15:40"}),
        ("extend the pasta timer|2 minutes", {"pasta": "10T15:22"}),
        ("move the mum reminder to Saturday morning|10", {"mum": "13T10:00"}),
        ("skip my weekday alarm", {"work": "12T07:00"}),
        ("move tomorrow's alarm to 8", {"work": "12T07:00", "new": "11T08:00"}),
    ],
)
def test_only_what_is_meant_is_changed(converse, turns, changed):
    assert converse(turns)[1:] == ("", changed)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        (
            "how much time is left on the pasta timer",
            "Your pasta timer has 8 minutes and 30 seconds left.",
        ),
        ("how long has the pasta got", "Your pasta timer has 8 minutes and 30 seconds left."),
        ("when will the pasta be ready", "Your pasta timer has 8 minutes and 30 seconds left."),
        (
            "when is my next alarm",
            "You have an alarm for 7 PM today. It rings in 3 hours and 48 minutes.",
        ),
        (
            "do I have an alarm for tomorrow",
            "You have an alarm for 7 AM on weekdays. It rings in 15 hours and 48 minutes.",
        ),
        (
            "when do I need to call mum",
            'You have a reminder "call mum" for 6 PM today. It rings in 2 hours and 48 minutes.',
        ),
    ],
)
def test_it_says_what_is_set(robot, converse, text, answer):
    robot.wait(90)
    assert converse(text) == (answer, "", {})


def test_how_long_is_left_on_it_lists_the_timers_when_none_was_just_named(robot):
    robot.say("set a pasta timer for 10 minutes")
    robot.say("flip a coin")
    assert robot.say("how long's left on that") == "Your pasta timer has 10 minutes left."


def test_what_is_coming_up_is_answered_only_from_what_is_set(robot):
    assert robot.understand("what have I got coming up").skill == "unable"
    robot.say("remind me to call mum at 6")
    assert "call mum" in robot.say("what have I got coming up")
    assert "call mum" in robot.say("what have I got on today")
    robot.say("wake me at 7 tomorrow")
    answer = robot.say("do I have anything set for the morning")
    assert ("call mum" in answer, "7 AM" in answer, "no timers" in answer) == (True, True, False)


@pytest.mark.parametrize("text", ["cancel everything", "scrap everything", "abort everything"])
def test_silence_does_not_pass_for_having_cancelled_everything(robot, text):
    assert robot.say(text) == ""
    robot.say("set a timer for 2 minutes")
    assert robot.say(text).startswith("I have cancelled nothing yet.")
    assert len(robot.timers.entries()) == 1
    robot.say("cancel all timers")
    assert not robot.timers.entries()


def test_another_minute_is_one_more(robot):
    robot.say("set a timer for 2 minutes")
    assert "3 minutes" in robot.say("actually give it another minute")


def test_a_paused_timer_waits(robot):
    robot.say("set a timer for 2 minutes")
    robot.wait(30)
    robot.say("pause the timer")
    robot.wait(3600)
    assert (robot.notes, robot.rings) == (["1:30 paused"], [])
    assert robot.say("resume") == "Your 2 minute timer has 1 minute and 30 seconds left."
    robot.wait(91)
    assert robot.rings == ["ring/timer"]


def test_a_later_day_can_be_skipped(robot, machine):
    robot.say("alarm at 7 am on weekdays")
    robot.say("cancel my alarm for Friday")
    machine.set_clock("2027-03-11T07:00")
    robot.wait(10)
    robot.send("touched")
    assert robot.timers.listing()[0]["due"] == "2027-03-15T07:00:00+00:00"
