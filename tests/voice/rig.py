"""A robot with a brain, a speaker that keeps what it plays, and the trace."""

import queue
import re
import threading
import time

from mochiface import Robot
from mochiface.async_loop import AsyncLoop
from mochiface.core.model.effects import Outcome, Traced
from mochiface.models.catalog import KINDS, models_folder
from mochiface.models.pool import ModelPool
from mochiface.models.robot_models import RobotModels
from mochiface.models.settings import BrainSettings
from mochiface.runtime.settings import save_settings
from tests.driving import until

# Read before any test has a home of its own, so that the models are downloaded only once.
USUAL_MODELS = models_folder()
SMALLEST = {
    "llm": "HuggingFaceTB/SmolLM2-135M-Instruct",
    "voice": "en_US-john-medium",
    "hearing": "openai/whisper-tiny",
    "understanding": "Xenova/all-MiniLM-L6-v2",
}


def own_file(kind, pattern):
    """A file of the smallest model of that kind, once the `smallest` fixture has fetched it."""
    return next((USUAL_MODELS / kind / SMALLEST[kind].replace("/", "--")).glob(pattern))


class Loudspeaker:
    """Plays at ten times the pace. While `hold` is set, a clip does not end."""

    def __init__(self):
        self.clips, self.cut, self.overlaps = [], 0, 0
        self.playing = self.hold = False
        self.broken, self.opened = None, 0

    def open(self, post):
        self.opened += 1

    def close(self):
        pass

    def play(self, samples, volume, progress):
        if self.broken:
            raise self.broken
        self.overlaps += self.playing
        self.playing = True
        self.clips.append(samples)
        heard_ms, length_ms = 0, len(samples) // 32
        try:
            while heard_ms < length_ms or self.hold:
                if not progress(min(heard_ms, length_ms // 2) if self.hold else heard_ms):
                    self.cut += 1
                    return
                heard_ms += 20
                time.sleep(0.002)
        finally:
            self.playing = False


class Microphone:
    """Sends silence at the pace of life, and whatever it is given to `say`."""

    def __init__(self):
        self.is_recording, self.opened, self.broken = False, 0, None
        self._waiting = queue.SimpleQueue()

    def open(self, post):
        self.opened += 1

    def close(self):
        pass

    def say(self, samples):
        for at in range(0, len(samples), 1000):
            self._waiting.put(samples[at : at + 1000])

    def record(self, hear):
        self.is_recording, self.hear = True, hear
        try:
            while hear(bytes(1000) if self._waiting.empty() else self._waiting.get()):
                if self.broken:
                    raise self.broken
                time.sleep(0.03)
        finally:
            self.is_recording = False


class Models:
    """A robot's models with no robot, and with ordinary calls."""

    def __init__(self, home, **names):
        self._tasks = AsyncLoop()
        self._models = RobotModels(ModelPool(), home, True, lambda: None)
        sections = {kind: {"model": names.get(kind, "none")} for kind in KINDS}
        self._tasks.call(self._models.configure, BrainSettings(**sections))
        self._tasks.call(self._models.start)
        self.slots = self._models.slots

    def run(self, coroutine):
        return self._tasks.submit(coroutine).result()

    def synthesise(self, text):
        return self.run(self._models.synthesise(text))

    def transcribe(self, samples):
        return self.run(self._models.transcribe(samples, "en"))

    def transcribe_here(self, samples, hint):
        return self.run(self._models.transcribe_here(samples, "en", hint))

    def chance_of_name(self, samples, hint, before, name):
        return self.run(self._models.chance_of_name(samples, "en", hint, before, name))

    def close(self):
        self._tasks.call(self._models.close)
        self._tasks.close()


class Rig:
    def __init__(self, home, settings, body=None, make=Robot, **options):
        self.home, self.speaker = home, Loudspeaker() if body is None else body
        save_settings(home, settings)
        self.robot = make(home=home, body=self.speaker, seed=1, port=0, **{"brain": True} | options)
        self.runtime, self.brain = self.robot._runtime, self.robot.brain
        self.trace, self.outcomes = [], []
        self.runtime.loop.subscribe(self._on_effect)
        until(lambda: all(each.is_open for each in self.runtime.bodies.runners))

    def _on_effect(self, effect):
        if isinstance(effect, Traced):
            self.trace.append(effect.record)
        elif isinstance(effect, Outcome) and effect.accepted:
            self.outcomes.append(effect)

    def names(self, kind):
        return [record["name"] for record in self.trace if record["kind"] == kind]

    def fields(self, *events):
        return [each.event.fields for each in self.outcomes if each.event.name in events]

    @property
    def captions(self):
        return [fields["text"] for fields in self.fields("reply_ready", "sentence")]

    @property
    def warnings(self):
        return " ".join(self.runtime.warnings.current())

    def asking(self, text):
        return self.robot._conversation.ask(self.runtime.event("ask", {"text": text})).answer

    def ask(self, text):
        """The answer, once it has been said or has failed."""
        answer = self.asking(text).result(60)
        self.reach("idle", "sad")
        return answer

    def reach(self, *states):
        self.runtime.loop.wait_until(lambda: self.robot.state in states, 60)
        assert self.robot.state in states

    def edit(self, settings):
        save_settings(self.home, settings)
        self.runtime.watcher.check()
        self.runtime.settings_store.publish()
        self.settle()

    def settle(self):
        """Returns when the asyncio loop has taken up all that it has been told so far."""
        self.runtime.tasks.call(lambda: None)


def words(text):
    return re.findall(r"[a-z]+", text.lower())


def gate():
    return threading.Event()
