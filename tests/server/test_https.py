import json
import sys
from datetime import UTC, datetime

import pytest

from mochiface import Robot
from mochiface.server import tls


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    monkeypatch.setattr(tls, "run_in_worker", lambda job, *given: job(*given))


def test_commands_reach_an_https_robot_and_trust_only_its_certificate(silent_home, command):
    with Robot(port=0, https=True, open_page=False) as robot:
        assert robot.url.startswith("https://127.0.0.1:")
        assert command("send", "wake_word").code == 0
        assert robot.state == "listening"

        tls.certificate_file(silent_home).unlink()
        tls.ensure_certificate(silent_home, "127.0.0.1")
        assert "does not have this robot's certificate" in command("send", "cancel").err
        assert robot.state == "listening"


def test_the_certificate_is_kept_until_it_no_longer_serves(home):
    def current(address="127.0.0.1"):
        return tls.ensure_certificate(home, address)[0].read_bytes()

    seen = {current(), current()}
    assert len(seen) == 1
    key, note = home / "https/key.pem", home / "https/about.json"
    assert sys.platform == "win32" or key.stat().st_mode & 0o777 == 0o600
    seen.add(current("127.0.0.2"))
    key.write_text("damaged")
    seen.add(current())
    old = {"made": datetime(2020, 1, 1, tzinfo=UTC).isoformat()}
    note.write_text(json.dumps(json.loads(note.read_text()) | old))
    assert len(seen | {current()}) == 4
