"""A robot with a brain, a speaker that keeps what it plays, and the trace."""

import threading
import time

from mochiface import Robot
from mochiface.brain.models.catalog import models_folder
from mochiface.core.model.effects import Outcome, Traced
from mochiface.runtime.settings import save_settings
from tests.driving import until

# Read before any test has a home of its own, so that the models are downloaded only once.
USUAL_MODELS = models_folder()
SMALLEST = {
    "llm": "HuggingFaceTB/SmolLM2-135M-Instruct",
    "voice": "en_US-john-medium",
    "hearing": "openai/whisper-tiny",
}


def own_file(kind, pattern):
    """A file of the smallest model of that kind, once the `smallest` fixture has fetched it."""
    return next((USUAL_MODELS / kind / SMALLEST[kind].replace("/", "--")).glob(pattern))


class Loudspeaker:
    """Plays at ten times the pace. While `hold` is set, a clip does not end."""

    def __init__(self):
        self.clips, self.cut, self.overlaps = [], 0, 0
        self.playing = self.hold = False
        self.broken = None

    def open(self, post):
        pass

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


class Rig:
    def __init__(self, home, settings, body=None, **options):
        self.home, self.speaker = home, Loudspeaker() if body is None else body
        save_settings(home, settings)
        self.robot = Robot(body=self.speaker, seed=1, port=0, **{"brain": True} | options)
        self.runtime, self.brain = self.robot._runtime, self.robot.brain
        self.trace, self.outcomes = [], []
        self.runtime.loop.subscribe(self._hear)
        until(lambda: all(each.is_open for each in self.runtime.runners))

    def _hear(self, effect):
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
        return self.runtime.questions.ask(self.runtime.event("ask", {"text": text}))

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


def gate():
    return threading.Event()
