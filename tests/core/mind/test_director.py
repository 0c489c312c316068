import pytest

from tests.driving import Driver, pixels


@pytest.fixture
def robot(packs):
    return Driver(packs)


def test_a_hold_delays_the_picture_but_never_the_state(robot):
    robot.send("wake_word")
    assert robot.showing == "listening"
    robot.wait(100)
    robot.send("speech_end")
    robot.send("reply_ready")
    robot.wait(149)
    assert (robot.state, robot.showing) == ("talking", "listening")
    robot.wait(1)
    assert robot.showing == "talking"


@pytest.mark.parametrize(
    ("event", "fields", "showing"), [("cancel", {}, "neutral"), ("fault", {"name": "x"}, "error")]
)
def test_error_and_cancel_do_not_wait_for_a_hold(robot, event, fields, showing):
    robot.send("wake_word")
    robot.send(event, **fields)
    assert robot.showing == showing


def test_each_winner_gives_way_to_the_next(robot):
    def after(event, **fields):
        robot.send(event, **fields)
        robot.wait(300)
        return robot.showing

    robot.wait(61_000)
    assert robot.showing == "bounce"
    assert after("battery_low") == "sleepy"
    assert after("negative_feedback") == "sad"
    assert after("stroked") == "sad"
    assert after("ask") == "thinking"
    assert after("reply_ready", feeling="cool") == "cool"
    assert after("express", name="silly", seconds=1) == "silly"
    robot.wait(700)
    assert robot.showing == "cool"
    assert after("fault", name="x") == "error"
    assert after("express", name="happy") == "error"


def test_an_overlay_that_ends_gives_way_to_the_present_state(robot):
    robot.send("wake_word")
    robot.send("express", name="hiccup")
    robot.send("speech_end")
    robot.wait(1999)
    assert robot.showing == "hiccup"
    robot.wait(1)
    assert robot.showing == "thinking"


def test_a_new_session_clears_overlays_and_a_feeling_ends_with_its_speech(robot):
    robot.send("express", name="angry", seconds=60)
    robot.send("wake_word")
    robot.send("speech_end")
    robot.send("reply_ready", text="Hi", feeling="loving")
    robot.wait(500)
    assert robot.showing == "loving"
    robot.send("audio_finished")
    assert robot.showing == "neutral"


def test_feedback_in_a_conversation_shows_and_leaves_the_state_alone(robot):
    robot.send("ask")
    robot.wait(500)
    robot.send("positive_feedback")
    assert (robot.state, robot.showing) == ("thinking", "happy")
    robot.wait(1200)
    assert (robot.state, robot.showing) == ("thinking", "thinking")


def test_a_scene_asked_for_plays_one_cycle_at_the_set_speed(packs):
    robot = Driver(packs, speed=2)
    robot.send("scene", name="merge")
    robot.wait(1749)
    assert robot.showing == "merge"
    robot.wait(1)
    assert robot.showing == "neutral"


def test_the_error_face_shows_the_newest_cause_then_dims_and_drifts(robot):
    def picture(*faults):
        robot.send("reset")
        for fault in faults:
            robot.send("fault", name=fault)
        robot.wait(1000)
        return pixels(robot.frame())

    assert picture("motor") == picture("motor") != picture("camera") != picture("motor", "camera")
    robot.send("recovered", name="camera")
    assert pixels(robot.frame()) == picture("motor")
    assert robot.frame().brightness == 256
    robot.wait(70_000)
    later = list(robot.frames(600_000, 7000))
    assert robot.frame().brightness < 128
    assert not set.intersection(*map(pixels, later))
    assert {frame.note.text for frame in later if frame.note} == {"motor"}


def test_the_mode_colour_beats_the_users_which_beats_the_themes(packs):
    assert Driver(packs).frame().palette.eye == 0x9BE8FF
    robot = Driver(packs, "hal", eye_color="#0f0")
    assert robot.frame().palette.eye == 0xFF2A1F
    robot.send("mode", name="vector")
    assert robot.frame().palette.eye == 0x00FF00


def test_the_plain_theme_has_a_colour_and_a_label_for_each_state_and_the_same_trace(packs):
    def run(theme):
        robot, frames = Driver(packs, theme=theme), []
        for event in (
            "blink",
            "wake_word",
            "speech_end",
            "reply_ready",
            "failed",
            "positive_feedback",
        ):
            robot.send(event)
            robot.wait(600)
            frames.append(robot.frame())
        robot.send("fault", name="x")
        return robot.timed("state"), [*frames, robot.frame()]

    trace, frames = run("plain")
    assert trace == run("default")[0]
    assert len({frame.palette.background for frame in frames}) == 7
    assert len({frozenset(pixels(frame)) for frame in frames}) == 7
    assert not any(frame.blobs for frame in frames)


def test_an_asked_expression_comes_back_after_a_say_for_the_rest_of_its_time(packs):
    robot = Driver(packs)
    robot.send("express", name="angry", seconds=20)
    robot.wait(1000)
    robot.send("say", text="One")
    robot.send("say", text="Two")
    for _ in range(2):
        robot.wait(1000)
        assert robot.showing == "talking"
        robot.send("audio_finished")
    robot.wait(16_900)
    assert robot.showing == "angry"
    robot.wait(200)
    assert robot.showing == "neutral"
