"""Compares language models for the default: how often they are right, and how soon they answer.

Run: python benchmarks/models.py [MODEL]...    It downloads the models that it does not have.

Each question is asked afresh, in the personas of three modes in turn. An answer is right if it
holds the expected word. The questions and those words are model-labelled.
"""

import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

from mochiface.brain.faculties import Faculties
from mochiface.brain.faculty import BUSY
from mochiface.brain.feeds import Stop
from mochiface.brain.host import Situation
from mochiface.brain.models.catalog import DEFAULTS, LLM
from mochiface.brain.settings import BrainSettings
from mochiface.brain.thinker import Thinker
from mochiface.core.model.settings import default_settings
from mochiface.packs.library import load_packs

MODELS = [f"HuggingFaceTB/SmolLM2-{size}-Instruct" for size in ("135M", "360M", "1.7B")]
MODES = ("mochi", "marvin", "cat")
MOST_FIRST_WORDS_SECONDS = 1.0
QUESTIONS = {
    "What is the capital of France?": "paris",
    "How many legs does a spider have?": r"\b(8|eight)\b",
    "What is seven plus five?": r"\b(12|twelve)\b",
    "Who wrote Romeo and Juliet?": "shakespeare",
    "Which planet is the largest?": "jupiter",
    "What do bees make?": "honey",
    "What is the opposite of hot?": "cold",
    "How do you say thank you in Spanish?": "gracias",
    "Which day comes after Tuesday?": "wednesday",
    "What colour do blue and yellow make?": "green",
    "What is your name?": "mochi",
    "How many minutes are in an hour?": r"\b(60|sixty)\b",
    "What is the tallest mountain on Earth?": "everest",
    "Who painted the Mona Lisa?": "vinci|leonardo",
    "What is nine times six?": r"\b(54|fifty.four)\b",
    "Which gas do plants take in?": "carbon dioxide|co2",
    "What is a baby dog called?": r"\bpup",
    "In which country is Kyoto?": "japan",
    "At what temperature does water boil?": r"\b(100|212|hundred)",
    "Which ocean is the biggest?": "pacific",
    "What is half of thirty?": r"\b(15|fifteen)\b",
    "Who first walked on the Moon?": "armstrong",
    "What is the capital of Australia?": "canberra",
    "Which animal has a trunk?": "elephant",
}


def measure(name, home):
    off = {"model": "none"}
    faculties = Faculties(home, True, lambda: None)
    faculties.configure(BrainSettings(llm={"model": name}, voice=off, hearing=off), None)
    faculties.start()
    while any(faculty.state in BUSY for faculty in faculties.all()):
        time.sleep(0.1)
    library, right, first, whole = load_packs().library, 0, [], []
    questions = list(QUESTIONS.items())
    for number, mode in enumerate(MODES):
        situation = Situation(
            state="idle",
            mode=library.modes[mode],
            modes=library.modes,
            settings=default_settings(),
            expression=lambda name: None,
        )
        thinker = Thinker(lambda situation=situation: situation, faculties.chat)
        # A running robot reads its persona ahead of the question, too.
        warming = thinker.answer("Hi", Stop(), eager=True).sentences
        warming.wait(0)
        warming.stop.set()
        for question, expected in questions[number :: len(MODES)]:
            began = time.perf_counter()
            reply = thinker.answer(question, Stop(), eager=True)
            reply.sentences.wait(0)
            first.append(time.perf_counter() - began)
            list(reply.sentences)
            whole.append(time.perf_counter() - began)
            right += (is_right := bool(re.search(expected, reply.text.lower())))
            print(f"  {'✓' if is_right else '✗'} {mode}: {question} {reply.text}", file=sys.stderr)
    memory_mb = sum(child.memory_info().rss for child in psutil.Process().children()) / 1e6
    faculties.close()
    return right, statistics.median(first), statistics.median(whole), memory_mb


def main():
    print("| Model | Right | First words | Whole reply | Memory |\n|---|---|---|---|---|")
    missed = False
    with tempfile.TemporaryDirectory() as home:
        for name in sys.argv[1:] or MODELS:
            right, first, whole, memory_mb = measure(name, Path(home))
            figures = f"{right} of {len(QUESTIONS)} | {first:.2f} s | {whole:.2f} s"
            print(f"| {name} | {figures} | {memory_mb:.0f} MB |", flush=True)
            missed |= name == DEFAULTS[LLM] and first > MOST_FIRST_WORDS_SECONDS
    if missed:
        sys.exit(f"MISS: the default takes over {MOST_FIRST_WORDS_SECONDS} s to its first words.")


if __name__ == "__main__":
    main()
