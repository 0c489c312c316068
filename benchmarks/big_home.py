"""A robot with 500 modes, 500 scenes and 2,000 takes, beside one with an empty home folder.

Run: python benchmarks/big_home.py
"""

import io
import json
import sys
import tempfile
import time
import wave
from contextlib import ExitStack
from pathlib import Path

import httpx
import psutil
from live import COMMANDS, started

from mochiface.packs.home import BUILT_IN

SETTLE_SECONDS = 15
IDLE_SECONDS = 300  # Long enough to take in the scans that nothing asks for.
SLIDER_STEPS = 200


def fill(home):
    scene = next((BUILT_IN / "scenes").glob("*.json")).read_bytes()
    with wave.open(take := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes(bytes(3200))
    files = {}
    for n in range(500):
        files[f"modes/m{n}/mode.json"] = json.dumps({"name": f"m{n}", "sounds": f"m{n}"}).encode()
        files[f"scenes/s{n}.json"] = scene
        files |= {f"sounds/m{n}/purr/{number}.wav": take.getvalue() for number in range(4)}
    for name, content in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(content)


def cpu_seconds(process):
    return sum(psutil.Process(process.pid).cpu_times()[:2])


def drag_slider(process, port, home):
    """The processor time that it takes, and how long after the last step the file has that."""
    before = cpu_seconds(process)
    with httpx.Client(base_url=f"http://127.0.0.1:{port}/api", trust_env=False) as client:
        for step in range(1, SLIDER_STEPS + 1):
            time.sleep(0.02)
            event = {"event": "settings", "volume": step / SLIDER_STEPS}
            client.post("/events", json=event).raise_for_status()
    let_go = time.perf_counter()
    while "volume = 1.0" not in (home / "settings.toml").read_text():
        time.sleep(0.01)
    return cpu_seconds(process) - before, time.perf_counter() - let_go


def main():
    with ExitStack() as stack:
        homes = [Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in range(2)]
        fill(homes[1])
        for home in homes:
            (home / "settings.toml").write_text('[speaker]\ndevice = "none"\n')
        robots = [stack.enter_context(started(COMMANDS["ours"], home))[:2] for home in homes]
        time.sleep(SETTLE_SECONDS)
        before = [cpu_seconds(process) for process, _ in robots]
        time.sleep(IDLE_SECONDS)
        empty, big = (
            (cpu_seconds(process) - began) / IDLE_SECONDS
            for (process, _), began in zip(robots, before, strict=True)
        )
        (light, _), (heavy, lag) = (
            drag_slider(*robot, home) for robot, home in zip(robots, homes, strict=True)
        )

    rows = [
        (f"Idle: {big:.3%} of a core, {big / empty:.2f}× an empty home", big <= 3 * empty),
        (
            f"Dragging the volume: {heavy / light:.2f}× the processor time of an empty home, "
            f"saved {lag:.2f} s after letting go",
            heavy <= 3 * light and lag <= 1,
        ),
    ]
    for text, holds in rows:
        print("ok  " if holds else "MISS", text)
    return 0 if all(holds for _, holds in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
