from contextlib import ExitStack, closing

import pytest

from tests.driving import until
from tests.voice.home_assistant.client import Client, media_server
from tests.voice.rig import Microphone

ON = {"home_assistant.enabled": True, "home_assistant.port": 0, "sad_seconds": 0.1}
NO_SERVERS = {"llm.url": None, "voice.url": None, "hearing.url": None}


@pytest.fixture
def connect():
    with ExitStack() as clients:
        yield lambda rig, key=None: clients.enter_context(closing(Client(rig, key)))


@pytest.fixture
def linked(start, connect):
    """Starts a robot with the link on, and gives it with a connected client."""

    def linked(settings=None, **options):
        rig = start(ON | (settings or {}), **options)
        return rig, connect(rig)

    return linked


@pytest.fixture
def satellite(voice_extra, linked):
    """The same with an open microphone, no models, and Home Assistant to answer."""

    def satellite(settings=None):
        usual = {"home_assistant.answers": "home_assistant"}
        rig, client = linked(NO_SERVERS | usual | (settings or {}))
        rig.microphone = Microphone()
        rig.robot.attach(rig.microphone)
        rig.brain.listen(True)
        until(lambda: rig.brain.hearing.is_open)
        return rig, client

    return satellite


@pytest.fixture
def media():
    with media_server() as server:
        yield server
