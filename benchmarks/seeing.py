"""What a camera costs, and how soon the eyes reach a face. It takes under a minute.

It needs the `test` extra. Run: python benchmarks/seeing.py
"""

import math
import statistics
import sys
import tempfile
import time
from itertools import count, pairwise
from pathlib import Path

from PIL import ImageChops

from mochiface import Robot

sys.path.append(str(Path(__file__).parents[1]))
from tests.sight.room import Lens, room

PER_SECOND = 15


class Camera(Lens):
    """Plays a film of 640×480 colour pictures. `began` is when its first was handed over."""

    def __init__(self):
        self.play([room()])

    def play(self, film):
        self.began = None
        self._film = (film, count())

    def watch(self, see):
        due = time.perf_counter()
        while True:
            film, numbers = self._film
            if not (number := next(numbers)):
                self.began = time.perf_counter()
            if not see(film[number % len(film)]):
                return
            due = max(due + 1 / PER_SECOND, time.perf_counter())
            time.sleep(max(due - time.perf_counter(), 0))


class Screen:
    def __init__(self):
        self.frames = []

    def open(self, post):
        pass

    def close(self):
        pass

    def show(self, frame):
        self.frames.append((time.perf_counter(), frame.gaze))


def core_share(seconds=5):
    """Of the whole process."""
    cpu, began = time.process_time(), time.perf_counter()
    time.sleep(seconds)
    return (time.process_time() - cpu) / (time.perf_counter() - began)


def frame_rate(robot, screen):
    """While the face dances."""
    robot.send("scene", name="dance", seconds=3)
    screen.frames.clear()
    time.sleep(3)
    gaps = [later[0] - earlier[0] for earlier, later in pairwise(screen.frames)]
    return len(gaps) / sum(gaps)


def reach_ms(camera, screen, place):
    screen.frames.clear()
    camera.play([room(place)])
    time.sleep(0.9)
    times = [at for at, gaze in screen.frames if math.dist(gaze, place) < 0.15]
    return 1000 * (min(at for at in [*times, math.inf] if at > camera.began) - camera.began)


def main():
    empty = [room(noise=1 + step) for step in range(10)]
    restless = [ImageChops.offset(picture, 9 * step, 0) for step, picture in enumerate(empty)]
    walk = [room((0.5 * math.sin(math.tau * n / 60), 0), noise=1 + n) for n in range(60)]
    camera, screen = Camera(), Screen()
    with tempfile.TemporaryDirectory() as home, Robot(body=screen, home=home, seed=1) as robot:
        robot.send("settings", mute=True)
        rate_before = frame_rate(robot, screen)
        idle = core_share(3)
        camera.play(empty)
        robot.attach(camera)
        time.sleep(2)
        shares = {"an empty room": (core_share() - idle, 0.03)}
        places = [(0.5, 0.2), (-0.5, -0.2), (0.4, -0.3), (-0.3, 0.3), (0.6, 0)]
        delays = [reach_ms(camera, screen, place) for place in places]
        camera.play(walk)
        time.sleep(2)
        shares["following"] = (core_share() - idle, 0.15)
        rate = frame_rate(robot, screen)
        robot.detach(camera)
        camera.play(restless)
        robot.attach(camera)
        time.sleep(8)
        shares["an empty room in which everything moves"] = (core_share(10) - idle, 0.03)

    rows = [
        (f"The gaze reaches a face in {statistics.median(delays):.0f} ms, at worst "
         f"{max(delays):.0f} (under 200)", max(delays) < 200),
        (f"Frames a second: {rate:.1f} while following, {rate_before:.1f} with no camera",
         rate > 0.95 * rate_before),
    ]  # fmt: skip
    for name, (share, most) in shares.items():
        rows.append((f"{share:.1%} of a core for {name} (under {most:.0%})", share < most))
    print(f"Costs are beyond the {idle:.1%} of a core that the robot takes with no camera.")
    for text, is_met in rows:
        print("ok    " if is_met else "MISSED", text)
    return not all(is_met for _, is_met in rows)


if __name__ == "__main__":
    sys.exit(main())
