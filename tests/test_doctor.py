import errno
import os
import sys

import pytest
import smbus2

from mochiface.doctor import checks, examine
from mochiface.runtime import clock
from tests.bodies.boards import fit_spi
from tests.bodies.controllers import Tft


class Machine:
    """A healthy Raspberry Pi with an OLED, in a folder."""

    def __init__(self, root, home):
        self.root, self.home = root, home
        self.address, self.error = 0x3C, errno.EREMOTEIO
        self.outputs, self.time_is_valid = ["USB Audio"], True
        (root / "dev").mkdir(parents=True)
        for node in ("i2c-1", "spidev0.0", "gpiochip0"):
            (root / "dev" / node).touch()
        self.speed = root / "sys/bus/i2c/devices/i2c-1/of_node/clock-frequency"
        self.speed.parent.mkdir(parents=True)
        self.speed.write_bytes((400_000).to_bytes(4))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def write_quick(self, address):
        if address != self.address:
            raise OSError(self.error, os.strerror(self.error))

    def trouble(self, *bodies, settings=""):
        # The brain has tests of its own, and its findings depend on what is installed.
        (self.home / "settings.toml").write_text(settings)
        findings = examine(self.home, bodies, self.root, with_brain=False)
        return [each for each in findings if each.verdict != "ok"]


@pytest.fixture
def machine(tmp_path, home, monkeypatch):
    machine = Machine(tmp_path / "root", home)
    fit_spi(monkeypatch, Tft())
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setattr(smbus2, "SMBus", lambda _: machine)
    monkeypatch.setattr(checks, "output_names", lambda: machine.outputs)
    monkeypatch.setattr(clock, "time_is_valid", lambda: machine.time_is_valid)
    return machine


def assert_only(findings, verdict, subject, advice):
    assert [(each.verdict, each.subject) for each in findings] == [(verdict, subject)]
    assert advice in findings[0].fix


def test_a_healthy_machine_has_no_trouble(machine):
    assert machine.trouble("ssd1306", "st7789", "gpio", "terminal", "browser") == []


@pytest.mark.parametrize(
    ("node", "body", "subject", "advice"),
    [
        ("i2c-1", "ssd1306", "i2c", "do_i2c 0"),
        ("spidev0.0", "st7735", "spi", "do_spi 0"),
        ("gpiochip0", "gpio", "gpio", "Raspberry Pi"),
    ],
)
def test_a_missing_bus_matters_only_to_a_body_that_needs_it(machine, node, body, subject, advice):
    (machine.root / "dev" / node).unlink()
    assert machine.trouble() == []
    assert_only(machine.trouble(body), "fault", subject, advice)
    assert_only(machine.trouble(settings=f'bodies = "{body}"'), "fault", subject, advice)
    assert machine.trouble("terminal", settings=f'bodies = "{body}"') == []


@pytest.mark.parametrize(
    ("node", "group"), [("i2c-1", "i2c"), ("spidev0.0", "spi"), ("gpiochip0", "gpio")]
)
def test_a_forbidden_bus_names_the_group_to_join(machine, monkeypatch, node, group):
    monkeypatch.setattr(os, "access", lambda path, _: path.name != node)
    assert_only(machine.trouble("ssd1306", "st7789"), "fault", group, f"usermod -aG {group}")


def test_a_wrong_port_lists_the_others(machine):
    findings = machine.trouble("ssd1306", settings="[oled]\ni2c_port = 3")
    assert_only(findings, "fault", "i2c", "one of: i2c-1")


@pytest.mark.parametrize(
    ("address", "error", "advice"),
    [
        (0x3D, errno.EREMOTEIO, "address = 0x3d"),
        (None, errno.EREMOTEIO, "SDA to pin 3"),
        (None, errno.EBUSY, "kernel driver"),
    ],
)
def test_a_silent_panel_is_looked_for(machine, address, error, advice):
    machine.address, machine.error = address, error
    assert_only(machine.trouble("sh1106"), "fault", "panel", advice)


def test_a_slow_bus_is_a_warning(machine):
    machine.speed.write_bytes((100_000).to_bytes(4))
    assert_only(machine.trouble("ssd1306"), "warning", "i2c", "i2c_arm_baudrate=400000")


def test_two_users_of_one_pin_are_named(machine):
    [finding] = machine.trouble("st7789", "gpio", settings="[gpio]\ntouch_pin = 24")
    assert finding.text == "GPIO 24 is wanted by both dc_pin in [lcd] and touch_pin in [gpio]."


def test_a_missing_library_and_an_unknown_body_are_faults(machine, monkeypatch):
    monkeypatch.setitem(sys.modules, "gpiozero", None)
    assert_only(machine.trouble("gpio"), "fault", "gpio", 'pip install "mochiface[pi]"')
    assert_only(machine.trouble("ssd136"), "fault", "ssd136", "'ssd1306'")


def test_no_sound_is_a_fault_only_when_an_output_was_named(machine):
    assert_only(machine.trouble(settings='speaker.device = "hdmi"'), "fault", "audio", "USB Audio")
    assert machine.trouble(settings='speaker.device = "usb"') == []
    machine.outputs = []
    assert_only(machine.trouble(), "warning", "audio", "Connect a speaker")
    assert machine.trouble(settings='speaker.device = "none"') == []


def test_an_unset_clock_is_a_warning(machine):
    machine.time_is_valid = False
    assert_only(machine.trouble(), "warning", "clock", "set-ntp")


def test_broken_settings_and_files_are_both_reported(machine, home):
    (home / "scenes").mkdir()
    (home / "scenes/odd.json").write_text("{")
    settings, files = machine.trouble(settings="mode = cat")
    assert (settings.verdict, files.verdict) == ("fault", "fault")
    assert "settings.toml" in settings.text
    assert "odd.json" in files.text


def test_a_home_that_does_not_exist_yet_is_fine_and_is_not_made(machine, home):
    assert {
        each.verdict for each in examine(home / "new", root=machine.root, with_brain=False)
    } == {"ok"}
    assert list(home.iterdir()) == []


def test_a_home_that_is_a_file_is_a_fault(machine, home):
    (home / "file").touch()
    faults = [each.subject for each in examine(home / "file") if each.verdict == "fault"]
    assert "home" in faults


@pytest.mark.parametrize("bodies", [("ssd1306", "sh1106"), ("st7789", "ili9341")])
def test_two_bodies_for_one_panel_are_a_fault(machine, bodies):
    assert_only(machine.trouble(*bodies), "fault", "pins", "Keep one")


def test_a_serial_port_must_be_there(machine):
    assert_only(machine.trouble("serial:/dev/ttyUSB0"), "fault", "serial", "Plug the board in")
    (machine.root / "dev/ttyUSB0").touch()
    assert machine.trouble("serial:/dev/ttyUSB0") == []
