"""What `mochiface hook` costs a coding agent, beside a bare start of Python.

It runs the installed command, with a robot running and with none, and compares the medians of the
time on the clock. It exits non-zero on a miss.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scores import Score

from mochiface import Robot

ROUNDS = 60
COMMAND = [Path(sys.executable).with_name("mochiface"), "hook"]
EVENT = json.dumps({"hook_event_name": "PostToolUse", "session_id": "1", "cwd": "/src/shop"})


def seconds(command):
    began = time.perf_counter()
    subprocess.run(command, input=EVENT.encode(), check=True)
    return time.perf_counter() - began


def score(measure):
    rounds = [(seconds([sys.executable, "-c", "pass"]), seconds(COMMAND)) for _ in range(ROUNDS)]
    bare, hook = map(statistics.median, zip(*rounds, strict=True))
    detail = f"{hook * 1000:.1f} ms, beside {bare * 1000:.1f} ms"
    return Score(measure=measure, detail=detail, value=hook / bare, unit="×", most=3)


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["MOCHIFACE_HOME"] = home
        Path(home, "settings.toml").write_text('[speaker]\ndevice = "none"\n')
        scores = [score("Hook, with no robot")]
        with Robot(port=0, open_page=False) as robot:
            scores.append(score("Hook, with a robot"))
            assert robot._runtime.snapshot().notes, "The hook did not reach the robot."
    print(*scores, sep="\n")
    return not all(each.passed for each in scores)


if __name__ == "__main__":
    sys.exit(main())
