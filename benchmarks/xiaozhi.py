"""Fifty xiaozhi boards talking at once: gaps in their sound, and the memory that each costs.

Run: python benchmarks/xiaozhi.py [BOARDS]

The models are stand-in servers, and the boards are stand-ins that keep the firmware's queue. They
share the machine with the hub, which runs in a process of its own. Every board is woken at the same
moment, asks aloud, hears three sentences, and asks two follow-ups.
"""

import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
import psutil

from mochiface.models.engines.piper import Piper
from mochiface.models.store import default_file
from mochiface.runtime.settings import save_settings

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.driving import until
from tests.voice import servers
from tests.voice.xiaozhi.firmware import Firmware, eventually, packets_of

QUESTION = "Why is the sky blue?"
REPLY = [
    "Sunlight holds every colour. ",
    "The air scatters blue the most. ",
    "So that is what we see.",
]
ROUNDS, MOST_MB = 3, 10


def pair(url):
    board = Firmware(url)
    code = {"code": board.boot()["activation"]["code"]}
    httpx.post(f"{url}/api/devices/pair", json=code, trust_env=False, timeout=60).raise_for_status()
    board.boot()
    return board


async def converse(board, question):
    """The seconds from the end of each question to the first packet of its answer."""
    delays = []
    await board.wake()
    for spells in range(1, ROUNDS + 1):
        count, ends = len(board.packets), time.monotonic() + 0.06 * len(question)
        board.say(question)
        await eventually(lambda count=count: len(board.packets) > count, 60, 0.1)
        delays.append(time.monotonic() - ends)
        await eventually(lambda n=spells: board.spells == n and board.state == "listening", 60, 0.1)
    return delays


async def measure(url, hub, question, count):
    # The first pays for the libraries that all of them share.
    await converse(first := pair(url), question)
    await first.close()
    before = hub.memory_info().rss
    boards = [pair(url) for _ in range(count)]
    began, used = time.monotonic(), sum(hub.cpu_times()[:2])
    delays = await asyncio.gather(*(converse(board, question) for board in boards))
    load = (sum(hub.cpu_times()[:2]) - used) / (time.monotonic() - began)
    each_mb = (hub.memory_info().rss - before) / count / 1e6
    await asyncio.gather(*(board.close() for board in boards))
    whole = sum(b.captions == [each.strip() for each in REPLY] * ROUNDS for b in boards)
    faults = sum(len(board.gaps) + len(board.broken) for board in boards)
    delay = statistics.median(each for own in delays for each in own)
    return [
        ("Boards that heard every sentence", f"{whole} of {count}", "all", whole == count),
        ("Gaps, and packets that a board would drop", faults, "none", not faults),
        ("Memory for each board", f"{each_mb:.1f} MB", f"under {MOST_MB} MB", each_mb < MOST_MB),
        ("The hub's processor time", f"{load:.0%} of a core", "", True),
        ("End of speech to first sound, median", f"{delay:.1f} s", "", True),
    ]


def main():
    count = int(sys.argv[1]) if sys.argv[1:] else 50
    question = packets_of(Piper(default_file("voice"), 1).synthesise(QUESTION))
    with (
        tempfile.TemporaryDirectory() as home,
        servers.language_model() as llm,
        servers.wyoming_server() as wyoming,
    ):
        llm.usual, wyoming.transcript, wyoming.ms_per_letter = REPLY, QUESTION, 65
        settings = {"llm.url": llm.url, "voice.url": wyoming.url, "hearing.url": wyoming.url}
        settings |= {"understanding.model": "none", "speaker.device": "none"}
        save_settings(Path(home), settings | {"xiaozhi.enabled": True})
        url = f"http://127.0.0.1:{(port := servers.free_port())}"
        command = [sys.executable, "-m", "mochiface", "run", "--no-open", "--port", str(port)]
        environment = os.environ | {"MOCHIFACE_HOME": home}
        with subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL) as hub:
            try:
                until(lambda: list(Path(home).glob("running*")))
                rows = asyncio.run(measure(url, psutil.Process(hub.pid), question, count))
            finally:
                hub.terminate()
    print("| Figure | Measured | Target |\n|---|---|---|")
    for name, figure, target, met in rows:
        print(f"| {name} | {figure} | {target}{'' if met else ' MISSED'} |")
    sys.exit(not all(met for *_, met in rows))


if __name__ == "__main__":
    main()
