from datetime import datetime, timedelta

import pytest

from mochiface.runtime import clock


def test_the_time_is_posted_once_valid_and_again_only_when_it_jumps():
    posted, valid, seconds = [], False, 0
    start = datetime(2026, 3, 28, 23, 59, 0)
    ticker = clock.Clock(
        lambda event, time: posted.append(time),
        lambda: valid,
        lambda: start + timedelta(seconds=seconds),
        lambda: seconds,
    )
    ticker.check()
    assert posted == []
    valid = True
    for seconds in (30, 60, 90, 86_500):  # noqa: B007
        ticker.check()
    assert posted == ["23:59:30"]
    start += timedelta(hours=1)
    ticker.check()
    assert posted == ["23:59:30", "01:00:40"]


@pytest.mark.parametrize(
    ("model", "answer", "valid"),
    [
        ("Raspberry Pi Zero 2 W\0", "yes", True),
        ("Raspberry Pi Zero 2 W\0", "no", False),
        ("Raspberry Pi Zero 2 W\0", None, False),
        ("Some other computer", "no", True),
    ],
)
def test_a_pi_must_report_that_it_is_synchronised(tmp_path, monkeypatch, model, answer, valid):
    (tmp_path / "model").write_text(model)
    monkeypatch.setattr(clock, "_MODEL", tmp_path / "model")
    monkeypatch.setenv("PATH", str(tmp_path))
    if answer:
        (tmp_path / "timedatectl").write_text(f"#!/bin/sh\necho {answer}\n")
        (tmp_path / "timedatectl").chmod(0o755)
    assert clock.time_is_valid() is valid
