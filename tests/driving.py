"""Ways to drive a character in tests, and to read what it did."""

import time

from mochiface.core.character import Character
from mochiface.core.face.mono import MonoPainter
from mochiface.core.model.effects import Outcome, Traced
from mochiface.core.model.events import checked_event


class Driver:
    """A bare character on a hand-driven clock, with no caption reader."""

    def __init__(self, packs, mode="mochi", seed=0, **settings):
        self.character = Character(packs.library, mode, seed, settings)
        self.now_ms = 0
        self.effects = []

    def post(self, event, /, **fields):
        self.character.post(checked_event(event, fields))

    def send(self, event, /, **fields):
        self.post(event, **fields)
        return [effect for effect in self.wait(0) if isinstance(effect, Outcome)][-1]

    def wait(self, ms):
        self.now_ms += ms
        effects = self.character.step(self.now_ms)
        self.effects += effects
        return effects

    @property
    def state(self):
        return self.character.controller.status.state

    @property
    def showing(self):
        return self.character.face.look.animation.name

    def frame(self):
        return self.character.frame(self.now_ms)

    def frames(self, ms, every_ms=33):
        for _ in range(ms // every_ms):
            self.wait(every_ms)
            yield self.frame()

    def made(self, kind):
        return [effect for effect in self.effects if isinstance(effect, kind)]

    def records(self, kind):
        return [each.record for each in self.made(Traced) if each.record["kind"] == kind]

    def names(self, kind):
        return [record["name"] for record in self.records(kind)]

    def timed(self, kind):
        return [(record["at_ms"], record["name"]) for record in self.records(kind)]


_PAINTER = MonoPainter()


def bits(frame):
    return _PAINTER.paint(frame)


def pixels(frame):
    """The lit pixels, as x, y."""
    digits = reversed(bin(bits(frame))[2:])
    return {divmod(index, 64) for index, digit in enumerate(digits) if digit == "1"}


def box(points):
    """Left, top, width and height."""
    xs, ys = [x for x, _ in points], [y for _, y in points]
    return min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1


def islands(points):
    """The separate shapes, largest first."""
    left, found = set(points), []
    while left:
        island, edge = set(), [left.pop()]
        while edge:
            x, y = edge.pop()
            island.add((x, y))
            near = {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} & left
            left -= near
            edge += near
        found.append(island)
    return sorted(found, key=lambda island: (-len(island), min(island)))


def until(condition, seconds=20):
    """Waits for another thread or process, and returns what the condition gave."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result
