"""Waking to its name, and being interrupted: a whole robot in a simulated room, on simulated time.

Run: python benchmarks/waking.py [--size 0.1]    It downloads the models and voices if it must.

At full size, each of three names gets 81 calls, 20 minutes of other talk, 27 calls to stop and a
third of ten minutes of the robot's own speech. Every voice is synthetic.
"""

import argparse
import os
import random
import sys
import tempfile
from collections import Counter
from itertools import cycle, islice, product
from pathlib import Path

from recordings import NAMES, PEOPLE, other_talk, said
from scores import report

from mochiface import Robot
from mochiface.audio.wav import wav_bytes
from mochiface.models.catalog import models_folder
from mochiface.runtime.settings import save_settings

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.driving import until
from tests.voice.room import Room

CALLS = ("{}, what time is it?", "{}.", "Hey {}, tell me a joke.")
OWN_LINES = ("My name is {}.", "{}, stop.", "Say stop, and I will stop.", "Hey Jarvis.")
REMARKS = (
    "Okay.",
    "Yes.",
    "Yeah.",
    "No.",
    "Hmm.",
    "Thanks.",
    "Oh.",
    "Right.",
    "Hello?",
    "Yep.",
    "Hey.",
)
SETTINGS = {
    "llm.model": "none",
    "voice.model": "none",
    "understanding.model": "none",
    "hearing.listen": True,
    "hearing.follow_up_seconds": 0,
    "quiet_hours": "00:00-23:59",
    "ambient_seconds": 86_400,
    # On a busy machine, simulated time is slower than the clock.
    "talking_seconds": 3600,
}
# Piper mumbles some takes, so with only one the counts would move by several in a hundred.
TAKES = range(3)
PARTS = ("stops", "own", "calls", "talk")


class Trial:
    """One robot with one name. Each part gives its counts, and prints what went wrong."""

    def __init__(self, robot, room, name, size):
        self.robot, self.room, self.name, self.size = robot, room, name, size
        self.chance, self.wakes = random.Random(name), 0
        robot._conversation.hear = self._count_wake

    async def _count_wake(self, frames, turn):
        self.wakes += 1
        turn.post("cancel")

    def _some(self, things):
        things = list(things)
        return self.chance.sample(things, max(1, round(self.size * len(things))))

    def _wakes_to(self, pcm):
        room, wakes = self.room, self.wakes
        room.wait(room.say(pcm, self.chance.uniform(0.15, 0.4)) - room.now_ms + 1000)
        room.wait_for(lambda: not self.robot.brain.hearing.spotter.is_busy)
        room.wait_for(lambda: self.robot.state == "idle")
        return self.wakes > wakes

    def _speak(self, text, pcm):
        self.robot.say(text, audio=wav_bytes(pcm))
        self.room.wait_for(lambda: self.room.is_playing)

    def calls(self):
        for call, person, take in self._some(product(CALLS, PEOPLE, TAKES)):
            self.room.wait(self.chance.randrange(1000, 60_000))
            if not (is_woken := self._wakes_to(said(call.format(self.name), person, take))):
                print("Missed:", call.format(self.name), person, flush=True)
            yield {"calls": 1, "woken": is_woken}

    def talk(self):
        end_ms = self.room.now_ms + self.size * 20 * 60_000
        remarks = cycle(product(PEOPLE[:2], REMARKS))
        for number, (text, pcm) in enumerate(other_talk()):
            if number % 8 == 7:
                person, text = next(remarks)
                pcm = said(text, person)
            began_ms = self.room.now_ms
            if is_woken := self._wakes_to(pcm):
                print(f"{self.name} woke to:", text, flush=True)
            yield {"talk_ms": self.room.now_ms - began_ms, "false_wakes": is_woken}
            if self.room.now_ms >= end_ms:
                return

    def stops(self):
        room, speeches = self.room, other_talk()
        for person, take in self._some(product(PEOPLE, TAKES)):
            texts, sounds = zip(*islice(speeches, 5), strict=True)
            self._speak(" ".join(texts), b"".join(sounds))
            room.wait(self.chance.randrange(1500, 3000))
            stop = said(f"{self.name}, stop.", person, take)
            end_ms = room.say(stop, self.chance.uniform(0.25, 0.5))
            room.wait_for(lambda: self.robot.state == "idle")
            if (late_ms := room.sounded_ms - end_ms) > 500:
                print(f"{self.name} went on for {late_ms} ms:", person, flush=True)
            room.wait(1000)
            yield {"stops": 1, "stopped": late_ms <= 500}

    def own(self):
        room, lines, spoken_ms = self.room, cycle(OWN_LINES), 0
        for number, (text, pcm) in enumerate(other_talk()):
            if number % 6 == 5:
                pcm = said(text := next(lines).format(self.name), PEOPLE[1])
            before = (room.cuts, self.wakes)
            self._speak(text, pcm)
            room.wait_for(lambda: self.robot.state == "idle")
            room.wait(self.chance.choice([150, 150, 600]))
            if is_interrupted := before != (room.cuts, self.wakes):
                print(f"{self.name} interrupted itself in:", text, flush=True)
            yield {"own_ms": len(pcm) // 32, "own_interruptions": is_interrupted}
            if (spoken_ms := spoken_ms + len(pcm) // 32) >= self.size * 200_000:
                return


def measure(name, size, parts):
    room, counts = Room(seed=NAMES.index(name), noise=0.003), Counter()
    with tempfile.TemporaryDirectory() as home:
        save_settings(Path(home), SETTINGS | {"name": name})
        with Robot(body=room, brain=True, download=True, home=home) as robot:
            room.follow_robot(robot)
            until(lambda: robot.brain.hearing.is_open and robot.brain.hearing.spotter.is_on, 3600)
            trial = Trial(robot, room, name, size)
            for part in parts:
                for each in getattr(trial, part)():
                    counts.update(each)
                print(name, part, dict(counts), flush=True)
    return counts


def rows_of(counts):
    woken, calls, stopped, stops = (counts[k] for k in ("woken", "calls", "stopped", "stops"))
    false_wakes, own = counts["false_wakes"], counts["own_interruptions"]
    talk, speech = (f"{counts[key] / 60_000:.0f} minutes" for key in ("talk_ms", "own_ms"))
    return [
        ("Calls that woke it", f"{woken} of {calls}", "90% or more", woken >= 0.9 * calls),
        (
            f"False wakes in {talk} of other talk",
            false_wakes,
            "1 an hour at most",
            false_wakes <= 1,
        ),
        ("Silent within 0.5 s of a stop", f"{stopped} of {stops}", "90%", stopped >= 0.9 * stops),
        (f"Interruptions of itself in {speech}, even for a moment", own, "None", not own),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--size", type=float, default=1, help="the share of each part to run")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--names", nargs="+", choices=NAMES, default=NAMES)
    options = parser.parse_args()
    os.environ["MOCHIFACE_MODELS"] = str(models_folder())
    counts = sum((measure(name, options.size, options.parts) for name in options.names), Counter())
    report(rows_of(counts))


if __name__ == "__main__":
    main()
