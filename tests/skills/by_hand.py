"""A robot with skills that starts no thread. Its clocks move only when a test moves them."""

from dataclasses import dataclass
from datetime import datetime

from mochiface.core.model.effects import Speak, Traced
from mochiface.skills.timed_mute import TimedMute
from mochiface.skills.timers.service import Timers
from tests.skills.rig import Rig


@dataclass
class Machine:
    """The clocks that all robots on one computer share."""

    wall: float
    uptime: float = 1000.0
    boot: str = "first"

    def set_clock(self, local_time):
        self.wall = datetime.fromisoformat(local_time).timestamp()

    def skip(self, seconds):
        """Time passes with no program running, as in a suspend."""
        self.wall += seconds
        self.uptime += seconds

    def reboot(self, seconds):
        self.wall += seconds
        self.uptime, self.boot = 30.0, self.boot + "+"


class HandRobot(Rig):
    """`said` has what it has spoken unasked, and `sounds` each sound's trace record."""

    def __init__(self, home, machine, mode="plain", knows_time=True, embedder=None):
        self.machine, self.now_ms = machine, 0
        self.said, self.sounds, self.trace = [], [], []
        self._due = 0.0
        super().__init__(home, mode, embedder, before_start=self._take_clocks)
        if knows_time:
            self.learn_time()
        self.step()

    def start(self, bodies):
        """Nothing runs by itself."""

    def _take_clocks(self, context):
        context.clock = lambda: self.machine.wall
        self.runtime.loop.now_ms = lambda: self.now_ms
        self.runtime.loop.wait_until_handled = self._deliver
        self.timers, self._mute = context.service(Timers), context.service(TimedMute)
        self.timers.uptime, self.timers.boot = (
            lambda: self.machine.uptime,
            lambda: self.machine.boot,
        )

    def learn_time(self):
        self.send("clock", time=f"{datetime.fromtimestamp(self.machine.wall):%H:%M:%S}")

    def send(self, event, /, **fields):
        self.runtime.post(event, **fields)
        self._deliver()
        self.step()

    def say(self, text):
        """The answer's words."""
        result = self.ask(text)
        self.step()
        return result.text

    def step(self):
        """Gives the services a turn, as their threads do when they are woken."""
        waits = [wait for wait in (self._mute.check(), self.timers.check()) if wait is not None]
        self._due = self.machine.uptime + min(waits, default=float("inf"))
        self._deliver()

    def wait(self, seconds, *others):
        """The services are run only as often as they ask to be."""
        robots, end = (self, *others), self.machine.uptime + seconds
        while (left := end - self.machine.uptime) > 1e-6:
            soonest = min(each._due for each in robots) - self.machine.uptime
            is_busy = any(each.runtime.snapshot().has_more_to_say for each in robots)
            passed = max(0.001, min(left, soonest, 0.1 if is_busy else left))
            self.machine.skip(passed)
            for each in robots:
                each.now_ms += round(passed * 1000)
                each._deliver()
                if self.machine.uptime >= each._due - 1e-6:
                    each.step()

    @property
    def notes(self):
        return [note["text"] for note in self.runtime.snapshot().notes]

    @property
    def rings(self):
        return [each["name"] for each in self.sounds if "ring" in each["name"]]

    @property
    def state(self):
        return self.runtime.snapshot().state

    def _deliver(self):
        for effect in self.runtime.loop.engine.step(self.now_ms):
            self.timers.on_effect(effect)
            self._mute.on_effect(effect)
            if isinstance(effect, Speak):
                self.said.append(effect.text)
            elif isinstance(effect, Traced):
                self.trace.append(effect.record)
                if effect.record["kind"] == "sound":
                    self.sounds.append(effect.record)
