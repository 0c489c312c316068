"""`mochiface run` from outside: how soon it starts, how soon it responds, and its memory.

Run: python benchmarks/live.py
"""

import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path

import psutil
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

STARTS = 7
PROBES = 200
FRAME_MS = 1000 / 30

BARE = """
import sys, fastapi, uvicorn
app = fastapi.FastAPI()
app.get("/api/frame.png")(lambda: "")
uvicorn.run(app, port=int(sys.argv[-1]), log_level="error")
"""
COMMANDS = {
    "bare": [sys.executable, "-c", BARE],
    "ours": [sys.executable, "-m", "mochiface", "run", "--no-open", "--port"],
}
FLOOD = [{"event": "cube_moved"}, {"event": "audio_level", "level": 0.5}, {"event": "face_lost"}]


@contextmanager
def started(command, home):
    """Gives the process, its port, and the seconds until it served a frame."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    began = time.perf_counter()
    environment = os.environ | {"MOCHIFACE_HOME": str(home)}
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    with subprocess.Popen([*command, str(port)], env=environment, **quiet) as process:
        try:
            while not serves_a_frame(port):
                assert process.poll() is None, "the server did not start"
                time.sleep(0.005)
            yield process, port, time.perf_counter() - began
        finally:
            process.terminate()


def serves_a_frame(port):
    with suppress(ConnectionError):
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("GET", "/api/frame.png")
        return connection.getresponse().status == 200
    return False


def start_up(home):
    seconds = {name: [] for name in COMMANDS}
    for _ in range(STARTS):
        for name, command in COMMANDS.items():
            with started(command, home) as (_, _, took):
                seconds[name].append(took)
    return statistics.median(seconds["ours"]), statistics.median(seconds["bare"])


def flood(port, stop, sent):
    with connect(f"ws://127.0.0.1:{port}/api/live?frames=false", proxy=None) as live:
        threading.Thread(target=drain, args=(live,), daemon=True).start()
        began = time.perf_counter()
        for event in cycle(map(json.dumps, FLOOD)):
            if stop.wait(max(began + len(sent) / 1000 - time.perf_counter(), 0)):
                return
            live.send(event)
            sent.append(time.perf_counter())


def drain(live):
    with suppress(ConnectionClosed):
        for _ in live:
            pass


def delays_ms(port):
    """From sending `express` to receiving the first picture that differs, under a flood.

    The two expressions do not blink, breathe or glance, so only the event can change a pixel.
    """
    arrivals, sent, stop, delays = [], [], threading.Event(), []

    def watch(live):
        with suppress(ConnectionClosed):
            for message in live:
                if isinstance(message, bytes):
                    arrivals.append(time.perf_counter())

    flooder = threading.Thread(target=flood, args=(port, stop, sent))
    flooder.start()
    with connect(f"ws://127.0.0.1:{port}/api/live", proxy=None) as live:
        threading.Thread(target=watch, args=(live,), daemon=True).start()
        for probe in range(PROBES + 1):
            arrivals.clear()
            asked = time.perf_counter()
            live.send(json.dumps({"event": "express", "name": "ab"[probe % 2], "seconds": 60}))
            time.sleep(0.45 + probe % 7 * 0.005)
            delays.append((arrivals[0] - asked) * 1000)
    stop.set()
    flooder.join()
    return delays[1:], len(sent) / (sent[-1] - sent[0])


def resident_mb(process, port):
    """The most that it holds while a page shows it in colour and it makes sounds."""
    most = 0
    with connect(f"ws://127.0.0.1:{port}/api/live?color=true&size=768x384", proxy=None) as live:
        threading.Thread(target=drain, args=(live,), daemon=True).start()
        live.send('{"type": "speaker", "on": true}')
        live.send('{"event": "cancel"}')
        for event in ("stroked", "shaken", "picked_up", "touched", "wake_word", "speech_end") * 3:
            live.send(json.dumps({"event": event}))
            time.sleep(1.5)
            most = max(most, psutil.Process(process.pid).memory_info().rss / 1e6)
    return most


def main():
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        ours, bare = start_up(home)
        (home / "expressions").mkdir()
        for name, size in (("a", 20), ("b", 36)):
            still = {"pose": {"width": size, "height": size, "breath": 0}, "gaze": [0, 0]}
            (home / "expressions" / f"{name}.json").write_text(
                json.dumps(still | {"blinks": False})
            )
        with started(COMMANDS["ours"], home) as (process, port, _):
            delays, rate = delays_ms(port)
            megabytes = resident_mb(process, port)

    p99 = statistics.quantiles(delays, n=100)[98]
    rows = [
        (f"First frame: {ours:.2f} s, {ours / bare:.2f}× a bare FastAPI app", ours <= 2 * bare),
        (
            f"Event to picture at {rate:.0f} events/s: median {statistics.median(delays):.0f} ms, "
            f"99th percentile {p99:.0f} ms, {p99 / FRAME_MS:.2f} frames",
            p99 <= 2 * FRAME_MS and rate >= 990,
        ),
        (f"Resident: {megabytes:.0f} MB", megabytes < 100),
    ]
    for text, holds in rows:
        print("ok  " if holds else "MISS", text)
    return 0 if all(holds for _, holds in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
