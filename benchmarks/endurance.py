"""What a robot costs when it is left on: over a simulated week, and while it really runs."""

import gc
import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import psutil
from rigs import Bus, oled_device, play, simulation
from scores import Score
from workloads import SEED, hour

from mochiface import Robot
from mochiface.bodies import Oled
from mochiface.runtime.manual_loop import FRAMES_PER_SECOND

HOURS = 7 * 24
IDLE_SECONDS = 30
_HOUR_TICKS = 3600 * FRAMES_PER_SECOND
_COMPARED_HOURS = 12


def week():
    """The margins are for the sprite cache, which fills and empties, and for scenes' variety."""
    (first_kb, last_kb), (first_blocks, last_blocks), (first_us, last_us) = _alone(_live_a_week)
    yield _growth("Week, resident memory", first_kb, last_kb, "kB", 1.02)
    yield _growth("Week, live allocations", first_blocks, last_blocks, "", 1.02)
    yield _growth("Week, time for a tick", first_us, last_us, "µs", 1.1)


def idle():
    percent, wakes = _alone(_sit_idle)
    yield Score(
        measure="Running idle, one OLED, no page open",
        detail=f"{wakes:.0f} wake-ups a second",
        value=percent,
        unit="% CPU",
        most=2,
    )


def _alone(measure):
    """In a new process, so that nothing left by another measurement counts."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure).result()


def _live_a_week():
    events, (robot, _) = hour(), simulation(color=False)
    _hour_us(robot, events)
    first_kb, first_blocks = _memory()
    for _ in range(HOURS - 1):
        _hour_us(robot, events)
    last_kb, last_blocks = _memory()
    # The old robot takes turns with newborn ones, so that both meet the same load on the machine.
    pairs = [
        (_hour_us(simulation(color=False)[0], events), _hour_us(robot, events))
        for _ in range(_COMPARED_HOURS)
    ]
    first_us, last_us = (sum(each) / len(pairs) for each in zip(*pairs, strict=True))
    return (first_kb, last_kb), (first_blocks, last_blocks), (first_us, last_us)


def _hour_us(robot, events):
    start = time.process_time()
    play(robot, events, 3600)
    # Only a Simulation keeps its trace.
    robot.log.clear()
    return (time.process_time() - start) * 1e6 / _HOUR_TICKS


def _memory():
    gc.collect()
    return psutil.Process().memory_info().rss / 1000, sys.getallocatedblocks()


def _sit_idle():
    """With the server up, as under `mochiface run`."""
    with Robot(body=Oled(oled_device(Bus())), seed=SEED, serve=True, port=0) as robot:
        robot.wait(5)
        cpu, wakes = time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw
        robot.wait(IDLE_SECONDS)
        cpu = time.process_time() - cpu
        wakes = resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw - wakes
    return 100 * cpu / IDLE_SECONDS, wakes / IDLE_SECONDS


def _growth(measure, first, last, unit, most):
    digits = 1 if first < 100 else 0
    detail = f"{first:,.{digits}f} then {last:,.{digits}f} {unit}"
    return Score(measure=measure, detail=detail, value=last / first, unit="×", most=most)
