"""Imports a mode's zip over itself, and exits non-zero if the cost grows faster than the zip.

    python benchmarks/sharing.py

The mode has one sound of 200 takes, and then of 2,000. All takes are the same size, so that only
their content tells them apart. Cost is CPU time, the least of several runs.
"""

import struct
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from scores import Score

from mochiface.audio.wav import wav_bytes
from mochiface.packs.mode_import import import_mode

FEW, MANY = 200, 2000
MOST_GROWTH = 12
RUNS = 5


def write_zip(path: Path, takes: int, edition: int) -> Path:
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("modes/owl/mode.json", '{"name": "owl", "sounds": "owl"}')
        for take in range(takes):
            samples = bytes(3200) + struct.pack("<hh", take, edition)
            archive.writestr(f"sounds/owl/hoot/{take:04}.wav", wav_bytes(samples))
    return path


def costs_s(takes: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        old, new = (write_zip(Path(folder, f"{each}.zip"), takes, each) for each in (1, 2))
        costs = {}
        for what, archive, added in (("first", old, 2), ("again", old, 0), ("replace", new, 1)):
            started_s = time.process_time()
            installed = import_mode(home, archive, replace=True)
            costs[what] = time.process_time() - started_s
            assert len(installed.added) == added
        return costs


def measure() -> list[Score]:
    runs = [{takes: costs_s(takes) for takes in (FEW, MANY)} for _ in range(RUNS)]
    scores = []
    for what in runs[0][FEW]:
        few_s, many_s = (min(run[takes][what] for run in runs) for takes in (FEW, MANY))
        scores.append(
            Score(
                measure=f"Ten times the takes, {what}",
                detail=f"{few_s:.2f} s, then {many_s:.2f} s",
                value=many_s / few_s,
                unit="×",
                most=MOST_GROWTH,
            )
        )
    return scores


if __name__ == "__main__":
    results = measure()
    print(*results, sep="\n")
    sys.exit(0 if all(score.passed for score in results) else 1)
