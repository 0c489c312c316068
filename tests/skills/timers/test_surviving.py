"""Kills, changed clocks, shared homes, full disks and files that cannot be read."""

import json
import shutil
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest


def test_a_timer_runs_on_through_a_restart(boot, machine):
    first = boot()
    first.say("set a timer for 10 minutes")
    first.close()
    machine.skip(100)
    assert boot().notes == ["8:20"]
    machine.reboot(100)
    assert boot().notes == ["6:40"]


def test_what_fell_due_while_it_was_off_is_announced_once_as_missed(boot, machine):
    first = boot()
    first.say("remind me to call Jo at 5")
    first.say("alarm at 6 pm every day")
    first.close()
    machine.reboot(3 * 86400)
    second = boot()
    second.wait(600)
    assert second.said == [
        'You missed your reminder "call Jo", which was due at 5 PM on Wednesday, March 10. '
        "You missed your alarm, which was due at 6 PM on Wednesday, March 10."
    ]
    assert second.notes == ["Missed: Call Jo, 6 PM"]
    assert [each["due"] for each in second.timers.listing()] == ["2027-03-13T18:00:00+00:00"]
    second.send("touched")
    assert second.notes == []


def test_a_robot_that_is_killed_while_it_rings_loses_nothing(boot, silent_home):
    script = """
import sys, time, pathlib
from tests.skills.by_hand import HandRobot, Machine
robot = HandRobot(pathlib.Path(sys.argv[1]), Machine(float(sys.argv[2])))
robot.say("set a timer for 1 second")
robot.say("remember that I like plums")
robot.wait(2)
print(robot.rings[0], flush=True)
time.sleep(100)
"""
    robot = boot()
    command = [sys.executable, "-c", script, silent_home, str(robot.machine.wall)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as other:
        try:
            assert other.stdout.readline() == "ring/timer\n"
            robot.step()
            robot.wait(10)
            assert robot.rings == []
        finally:
            other.kill()
    robot.wait(3)
    assert robot.rings == ["ring/timer"]
    assert robot.say("do I like plums") == "You told me that you like plums."


@pytest.mark.parametrize("jump", [-86400, -3600, 3600, 86400])
def test_a_timer_is_a_length_whatever_the_clock_does(boot, machine, jump):
    robot = boot()
    robot.say("set a timer for 10 minutes")
    machine.wall += jump
    robot.wait(60)
    assert (robot.notes, robot.rings) == (["9:00"], [])
    robot.close()
    machine.reboot(60)
    assert boot().notes == ["8:00"]


def test_an_alarm_follows_the_clock_and_does_not_ring_twice_when_it_goes_back(robot, machine):
    robot.say("alarm at 7 am every day")
    machine.set_clock("2027-03-11T06:59:50")
    robot.wait(11)
    robot.send("touched")
    machine.set_clock("2027-03-11T06:59:50")
    robot.wait(120)
    assert robot.rings == ["ring/alarm"]


def test_a_repeating_alarm_recovers_from_a_clock_that_was_far_ahead(robot, machine):
    robot.say("alarm at 7 am every day")
    machine.set_clock("2031-01-01T12:00")
    robot.wait(30)
    machine.set_clock("2027-03-10T16:00")
    robot.wait(10)
    assert robot.timers.listing()[0]["due"] == "2027-03-11T07:00:00+00:00"


def test_a_suspend_counts(robot, machine):
    robot.say("set a timer for 10 minutes")
    robot.say("set a tea timer for 1 minute")
    machine.skip(300)
    robot.wait(10)
    assert robot.said == ["You missed your tea timer, which was due at 3:11 PM today."]
    assert robot.notes[0] == "4:50"


@pytest.mark.parametrize(
    ("evening", "text", "hours"),
    [
        ("2027-03-27T23:00", "alarm at 7 am", 7),
        ("2027-10-30T23:00", "alarm at 7 am", 9),
        ("2027-03-27T23:00", "wake me in 8 hours", 8),
        ("2027-03-27T23:00", "alarm at 1:30 am every day", 2.5),  # There is no such time.
        ("2027-10-30T23:00", "alarm at 1:30 am every day", 2.5),  # It comes twice.
    ],
)
def test_daylight_saving(robot, machine, evening, text, hours):
    machine.set_clock(evening)
    robot.say(text)
    machine.skip(hours * 3600 - 10)
    robot.wait(9)
    assert robot.rings == []
    robot.wait(2)
    robot.send("touched")
    machine.skip(3590)
    robot.wait(30)
    assert robot.rings == ["ring/alarm"]


def test_an_alarm_keeps_its_local_time_in_a_new_time_zone(robot, zone):
    robot.say("alarm at 7 am")
    zone("America/New_York")
    assert robot.timers.listing()[0]["due"] == "2027-03-11T07:00:00-05:00"


def test_an_alarm_waits_until_the_time_is_known(boot, machine):
    first = boot()
    first.say("alarm at 4 pm")
    first.close()
    machine.reboot(7200)
    robot = boot(knows_time=False)
    robot.wait(70)
    assert robot.rings == []
    assert "The time is not known" in robot.runtime.warnings.current()[0]
    robot.learn_time()
    robot.wait(10)
    assert robot.said == ["You missed your alarm, which was due at 4 PM today."]
    assert robot.runtime.warnings.current() == []


def test_a_timer_that_nothing_can_time_after_a_reboot_is_owned_up_to(boot, machine):
    first = boot(knows_time=False)
    first.say("set a timer for 2 hours")
    first.close()
    machine.reboot(60)
    robot = boot()
    robot.wait(10)
    assert robot.said == ["I was switched off, and lost track of your 2 hour timer."]


def test_of_two_robots_one_rings_and_either_can_stop_it(boot):
    one, other = boot(), boot()
    one.say("set a timer for 1 minute")
    other.say("set a timer for 1 hour")
    one.wait(61, other)
    assert (one.rings, other.rings) == (["ring/timer"], [])
    other.say("stop")
    one.wait(300, other)
    assert (one.rings, other.rings) == (["ring/timer"], [])
    assert one.notes == other.notes == ["53:59"]


def test_two_robots_that_write_at_once_lose_nothing(boot):
    def fill(robot):
        for _ in range(15):
            robot.call("timer", seconds=60)
            robot.call("memory", text=f"fact {id(robot)} {_}")

    robots = boot(), boot()
    with ThreadPoolExecutor() as pool:
        list(pool.map(fill, robots))
    assert len(robots[0].timers.entries()) == 30
    assert robots[1].say("what do you remember").endswith("and 25 more.")


def test_a_running_robot_notices_what_another_has_set(start):
    one, other = start(), start()
    one.ask("set a timer for 1 hour")
    other.runtime.loop.wait_until(lambda: other.runtime.snapshot().notes, 30)
    assert other.runtime.snapshot().notes[0]["icon"] == "timer"


@pytest.mark.parametrize(
    "text",
    ["set a timer for 5 minutes", "cancel my alarm", "remember that I like figs", "call me Al"],
)
def test_a_full_disk_is_never_taken_for_success(robot, full_disk, silent_home, text):
    robot.say("alarm at 7")
    before = {path: path.read_bytes() for path in silent_home.rglob("*.json")}
    full_disk()
    assert (
        robot.say(text) == "I could not save that, so nothing has changed. No space left on device."
    )
    assert "No space left" in robot.runtime.warnings.current()[0]
    assert {path: path.read_bytes() for path in silent_home.rglob("*.json")} == before
    assert robot.notes == []


def test_an_alarm_rings_and_stops_each_day_on_a_full_disk(boot, machine, full_disk):
    robot = boot()
    robot.say("alarm at 7 am every day")
    make_room = full_disk()
    for day in (11, 12):
        machine.set_clock(f"2027-03-{day}T06:59:55")
        robot.wait(6)
        robot.send("touched")
        robot.wait(100)
    assert robot.rings == ["ring/alarm"] * 2
    make_room()
    robot.wait(40)
    assert boot().timers.listing()[0]["due"] == "2027-03-13T07:00:00+00:00"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "This is empty"),
        ('{"format": 1, "facts": [', "It ends too soon"),
        ('{"format": 2, "things": []}', "needs a newer mochiface"),
        ("{}", "format: This must be the number 1"),
        ('{"format": 1, "facts": 3, "timers": 3}', "Unknown field"),
    ],
)
@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("timers", ["alarm at 7", "what timers do I have", "cancel all alarms"]),
        ("memory", ["call me Al", "what is my name", "forget everything"]),
    ],
)
def test_a_file_that_cannot_be_read_is_left_alone(
    boot, write, silent_home, name, texts, content, cause
):
    write(f"{name}/{name}.json", content)
    path, robot = silent_home / name / f"{name}.json", boot()
    for text in texts:
        assert robot.say(text).startswith(f"I cannot read my {name} file")
    [warning] = robot.runtime.warnings.current()
    assert warning.startswith(str(path))
    assert cause in warning
    assert path.read_text() == content
    path.unlink()
    assert "cannot" not in robot.say(texts[0])
    assert robot.runtime.warnings.current() == []


def test_a_timer_still_rings_if_its_file_is_damaged_meanwhile(robot, write):
    robot.say("set a timer for 1 minute")
    write("timers/timers.json", "oops")
    robot.wait(61)
    robot.send("touched")
    robot.wait(100)
    assert robot.rings == ["ring/timer"]


@pytest.mark.parametrize("name", ["timers", "memory"])
def test_the_files_are_private_and_versioned(robot, silent_home, name):
    robot.say("alarm at 7")
    robot.say("call me Al")
    path = silent_home / name / f"{name}.json"
    assert [stat.S_IMODE(each.stat().st_mode) for each in (path.parent, path)] == [0o700, 0o600]
    assert json.loads(path.read_text())["format"] == 1


def test_files_of_format_1_open_whole(boot, silent_home):
    for sample in ("timers-1", "memory-1"):
        stored = Path(__file__).parents[2] / "stored" / sample
        shutil.copytree(stored, silent_home, dirs_exist_ok=True)
    robot = boot()
    assert [tuple(each.values())[1:] for each in robot.timers.listing()] == [
        ("timer", "", "2027-03-10T15:12:00+00:00", (), True),
        ("timer", "crème brûlée", "2027-03-10T15:30:00+00:00", (), False),
        ("alarm", "", "2027-03-12T06:45:00+00:00", ("thursday", "friday"), False),
        ("reminder", "call my sister", "2027-04-01T17:00:00+01:00", (), False),
    ]
    assert robot.say("when is my alarm").endswith("every Thursday and Friday, but not tomorrow.")
    assert robot.say("what do you remember") == (
        "Your name is Zoë. You told me that the café shuts at 4 and you parked on level 3."
    )
