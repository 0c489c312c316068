"""The order in which jobs take their turns, and what becomes of a call at exit."""

import asyncio
import subprocess
import sys

from mochiface.async_loop import OneAtATime


def test_an_ordinary_job_waits_for_one_unhurried_job_at_most():
    done = []

    async def job(name):
        await asyncio.sleep(0)
        done.append(name)

    async def main():
        jobs = OneAtATime()
        unhurried = [jobs.run_unhurried(lambda name=name: job(name)) for name in "abc"]
        await asyncio.gather(*unhurried, jobs.run(lambda: job("urgent")))

    asyncio.run(main())
    assert done == ["a", "urgent", "b", "c"]


def test_the_exit_waits_for_a_call_in_progress_but_not_for_one_that_hangs():
    program = """
import asyncio, atexit, ssl, threading
begun, exiting, finished = threading.Barrier(3), threading.Event(), []
atexit.register(lambda: print(*finished))
from mochiface.async_loop import AsyncLoop

def call(event):
    begun.wait()
    event.wait()
    ssl.create_default_context()
    finished.append(event is exiting)

tasks = AsyncLoop()
for event in (threading.Event(), exiting):
    tasks.submit(asyncio.to_thread(call, event))
begun.wait()
tasks.close()
atexit.register(exiting.set)
"""
    assert subprocess.check_output([sys.executable, "-c", program], timeout=60) == b"True\n"
