"""`mochiface watch` and `mochiface hook`, run as their callers run them."""

import json
import os
import pty
import re
import select
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from mochiface import Robot
from mochiface.cli import quick_client
from mochiface.cli.hook import events_for
from mochiface.cli.watch import label_for
from mochiface.packs.home import home_folder
from mochiface.server import address
from tests.driving import until

MOCHIFACE = [sys.executable, "-m", "mochiface"]
PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)


@pytest.fixture
def robot(silent_home):
    with Robot(port=0, open_page=False) as robot:
        yield robot


def notes(robot):
    return sorted((note["text"], note["status"]) for note in robot._runtime.snapshot().notes)


def report(name, session="1", **fields):
    return {"hook_event_name": name, "session_id": session, "cwd": "/src/shop"} | fields


def hook(data):
    data = data if isinstance(data, bytes) else json.dumps(data).encode()
    done = subprocess.run([*MOCHIFACE, "hook"], input=data, capture_output=True, timeout=30)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def watch(script, *options):
    return subprocess.Popen([*MOCHIFACE, "watch", *options, "--", "sh", "-c", script], **PIPES)


def test_each_agent_has_a_note_of_its_own(robot):
    hook(report("UserPromptSubmit", prompt="secret"))
    hook(report("Notification", "2", notification_type="ToolPermission", cwd="C:\\café\\"))
    hook(report("Stop", tool_response="x" * 3_000_000))
    assert notes(robot) == [("café needs you", "waiting"), ("shop is done", "done")]
    assert all(note["seconds"] for note in robot._runtime.snapshot().notes)
    hook(report("SessionEnd", "2"))
    assert notes(robot) == [("shop is done", "done")]


def test_one_subagents_work_does_not_undo_anothers_waiting(robot):
    def after(name, **fields):
        for event in events_for(report(name, **fields)):
            quick_client.post(event)
        return [status for _, status in notes(robot)]

    assert after("PermissionRequest", agent_id="a") == ["waiting"]
    assert after("PostToolUse", agent_id="b") == ["working", "waiting"]
    assert after("SubagentStop", agent_id="b") == ["working", "waiting"]
    assert after("PostToolUseFailure", agent_id="a") == ["working"]
    assert after("Notification", notification_type="auth_success") == ["working"]
    assert after("StopFailure") == ["failed"]
    assert after("Notification", notification_type="idle_prompt") == []


def test_every_event_in_the_lines_to_paste_is_understood():
    page = (Path(__file__).parents[2] / "docs" / "agents.md").read_text("utf-8")
    pasted = [json.loads(each) for each in re.findall(r"```json\n(.*?)```", page, re.DOTALL)]
    hooks = [each["hooks"] for each in pasted if "hooks" in each]
    assert len(hooks) == 3
    for name, groups in (item for each in hooks for item in each.items()):
        assert groups == [{"hooks": [{"type": "command", "command": "mochiface hook"}]}]
        assert events_for(report(name, notification_type="permission_prompt"))


def test_the_hook_never_fails_its_caller(home):
    for data in (b"", b"\xff{", b"[1]", b"[" * 100_000, report("Stop"), report(["Stop"], cwd=7)):
        hook(data)
    (home / "running.json").write_text("{")
    hook(report("Stop"))
    with socket.create_server(("127.0.0.1", 0)) as stuck:
        address.announce(home, url := f"http://127.0.0.1:{stuck.getsockname()[1]}")
        hook(report("Stop"))
        address.withdraw(home, url)
    with subprocess.Popen([*MOCHIFACE, "hook"], **PIPES) as never_closed:
        assert never_closed.wait(30) == 0


def test_the_hook_imports_nothing_slow(robot):
    script = "import sys, atexit; atexit.register(lambda: print(*sys.modules)); "
    script += "from mochiface.cli import main; main(['hook'])"
    data = json.dumps(report("Stop"))
    done = subprocess.run([sys.executable, "-c", script], input=data, text=True, stdout=-1)
    assert notes(robot)
    assert not {"typer", "pydantic", "httpx", "platformdirs", "socket"} & set(done.stdout.split())


@pytest.mark.parametrize("https", [False, True])
def test_a_robot_that_needs_its_token_is_reached(silent_home, https):
    with Robot(host="0.0.0.0", port=0, https=https, open_page=False) as robot:
        hook(report("Stop"))
        assert notes(robot) == [("shop is done", "done")]


def test_a_killed_robots_port_is_sent_nothing_and_an_earlier_robot_is_found(home):
    def announce_and_die(port):
        script = "import sys, pathlib; from mochiface.server.address import announce; "
        script += f"announce(pathlib.Path(sys.argv[1]), 'http://127.0.0.1:{port}')"
        subprocess.run([sys.executable, "-c", script, home], check=True)

    (home / "settings.toml").write_text('[speaker]\ndevice = "none"\n')
    with socket.create_server(("127.0.0.1", 0)) as stranger:
        announce_and_die(stranger.getsockname()[1])
        hook(report("Stop"))
        with Robot(port=0, open_page=False) as robot:
            announce_and_die(stranger.getsockname()[1])
            hook(report("Stop"))
            assert notes(robot)
        assert not select.select([stranger], [], [], 0)[0]


@pytest.mark.parametrize("base", [None, "", "/data", "relative"])
def test_the_home_folder_is_found_as_everywhere_else(monkeypatch, base):
    monkeypatch.delenv("MOCHIFACE_HOME")
    monkeypatch.setenv("XDG_DATA_HOME", base or "")
    if base is None:
        monkeypatch.delenv("XDG_DATA_HOME")
    assert Path(quick_client.home_folder()) == home_folder()


def test_watch_looks_busy_and_then_glad_or_sorry(robot):
    with watch("cat; echo oops >&2; exit 3") as failing:
        until(lambda: notes(robot) == [("sh", "working")])
        assert watch("true", "--name", "Backup").communicate() == (b"", b"")
        assert failing.communicate(b"\xff in") == (b"\xff in", b"oops\n")
    assert failing.returncode == 3
    assert notes(robot) == [("Backup is done", "done"), ("sh failed", "failed")]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_signals_pass_both_ways_with_no_robot(number):
    trapping = f"trap 'exit 9' {int(number)}; echo ready; while :; do sleep 0.05; done"
    for script, status in ((trapping, 9), ("echo ready; exec sleep 30", -number)):
        command = [*MOCHIFACE, "watch", "--", "sh", "-c", script]
        with subprocess.Popen(command, start_new_session=True, **PIPES) as watching:
            watching.stdout.readline()
            watching.send_signal(number)
            assert (watching.wait(30), watching.stderr.read()) == (status, b"")


_COUNTING = """
import signal, time
seen = []
signal.signal(signal.SIGINT, lambda *_: seen.append(1))
print("ready", flush=True)
while not seen: time.sleep(0.01)
time.sleep(0.5)
raise SystemExit(len(seen))
"""
_TAKE_TERMINAL = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"


def test_ctrl_c_reaches_the_command_once():
    keyboard, terminal = pty.openpty()
    command = [*MOCHIFACE, "watch", "--", sys.executable, "-c", _COUNTING]
    with subprocess.Popen([sys.executable, "-c", _TAKE_TERMINAL, *command], stdin=terminal) as job:
        assert b"ready" in os.read(keyboard, 1000)
        os.write(keyboard, b"\x03")
        assert job.wait(30) == 1
    os.close(keyboard)
    os.close(terminal)


def test_a_command_that_cannot_run_has_a_shells_status(tmp_path):
    for program, status in (("no-such-program", 127), (tmp_path, 126)):
        done = subprocess.run([*MOCHIFACE, "watch", "--", program], capture_output=True, text=True)
        assert (done.returncode, done.stderr.startswith(f"{program}: ")) == (status, True)


def test_the_note_leaves_out_what_may_be_a_password():
    assert label_for(["/usr/bin/make", "test", "ARGS=x"]) == "make test"
    assert label_for(["sshpass", "-p", "hunter"]) == "sshpass"
