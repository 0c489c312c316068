from itertools import groupby, pairwise

import pytest

from mochiface.core.face.face import Face
from mochiface.export.portraits import Studio
from mochiface.packs.library import load_packs
from tests.driving import Driver, bits, box, islands, pixels

SHELF = load_packs()
STUDIO = Studio(SHELF, "mochi")


def left_eye(frame):
    """Its x, y, width and height in pixels."""
    x, y, form = frame.blobs[0]
    return x / 256, y / 256, form[0] / 256, form[1] / 256


def awake(mode="mochi"):
    return Driver(SHELF, mode, ambient_seconds=9999)


def test_a_resting_face_blinks_with_squash_and_the_preset_sets_the_pace():
    def blinks(mode):
        eyes = [left_eye(frame) for frame in awake(mode).frames(300_000)]
        assert all(width > 32 for *_, width, height in eyes if height < 5)
        return sum(shut for shut, _ in groupby(height < 5 for *_, height in eyes))

    assert 300 / 10 < blinks("mochi") < 300 / 3
    assert blinks("cat") < blinks("mochi") < blinks("astromech")


def test_a_resting_face_breathes_and_glances_and_is_mostly_still():
    frames = list(awake().frames(60_000))
    assert len({left_eye(frame)[0] for frame in frames}) > 5
    assert sum(a is b for a, b in pairwise(frames)) > len(frames) * 0.75
    held = awake()
    held.send("look_at", seconds=60)
    assert {left_eye(frame)[1] for frame in held.frames(8000)} == {25, 26, 27}


def test_look_wanders_sixteen_pixels_across_and_seven_down():
    portrait = STUDIO.expression("look")
    face = Face(portrait.look, portrait.mode, {}, seed=3, alive=False)
    xs, ys, _, heights = zip(
        *(left_eye(face.frame(ms)) for ms in range(0, 90_000, 33)), strict=True
    )
    assert (min(xs), max(xs), min(ys), max(ys)) == (24, 56, 19, 33)
    assert 0.7 <= min(heights) / max(heights) <= 0.85


def test_look_at_is_followed_even_when_it_comes_every_millisecond():
    robot = awake()
    for step in range(300):
        robot.wait(1)
        robot.send("look_at", x=0.7 + step / 1000)
    robot.wait(100)
    assert left_eye(robot.frame())[0] == pytest.approx(56, abs=0.2)


def test_the_mouth_follows_the_level_under_any_expression():
    for feeling in ("talking", "laughing", "kissy"):
        robot, gapes = awake("hal"), []
        robot.send("say", text="Hi", feeling=feeling)
        robot.wait(300)
        for level in (0, 0.5, 1, 0):
            robot.send("audio_level", level=level)
            robot.wait(33)
            _, height, *_, lid, _, _, cheek, _, _, _ = robot.frame().blobs[-1][2]
            gapes.append((height - lid - cheek) / 256)
        assert gapes == [3, 8.5, 14, 3]


def test_an_interrupted_tween_carries_on_from_the_pose_on_screen():
    robot = awake()
    robot.send("express", name="shocked")
    robot.wait(80)
    halfway = left_eye(robot.frame())
    assert 31 < halfway[2] < 42
    robot.send("cancel")
    assert left_eye(robot.frame()) == pytest.approx(halfway, abs=0.1)


def test_a_frame_is_not_due_before_it_changes():
    """The loop sleeps until `due_ms`, so nothing may move sooner."""
    lazy, eager = awake("cat"), awake("cat")
    for name in (*SHELF.library.expressions, *SHELF.library.scenes):
        for robot in (lazy, eager):
            robot.send("scene" if name in SHELF.library.scenes else "express", name=name)
        for frame in lazy.frames(2400, 47):
            eager.wait(47)
            eager.character.face.due_ms = 0
            assert (eager.frame().blobs, eager.frame().stamps) == (frame.blobs, frame.stamps)


@pytest.mark.parametrize("name", ["hiccup", "slow_blink", "happy", "sad", "surprised"])
def test_a_one_shot_motion_settles_and_stays_settled(name):
    still = STUDIO.expression(name).still
    assert len({bits(still(ms)) for ms in range(0, 1700, 50)}) > 2
    assert len({bits(still(ms)) for ms in range(1700, 60_000, 370)}) == 1


def test_a_hiccup_rings_through_squash_and_dies_away():
    still = STUDIO.expression("hiccup").still
    swings = [left_eye(still(ms))[3] - 28 for ms in range(70, 1120, 140)]
    assert all(a * b < 0 and abs(a) > abs(b) for a, b in pairwise(swings[:7]))


def test_a_state_that_plays_once_stops_even_a_looping_expression(home, write):
    write("themes/once/theme.json", {"states": {"idle": {"expression": "dizzy", "loop": False}}})
    still = Studio(load_packs(home), "mochi", {"theme": "once"}).state("idle").still
    assert len({still(ms).stamps[0][5] for ms in (0, 300)}) == 2
    assert len({still(ms).stamps[0][5] for ms in (2000, 2300, 9100)}) == 1


def test_surprised_is_a_full_circle_of_34():
    eye = islands(pixels(STUDIO.expression("surprised").still()))[0]
    assert box(eye)[2:] == (34, 34)
    assert len(eye) == pytest.approx(3.1416 * 17**2, rel=0.01)


def test_the_dizzy_spirals_follow_the_gaze():
    robot = awake()
    robot.send("express", name="dizzy")
    robot.send("look_at", x=-1)
    robot.wait(500)
    assert [stamp[0] / 256 for stamp in robot.frame().stamps[:2]] == [24, 72]


@pytest.mark.parametrize("name", SHELF.library.scenes)
def test_a_scene_wraps_and_speed_scales_every_hold_alike(name):
    usual = STUDIO.scene(name)
    quick = Studio(SHELF, "mochi", {"speed": 2}).scene(name)
    assert quick.loop_ms == usual.loop_ms // 2
    for ms in range(0, usual.loop_ms, 130):
        blobs = usual.still(ms).blobs
        assert blobs == usual.still(ms + 7 * usual.loop_ms).blobs == quick.still(ms // 2).blobs


def test_the_named_scenes_have_their_lengths():
    scenes = SHELF.library.scenes
    assert (scenes["merge"].cycle_ms, scenes["bounce"].cycle_ms, len(scenes)) == (3500, 1660, 12)


def test_clock_eyes_point_at_the_time_and_park_at_twelve_without_one():
    def dial(time):
        frame = Studio(SHELF, "mochi", time=time).scene("clock_eyes").still()
        return {(x - 40, y - 26) for x, y in pixels(frame) if x < 56}

    assert box(dial(None)) == (-12, -12, 24, 24)
    assert dial(None) == dial("12:00")
    hands = dial("03:30") - dial(None)
    assert {(3, 0), (0, 7)} <= hands
    assert not any(x < -2 or y < -2 for x, y in hands)
