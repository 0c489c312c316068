import asyncio
import json
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from mochiface import MochifaceError, Robot
from tests.driving import until

pytestmark = pytest.mark.usefixtures("silent_home")


class Screen:
    def __init__(self):
        self.frames, self.plugged, self.opened, self.closed = [], True, 0, 0

    def open(self, post):
        self.post = post
        self.opened += 1
        self.check()

    def check(self):
        if not self.plugged:
            raise OSError("no answer")

    def show(self, frame):
        self.check()
        self.frames.append(frame)

    def close(self):
        self.closed += 1


class Loudspeaker(Screen):
    """Plays each clip until it is told that the clip is over, or is stopped."""

    def __init__(self):
        super().__init__()
        self.played, self.over = [], threading.Semaphore(0)

    def play(self, samples, volume, progress):
        self.played.append("start")
        while progress(0):
            if self.over.acquire(timeout=0.01):
                self.played.append("end")
                return
        self.played.append("cut")


def test_a_send_has_been_handled_when_it_returns():
    with Robot(body=[]) as robot:
        assert robot.send("wake_word").session == 1
        assert robot.state == "listening"
        assert robot.send("reply_ready").reason == "not expected in listening"
        robot.mode = "cat"
        assert robot.mode == "cat"


def test_it_is_a_polite_guest(silent_home):
    handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    before = {path: path.read_bytes() for path in silent_home.iterdir()}
    threads = set(threading.enumerate())
    with Robot(body=Screen()) as robot:
        robot.mode = "cat"
        robot.send("settings", volume=0.1)
        assert robot.url is None
        assert handlers == [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    assert {path: path.read_bytes() for path in silent_home.iterdir()} == before
    until(lambda: set(threading.enumerate()) <= threads)


def test_importing_starts_no_thread_and_loads_nothing_heavy():
    code = (
        "import sys, threading; from mochiface import Robot; import mochiface.testing;"
        "print(threading.active_count(), *{'numpy', 'av', 'fastapi', 'miniaudio'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["1"]


def test_many_threads_can_send_at_once():
    with Robot(body=[]) as robot, ThreadPoolExecutor(8) as pool:
        sessions = pool.map(lambda _: robot.send("wake_word").session, range(200))
        assert sorted(sessions) == list(range(1, 201))


def test_a_callback_may_call_the_robot():
    answered = threading.Event()
    with Robot(body=[]) as robot:

        def answer(question):
            with robot.thinking() as reply:
                reply.say(question.text)

        robot.on("ask", answer)
        robot.on("talking", answered.set)
        robot.ask("Hi")
        assert answered.wait(20)
    assert robot.state == "idle"


def test_a_cancelled_callback_ends_its_question_and_stops_no_later_one(caplog):
    def answer():
        raise asyncio.CancelledError

    sad = threading.Event()
    with Robot(body=[]) as robot:
        robot.on("ask", answer)
        robot.on("sad", sad.set)
        robot.ask("Hi")
        assert sad.wait(20)
    assert "CancelledError" in caplog.text


def test_closing_releases_whoever_is_waiting():
    robot = Robot(body=[])
    with ThreadPoolExecutor(2) as pool:
        waits = [pool.submit(robot.wait), pool.submit(robot.say, "word " * 700, wait=True)]
        until(lambda: robot.state == "talking")
        robot.close()
        assert waits[0].result() is None
        assert waits[1].result().accepted
    with pytest.raises(MochifaceError, match="closed"):
        robot.express("happy")


def test_a_bodys_senses_reach_the_character_and_frames_reach_the_body():
    screen, touched = Screen(), threading.Event()
    with Robot(body=screen) as robot:
        robot.on("touched", touched.set)
        until(lambda: screen.frames)
        screen.post("touched")
        assert touched.wait(20)
        robot.say("Hi")
        until(lambda: screen.frames[-1].caption == "Hi")
    assert screen.closed == 1


def test_losing_the_only_body_is_a_fault_until_it_is_back():
    screen = Screen()
    with Robot(body=screen) as robot:
        screen.plugged = False
        until(lambda: robot.state == "error")
        screen.plugged = True
        until(lambda: robot.state == "idle")
        assert screen.opened > 1


def test_losing_one_of_two_bodies_is_only_a_warning(caplog):
    lost, kept = Screen(), Screen()
    lost.plugged = False
    with Robot(body=[lost, kept]) as robot:
        until(lambda: lost.opened > 1)
        assert robot.state == "idle"
    assert caplog.text.count("no answer") == 1


def test_the_speaker_is_waited_for_and_cut_only_when_it_must_be():
    speaker = Loudspeaker()
    with Robot("cat", speaker) as robot:
        until(lambda: speaker.frames)
        robot.play("mew")
        robot.play("hiss")
        until(lambda: speaker.played == ["start"])
        speaker.over.release()
        until(lambda: speaker.played == ["start", "end", "start"])
        robot.send("cancel")
        until(lambda: speaker.played == ["start", "end", "start", "cut"])


def test_with_no_sound_device_it_carries_on_and_says_so_once(caplog):
    class Deaf(Screen):
        def play(self, samples, volume, progress):
            raise MochifaceError("No sound device.")

    body = Deaf()
    with Robot(body=body) as robot:
        until(lambda: body.frames)
        robot.play("wake")
        robot.play("wake")
    assert robot.state == "idle"
    assert caplog.text.count("No sound device") == 1


def test_something_that_is_not_a_body_is_explained():
    with pytest.raises(MochifaceError, match="not a body"):
        Robot(body=object())
    with pytest.raises(MochifaceError, match="Did you mean 'browser'"):
        Robot(body="browsr")


def test_replay_reproduces_a_recording(tmp_path, command, write):
    write("settings.toml", "happy_seconds = 0.05\n")
    trace, speaker = [], Loudspeaker()
    with Robot("cat", speaker, record=tmp_path / "run.jsonl") as robot:
        robot._runtime.loop.subscribe(lambda effect: trace.append(getattr(effect, "record", None)))
        until(lambda: speaker.frames)
        robot.send("positive_feedback")
        until(lambda: robot.state == "idle")
        robot.send("stroked")
        robot.send("picked_up")
        speaker.over.release(2)
        until(lambda: speaker.played.count("end") == 2)
        with ThreadPoolExecutor(4) as pool:
            pool.map(robot.send, ["wake_word", "speech_end", "cancel", "reply_ready"] * 10)
        robot.send("cancel")
        robot.say("Done.", wait=True)
    write("settings.toml", 'happy_seconds = 9\nmode = "hal"\n')

    replayed = command("replay", tmp_path / "run.jsonl").out
    assert [json.loads(line) for line in replayed.splitlines()] == [r for r in trace if r]
    assert '"timeout"' not in (tmp_path / "run.jsonl").read_text()


def test_a_recording_never_overwrites_a_file(tmp_path):
    (tmp_path / "run.jsonl").write_text("precious")
    with pytest.raises(MochifaceError, match="exists"):
        Robot(body=[], record=tmp_path / "run.jsonl")
    assert (tmp_path / "run.jsonl").read_text() == "precious"


@pytest.mark.parametrize("seed", [-1, 0.5, 2**64, "one"])
def test_a_seed_that_a_recording_could_not_hold_is_refused(seed):
    with pytest.raises(MochifaceError, match="seed must be a whole number"):
        Robot(body=[], seed=seed)
