"""The checks of buses, ports and pins. Each is silent unless a body that was named needs it."""

import errno
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from mochiface.bodies.panels.models import LCDS, OLEDS
from mochiface.bodies.settings import PanelSettings
from mochiface.doctor.findings import Exam, Finding, fault, fine, warning

_OLED_ADDRESSES = (0x3C, 0x3D)
_FAST_HZ = 400_000
_CONFIG = "/boot/firmware/config.txt"


def check_i2c(exam: Exam) -> Iterator[Finding]:
    if not _has_i2c_panel(exam):
        return
    port = exam.settings.oled.i2c_port
    yield (bus := _node(exam, "i2c", f"i2c-{port}", "i2c-*", "i2c_port in [oled]"))
    if bus.verdict == "ok":
        yield from _check_address(exam)
        yield from _check_i2c_speed(exam)


def check_spi(exam: Exam) -> Iterator[Finding]:
    for section, panel in _spi_panels(exam).items():
        node = f"spidev{panel.spi_port}.{panel.spi_device}"
        yield _node(exam, "spi", node, "spidev*", f"spi_port and spi_device in [{section}]")


def check_serial(exam: Exam) -> Iterator[Finding]:
    """The port is not opened, since that would restart the board."""
    for name in exam.bodies:
        if name.startswith("serial:/"):
            port = name.removeprefix("serial:")
            if (node := exam.root / port[1:]).exists():
                yield replace(_access("dialout", node), subject="serial")
            else:
                fix = "Plug the board in. mpremote connect list shows the ports."
                yield fault("serial", f"There is no {port}.", fix)


def check_gpio(exam: Exam) -> Iterator[Finding]:
    if not _spi_panels(exam):
        # gpiozero can be told to use another machine's pins, or pretend ones.
        is_local = os.environ.get("GPIOZERO_PIN_FACTORY") not in ("mock", "pigpio")
        if "gpio" not in exam.bodies or not is_local:
            return
    chips = sorted((exam.root / "dev").glob("gpiochip*"))
    if chips:
        yield _access("gpio", next(filter(_is_usable, chips), chips[0]))
    else:
        yield fault("gpio", "This machine has no GPIO pins.", "Run this on the Raspberry Pi.")


def check_pins(exam: Exam) -> Iterator[Finding]:
    for section, models in (("oled", OLEDS), ("lcd", LCDS)):
        if (named := [name for name in exam.bodies if name in models])[1:]:
            text = f"{' and '.join(named)} would drive the one panel in [{section}]."
            fix = "Keep one. For a second panel, give Robot your own luma device."
            yield fault("pins", text, fix)
    users: dict[int, str] = {}
    for user, pin in _pins(exam):
        if pin is not None and (other := users.setdefault(pin, user)) != user:
            text = f"GPIO {pin} is wanted by both {other} and {user}."
            yield fault("pins", text, "Move one of them, on the board and in the settings.")


def _pins(exam: Exam) -> Iterator[tuple[str, int | None]]:
    settings = exam.settings
    if _has_i2c_panel(exam) and settings.oled.i2c_port == 1:
        yield from (("the I²C bus", pin) for pin in (2, 3))
    for section, panel in _spi_panels(exam).items():
        if panel.spi_port == 0:
            # Not MISO: a panel never answers, and some boards use that pin for DC.
            yield from (("the SPI bus", pin) for pin in (10, 11))
            yield f"the chip select of [{section}]", {0: 8, 1: 7}.get(panel.spi_device)
        yield f"dc_pin in [{section}]", panel.dc_pin
        yield f"reset_pin in [{section}]", panel.reset_pin
        if section == "lcd":
            yield "backlight_pin in [lcd]", settings.lcd.backlight_pin
    if "gpio" in exam.bodies:
        yield "touch_pin in [gpio]", settings.gpio.touch_pin
        yield "talk_pin in [gpio]", settings.gpio.talk_pin


def _has_i2c_panel(exam: Exam) -> bool:
    return exam.settings.oled.bus == "i2c" and any(name in OLEDS for name in exam.bodies)


def _spi_panels(exam: Exam) -> dict[str, PanelSettings]:
    panels: dict[str, PanelSettings] = {}
    if exam.settings.oled.bus == "spi" and any(name in OLEDS for name in exam.bodies):
        panels["oled"] = exam.settings.oled
    if any(name in LCDS for name in exam.bodies):
        panels["lcd"] = exam.settings.lcd
    return panels


def _node(exam: Exam, bus: str, name: str, pattern: str, setting: str) -> Finding:
    folder = exam.root / "dev"
    if (folder / name).exists():
        return _access(bus, folder / name)
    fix = f"On a Raspberry Pi, run: sudo raspi-config nonint do_{bus} 0 and reboot."
    if others := sorted(path.name for path in folder.glob(pattern)):
        fix += f" Or set {setting} for one of: {', '.join(others)}."
    return fault(bus, f"There is no /dev/{name}.", fix)


def _is_usable(node: Path) -> bool:
    return os.access(node, os.R_OK | os.W_OK)


def _access(group: str, node: Path) -> Finding:
    if _is_usable(node):
        return fine(group, f"/dev/{node.name} can be used.")
    fix = f'Run: sudo usermod -aG {group} "$USER" and log in again.'
    return fault(group, f"This user may not use /dev/{node.name}.", fix)


def _check_address(exam: Exam) -> Iterator[Finding]:
    try:
        from smbus2 import SMBus
    except ImportError:
        return  # The body's own check names what to install.

    address = exam.settings.oled.address
    try:
        with SMBus(str(exam.root / f"dev/i2c-{exam.settings.oled.i2c_port}")) as bus:
            answering = next((a for a in (address, *_OLED_ADDRESSES) if _answers(bus, a)), None)
    except OSError as error:
        fix = f"If a kernel driver has the panel, remove its dtoverlay line from {_CONFIG}."
        yield fault("panel", f"The I²C bus cannot be asked: {error.strerror}.", fix)
        return
    if answering == address:
        yield fine("panel", f"A device answers at {address:#04x}.")
    elif answering:
        text = f"Nothing answers at {address:#04x}, but something does at {answering:#04x}."
        yield fault("panel", text, f"Set address = {answering:#04x} in [oled].")
    else:
        yield fault(
            "panel",
            f"Nothing answers at {address:#04x}.",
            "Check the wires: VCC to pin 1, SDA to pin 3, SCL to pin 5 and GND to pin 6. "
            'For a panel with DC and CS pins, set bus = "spi" in [oled].',
        )


def _answers(bus: Any, address: int) -> bool:
    """Sends the address and nothing else, so that a running face is not disturbed."""
    try:
        bus.write_quick(address)
    except OSError as error:
        if error.errno == errno.EBUSY:
            raise
        return False
    return True


def _check_i2c_speed(exam: Exam) -> Iterator[Finding]:
    adapter = exam.root / f"sys/bus/i2c/devices/i2c-{exam.settings.oled.i2c_port}"
    try:
        speed_hz = int.from_bytes((adapter / "of_node/clock-frequency").read_bytes())
    except OSError:
        return  # Only a board with a device tree tells.
    if speed_hz >= _FAST_HZ:
        yield fine("i2c", f"The bus runs at {speed_hz // 1000} kHz.")
    else:
        yield warning(
            "i2c",
            f"The bus runs at {speed_hz // 1000} kHz, so large movements will drop frames.",
            f"Add dtparam=i2c_arm_baudrate={_FAST_HZ} to {_CONFIG} and reboot.",
        )
