"""The doctor's checks of a panel's bus, and the pins that a panel uses."""

import errno
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mochiface.bodies import pi
from mochiface.bodies.plugin import BodyConfig, PinUse
from mochiface.findings import Finding, fault, ok, warning

from .settings import LcdSettings, OledSettings, PanelSettings

_OLED_ADDRESSES = (0x3C, 0x3D)
_FAST_HZ = 400_000
_BOOT_CONFIG = "/boot/firmware/config.txt"


def check_oled(config: BodyConfig[OledSettings]) -> Iterator[Finding]:
    """Checks the bus and, on I²C, its speed and that the panel answers."""
    if config.settings.bus == "spi":
        yield from _check_spi_panel(config.root, config.settings, "oled")
        return
    yield (bus := pi.check_i2c(config.root, config.settings.i2c_port, "oled"))
    if bus.verdict == "ok":
        yield from _check_i2c_speed(config)
        yield from _check_address(config)


def check_lcd(config: BodyConfig[LcdSettings]) -> Iterator[Finding]:
    """Checks the bus only, since an SPI panel cannot answer."""
    return _check_spi_panel(config.root, config.settings, "lcd")


def oled_pins(config: BodyConfig[OledSettings]) -> Iterator[PinUse]:
    if config.settings.bus == "spi":
        return _spi_panel_pins(config.settings, "oled")
    return pi.i2c_pins(config.settings.i2c_port)


def lcd_pins(config: BodyConfig[LcdSettings]) -> Iterator[PinUse]:
    yield from _spi_panel_pins(config.settings, "lcd")
    yield "backlight_pin in [lcd]", config.settings.backlight_pin


def _spi_panel_pins(panel: PanelSettings, section: str) -> Iterator[PinUse]:
    yield from pi.spi_pins(panel.spi_port, panel.spi_device, section)
    yield f"dc_pin in [{section}]", panel.dc_pin
    yield f"reset_pin in [{section}]", panel.reset_pin


def _check_spi_panel(root: Path, panel: PanelSettings, section: str) -> Iterator[Finding]:
    yield pi.check_spi(root, panel.spi_port, panel.spi_device, section)
    yield pi.check_gpio(root)


def _check_address(config: BodyConfig[OledSettings]) -> Iterator[Finding]:
    from smbus2 import SMBus

    address = config.settings.address
    try:
        with SMBus(str(config.root / f"dev/i2c-{config.settings.i2c_port}")) as bus:
            answering = next((a for a in (address, *_OLED_ADDRESSES) if _answers(bus, a)), None)
    except OSError as error:
        fix = f"If a kernel driver has the panel, remove its dtoverlay line from {_BOOT_CONFIG}."
        yield fault("panel", f"The I²C bus cannot be asked: {error.strerror}.", fix)
        return
    if answering == address:
        yield ok("panel", f"A device answers at {address:#04x}.")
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
    """Whether a device is there. Only its address is sent, which disturbs no running face."""
    try:
        bus.write_quick(address)
    except OSError as error:
        if error.errno == errno.EBUSY:
            raise
        return False
    return True


def _check_i2c_speed(config: BodyConfig[OledSettings]) -> Iterator[Finding]:
    adapter = config.root / f"sys/bus/i2c/devices/i2c-{config.settings.i2c_port}"
    try:
        speed_hz = int.from_bytes((adapter / "of_node/clock-frequency").read_bytes())
    except OSError:
        return  # Only a board with a device tree tells.
    if speed_hz >= _FAST_HZ:
        yield ok("i2c", f"The bus runs at {speed_hz // 1000} kHz.")
    else:
        yield warning(
            "i2c",
            f"The bus runs at {speed_hz // 1000} kHz, so large movements will drop frames.",
            f"Add dtparam=i2c_arm_baudrate={_FAST_HZ} to {_BOOT_CONFIG} and reboot.",
        )
