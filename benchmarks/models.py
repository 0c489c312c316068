"""Compares language models for the default: how often they are right, and how soon they answer.

Run: python benchmarks/models.py [--searches FILE] [MODEL]...
It downloads the models that it does not have.

Each question is asked afresh, in the personas of three modes in turn. An answer is right if it
holds the expected word. The questions and those words are model-labelled.

FILE has a JSON object on each line, with a `question` and a list as its `answer`. The figures in
README.md are for 200 from NQ-open's EfficientQA development set (Kwiatkowski et al., 2019;
github.com/google-research-datasets/natural-questions, CC BY-SA 3.0).
"""

import argparse
import json
import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

from mochiface import Robot
from mochiface.models.catalog import KINDS, LLM
from mochiface.models.slots import BUSY
from mochiface.runtime.settings import save_settings

MODELS = [f"HuggingFaceTB/SmolLM2-{size}-Instruct" for size in ("135M", "360M", "1.7B")]
MODES = ("mochi", "marvin", "cat")
MOST_FIRST_WORDS_SECONDS, LEAST_RIGHT, MOST_WRONG = 1.0, 20, 0.25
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


def answers(robot, questions):
    """Each question's reply, and the seconds to its first sentence and to its last."""
    for number, question in enumerate(questions):
        # A switch of mode empties the history, and then the robot reads its persona ahead.
        robot.mode = "hal"
        robot.mode = MODES[number * len(MODES) // len(questions)]
        rest()
        began, sentences, seconds = time.perf_counter(), [], []
        for sentence in robot.brain.answer(question):
            sentences.append(sentence)
            seconds.append(time.perf_counter() - began)
        yield sentences, seconds[0], seconds[-1]


def rest():
    workers, used = psutil.Process().children(), None
    while used != (used := round(sum(sum(each.cpu_times()[:2]) for each in workers), 1)):
        time.sleep(0.3)


def start(name, home):
    settings = {"llm.model": name, "llm.lines": False, "speaker.device": "none"}
    save_settings(home, settings | {"voice.model": "none", "hearing.model": "none"})
    robot = Robot(body=[], brain=True, download=True, home=home)
    while any(each["state"] in BUSY for each in robot.brain.status()["faculties"]):
        time.sleep(0.1)
    return robot


def measure(robot):
    right, first, whole = 0, [], []
    for (question, expected), (sentences, first_seconds, seconds) in zip(
        QUESTIONS.items(), answers(robot, list(QUESTIONS)), strict=True
    ):
        reply = " ".join(sentence.text for sentence in sentences)
        right += (is_right := bool(re.search(expected, reply.lower())))
        first.append(first_seconds)
        whole.append(seconds)
        print(f"  {'✓' if is_right else '✗'} {robot.mode}: {question} {reply}", file=sys.stderr)
    memory_mb = max(child.memory_info().rss for child in psutil.Process().children()) / 1e6
    return right, statistics.median(first), statistics.median(whole), memory_mb


def measure_searches(robot, file):
    """Saying that it cannot answer is neither right nor wrong. Only that is said embarrassed."""
    rows = [json.loads(line) for line in file.read_text("utf-8-sig").splitlines() if line.strip()]
    verdicts = Counter()
    replies = answers(robot, [row["question"] for row in rows])
    for row, (sentences, *_) in zip(rows, replies, strict=True):
        reply = " ".join(sentence.text for sentence in sentences)
        is_right = any(answer.lower() in reply.lower() for answer in row["answer"])
        declines = sentences[0].feeling == "embarrassed"
        verdicts[verdict := "right" if is_right else "declined" if declines else "wrong"] += 1
        print(f"  {verdict}: {row['question']} {reply}", file=sys.stderr)
    return verdicts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", metavar="MODEL", default=MODELS)
    parser.add_argument("--searches", type=Path, metavar="FILE", help="harder questions")
    options, misses = parser.parse_args(), []
    print("| Model | Right | First sentence | Whole reply | Memory | Searches |")
    print("|---|---|---|---|---|---|")
    for name in options.models:
        with tempfile.TemporaryDirectory() as home, start(name, Path(home)) as robot:
            right, first, whole, memory_mb = measure(robot)
            verdicts = measure_searches(robot, options.searches) if options.searches else Counter()
        figures = f"{right} of {len(QUESTIONS)} | {first:.2f} s | {whole:.2f} s"
        searches = ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items()))
        print(f"| {name} | {figures} | {memory_mb:.0f} MB | {searches} |", flush=True)
        if name == KINDS[LLM].default:
            misses += ["is slow to its first words"] * (first > MOST_FIRST_WORDS_SECONDS)
            misses += ["gets too few right"] * (right < LEAST_RIGHT)
            misses += ["guesses too often"] * (verdicts["wrong"] > MOST_WRONG * verdicts.total())
    if misses:
        sys.exit(f"MISS: the default {' and '.join(misses)}.")


if __name__ == "__main__":
    main()
