"""What bodies on a Raspberry Pi's header share: pin numbers, and checks of the files in /dev."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field

from mochiface.bodies.plugin import PinUse
from mochiface.findings import Finding, fault, ok

# Pins have BCM numbers. TOML has no null, so `false` says that nothing is connected.
Pin = Annotated[int, Field(ge=1, le=27, strict=True)]
OptionalPin = Annotated[Pin | None, BeforeValidator(lambda pin: None if pin is False else pin)]
BusNumber = Annotated[int, Field(ge=0, le=255)]


def i2c_pins(port: int) -> Iterator[PinUse]:
    """The pins of an I²C bus. Any number of bodies may share them."""
    if port == 1:
        yield from (("the I²C bus", pin) for pin in (2, 3))


def spi_pins(port: int, device: int, section: str) -> Iterator[PinUse]:
    """The pins of an SPI device that is only written to. MISO stays free for other uses."""
    if port == 0:
        yield from (("the SPI bus", pin) for pin in (10, 11))
        yield f"the chip select of [{section}]", {0: 8, 1: 7}.get(device)


def check_i2c(root: Path, port: int, section: str) -> Finding:
    """Whether an I²C bus is switched on and may be used."""
    return _check_bus(root, "i2c", f"i2c-{port}", "i2c-*", f"i2c_port in [{section}]")


def check_spi(root: Path, port: int, device: int, section: str) -> Finding:
    """Whether an SPI bus is switched on and may be used."""
    setting = f"spi_port and spi_device in [{section}]"
    return _check_bus(root, "spi", f"spidev{port}.{device}", "spidev*", setting)


def check_gpio(root: Path) -> Finding:
    """Whether this machine has GPIO pins that may be used."""
    if chips := sorted((root / "dev").glob("gpiochip*")):
        return check_access("gpio", next(filter(_is_usable, chips), chips[0]), group="gpio")
    return fault("gpio", "This machine has no GPIO pins.", "Run this on the Raspberry Pi.")


def check_gpiozero(root: Path) -> Iterator[Finding]:
    """As `check_gpio`, unless gpiozero is told to use another machine's pins, or pretend ones."""
    if os.environ.get("GPIOZERO_PIN_FACTORY") not in ("mock", "pigpio"):
        yield check_gpio(root)


def check_access(subject: str, device_file: Path, *, group: str) -> Finding:
    """Whether this user may use a file in /dev, which belongs to `group`."""
    if _is_usable(device_file):
        return ok(subject, f"/dev/{device_file.name} can be used.")
    fix = f'Run: sudo usermod -aG {group} "$USER" and log in again.'
    return fault(subject, f"This user may not use /dev/{device_file.name}.", fix)


def _check_bus(root: Path, bus: str, name: str, pattern: str, setting: str) -> Finding:
    folder = root / "dev"
    if (folder / name).exists():
        return check_access(bus, folder / name, group=bus)
    fix = f"On a Raspberry Pi, run: sudo raspi-config nonint do_{bus} 0 and reboot."
    if others := sorted(path.name for path in folder.glob(pattern)):
        fix += f" Or set {setting} for one of: {', '.join(others)}."
    return fault(bus, f"There is no /dev/{name}.", fix)


def _is_usable(device_file: Path) -> bool:
    return os.access(device_file, os.R_OK | os.W_OK)
