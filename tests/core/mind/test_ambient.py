from collections import Counter
from itertools import pairwise

import pytest

from mochiface.packs.library import load_packs
from tests.driving import Driver, bits, pixels


def informed(packs, **settings):
    robot = Driver(packs, **settings)
    robot.send("clock", time="15:04")
    robot.send("weather", temperature_c=21, code=0)
    return robot


def slots(robot):
    return [name.partition("/")[0] for name in robot.names("ambient")]


def test_slots_start_after_a_minute_last_thirty_seconds_and_end_in_sleep(packs):
    robot = informed(packs)
    robot.wait(3_600_000)
    assert [at for at, _ in robot.timed("ambient")] == list(range(60_000, 1_800_001, 30_000))
    assert sorted(slots(robot)[:4]) == ["clock", "clock_eyes", "mochi", "weather"]
    assert slots(robot)[-1] == robot.showing == "asleep"


def test_with_no_data_it_shows_only_scenes_each_in_turn(packs):
    robot = Driver(packs)
    robot.wait(60_000 + 11 * 30_000)
    assert robot.names("ambient") == [f"mochi/{name}" for name in packs.library.scenes]


def test_favourite_scenes_come_round_twice_as_often(packs):
    robot = Driver(packs, "cat")
    robot.wait(60_000 + 14 * 30_000)
    shown = Counter(robot.names("ambient"))
    assert (shown["mochi/yawn"], shown["mochi/merge"], len(shown)) == (2, 1, 12)


def test_a_mode_chooses_its_scenes_and_how_soon_they_begin(home, write):
    idle = {"scenes": ["yawn", "deleted", "dance"], "after_seconds": 5}
    write("modes/owl/mode.json", {"name": "owl", "idle": idle})
    robot = Driver(load_packs(home), "owl")
    robot.wait(70_000)
    wanted = [(5000, "mochi/yawn"), (35_000, "mochi/dance"), (65_000, "mochi/yawn")]
    assert robot.timed("ambient") == wanted


def test_a_scene_of_the_users_comes_first_and_a_new_one_next(home, write):
    write("scenes/zigzag.json", {"keys": [{"x": 4}, {}]})
    robot = Driver(load_packs(home), "cat")
    robot.wait(130_000)
    write("scenes/zoom.json", {"keys": [{"x": 4}, {}]})
    robot.character.reload(load_packs(home).library, robot.now_ms)
    robot.wait(30_000)
    assert robot.names("ambient")[::3] == ["mochi/zigzag", "mochi/zoom"]


def test_each_spell_is_shuffled_and_opens_unlike_the_last(packs):
    robot, orders = informed(packs), []
    for _ in range(30):
        robot.effects.clear()
        robot.wait(179_000)
        orders.append(tuple(slots(robot)))
        robot.send("blink")
    assert all(first[0] != second[0] for first, second in pairwise(orders))
    assert len(set(orders)) > 10


@pytest.mark.parametrize(
    ("event", "fields", "leaves"),
    [
        ("wake_word", {}, True),
        ("positive_feedback", {}, True),
        ("look_at", {"x": 1}, True),
        ("mode", {"name": "cat"}, True),
        ("picked_up", {}, True),
        ("face_seen", {}, True),
        ("face_lost", {}, False),
        ("battery_low", {}, False),
        ("reply_ready", {}, False),
        ("weather", {"temperature_c": 3}, False),
        ("play", {"name": "cat/mew"}, False),
    ],
)
def test_only_interaction_leaves_and_it_does_so_without_a_jump(packs, event, fields, leaves):
    robot = Driver(packs, "vector")
    robot.wait(60_700)
    before = robot.frame()
    robot.send(event, **fields)
    assert (robot.timed("ambient")[-1] == (60_700, "off")) == leaves
    assert robot.frame().blobs[:2] == before.blobs[:2]


def test_a_face_that_stays_in_view_does_not_keep_it_awake(packs):
    robot = Driver(packs)
    for _ in range(7):
        robot.send("face_seen")
        robot.wait(10_000)
    assert slots(robot) == ["mochi"]


def test_a_slot_ends_when_its_data_goes_bad(packs):
    robot = informed(packs, sleep_seconds=86400, slot_seconds=3300)
    while slots(robot)[-1:] != ["clock"]:
        robot.wait(60_000)
    robot.send("clock")
    assert slots(robot)[-1] in ("mochi", "weather")

    robot = Driver(packs, sleep_seconds=86400, slot_seconds=4000)
    robot.send("weather", temperature_c=21)
    robot.wait(20_000_000)
    timed = robot.timed("ambient")
    end_ms = timed[slots(robot).index("weather") + 1][0]
    assert slots(robot).count("weather") == 1
    assert end_ms in (4_060_000, 7_200_000)


def test_weather_is_good_for_two_hours(packs):
    world = informed(packs).character.world
    assert world.readings(7_199_999)[0]["temperature"] == "21°C"
    assert world.readings(7_200_000)[0]["temperature"] == "--"


def test_a_weather_event_with_no_reading_takes_the_card_off(packs):
    robot = informed(packs, sleep_seconds=86400)
    while slots(robot)[-1:] != ["weather"]:
        robot.wait(1000)
    robot.send("weather")
    assert slots(robot)[-1] != "weather"
    assert robot.character.world.readings(0)[0]["temperature"] == "--"


def test_cards_follow_the_units_and_the_clock(packs):
    world = informed(packs, units="fahrenheit", clock_hours=12).character.world
    values, due_ms = world.readings(0)
    assert (values["time"], values["half"], values["temperature"]) == ("3:04", "PM", "70°F")
    assert due_ms == 60_000
    assert world.readings(9 * 3_600_000)[0]["time"] == "12:04"


def test_the_clock_on_screen_ticks_over(packs):
    robot = informed(packs)
    robot.send("scene", name="clock", seconds=300)
    robot.wait(56_000)
    before = bits(robot.frame())
    robot.wait(4000)
    assert bits(robot.frame()) != before


def test_sleep_waits_for_the_conversation_and_interaction_wakes(packs):
    robot = Driver(packs)
    robot.send("say", text="Good night")
    robot.send("sleep")
    assert slots(robot) == []
    robot.send("audio_finished")
    robot.send("touched")
    assert slots(robot) == ["asleep", "off"]


@pytest.mark.parametrize(("mode", "theme"), [("mochi", "plain"), ("johnny5", ""), ("cat", "")])
def test_over_eight_untouched_hours_no_pixel_is_lit_a_fifth_of_the_time(packs, mode, theme):
    robot, lit, count = informed(packs, mode=mode, theme=theme), Counter(), 0
    for frame in robot.frames(8 * 3_600_000, 19_700):
        lit.update(pixels(frame))
        count += 1
    assert max(lit.values()) / count <= 0.2
    assert robot.frame().brightness < 128


def test_a_scene_with_a_cards_name_leaves_the_card_alone(home, write):
    write("scenes/clock.json", {"keys": [{"x": -4}, {"x": 4}]})
    packs = load_packs(home)
    robot, shown = informed(packs), {}
    robot.wait(30_000)
    for _ in range(8):
        robot.wait(30_000)
        shown[robot.names("ambient")[-1]] = robot.character.face.look.animation
    assert shown["clock"] is packs.library.cards["clock"]
    assert shown["mochi/clock"] is packs.library.scenes["clock"]
