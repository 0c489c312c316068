"""Measures the exported board program on MicroPython, and exits non-zero if a target is missed.

    python benchmarks/board.py [--mode M] [--heap-kb N] [--as-text]

It needs the `board` extra, and MicroPython's unix port on PATH.
"""

import argparse
import json
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from workloads import SECONDS, SEED, WORKLOADS

from mochiface.export.board import build_bundle, write_bundle
from mochiface.packs.library import load_packs

PROGRAMS = Path(__file__).with_name("on_board")
MOST_TIMES_BARE = 2
ROUNDS = 9


def figures(folder, heap_kb, program, *arguments):
    """The numbers on the last line that a program prints."""
    done = subprocess.run(
        [shutil.which("micropython"), "-X", f"heapsize={heap_kb}k", PROGRAMS / program, *arguments],
        env={"MICROPYPATH": f"{folder}:.frozen:{folder / 'lib'}"},
        input="",
        capture_output=True,
        text=True,
    )
    if done.returncode or '"error"' in done.stdout:
        sys.exit(f"{program} failed:\n{done.stdout[-2000:]}{done.stderr}")
    return [float(figure) for figure in done.stdout.splitlines()[-1].split()]


def script(events, as_text):
    """Records for `ticks.py`: a time, a level or -1, its shape, and the length of a line to come.

    A level needs no line unless it is to be sent `as_text`.
    """
    records = b""
    for at_ms, name, fields in [(0, "settings", {"seed": SEED}), *events, (10**9, "reset", {})]:
        line = json.dumps({"event": name, **fields}).encode()
        if name == "audio_level" and not as_text:
            records += struct.pack("<IdbH", at_ms, fields["level"], fields.get("shape", 0), 0)
        else:
            records += struct.pack("<IdbH", at_ms, -1, 0, len(line)) + line
    return records


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--mode", default="mochi")
    parser.add_argument("--heap-kb", type=int, default=256)
    parser.add_argument("--as-text", action="store_true", help="count the parsing of levels too")
    options = parser.parse_args()
    if not shutil.which("micropython"):
        return "MicroPython's unix port is not on PATH. conda-forge has it as micropython."
    missed = 0
    with tempfile.TemporaryDirectory() as scratch:
        folder, path = Path(scratch, "board"), Path(scratch, "script")
        write_bundle(build_bundle(load_packs(), options.mode, {}, sounds=False), folder)
        for name, workload in WORKLOADS.items():
            path.write_bytes(script(workload(), options.as_text))
            bare, ours = [], []
            # They take turns, and each keeps its best, so that a busy moment favours neither.
            for _ in range(ROUNDS):
                bare += figures(folder, options.heap_kb, "bare.py")
                ours.append(
                    figures(folder, options.heap_kb, "ticks.py", folder, path, str(SECONDS))
                )
            (tick_us, bus_bytes), bare_us = min(ours), min(bare)
            passed = tick_us <= MOST_TIMES_BARE * bare_us
            missed += not passed
            print(
                f"{name}: {tick_us:.0f} µs a tick, {tick_us / bare_us:.2f}× the bare loop's "
                f"{bare_us:.0f} µs (at most {MOST_TIMES_BARE}×: {'met' if passed else 'MISSED'}), "
                f"{bus_bytes:.0f} bus bytes",
                flush=True,
            )
    return f"Targets missed: {missed}" if missed else 0


if __name__ == "__main__":
    sys.exit(main())
