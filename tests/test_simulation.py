import threading

import numpy as np
import pytest

from mochiface import MochifaceError
from mochiface.audio.wav import wav_bytes
from mochiface.testing import Simulation


def names(robot, kind):
    return [record["name"] for record in robot.log if record["kind"] == kind]


class Puppet:
    def __init__(self):
        self.frames, self.gestures, self.modes, self.clips, self.closed = [], [], [], [], False

    def open(self, post):
        self.post = post

    def close(self):
        self.closed = True

    def show(self, frame):
        self.frames.append(frame)

    def gesture(self, name):
        self.gestures.append(name)

    def wear(self, mode):
        self.modes.append(mode.name)

    def play(self, samples, volume, progress):
        self.clips.append((len(samples), volume))


def test_a_say_is_read_as_a_caption_and_ends_by_itself():
    robot = Simulation()
    robot.say("Hello there, maker.", feeling="happy")
    pictures = set()
    for _ in range(20):
        robot.advance(0.04)
        pictures.add(robot.image().tobytes())
    assert robot.state == "talking"
    assert len(pictures) > 8
    robot.wait()
    assert names(robot, "state") == ["talking", "idle"]
    assert names(robot, "ignored") == []


def test_a_long_say_outlasts_the_talking_deadline():
    robot = Simulation()
    robot.say("word " * 100, wait=True)
    assert robot.now_ms == pytest.approx(30_500, abs=100)


def test_leaving_the_block_lets_queued_speech_finish():
    with Simulation() as robot:
        for text in ("One.", "Two.", "Three."):
            robot.say(text)
    assert names(robot, "state") == ["talking", "idle"] * 3


def test_leaving_by_an_exception_does_not_wait():
    robot = Simulation()
    robot.say("A long speech.")
    with pytest.raises(KeyError), robot:
        raise KeyError
    assert robot.now_ms == 0
    with pytest.raises(MochifaceError, match="closed"):
        robot.say("More")


def test_a_reply_is_spoken():
    robot = Simulation()
    with robot.thinking() as reply:
        assert robot.state == "thinking"
        assert reply.say("Fine.", feeling="😊").accepted
    assert robot.state == "talking"
    assert names(robot, "expression") == ["happy"]


@pytest.mark.parametrize(
    "interruption",
    [
        lambda robot: robot.send("cancel"),
        lambda robot: robot.ask("Something else?"),
        lambda robot: robot.fault("motor"),
        lambda robot: robot.advance(6),
    ],
)
def test_a_late_or_cancelled_reply_is_never_spoken(interruption):
    robot = Simulation()
    with robot.thinking(seconds=5) as reply:
        interruption(robot)
        state = robot.state
        assert reply.cancelled
        assert not reply.say("Too late.").accepted
    assert robot.state == state
    assert "talking" not in names(robot, "state")


@pytest.mark.parametrize("state", ["listening", "thinking", "talking"])
def test_a_block_holds_its_state_past_the_usual_deadline(state):
    robot = Simulation()
    with getattr(robot, state)():
        robot.advance(45)
        assert robot.state == state
    assert robot.state == "idle"


def test_a_block_joins_the_open_session():
    robot = Simulation()
    robot.send("wake_word")
    with robot.thinking() as reply:
        assert reply.session == 1
    with robot.talking() as turn:
        assert turn.session == 2


def test_an_exception_in_a_block_is_raised_and_frees_the_face():
    robot = Simulation()
    with pytest.raises(RuntimeError), robot.thinking():
        raise RuntimeError("the key is hunter2")
    assert robot.state == "sad"
    assert "hunter2" not in robot._loop.frame().caption
    robot.advance(2)
    assert robot.state == "idle"


def test_a_failing_callback_is_reported_and_frees_the_face(caplog):
    robot = Simulation()
    robot.on("ask", lambda: 1 / 0)
    robot.ask("Well?")
    assert robot.state == "sad"
    assert "ZeroDivisionError" in caplog.text


def test_callbacks_get_what_they_ask_for():
    robot, heard = Simulation("cat"), []
    robot.on("stroked", lambda: heard.append("bare"))
    robot.on("stroked", lambda times=2: heard.append(times))
    robot.on("ask", lambda event: heard.append((event.text, event["session"])))
    robot.on("thinking", lambda event: heard.append(event.state))
    robot.on("gesture", heard.append)
    robot.on("speech_end", lambda: heard.append("ignored events do not call back"))
    for event in ("stroked", "cube_tapped", "speech_end"):
        robot.send(event)
    robot.ask("Why?")
    assert heard == ["bare", 2, "roll_cube", "thinking", ("Why?", 1)]


def test_a_callback_that_runs_late_cannot_answer_a_newer_question():
    robot = Simulation()

    def answer(question):
        if question.text == "First?":
            robot.ask("Second?")
            with robot.thinking() as reply:
                reply.say("The answer to the first.")

    robot.on("ask", answer)
    robot.ask("First?")
    assert robot.state == "thinking"


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda robot: robot.on("tuched", print), "Did you mean 'touched'"),
        (lambda robot: robot.on("ask", lambda a, b: None), "one argument or none"),
        (lambda robot: robot.express("hapy"), "Did you mean 'happy'"),
        (lambda robot: robot.play("cat/pur"), "Did you mean 'cat/purr'"),
        (lambda robot: setattr(robot, "mode", "kat"), "Did you mean 'cat'"),
        (lambda robot: robot.look_at(float("nan"), 0), "from -1 to 1"),
        (lambda robot: robot.say("a" * 4001), "4000 characters"),
        (lambda robot: robot.advance(-1), "seconds must be"),
    ],
)
def test_mistakes_are_explained(mistake, message):
    with pytest.raises(MochifaceError, match=message):
        mistake(Simulation())


def test_a_body_is_driven_in_step_with_no_thread():
    puppet, threads = Puppet(), threading.active_count()
    with Simulation("cat", body=puppet) as robot:
        puppet.post("cube_tapped")
        robot.advance(1)
        robot.mode = "hal"
        robot.express("dizzy")
        before = len(puppet.frames)
        robot.advance(1)
        assert threading.active_count() <= threads
    assert len(puppet.frames) - before == 30
    assert (puppet.gestures, puppet.modes, puppet.closed) == (["roll_cube"], ["cat", "hal"], True)
    duration_ms = next(record["duration_ms"] for record in robot.log if record["kind"] == "sound")
    assert puppet.clips == [(duration_ms * 32, 0.5)]


def test_the_same_seed_gives_the_same_trace_and_pixels_whoever_is_watching():
    def run(seed, body=()):
        robot, pictures = Simulation("vector", body, seed), []
        for second in range(400):
            if second % 150 == 7:
                robot.send("touched")
            robot.advance(1)
            pictures.append(robot.image().tobytes())
        return robot.log, pictures

    smooth = Puppet()
    smooth.smooth = True
    assert run(1) == run(1, smooth)
    assert run(1) != run(2)


def test_an_image_has_the_size_and_kind_asked_for():
    robot = Simulation()
    assert (robot.image().size, robot.image().mode) == ((128, 64), "1")
    picture = robot.image((240, 240), color=True)
    assert (picture.size, picture.mode) == ((240, 240), "RGB")


def test_numpys_numbers_are_numbers():
    robot = Simulation()
    assert robot.look_at(np.float32(0.5), np.int64(1)).event.fields == {"x": 0.5, "y": 1}
    with pytest.raises(MochifaceError, match="from -1 to 1"):
        robot.look_at(np.float32("nan"), 0)


def test_a_say_cannot_wait_for_the_block_that_it_is_in():
    robot = Simulation()
    with pytest.raises(MochifaceError, match=r"reply\.say"), robot.thinking():
        robot.say("Hello.", wait=True)
    robot.say("Hello.", wait=True)
    assert names(robot, "state") == ["thinking", "sad", "talking", "idle"]


class Everything:
    """A body with the abilities that a screen lacks. `calls` holds what it was asked."""

    def __init__(self):
        self.calls = []

    def open(self, post):
        pass

    def close(self):
        self.calls.append("close")

    def follow(self, outcome):
        self.calls.append(outcome.event.name)

    def check(self):
        self.calls.append("check")

    def talk(self, text, volume, progress):
        self.calls.append(text)

    def play(self, samples, volume, progress):
        self.calls.append(len(samples))

    def record(self, hear):
        while hear(b"\1\0" * 100):
            pass


def test_every_ability_of_a_body_is_driven_while_it_is_attached():
    robot, body = Simulation("hal"), Everything()
    robot.attach(body)
    robot.advance(4.1)
    assert body.calls == ["check", "check"]
    robot.say("Good *morning*. Sit down.", wait=True)
    assert body.calls[2:5] == ["Good morning.", "Sit down.", "say"]
    began_ms = robot.now_ms
    robot.say("Hello", audio=wav_bytes(bytes(64_000)), wait=True)
    assert (64_000 in body.calls, round((robot.now_ms - began_ms) / 1000)) == (True, 2)
    robot.send("wake_word")
    assert robot.heard == b"\1\0" * 160_000
    robot.detach(body)
    robot.advance(5)
    assert body.calls[-1] == "close"
