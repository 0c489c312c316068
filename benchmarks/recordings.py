"""Synthetic people: Piper voices at three pitches. Each recording is made once, and kept."""

import hashlib
import random
import re
import tempfile
import threading
from functools import cache
from itertools import count
from pathlib import Path

import numpy as np

from mochiface.models import store
from mochiface.models.catalog import VOICE, find_model
from mochiface.models.pronunciation import in_english
from mochiface.models.samples import voiced

ROOT = Path(__file__).parents[1]
FOLDER = Path(tempfile.gettempdir()) / "mochiface-recordings"
VOICES = ("en_US-john-medium", "en_US-ljspeech-medium", "en_GB-cori-high")
PEOPLE = [(voice, pitch) for pitch in (1, 0.88, 1.12) for voice in VOICES]
NAMES = ("Mochi", "Pip", "Juniper")
NEAR_MISSES = (
    "Much of it was gone by then.",
    "Mostly, we just stay at home.",
    "Mocha, please, and a piece of cake.",
    "Munching all day is bad for you.",
    "Maybe, but I doubt it.",
    "Monkey business, if you ask me.",
    "Put it over there.",
    "Pick one and let's go.",
    "Pipes freeze in this weather.",
    "Pete, have you seen my keys?",
    "People say all sorts of things.",
    "Jupiter is the largest planet.",
    "Jennifer called this morning.",
    "June is a good month for it.",
    "Junior players go first.",
    "Stop the car at the corner.",
    "Jennifer, can you come here?",
    "Mitch, where are you going?",
)


@cache
def _piper(voice):
    from piper import PiperVoice

    file = store.prepare(find_model(VOICE, voice, ROOT), 0, lambda *_: None, threading.Event())
    return PiperVoice.load(file)


def said(text, person, take=0):
    """The samples of a text, by one of `PEOPLE`. Piper says it differently in each take."""
    # Left to itself, Piper says "motch-eye" for Mochi.
    (voice, pitch), text = person, in_english(text)
    if text == "mowchee.":
        # With a full stop, the third voice adds a made-up word: "Mochi-sods".
        text = "mowchee!"
    key = f"{voice} {pitch} {text} {take or ''}".strip()
    path = FOLDER / hashlib.sha256(key.encode()).hexdigest()[:24]
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        chunks = list(_piper(voice).synthesize(text))
        samples = np.concatenate([each.audio_float_array for each in chunks])
        # A higher voice is also a quicker one.
        path.write_bytes(voiced(samples, 50 * round(chunks[0].sample_rate * pitch / 50)))
    return path.read_bytes()


@cache
def sentences():
    """Small talk, requests to an assistant and the manual's prose, with none of `NAMES`."""
    path = FOLDER / "sentences.txt"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        examples = (ROOT / "src/mochiface/skills/examples").glob("*.txt")
        found = [line for each in examples for line in each.read_text().splitlines()]
        found = random.Random(1).sample(sorted(found), 900)
        for page in sorted((ROOT / "docs").glob("*.md")):
            found += re.split(r"(?<=\.) ", " ".join(page.read_text().split()))
        plain = re.compile(rf"(?!.*(?:{'|'.join(NAMES)}|Jarvis))[a-z][a-z ,'.]{{8,160}}", re.I)
        found = sorted(set(filter(plain.fullmatch, found)))
        random.Random(1).shuffle(found)
        path.write_text("\n".join(found))
    return path.read_text().splitlines()


def other_talk():
    """Recordings of talk that is not for the robot, without end. Every tenth is a near miss."""
    for number in count():
        texts = sentences() if number % 10 else NEAR_MISSES
        text = texts[(number if number % 10 else number // 10) % len(texts)]
        # The third voice is several times slower to make.
        voice = VOICES[2 if number % 13 == 0 else number % 2]
        yield text, said(text, (voice, PEOPLE[number % len(PEOPLE)][1]))
