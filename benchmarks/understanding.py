"""Measures how often a request reaches the right skill, and how long that takes.

FILE has a heading, and then a request and its family on each line, with a tab between them.
"timer|alarm" allows either. "none" means that no skill but `unable` should act. The figures in
README.md are for requests from the validation split of CLINC150 (github.com/clinc/oos-eval,
Larson et al., 2019, CC BY 3.0), with its intents mapped to our families.
"""

import argparse
import asyncio
import csv
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from mochiface.models.engines.minilm import MiniLM
from mochiface.models.store import default_file
from mochiface.runtime.runtime import Runtime
from mochiface.skills.skills import Skills

LEAST_RIGHT, MOST_TAKEN, MOST_MS = 0.9, 0.01, 20


class Embedder:
    def __init__(self):
        self._model = MiniLM(default_file("understanding"))

    async def embed(self, texts):
        return self._model.embed(texts)


async def understand_all(texts, embedder):
    """The skill for each text, and the milliseconds that it took."""
    with tempfile.TemporaryDirectory() as home:
        skills = Skills(Runtime(Path(home), None, 0), embedder)
        # The first round loads the libraries that skills import when they are first used.
        for _ in range(2):
            found = []
            for text in texts:
                began = time.perf_counter()
                request = await skills.understand(text)
                found.append(
                    (request.skill if request else "", (time.perf_counter() - began) * 1e3)
                )
        return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--patterns", action="store_true", help="use no embedding model")
    parser.add_argument("--errors", action="store_true", help="list the requests that went wrong")
    options = parser.parse_args()
    with options.file.open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if row][1:]
    if not rows or any(len(row) != 2 for row in rows):
        sys.exit(f"{options.file}: Each line needs a request, a tab and a family.")
    embedder = None if options.patterns else Embedder()
    found = asyncio.run(understand_all([text for text, _ in rows], embedder))

    asked, right = Counter(), Counter()
    for (text, wanted), (skill, _) in zip(rows, found, strict=True):
        allowed = ("", "unable") if wanted == "none" else wanted.split("|")
        is_right = skill.partition("_")[0] in allowed
        asked[wanted] += 1
        right[wanted] += is_right
        if options.errors and not is_right:
            print(f"{wanted:22} {skill or '-':18} {text}")
    others = asked.pop("none", 0)
    taken = others - right.pop("none", 0)
    for wanted in sorted(asked):
        print(f"{wanted:22} {right[wanted]:4} of {asked[wanted]}")
    share, taken_share = right.total() / max(asked.total(), 1), taken / max(others, 1)
    times = sorted(ms for _, ms in found)
    slow_ms = times[len(times) * 99 // 100]
    print(f"Right skill:  {share:.1%} ({right.total()} of {asked.total()})")
    print(f"Others taken: {taken_share:.1%} ({taken} of {others})")
    print(f"Time: median {statistics.median(times):.1f} ms, 99th percentile {slow_ms:.1f} ms")
    sys.exit(share < LEAST_RIGHT or taken_share > MOST_TAKEN or slow_ms >= MOST_MS)


if __name__ == "__main__":
    main()
