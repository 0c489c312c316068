"""Measures what the face costs, and exits non-zero if any target is missed.

    python benchmarks/tick.py [1-bit] [color] [themes] [week] [idle]

It needs the `pi` and `bench` extras, and no hardware. With no argument it measures everything.
"""

import argparse
import os
import platform
import sys
import tempfile

import contests
import endurance

PARTS = {
    "1-bit": contests.one_bit,
    "color": contests.color,
    "themes": contests.themes,
    "week": endurance.week,
    "idle": endurance.idle,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parts = parser.parse_args().parts or list(PARTS)
    if strays := [part for part in parts if part not in PARTS]:
        parser.error(f"unknown part {strays[0]!r}: choose from {', '.join(PARTS)}")
    print(f"{platform.python_implementation()} {platform.python_version()}, {platform.machine()}")
    missed = 0
    with tempfile.TemporaryDirectory() as home:
        os.environ["MOCHIFACE_HOME"] = home
        for part in parts:
            for score in PARTS[part]():
                print(score, flush=True)
                missed += not score.passed
    return f"Targets missed: {missed}" if missed else 0


if __name__ == "__main__":
    sys.exit(main())
