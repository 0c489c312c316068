"""Ticks that wrap, and the time of day."""

import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.board.rig import START, on_cpython

DAY_MS = 86_400_000
NETWORK = """
STA_IF, reachable = 0, True
class WLAN:
    joined = False
    def __init__(self, interface): pass
    def active(self, on): pass
    def disconnect(self): pass
    def isconnected(self): return self.joined
    def connect(self, name, password): self.joined = reachable and password == "hunter2"
"""
NTP = """
seconds = None
def time():
    if seconds is None:
        raise OSError(110)
    return seconds
"""
REPORT = "board.console.note('time', ms=board.controller.character.world.time_of_day_ms(now_ms))"


@pytest.fixture
def online(rig):
    rig.extra_modules.mkdir()
    (rig.extra_modules / "network.py").write_text(NETWORK)
    (rig.extra_modules / "ntptime.py").write_text(NTP)
    rig.configure(WIFI_NAME="home", WIFI_PASSWORD="hunter2")
    return rig


def times(run):
    return [record["ms"] for record in run.records if "ms" in record]


def test_after_a_month_the_face_moves_as_it_does_on_cpython(rig, packs):
    """The ticks wrap twice on the way. The character sleeps through it, and is then woken."""
    month_ms = 33 * (31 * DAY_MS // 33)
    step = f"first_tick += {month_ms // 4}; board.clock.advance(False)"
    rest = f"first_tick += {month_ms % 4}"
    events = [(month_ms + 50, "wake_word", {}), (month_ms + 2000, "scene", {"name": "jelly"})]
    lines = [START, (0, "sleep", {}), *events]
    run = rig.run(lines, 20_000, [*[(33, step)] * 4, (33, rest)])

    trace, pictures = on_cpython(
        packs, "cat", lines[1:], month_ms + 20_000, frames_from_ms=month_ms + 33
    )
    assert run.trace == trace
    assert run.pictures[1:] == [(at_ms - month_ms, picture) for at_ms, picture in pictures]
    assert len(pictures) > 80


def test_the_time_is_unknown_until_a_server_gives_it(online):
    online.configure(UTC_OFFSET_HOURS=5.5)
    noon = int(datetime(2027, 1, 5, 12, tzinfo=UTC).timestamp())
    plan = [
        (0, "import network, ntptime; network.reachable = False"),
        (40_000, REPORT + "; network.reachable = True"),
        (60_000, REPORT + "; ntptime.seconds = 1000"),
        (100_000, REPORT + f"; ntptime.seconds = {noon}"),
        (150_000, REPORT),
    ]
    run = online.run([], 151_000, plan)
    assert times(run)[:3] == [None, None, None]
    assert 0 <= times(run)[3] - 17.5 * 3_600_000 < 50_000
    assert ["WIFI_NAME" in error["message"] for error in run.errors] == [True]
    assert "hunter2" not in run.output


@pytest.mark.parametrize(
    ("zone", "hours", "rule"),
    [
        ("Europe/Berlin", 1, "eu"),
        ("America/New_York", -5, "us"),
        ("Australia/Adelaide", 9.5, "au"),
        ("Pacific/Auckland", 12, "nz"),
    ],
)
def test_summer_time_agrees_with_the_time_zone_database(online, zone, hours, rule):
    online.configure(UTC_OFFSET_HOURS=hours, SUMMER_TIME=rule)
    chance, half, place = random.Random(5), timedelta(minutes=30), ZoneInfo(zone)
    every = [datetime(2026, 1, 1, tzinfo=UTC) + half * index for index in range(48 * 365 * 4)]
    moments = chance.sample(every, 40)
    for moment in every:
        if moment.astimezone(place).dst() != (moment - half).astimezone(place).dst():
            moments += [moment - timedelta(seconds=1), moment]
    ask = (
        "ntptime.seconds = {}; clock.due_ms = 0; board.console.note('time', ms=clock.poll(0))"
    ).format
    plan = [(0, "import ntptime; clock = board.controller.wall_clock")]
    plan += [(1000, ask(int(moment.timestamp()))) for moment in moments]
    local = [moment.astimezone(place) for moment in moments]
    expected = [((t.hour * 60 + t.minute) * 60 + t.second) * 1000 for t in local]
    assert times(online.run([], 1100, plan)) == expected


def test_a_board_with_no_wifi_says_so_and_runs(rig):
    rig.configure(WIFI_NAME="home")
    run = rig.run([], 100)
    assert [error["name"] for error in run.errors] == ["time"]
    assert run.pictures


@pytest.mark.parametrize("step", ["__init__", "active"])
def test_wifi_that_cannot_start_is_not_blamed_on_the_config(online, step):
    with (online.extra_modules / "network.py").open("a") as network:
        network.write(f"    def {step}(self, _): raise OSError('WiFi Out of Memory')\n")
    run = online.run([], 100)
    assert ["PSRAM" in error["message"] for error in run.errors] == [True]
