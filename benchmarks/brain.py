"""The default models in a running robot: delay, frame rate, memory, lip sync and stopping.

Run: python benchmarks/brain.py    It needs PulseAudio, and downloads the models if it must.

The rival, Pipecat, comes with the bench-brain extra. `--pipecat PYTHON` names another environment
that has it and miniaudio.

One null sink is the room: the questions and the answers are played into it, the microphone hears
it, and every time is read from a recording of it.
"""

import argparse
import json
import os
import select
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event

import numpy as np
import psutil
from recordings import PEOPLE, said
from scores import report

from mochiface import Robot
from mochiface.audio.levels import FRAME_MS, frame_levels_db
from mochiface.bodies.microphone import SystemMicrophone
from mochiface.bodies.speaker import SystemSpeaker
from mochiface.models import store
from mochiface.models.catalog import HEARING, LLM, VOICE, find_model, models_folder
from mochiface.models.settings import HearingSettings
from mochiface.models.slots import BUSY
from mochiface.paint.images import Painter
from mochiface.runtime.settings import save_settings
from mochiface.voice.generation import EMBEDDED_OPTIONS
from mochiface.voice.persona import briefing
from mochiface.voice.recording import FRAME_BYTES, Heard, Recording
from mochiface.voice.speech_detector import speech_detector
from mochiface.worker import run_in_worker

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.driving import until
from tests.pulse import RATE, pulse_server

QUESTIONS = (
    "What is the capital of France?",
    "Why is the sky blue?",
    "What do cats like to eat?",
    "Who wrote Romeo and Juliet?",
    "Tell me about the moon.",
)
COMMANDS = (
    "What time is it?",
    "What is seventeen times twenty-three?",
    "Flip a coin.",
    "What is the date today?",
    "How many centimetres are in five inches?",
)
# This changes something, so it waits out the whole pause.
TIMER = "Set a timer for ten minutes."
# With no starter sounds there is no chime, so all that the room hears is speech. It does not listen
# for its name until that is timed, since it would take the processor from the other ways.
SETTINGS = {
    "volume": 1,
    "starter_sounds": False,
    "ambient_seconds": 86_400,
    "llm.lines": False,
    "hearing.listen": True,
    "hearing.wake_word": "hey_jarvis",
    "hearing.follow_up_seconds": 0,
}
SPEECH = "Peter put a purple cup on top of the big paper bag, and then he took it back to Bob."
LOUD = 200
FULL_WINDOW_SECONDS = 30


class Screen:
    """Paints every frame as an LCD would, and notes when, and how much of the mouth is lit."""

    smooth = True

    def __init__(self):
        self.shown = []
        self._color, self._mono = Painter((240, 240), color=True), Painter((128, 64), color=False)

    def open(self, post):
        pass

    def close(self):
        pass

    def show(self, frame):
        self._color.image(frame)
        mouth = np.asarray(self._mono.image(frame))[44:, 54:74].sum()
        self.shown.append((time.monotonic(), mouth))


class Room:
    """The recording, on this process's clock."""

    def __init__(self, heard):
        self._heard = heard

    def since(self, began):
        """The samples from then until now, and the moment of each."""
        # The recorder writes in blocks, so the least delay seen is the true one.
        starts = []
        for _ in range(20):
            samples = self._heard(0)
            starts.append(time.monotonic() - len(samples) / RATE)
            time.sleep(0.007)
        moments = min(starts) + np.arange(len(samples)) / RATE
        return samples[moments >= began], moments[moments >= began]

    def loud_moments(self, began):
        samples, moments = self.since(began)
        return moments[np.abs(samples.astype(int)) > LOUD]

    def gap(self, began, ended):
        """The seconds from the last sound of a question, played in that span, to the next sound."""
        loud, end = self.loud_moments(began), ended + 0.1
        return loud[loud > end][0] - loud[loud <= end][-1]


def run(robot, coroutine):
    return robot._runtime.tasks.submit(coroutine).result()


def play(pcm, speaker=None):
    """Gives the moment at which it ended."""
    (speaker or SystemSpeaker()).play(pcm, 1, lambda _: True)
    return time.monotonic()


def rest(robot):
    """Waits until it has finished speaking, and the models have nothing left to do."""
    until(lambda: robot.state == "idle", 120)
    robot._runtime.tasks.call(robot.brain._thinker.forget)
    workers = psutil.Process().children()

    def is_resting():
        before = sum(sum(each.cpu_times()[:2]) for each in workers)
        time.sleep(0.4)
        return sum(sum(each.cpu_times()[:2]) for each in workers) - before < 0.05

    until(is_resting, 120)


def overlapped(robot, room, question):
    robot.send("wake_word")
    return first_sound(robot, room, question, 60)


def first_sound(robot, room, question, most_seconds):
    began = time.monotonic()
    ended = play(question)
    until(lambda: robot.state == "talking", most_seconds)
    time.sleep(0.4)
    robot.send("cancel")
    return room.gap(began, ended)


def by_name(robot, room, question):
    """How often it wakes is for waking.py to measure, so a call that it misses is made again."""
    for _ in range(3):
        with suppress(AssertionError):
            return first_sound(robot, room, question, 10)
        print("It missed a call.", file=sys.stderr)
    sys.exit("It did not wake to its name.")


def one_after_another(robot, room, question):
    """The same pause, models and devices, with each stage waiting for the whole of the last."""
    brain, recording, detector = robot.brain, Recording(), speech_detector()
    whisper, pending = brain.models.slots[HEARING], bytearray()
    is_open, paused, finished = Event(), Event(), Event()

    def hear(samples):
        is_open.set()
        pending.extend(samples)
        while len(pending) >= FRAME_BYTES and not paused.is_set():
            frame, pending[:] = bytes(pending[:FRAME_BYTES]), pending[FRAME_BYTES:]
            recording.add(Heard(frame, detector(frame)))
            if recording.silent_ms >= HearingSettings().pause_seconds * 1000:
                paused.set()
        return not finished.is_set()

    with ThreadPoolExecutor(2) as threads:
        threads.submit(SystemMicrophone().record, hear)
        is_open.wait()
        began = time.monotonic()
        asked = threads.submit(play, question, speaker := SystemSpeaker())
        paused.wait()
        text, _ = run(robot, whisper.call("decode", recording.audio(), "en", FULL_WINDOW_SECONDS))
        reply = " ".join(sentence.text for sentence in brain.answer(text))
        ended = asked.result()
        speaker.play(run(robot, brain.synthesise(reply)), 1, lambda heard_ms: heard_ms < 400)
        finished.set()
    return room.gap(began, ended)


@contextmanager
def pipecat(robot, python):
    """Gives a way to answer, like the two above."""
    slots = robot.brain.models.slots
    whisper, voice = (
        store.ready_file(find_model(kind, slots[kind].name, Path())) for kind in (HEARING, VOICE)
    )
    url, key = run(robot, slots[LLM].call("address"))
    setup = {"whisper": str(whisper.parent), "voice": str(voice), "url": url, "key": key}
    setup["messages"] = briefing(robot._runtime.snapshot(), "", slots[LLM])
    setup["options"] = EMBEDDED_OPTIONS
    command = [python, Path(__file__).with_name("pipecat_bot.py"), json.dumps(setup)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "ORT_DISABLE_TELEMETRY": "1"}

    def answer(robot, room, question):
        print("listen", file=bot.stdin)
        time.sleep(0.5)
        began = time.monotonic()
        ended = play(question)
        if not (select.select([bot.stdout], [], [], 60)[0] and bot.stdout.readline()):
            sys.exit("Pipecat did not answer.")
        time.sleep(0.6)
        print("stop", file=bot.stdin)
        return room.gap(began, ended)

    with subprocess.Popen(command, env=offline, **pipes) as bot:
        try:
            if not bot.stdout.readline():
                sys.exit("Pipecat did not start. Install the bench-brain extra.")
            yield answer
        finally:
            bot.kill()


def delays(robot, room, texts, *ways):
    """Each way's median. They take turns, so that a change in load hits them alike."""
    rounds = []
    for text in texts:
        rounds.append([rest(robot) or way(robot, room, said(text, PEOPLE[0])) for way in ways])
        print(text, *(f"{each:.2f}" for each in rounds[-1]), file=sys.stderr)
    return [statistics.median(each) for each in zip(*rounds, strict=True)]


def frame_rate(robot, screen, questions):
    """With the mouth moving, so that every frame is a new one, while each model works in turn."""
    with robot.talking():
        began = time.monotonic()
        for question in questions:
            for sentence in robot.brain.answer(
                run(robot, robot.brain.hearing.transcribe(question)) or "Hello"
            ):
                run(robot, robot.brain.synthesise(sentence.text))
        return sum(at >= began for at, _ in screen.shown) / (time.monotonic() - began)


def mouth_lag_ms(robot, room, screen):
    """The shift at which the painted mouth best matches the recorded loudness."""
    began = time.monotonic()
    robot.say(SPEECH, wait=True)
    samples, moments = room.since(began)
    loudness = np.clip(frame_levels_db(samples / 32768), -50, None)
    centres = moments[0] + (np.arange(len(loudness)) + 0.5) * FRAME_MS / 1000
    shown_at, mouths = np.array([each for each in screen.shown if each[0] > began]).T

    def match(lag_ms):
        on_screen = np.searchsorted(shown_at, centres + lag_ms / 1000, "right") - 1
        return np.corrcoef(loudness, mouths[on_screen.clip(0)])[0, 1]

    return max(range(-200, 201, 5), key=match)


def stopping_ms(robot, room):
    began = time.monotonic()
    robot.say("Aaa, all along a lonely alley, all alone and yearning all evening long.")
    until(lambda: len(room.loud_moments(began)) > RATE // 4)
    touched = time.monotonic()
    robot.send("cancel")
    time.sleep(0.5)
    return 1000 * (room.loud_moments(began)[-1] - touched)


def memory_mb():
    this = psutil.Process()
    ours = [each for each in this.children() if "mochiface.worker" in each.cmdline()]
    return sum(each.memory_info().rss for each in (this, *ours)) / 1e6


def measure(robot, pulse, screen, count, python):
    brain = robot.brain
    until(lambda: all(each.state not in BUSY for each in brain.models.slots.values()), 3600)
    until(lambda: brain.status()["microphone_open"])
    fps = frame_rate(robot, screen, [said(text, PEOPLE[0]) for text in QUESTIONS[:count]])
    megabytes = memory_mb()
    for text in COMMANDS:
        # A skill loads its libraries when first used, which would count against one way alone.
        list(brain.answer(text))
    with pulse.recording("room") as heard:
        room, ways = Room(heard), (overlapped, one_after_another)
        lag_ms = mouth_lag_ms(robot, room, screen)
        stop_ms = max(stopping_ms(robot, room) for _ in range(count))
        skill, plain_skill = delays(robot, room, COMMANDS[:count], *ways)
        timer, plain_timer = delays(robot, room, [TIMER], *ways)
        with pipecat(robot, python) as rival_way:
            rival_way(robot, room, said(QUESTIONS[-1], PEOPLE[0]))
            ours, plain, rival = delays(robot, room, QUESTIONS[:count], *ways, rival_way)
        robot._runtime.settings_store.change({"hearing.wake_word": "name"})
        until(lambda: brain.status()["wakes_to"] == ["Mochi"] and brain.hearing.is_open)
        robot.say(SPEECH, wait=True)
        calls = [f"Mochi, {text.lower()}" for text in COMMANDS[:count][:3]]
        [named] = delays(robot, room, calls, by_name)

    def against(name, seconds, other, least=0.0, aim=""):
        figure = f"{seconds:.2f} s against {other:.2f} s: {other / seconds:.1f}×"
        return name, figure, f"{least:g}× or more{aim}" if least else "", other >= least * seconds

    return [
        against("A skill's answer, and the stages one after another", skill, plain_skill, 3),
        against("The same, called by name in one breath", named, plain_skill),
        against("A skill that changes something", timer, plain_timer),
        against("A model's answer, and the stages one after another", ours, plain, 2.3, "; aim 3×"),
        against("A model's answer, and Pipecat's", ours, rival, 1, "; aim 1.5×"),
        ("Frames a second during inference", f"{fps:.1f}", "28 or more", fps >= 28),
        ("Resident, all processes", f"{megabytes:.0f} MB", "under 1200 MB", megabytes < 1200),
        ("Mouth behind the sound", f"{lag_ms} ms", "within 50 ms", abs(lag_ms) <= 50),
        ("Cancel to silence, worst of five", f"{stop_ms:.0f} ms", "within 100 ms", stop_ms <= 100),
    ]


def main():
    def program(name):
        return shutil.which(name) or sys.exit(f"This needs {name}.")

    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--questions", type=int, choices=range(1, 6), default=5)
    parser.add_argument("--pipecat", default=sys.executable, metavar="PYTHON")
    options = parser.parse_args()
    os.environ["MOCHIFACE_MODELS"] = str(models_folder())
    # The voice that asks the questions must not count as the robot's memory.
    for text in QUESTIONS:
        run_in_worker(said, text, PEOPLE[0])
    with tempfile.TemporaryDirectory() as home, pulse_server(program, ("room",), "room") as pulse:
        os.environ["MOCHIFACE_HOME"] = home
        save_settings(Path(home), SETTINGS)
        screen = Screen()
        with Robot(body=screen, brain=True, download=True, serve=True, port=0) as robot:
            rows = measure(robot, pulse, screen, options.questions, options.pipecat)
    report(rows)


if __name__ == "__main__":
    main()
