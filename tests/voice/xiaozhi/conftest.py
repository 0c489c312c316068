import asyncio
import inspect
import json

import httpx
import pytest

from tests.voice.xiaozhi.firmware import Firmware, packets_of


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Runs a test here that is a coroutine."""
    if not inspect.iscoroutinefunction(pyfuncitem.obj):
        return None
    names = inspect.signature(pyfuncitem.obj).parameters
    asyncio.run(pyfuncitem.obj(**{name: pyfuncitem.funcargs[name] for name in names}))
    return True


class Hub:
    """A robot that takes boards. `api` calls its routes."""

    def __init__(self, start, boards, settings=None, **options):
        usual = {"xiaozhi.enabled": True, "hearing.wake_word": "hey_jarvis"}
        self.rig, self._boards = start(usual | (settings or {}), serve=True, **options), boards
        self.url = self.rig.robot.url
        self.api = httpx.Client(base_url=f"{self.url}/api", trust_env=False, timeout=100)

    def pair(self, **options):
        board = Firmware(self.url, **options)
        code = board.boot()["activation"]["code"]
        board.id = self.api.post("/devices/pair", json={"code": code}).json()["id"]
        assert "activation" not in board.boot()
        self._boards.append(board)
        return board

    def device(self, board):
        return next(each for each in self.api.get("/devices").json() if each["id"] == board.id)

    def timers(self, board):
        """One stays in the board's file until its ringing has ended."""
        [file] = (self.rig.home / "boards" / board.id).rglob("timers.json")
        return json.loads(file.read_text()).get("timers")


@pytest.fixture
def start_hub(voice_extra, start):
    """A rule of the firmware's that was broken fails the test."""
    boards, hubs = [], []

    def start_hub(settings=None, **options):
        hubs.append(Hub(start, boards, settings, **options))
        return hubs[-1]

    yield start_hub
    for hub in hubs:
        hub.api.close()
    assert [rule for board in boards for rule in board.broken] == []


@pytest.fixture
def main(start_hub):
    return start_hub()


@pytest.fixture
def question(spoken, wyoming):
    wyoming.transcript = "Why is the sky blue?"
    return packets_of(spoken(wyoming.transcript))
