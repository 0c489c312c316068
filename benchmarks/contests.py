"""Our whole tick, from events to bytes handed to the bus, beside what a maker would use instead."""

import time

import rivals
from rigs import TICKS, Bus, each_tick, lcd_device, oled_device, play, simulation
from scores import Score
from workloads import SECONDS, WORKLOADS

from mochiface.packs.library import load_packs

ROUNDS, THEME_ROUNDS = 7, 3
I2C_HZ = 400_000
# For each workload: times cheaper than Pillow, the aim for that, and times fewer bytes than luma.
TARGETS = {"idle": (20, 50, 15), "conversation": (14, 20, 10), "scenes": (5, 10, 4)}

_LAP_SECONDS = 5
# A rival keeps nothing from one tick to the next, so a sample of the ticks costs the same each.
_RIVAL_STRIDE = 7


def one_bit():
    for name, workload in WORKLOADS.items():
        events, (least, aim, fewer) = workload(), TARGETS[name]
        ours, bus, (pillow, pycozmo) = _race(events, False, [rivals.pillow, rivals.pycozmo])
        yield _ratio(f"1-bit tick, {name}, Pillow", ours, pillow, "µs", least, aim)
        yield _ratio(f"1-bit tick, {name}, pycozmo", ours, pycozmo, "µs", 10)
        full = _luma_frame(oled_device).i2c_bytes
        yield _ratio(f"I²C bytes, {name}, luma", bus.i2c_bytes / TICKS, full, "B", fewer)
        clocks, size = _worst_frame(events)
        yield Score(
            measure=f"Worst I²C frame, {name}",
            detail=f"{size} B at 400 kHz",
            value=I2C_HZ / clocks,
            unit=" fps",
            least=60,
        )


def color():
    for name, workload in WORKLOADS.items():
        ours, bus, (pillow,) = _race(workload(), True, [rivals.pillow_supersampled])
        yield _ratio(f"Colour tick, {name}, Pillow", ours, pillow, "µs", 4)
        full = _luma_frame(lcd_device).payload
        yield _ratio(f"SPI bytes, {name}, luma", bus.payload / TICKS, full, "B", 6)


def themes():
    """Every shaded theme, since which of them costs most depends on the workload."""
    for theme in load_packs().library.themes.values():
        for name, workload in WORKLOADS.items() if theme.shading else ():
            events = [(0, "settings", {"theme": theme.name}), *workload()]
            ours, _, (pillow,) = _race(events, True, [rivals.pillow_supersampled], THEME_ROUNDS)
            yield _ratio(f"{theme.name} tick, {name}, Pillow", ours, pillow, "µs", 3)


def _race(events, is_color, contenders, rounds=ROUNDS):
    """Microseconds a tick for us, our bus, and microseconds a tick for each rival.

    Everyone takes turns, and each lap of the workload counts at its best over the rounds. That
    keeps other work on the machine out of the ratio. Every round starts with empty caches.
    """
    eyes = rivals.eyes_of(events)
    starts = range(0, SECONDS, _LAP_SECONDS)
    laps = [_lap(events, start * 1000) for start in starts]
    lap_ticks = TICKS // len(laps)
    samples = [eyes[at : at + lap_ticks : _RIVAL_STRIDE] for at in range(0, TICKS, lap_ticks)]
    device = (lcd_device if is_color else oled_device)(Bus())
    times = [[[] for _ in laps] for _ in range(1 + len(contenders))]
    for _ in range(rounds):
        robot, bus = simulation(is_color)
        for lap, taken in zip(laps, times[0], strict=True):
            taken.append(_cpu_us(play, robot, lap, _LAP_SECONDS) / lap_ticks)
        for rival, its_times in zip(contenders, times[1:], strict=True):
            for sample, taken in zip(samples, its_times, strict=True):
                taken.append(_cpu_us(rival, device, sample) / len(sample))
    ours, *theirs = (sum(map(min, each)) / len(laps) for each in times)
    return ours, bus, theirs


def _lap(events, start_ms):
    end_ms = start_ms + _LAP_SECONDS * 1000
    return [(at_ms - start_ms, *rest) for at_ms, *rest in events if start_ms <= at_ms < end_ms]


def _cpu_us(work, *arguments):
    start_ns = time.process_time_ns()
    work(*arguments)
    return (time.process_time_ns() - start_ns) / 1000


def _luma_frame(make_device):
    """The bus after one frame from luma, which sends the same amount whatever is on it."""
    device = make_device(bus := Bus())
    bus.reset()
    device.clear()
    return bus


def _worst_frame(events):
    robot, bus = simulation(color=False)
    worst = (0, 0)
    for _ in each_tick(robot, events):
        worst = max(worst, (bus.i2c_clocks, bus.i2c_bytes))
        bus.reset()
    return worst


def _ratio(measure, ours, theirs, unit, least, aim=None):
    detail = f"{ours:,.1f} against {theirs:,.0f} {unit}"
    return Score(
        measure=measure, detail=detail, value=theirs / ours, unit="×", least=least, aim=aim
    )
