"""Frames to draw: a short life with talk, handling, a scene, a fault and sleep."""

from functools import cache

from mochiface.testing import Simulation


class Watcher:
    def __init__(self, smooth=False):
        self.smooth = smooth
        self.frames = []

    def open(self, post):
        pass

    def close(self):
        pass

    def show(self, frame):
        self.frames.append(frame)


@cache
def tour(smooth=False):
    """It starts awake and ends asleep."""
    watcher = Watcher(smooth)
    robot = Simulation(body=watcher, seed=3)
    for event, fields in (
        ("blink", {}),
        ("wake_word", {}),
        ("ask", {}),
        ("reply_ready", {"text": "Hello there", "feeling": "loving"}),
        ("cancel", {}),
        ("scene", {"name": "bounce"}),
        ("fault", {"name": "motor"}),
        ("reset", {}),
        ("sleep", {}),
    ):
        robot.send(event, **fields)
        robot.advance(0.6)
    robot.advance(3)
    return watcher.frames


def opened(body):
    body.open(lambda *_, **__: None)
    return body
