"""A robot in London on Wednesday 11 March 2026, when America has summer time and Europe has not."""

import time
from datetime import UTC, datetime

import pytest

from tests.driving import until

NOW = datetime(2026, 3, 11, 9, 20, tzinfo=UTC)


@pytest.fixture
def in_london(start, weather_service):
    """The stand-in for Open-Meteo keeps the same time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "Europe/London")
        time.tzset()
        weather_service.now = NOW
        rig = start(before_start=lambda context: setattr(context, "clock", NOW.timestamp))
        until(lambda: rig.runtime.snapshot().time)
        yield rig
    time.tzset()
