"""Requests for a new timer, alarm or reminder. A bar stands between a request and its answers."""

import pytest

from mochiface.skills.timers.entries import MOST_ENTRIES


def converse(robot, turns):
    return [robot.say(turn) for turn in turns.split("|")][-1]


def standing(robot):
    return [(e["kind"], e["label"], e["due"][5:16], *e["repeat"]) for e in robot.timers.listing()]


@pytest.mark.parametrize(
    ("turns", "seconds", "label"),
    [
        ("Set a timer for ten minutes.", 600, ""),
        ("set a 10-minute timer", 600, ""),
        ("timer for an hour and a half", 5400, ""),
        ("Could you start a pasta timer for eight and a half minutes, please?", 510, "pasta"),
        ("timer 90 secs", 90, ""),
        ("set a timer for five minutes or so", 300, ""),
        ("I need a five minute countdown starting now", 300, ""),
        ("set a timer for half an hour", 1800, ""),
        ("set a timer for three quarters of an hour", 2700, ""),
        ("timer for 1h30", 5400, ""),
        ("timer 2 minutes 30", 150, ""),
        ("set a timer for one hour and 15 minutes called Roast", 4500, "Roast"),
        ("set a timer for 20 minutes for the laundry", 1200, "laundry"),
        ("set a second timer for 5 minutes", 300, ""),
        ("set a thirty second timer", 30, ""),
        ("let me know when 5 minutes are up", 300, ""),
        ("I need a timer for a couple of minutes", 120, ""),
        ("give me eight minutes for the eggs", 480, "eggs"),
        ("give me eight minutes for the eggs|actually make that ten", 600, "eggs"),
        ("timer for 20 seconds|make it 45", 45, ""),
        ("set a timer|the packet said about ten minutes", 600, ""),
        ("egg timer|four minutes", 240, "egg"),
        ("set a timer|5 minute timer", 300, ""),
        ("set a timer for 50 minutes|No, I said 15 minutes.", 900, ""),
    ],
)
def test_a_timer_gets_its_length_and_label(robot, turns, seconds, label):
    converse(robot, turns)
    [entry] = robot.timers.entries()
    assert (entry.kind, entry.left(robot.timers.now()), entry.label) == ("timer", seconds, label)


@pytest.mark.parametrize(
    "length",
    [
        "10",
        "1:30",
        "1.30 hours",
        "5 to 10 minutes",
        "-5 minutes",
        "a few minutes",
        "10 minutes 20 minutes",
        "1,5 hours",
        "fifteen or fifty minutes",
    ],
)
def test_a_length_in_doubt_is_asked_for(robot, length):
    assert robot.say(f"set a timer for {length}") == "For how long?"
    assert standing(robot) == []


@pytest.mark.parametrize(
    ("turns", "due", "said"),
    [
        ("wake me up at 7.30 a.m.", "03-11T07:30", "7:30 AM tomorrow"),
        ("wake me at half past six", "03-11T06:30", "6:30 AM tomorrow"),
        ("don't let me sleep past eight", "03-11T08:00", "8 AM tomorrow"),
        ("set an alarm for 7", "03-10T19:00", "7 PM today"),
        ("set an alarm for 6 tomorrow", "03-11T06:00", "6 AM tomorrow"),
        ("alarm for quarter to eight tomorrow evening", "03-11T19:45", "7:45 PM tomorrow"),
        ("set an alarm for seven oh five a.m.", "03-11T07:05", "7:05 AM tomorrow"),
        ("set an alarm for 0700", "03-11T07:00", "7 AM tomorrow"),
        ("set an alarm for 12 am", "03-11T00:00", "midnight tonight"),
        ("set an alarm for ten to twelve in the morning", "03-11T11:50", "11:50 AM tomorrow"),
        ("set an alarm for 1 tonight", "03-11T01:00", "1 AM tomorrow"),
        ("set an alarm for Wednesday at 7 am", "03-17T07:00", "7 AM on Wednesday, March 17"),
        ("set an alarm for the 3rd of May at 10", "05-03T10:00", "10 AM on Monday, May 3"),
        ("set a timer for 7 pm", "03-10T19:00", "7 PM today"),
        ("wake me in 20 minutes", "03-10T15:30", "20 minutes from now"),
        ("set an alarm|my wife said half past seven", "03-10T19:30", "7:30 PM today"),
        ("set an alarm for tomorrow evening|8", "03-11T20:00", "8 PM tomorrow"),
        ("set an alarm for 2 pm today|4 pm", "03-10T16:00", "4 PM today"),
        ("set an alarm|seven thirty|No, a.m.", "03-11T07:30", "7:30 AM tomorrow"),
    ],
)
def test_an_alarm_is_said_back_in_full(robot, turns, due, said):
    assert converse(robot, turns).endswith(f" for {said}.")
    assert standing(robot) == [("alarm", "", due)]


def test_tomorrow_is_the_coming_morning_to_someone_who_is_up_late(robot, machine):
    machine.set_clock("2027-03-11T00:40")
    assert robot.say("wake me at 7 tomorrow") == "I have set your alarm for 7 AM today."


@pytest.mark.parametrize(
    ("words", "days"),
    [
        ("on weekdays", "mon tue wed thu fri"),
        ("at the weekend", "sat sun"),
        ("every Monday and Wednesday", "mon wed"),
        ("on Tuesdays", "tue"),
        ("Friday to Monday", "mon fri sat sun"),
        ("every day except Sunday", "mon tue wed thu fri sat"),
        ("every morning", "mon tue wed thu fri sat sun"),
    ],
)
def test_an_alarm_repeats_by_weekday(robot, words, days):
    robot.say(f"set an alarm for 7 {words}")
    [(_, _, due, *repeat)] = standing(robot)
    assert (due[-5:], [day[:3] for day in repeat]) == ("07:00", days.split())


@pytest.mark.parametrize(
    ("turns", "label", "due"),
    [
        ("remind me to call my mum at 5", "call my mum", "03-10T17:00"),
        ("remind me at 5 to book a table for 8", "book a table for 8", "03-10T17:00"),
        ("remind me in 20 minutes to take 2 pills", "take 2 pills", "03-10T15:30"),
        ("remind me to boil it for 10 minutes at 6", "boil it for 10 minutes", "03-10T18:00"),
        ("remind me about the dentist on Friday at 2.30", "the dentist", "03-12T14:30"),
        ("remind me tomorrow to buy milk|9", "buy milk", "03-11T09:00"),
        ("remind me to say thank you|6pm", "say thank you", "03-10T18:00"),
        ("remind me|water the plants|tomorrow at noon", "water the plants", "03-11T12:00"),
        ("create a reminder|call Dr. Vale at 4:15", "call Dr. Vale", "03-10T16:15"),
        ("I have to call the bank, remind me at 4", "call the bank", "03-10T16:00"),
        ("my wife told me to buy milk remind me at five", "buy milk", "03-10T17:00"),
        ("ping me at ten to five about the bins", "the bins", "03-10T16:50"),
        ("remind me at 5 that the show is starting now", "the show is starting now", "03-10T17:00"),
        ("remind me to cancel the alarm at 9", "cancel the alarm", "03-10T21:00"),
        ("remind me at 5 to take the bus at 6 and 7", "take the bus at 6 and 7", "03-10T17:00"),
        ("remind me at 5 to pack for a week", "pack for a week", "03-10T17:00"),
        ("remind me at the end of the month to pay|31 March at 9", "pay", "03-31T09:00"),
    ],
)
def test_a_reminder_keeps_its_words_and_its_time(robot, turns, label, due):
    converse(robot, turns)
    assert standing(robot) == [("reminder", label, due)]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("set a timer for 0 seconds", "I can count down from 1 second to 7 days."),
        ("set a timer for 400 hours", "I can count down from 1 second to 7 days."),
        ("remind me to call Jo on 3/5 at 5", "When shall I remind you?"),
        ("remind me my flight is at 6:40 tomorrow", "When shall I remind you?"),
        ("wake me at sunrise", "For what time?"),
        ("set an alarm for 25:00", "For what time?"),
        ("set an alarm for 7 or 7:15", "For what time?"),
        ("set a timer for 30 minutes and 1 hour", "For how long?"),
        ("remind me to call Jo between 5 and 6", "When shall I remind you?"),
        ("wake me at 7 every day for a week", "cannot make it stop repeating"),
        ("wake me at 7 for the next three days", "cannot make it stop repeating"),
        ("remind me every day until Friday at 8 to take a pill", "cannot make it stop repeating"),
        ("set an alarm for 2 pm today", "That time has passed."),
        ("set an alarm for 7 am on 1 May 2099", "I can look only 5 years ahead."),
        ("remind me to drink water every 2 hours", "only by the days of the week"),
        ("remind me an hour before lunch to leave", "When shall I remind you?"),
        ("remind me at 5 to " + "go " * 90, "too long"),
    ],
)
def test_what_cannot_be_set_is_not_set(robot, text, answer):
    assert answer in robot.say(text)
    assert standing(robot) == []


@pytest.mark.parametrize(
    "text",
    [
        "how do egg timers work",
        "what is a good timer app",
        "set the house alarm",
        "the fire alarm is going off",
        "remind me how to boil an egg",
        "don't set a timer for 5 minutes",
        "you remind me of my uncle",
    ],
)
def test_other_talk_is_not_taken(robot, text):
    request = robot.understand(text)
    assert not request or not request.skill.startswith(("timer", "alarm", "reminder"))


def test_understanding_sets_nothing(robot, silent_home):
    assert robot.understand("set a timer for 5 minutes").arguments == {"seconds": 300}
    assert not (silent_home / "timers").exists()


def test_the_same_alarm_is_set_once(robot):
    assert robot.say("alarm at 7 am") == robot.say("alarm at 7 am")
    assert len(standing(robot)) == 1


def test_no_alarm_is_set_while_the_time_is_unknown_but_a_timer_is(boot):
    robot = boot(knows_time=False)
    for text in ("wake me at 7", "remind me to go at 5", "set an alarm"):
        assert robot.say(text).startswith("I do not know what time it is")
    robot.say("set a timer for 1 minute")
    robot.wait(65)
    assert robot.said == ["Your 1 minute timer is done."]


def test_their_number_is_limited(robot):
    for _ in range(MOST_ENTRIES):
        robot.call("timer", seconds=60)
    assert robot.say("alarm at 7") == "I can keep only 50 of those. Cancel one first."
    assert len(standing(robot)) == MOST_ENTRIES


def test_a_language_model_gives_a_24_hour_time(robot):
    robot.call("alarm", time="10:30", repeat=["friday", "monday"], label="gym")
    robot.call("reminder", text="pay rent", time="4:00 am or pm", day="2027-04-01")
    assert standing(robot) == [
        ("alarm", "gym", "03-12T10:30", "monday", "friday"),
        ("reminder", "pay rent", "04-01T16:00"),
    ]
    assert robot.call("alarm", time="soon").text.startswith("Nothing was done. time:")
    assert robot.call("alarm", time="07:00", in_seconds=60).is_question


@pytest.mark.parametrize(
    "text",
    [
        "When the timer goes off, tell me to drain the pasta.",
        "remind me when the egg timer is done to drain the pasta",
    ],
)
def test_a_reminder_can_be_for_the_end_of_a_timer(robot, text):
    robot.say("set an egg timer for 5 minutes")
    robot.wait(60)
    assert robot.say(text) == "I will remind you in 4 minutes: drain the pasta."


@pytest.mark.parametrize(
    "turns",
    [
        "remind me to stir it when the timer goes off",
        "set a timer for 5 minutes|pause the timer|remind me to stir it when the timer goes off",
        "set a timer for 5 minutes|remind me to stir it 2 minutes after the timer ends",
    ],
)
def test_the_time_is_asked_for_when_no_timer_gives_it(robot, turns):
    assert [robot.say(turn) for turn in turns.split("|")][-1] == "When shall I remind you?"


def test_asking_to_be_told_of_a_timers_end_starts_no_other(robot):
    robot.say("set a timer for 5 minutes")
    assert "5 minutes left" in robot.say("remind me when the timer goes off")
