"""A mute that ends by itself. It is ten past three in the afternoon."""

import json
import time

import pytest

from tests.driving import until
from tests.skills.rig import Rig


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("mute for an hour", 60),
        ("mute for two hours or so", 120),
        ("Can you be silent for an hour and a half?", 90),
        ("don't disturb me for the next hour", 60),
        ("please stop talking for ten minutes", 10),
        ("I have a call, mute for 45 minutes", 45),
        ("shush for half an hour, I'm in a meeting", 30),
        ("can I have some peace for twenty minutes", 20),
        ("don't say anything until six", 170),
        ("turn the sound off until 5", 110),
        ("Stay quiet until three.", 710),
        ("mute until tomorrow at 8", 1010),
    ],
)
def test_it_is_muted_for_just_as_long_as_was_asked(robot, text, minutes):
    assert robot.say(text).startswith("Muted for")
    robot.machine.skip(60 * minutes - 5)
    robot.wait(4)
    assert robot.setting("mute")
    robot.wait(2)
    assert (robot.setting("mute"), robot.setting("volume")) == (False, 0.5)


def test_it_says_how_long_is_left_until_it_is_muted_for_good(robot):
    answer = robot.say("mute for an hour")
    assert robot.notes == [answer] == ["Muted for 1 hour. Timers and alarms will still ring."]
    robot.wait(600)
    assert robot.say("how long are you muted for?").startswith("Muted for 50 minutes.")
    robot.send("settings", mute=True)
    assert robot.say("are you muted?") == "Muted."
    assert robot.understand("you can talk now").skill == "volume_unmute"


def test_a_time_of_day_holds_when_the_clocks_go_forward(robot):
    robot.machine.set_clock("2027-03-27T23:00")
    assert robot.say("be quiet until seven").startswith("Muted for 7 hours.")


@pytest.mark.parametrize(
    "text", ["be quiet until the film ends", "mute for tonight", "mute for three weeks"]
)
def test_an_end_that_it_cannot_time_is_not_agreed_to(robot, text):
    assert robot.say(text).startswith("I have not muted.")
    assert not robot.setting("mute")


def test_a_time_of_day_is_not_agreed_to_while_the_time_is_unknown(boot):
    assert boot(knows_time=False).say("be quiet until seven").startswith("I have not muted.")


@pytest.mark.parametrize(
    "text", ["be quiet until I say so", "mute for the meeting", "mute, I'm on a call for an hour"]
)
def test_with_no_end_it_is_a_plain_mute(robot, text):
    request = robot.understand(text)
    assert (request.skill, request.arguments) == ("volume_mute", {})


def test_a_timer_rings_through_it_and_then_it_is_muted_again(robot):
    robot.say("mute for an hour")
    robot.say("set a tea timer for 1 minute")
    robot.wait(55)
    assert robot.setting("mute")
    robot.wait(12)
    assert (robot.rings[0], "tea" in robot.said[0]) == ("ring/timer", True)
    robot.send("touched")
    robot.wait(3)
    assert robot.setting("mute")


def test_what_rings_through_it_is_heard_even_if_the_volume_was_zero(robot):
    robot.send("settings", volume=0)
    assert robot.say("mute for an hour").endswith("will still ring.")
    robot.say("set a timer for 1 minute")
    assert robot.setting("mute")
    robot.wait(61)
    assert (robot.rings[0], robot.setting("volume")) == ("ring/timer", 0.5)


@pytest.mark.parametrize("is_on", [True, False])
def test_a_later_word_on_the_mute_stands(robot, is_on):
    robot.say("mute for ten minutes")
    robot.send("settings", mute=is_on)
    for seconds in (5, 700):
        robot.wait(seconds)
        assert robot.setting("mute") == is_on


def test_it_does_not_mute_if_the_end_cannot_be_saved(robot, full_disk):
    full_disk()
    assert "No space left" in robot.say("mute for an hour")
    assert not robot.setting("mute")


@pytest.mark.parametrize(("is_over", "is_muted_after"), [(True, False), (False, True)])
def test_its_end_outlasts_a_restart(silent_home, is_over, is_muted_after):
    def start(later):
        def set_clock(context):
            context.clock = lambda: time.time() + later
            context.runtime.settings_store.remembers = True

        return Rig(silent_home, before_start=set_clock)

    rig = start(0)
    rig.ask("mute for an hour")
    until(lambda: rig.runtime.settings.mute)
    rig.close()
    rig, file = start(3700 if is_over else 60), silent_home / "mute/mute.json"
    try:
        until(lambda: ("until" in json.loads(file.read_text())) == is_muted_after)
        assert rig.setting("mute") == is_muted_after
    finally:
        rig.close()
