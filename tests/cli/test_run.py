import json
import subprocess
import sys

import pytest

from mochiface.runtime.settings import load_settings
from tests.driving import until


@pytest.fixture
def running(silent_home):
    arguments = [sys.executable, "-m", "mochiface", "--port", "0", "--no-open"]
    with subprocess.Popen(arguments, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        until((silent_home / "running.json").exists)
        yield process
        process.terminate()


def test_commands_find_the_running_robot(running, command, home):
    assert json.loads(command("send", "wake_word").out)["state"] == "listening"
    assert json.loads(command("send", "look_at", "x=-0.5", "y=1").out)["accepted"]
    assert command("say", "42", "is", "it").code == 0
    assert json.loads(command("send", "fault", "name=404").out)["state"] == "error"
    refused = command("say", "Hello")
    assert refused.code == 1
    assert "not expected in error" in refused.err
    assert "Did you mean 'happy'" in command("send", "express", "name=hapy").err

    command("send", "mode", "name=cat")
    assert command("mode").out == "cat\n"
    until(lambda: load_settings(home).mode == "cat")


def test_a_note_can_be_shown_updated_and_hidden(running, command):
    from mochiface.cli.client import call

    assert command("show", "3", "new", "mails", "--id", "mail", "--icon", "mail").code == 0
    assert command("show", "--progress", "0.5", "--status", "working", "--seconds", "60").code == 0
    assert command("show", "4 new mails", "--id", "mail").code == 0
    assert call("GET", "/api/state")["notes"] == [
        {"id": "mail", "text": "4 new mails"},
        {"id": "note", "text": "", "progress": 0.5, "status": "working", "seconds": 60},
    ]
    assert "from 0 to 1" in command("show", "--progress", "70").err
    assert [command("hide", *name).code for name in (["mail"], ["mail"], [])] == [0, 0, 0]
    assert call("GET", "/api/state")["notes"] == []


def test_the_running_robot_tells_its_mode_even_while_the_settings_are_broken(
    running, command, write
):
    write("settings.toml", "mode = ")
    result = command("mode")
    assert (result.out, result.err) == ("mochi\n", "")


def test_it_stops_cleanly_on_sigterm(running, command, home):
    running.terminate()
    assert running.wait() == 0
    assert b"Traceback" not in running.stderr.read()
    assert not (home / "running.json").exists()
    assert "No robot is running" in command("send", "blink").err


def test_a_crashed_robot_is_not_mistaken_for_a_running_one(running, command):
    running.kill()
    running.wait()
    assert "No robot is running" in command("say", "Hello").err


def test_mode_works_while_none_runs(command):
    assert command("mode").out == "mochi\n"
    assert command("mode", "marvin").code == 0
    assert "Did you mean 'cat'" in command("mode", "kat").err
    assert command("mode").out == "marvin\n"


def test_the_token_stays_until_it_is_renewed(command):
    first = command("token").out
    assert command("token").out == first
    assert first != command("token", "--renew").out == command("token").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("send", "wake_wrod"), "Did you mean 'wake_word'"),
        (("send", "express", "happy"), "FIELD=VALUE"),
        (("send", "audio_level", "level=nan"), "from 0 to 1"),
        (("run", "--mode", "owl"), "Unknown mode"),
        (("run", "--port", "70000"), "from 0 to 65535"),
        (("list", "scene"), "Did you mean 'scenes'"),
    ],
)
def test_a_mistake_gets_one_message(command, arguments, message):
    result = command(*arguments)
    assert (result.code, result.out, result.err.count("\n")) == (1, "", 1)
    assert message in result.err
