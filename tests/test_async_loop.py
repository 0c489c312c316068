"""The order in which jobs take their turns."""

import asyncio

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
