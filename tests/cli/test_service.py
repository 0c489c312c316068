"""`mochiface service`, with stand-ins for systemctl and loginctl. Nothing is really installed."""

import os
import re
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="systemd is Linux's")

STAND_IN = """#!/bin/sh
echo "${0##*/} $*" >> "$CALLS"
case "${0##*/} $*" in *"${REFUSED:-nothing}"*) echo "Access denied" >&2; exit 1;; esac
"""
ODD = "a \"b\" 'c' \\n %h $HOME ${X} ; 猫\nExecStartPre=/bin/false"


@pytest.fixture
def analyzer(program):
    return program("systemd-analyze")


@pytest.fixture
def unit(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    for name in ("systemctl", "loginctl"):
        (tmp_path / "bin" / name).write_text(STAND_IN)
        (tmp_path / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("CALLS", str(tmp_path / "calls"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    return tmp_path / "config/systemd/user/mochiface.service"


def calls(tmp_path):
    lines = (tmp_path / "calls").read_text().splitlines()
    (tmp_path / "calls").unlink()
    return [line.removeprefix("systemctl --user ") for line in lines]


def test_it_is_installed_changed_and_removed(command, unit, home, tmp_path):
    assert command("service", "install", "--body", "ssd1306", "--no-brain").code == 0
    assert '"mochiface" "run" "--no-open" "--body" "ssd1306" "--no-brain"\n' in unit.read_text()
    assert f'Environment="MOCHIFACE_HOME={home}"\n' in unit.read_text()
    assert calls(tmp_path)[1:] == [
        "daemon-reload",
        "enable mochiface.service",
        "restart mochiface.service",
        "loginctl --no-ask-password enable-linger",
    ]
    assert command("service", "install", "--mode", "cat").code == 0
    assert '"--no-open" "--mode" "cat"\n' in unit.read_text()

    calls(tmp_path)
    assert (command("service", "remove").code, unit.exists()) == (0, False)
    assert calls(tmp_path) == ["disable --now mochiface.service", "daemon-reload"]
    assert "not installed" in command("service", "remove").out


@pytest.mark.parametrize("python", ["my 100% $x/python", "bob's/python"])
def test_systemd_reads_the_users_text_as_it_was_given(
    analyzer, command, unit, tmp_path, monkeypatch, python
):
    (tmp_path / python).parent.mkdir()
    (tmp_path / python).symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(tmp_path / python))
    monkeypatch.setenv("MOCHIFACE_HOME", str(tmp_path / "50% $off"))
    assert command("service", "install", "--body", f"serial:{ODD}").code == 0

    def verify(**more):
        environment = os.environ | {"XDG_RUNTIME_DIR": str(tmp_path)} | more
        arguments = [analyzer, "--user", "--generators=no", "verify", unit]
        return subprocess.run(arguments, env=environment, capture_output=True, text=True)

    plain = verify()
    assert (plain.returncode, "mochiface" in plain.stderr) == (0, False), plain.stderr
    dump = verify(SYSTEMD_LOG_LEVEL="debug").stdout
    assert f"Environment: MOCHIFACE_HOME={tmp_path}/50% $off\n" in dump
    (line,) = re.findall(r"Command Line: (.*)", dump)
    # systemd shows the words as a shell would take them, and halves each $$ when it runs them.
    words = subprocess.check_output(["/bin/sh", "-c", f"printf '%s\\0' {line}"], text=True)
    assert words.replace("$$", "$").split("\0")[-2] == f"serial:{ODD}".replace("\nE", "\\nE")
    assert str(tmp_path / python) in words.split("\0")


def test_a_unit_of_the_users_is_left_alone(command, unit):
    command("service", "install")
    unit.write_text(edited := unit.read_text() + "# mine\n")
    assert "--replace" in command("service", "install", "--no-brain").err
    assert unit.read_text() == edited
    unit.write_text("[Service]\n")
    assert (command("service", "remove").code, unit.exists()) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--bodi oled", "No such option"),
        ("--port x", "Invalid value"),
        ("--mode kat", "Did you mean 'cat'"),
        ("--body ssd1307", "Did you mean 'ssd130"),
        ("--body terminal", "no terminal"),
        ("--record a.jsonl", "cannot --record"),
    ],
)
def test_what_would_fail_at_boot_is_refused_now(command, unit, arguments, message):
    result = command("service", "install", *arguments.split())
    assert (bool(result.code), unit.exists()) == (True, False)
    assert message in result.err


def test_without_systemd_nothing_is_written(command, unit, tmp_path, monkeypatch):
    monkeypatch.setenv("REFUSED", "systemctl")
    assert "failed: Access denied." in command("service", "install").err
    (tmp_path / "bin/systemctl").unlink()
    assert "needs systemd" in command("service", "install").err
    assert not unit.exists()


def test_it_says_when_it_will_not_start_at_boot(command, unit, monkeypatch):
    monkeypatch.setenv("REFUSED", "linger")
    assert "sudo loginctl enable-linger" in command("service", "install").err
