import threading
import wave
from itertools import pairwise

import pytest

from mochiface.packs.library import load_packs
from mochiface.skills.timers.service import Timers


@pytest.fixture
def ringing(robot):
    robot.say("set a pasta timer for 1 minute")
    robot.wait(60.5)
    return robot


def test_a_timer_counts_down_on_the_face_each_second(robot):
    robot.say("set a pasta timer for 10 minutes")
    assert robot.notes == ["10:00 pasta"]
    robot.wait(150.1)
    [note] = robot.runtime.snapshot().notes
    assert (note["text"], note["progress"]) == ("7:30 pasta", 0.75)
    robot.wait(1)
    assert robot.notes == ["7:29 pasta"]
    robot.say("cancel the timer")
    assert robot.notes == []


def test_it_rings_on_time_and_says_why(robot):
    robot.say("remind me in a minute to call my sister")
    robot.wait(59.9)
    assert robot.sounds == []
    robot.wait(0.2)
    assert robot.notes == ["Call your sister"]
    robot.wait(5)
    assert robot.rings[0] == "ring/reminder"
    assert robot.said == ["Here is your reminder: call your sister."]


@pytest.mark.parametrize("mode", sorted(load_packs().library.modes))
def test_it_has_a_sound_in_every_mode_with_starter_sounds_off(boot, write, mode):
    write("settings.toml", "starter_sounds = false\n")
    robot = boot(mode=mode)
    robot.say("set a timer for 1 second")
    robot.wait(3)
    assert robot.rings == ["ring/timer"]


def test_it_leaves_gaps_for_the_wake_word(ringing):
    ringing.wait(20)
    rounds = [each for each in ringing.sounds if each["name"] == "ring/timer"]
    gaps = [b["at_ms"] - a["at_ms"] - a["duration_ms"] for a, b in pairwise(rounds)]
    assert len(gaps) >= 3
    assert min(gaps) >= 3000


def test_a_modes_own_ring_is_used_and_a_long_one_is_cut_for_the_wake_word(boot, write, silent_home):
    write("modes/owl/mode.json", {"name": "owl", "sounds": "owl"})
    (silent_home / "sounds/owl").mkdir(parents=True)
    with wave.open(str(silent_home / "sounds/owl/ring.wav"), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes(b"\x00\x10" * 16000 * 100)
    robot = boot(mode="owl")
    robot.say("set a timer for 1 second")
    robot.wait(25)
    assert robot.rings == ["owl/ring", "owl/ring"]


@pytest.mark.parametrize("event", ["touched", "cancel"])
def test_a_touch_or_a_cancel_stops_it_at_once(ringing, event):
    ringing.send(event)
    assert not ringing.runtime.snapshot().has_more_to_say
    ringing.wait(600)
    assert (ringing.rings, ringing.notes, ringing.timers.entries()) == (["ring/timer"], [], [])


@pytest.mark.parametrize(
    "text", ["Stop.", "okay thanks", "I'm up", "turn off the alarm", "cancel it"]
)
def test_words_stop_it_and_leave_other_alarms_alone(robot, text):
    robot.say("alarm at 3:11 pm every day")
    robot.say("alarm at 9 pm")
    robot.wait(61)
    assert robot.say(text) == "Stopped."
    robot.wait(600)
    assert robot.rings == ["ring/alarm"]
    assert [each["due"][8:16] for each in robot.timers.listing()] == ["10T21:00", "11T15:11"]


def test_turning_off_an_alarm_that_a_touch_has_just_stopped_does_not_cancel_it(robot):
    robot.say("alarm at 3:11 pm every day")
    robot.wait(61)
    robot.send("touched")
    robot.say("turn off the alarm")
    assert len(robot.timers.entries()) == 1


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("snooze", 600),
        ("five more minutes", 300),
        ("snooze for 2", 120),
        ("be quiet for three minutes", 180),
    ],
)
@pytest.mark.parametrize("is_touched_first", [False, True])
def test_a_snooze_rings_again(robot, text, seconds, is_touched_first):
    robot.say("alarm at 3:11 pm")
    robot.wait(61)
    if is_touched_first:
        robot.send("touched")
    robot.say(text)
    robot.wait(seconds - 1)
    assert len(robot.rings) == 1
    robot.wait(2)
    assert len(robot.rings) == 2


def test_it_gives_up_and_leaves_a_note(ringing):
    ringing.wait(115)
    assert ringing.notes == ["Pasta"]
    ringing.wait(15)
    count = len(ringing.rings)
    ringing.wait(3600)
    assert (len(ringing.rings), ringing.notes) == (count, ["Missed: Pasta"])
    answer = ringing.say("what did I miss")
    assert answer == "You missed your pasta timer, which was due at 3:11 PM today."
    assert ringing.notes == []


def test_it_wakes_a_sleeping_robot_in_quiet_hours(robot):
    robot.say("set a timer for 1 minute")
    robot.send("settings", quiet_hours="14:00-18:00")
    robot.send("sleep")
    robot.wait(59)
    assert [r["name"] for r in robot.trace if r["kind"] == "ambient"] == ["asleep"]
    robot.wait(5)
    assert [r["name"] for r in robot.trace if r["kind"] == "ambient"] == ["asleep", "off"]
    assert robot.rings == ["ring/timer"]


def test_mute_silences_it_and_it_stays_on_the_face(robot):
    robot.say("set a timer for 1 minute")
    robot.send("settings", mute=True)
    robot.wait(90)
    assert (robot.sounds, robot.notes) == ([], ["Time's up"])
    robot.send("settings", mute=False)
    robot.wait(4)
    assert robot.rings == ["ring/timer"]


def test_it_waits_for_a_conversation_and_a_touch_that_ends_one_does_not_stop_it(robot):
    robot.say("set a timer for 5 seconds")
    robot.send("activity", state="talking", seconds=20)
    robot.wait(15)
    assert (robot.state, robot.rings, robot.notes) == ("talking", [], ["Time's up"])
    robot.send("touched")
    robot.wait(2)
    assert robot.rings == ["ring/timer"]


def test_it_is_quiet_while_the_robot_listens_and_goes_on_after(ringing):
    ringing.send("wake_word")
    ringing.wait(9)
    assert (ringing.state, len(ringing.rings), ringing.said) == ("listening", 1, [])
    ringing.wait(8)
    assert ringing.said == ["Your pasta timer is done."]


def test_a_state_that_is_held_for_long_gets_the_sound_and_goes_on(robot):
    robot.say("set a timer for 5 seconds")
    robot.send("activity", state="thinking", seconds=3600)
    robot.wait(40)
    assert (robot.state, robot.rings, robot.said) == ("thinking", ["ring/timer"], [])


def test_it_rings_through_a_fault(robot):
    robot.say("set a timer for 5 seconds")
    robot.send("fault", name="motor")
    robot.wait(8)
    robot.send("touched")
    assert (robot.rings, robot.timers.entries()) == (["ring/timer"], [])


def test_with_nothing_set_it_has_no_thread_and_no_files(rig, silent_home):
    rig.ask("what timers do I have")
    rig.ask("what is my name")
    assert "mochiface timers" not in [each.name for each in threading.enumerate()]
    assert not {"timers", "memory"} & {each.name for each in silent_home.iterdir()}
    assert rig.context.service(Timers).check() is None


def test_a_running_robot_rings_through_its_speaker(start):
    class Speaker:
        heard = threading.Event()

        def open(self, post): ...

        def close(self): ...

        def play(self, samples, volume, progress):
            if any(samples):
                self.heard.set()

    rig = start(bodies=[("speaker", Speaker())])
    rig.ask("set a timer for 1 second")
    assert Speaker.heard.wait(30)
    rig.runtime.loop.wait_until(lambda: rig.runtime.snapshot().state == "talking", 30)
    rig.runtime.post("touched")
    rig.runtime.loop.wait_until(lambda: not rig.runtime.snapshot().notes, 30)
    assert rig.context.service(Timers).entries() == []
