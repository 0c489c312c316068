"""How well the score of a name tells it from words like it, and what new weights would be.

    python benchmarks/name_score.py

Run it after a change of the recogniser, to see whether `NAME_WEIGHTS` still suit it.
"""

import random
import sys

import numpy as np
from recordings import PEOPLE, ROOT, said

from mochiface.models.engines.whisper import NAME_BIAS, NAME_WEIGHTS, Whisper
from mochiface.models.store import default_file
from mochiface.voice.addressing import hints

sys.path.insert(0, str(ROOT))
from tests.voice.room import floats, path, through

ALIKE = {
    "Mochi": "Mocha, Mitch, Monkey, Mostly",
    "Pip": "Pete, Pick, Tip, Pop",
    "Juniper": "Jennifer, Jupiter, Junior, Julia",
    "Max": "Matt, Mark, Next, Rex",
    "Bolt": "Bob, Both, Walt, Hold",
    "Luna": "Lucy, Lena, Sooner, Tuna",
    "Widget": "Bridget, Richard, Wicked, Midge",
    "Zorblax": "Zorro, Storeroom, Relax, Doorbell",
    "Sir Beeps": "Service, Sir Pete, Surprise, So please",
    "R2D2": "Arthur, Are you two, Ah two, Altitude",
    "Wall-E": "Molly, Walter, Holly, Well",
    "Bartholomew": "Barbara, Matthew, Bartender, Follow",
    "Siobhan": "Sharon, Shaun, Yvonne, Simon",
    "Nibbles": "Nicholas, Dribbles, Neville, Pebbles",
    "Tikkabot": "Ticket, Chicken, Tickle, Abbott",
    "Fizz": "This, Liz, Fish, Phil",
    "Quokka": "Walker, Clock, Copper, Quarter",
}
REMARKS = ("Okay", "Yeah", "No", "Thanks", "Right", "Sorry", "Oops", "Really")
ENDINGS = (", what time is it?", ", tell me a joke.", ", can you come here?", ".")
CLIPS_A_NAME = 48
BAR = 0.5


def clips():
    """Each is a name, whether it was said, the word before it, and the sound in a room."""
    chooser, noise = random.Random(1), np.random.default_rng(1)
    for name, alike in ALIKE.items():
        for take in range(CLIPS_A_NAME):
            words = [name, name, *map(chooser.choice, (alike.split(", "), REMARKS))]
            word, before = words[take % 4], chooser.choice(("", "", "Hey"))
            text = f"{before} {word}{chooser.choice(ENDINGS)}".strip()
            sound = through(floats(said(text, chooser.choice(PEOPLE), take)), path(noise, 0.6))
            sound = np.pad(chooser.uniform(0.15, 0.4) * sound, (13_000, 2_500))
            sound = (sound + noise.normal(0, 0.003, len(sound))).clip(-1, 1)
            yield name, word == name, before, (sound * 32767).astype(np.int16).tobytes()


def fitted(evidence, is_said):
    """Logistic regression by Newton's method."""
    weights = np.zeros(evidence.shape[1])
    for _ in range(25):
        chances = 1 / (1 + np.exp(-evidence @ weights))
        curve = (evidence.T * chances * (1 - chances)) @ evidence
        weights += np.linalg.solve(curve, evidence.T @ (is_said - chances))
    return weights


def report(title, odds, is_said):
    passes = odds >= np.log(BAR / (1 - BAR))
    missed, taken = (is_said & ~passes).sum(), (~is_said & passes).sum()
    print(f"{title}: {missed} of {is_said.sum()} missed, {taken} of {(~is_said).sum()} taken")


def main():
    whisper = Whisper(default_file("hearing"), 2)
    rows = [
        (name, is_said, [*whisper.name_evidence(pcm, "en", hints(name, "en")[1], before, name), 1])
        for name, is_said, before, pcm in clips()
    ]
    names, is_said, evidence = map(np.array, zip(*rows, strict=True))
    report("Present weights", evidence @ [*NAME_WEIGHTS, NAME_BIAS], is_said)
    odds = np.zeros(len(names))
    for name in ALIKE:
        own = names == name
        odds[own] = evidence[own] @ fitted(evidence[~own], is_said[~own])
    report("New weights, each name left out of its own fit", odds, is_said)
    print("New weights and bias:", *fitted(evidence, is_said).round(2))


if __name__ == "__main__":
    main()
