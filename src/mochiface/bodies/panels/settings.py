"""The sections [oled] and [lcd] of settings.toml."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from mochiface.bodies.pi import BusNumber, OptionalPin, Pin
from mochiface.bodies.plugin import BodySettings
from mochiface.core.model.errors import MochifaceError


def _written_size(value: Any) -> tuple[int, int]:
    if isinstance(value, list | tuple):
        value = "x".join(map(str, value))
    if not (sides := re.fullmatch(r"([1-9]\d{1,3}) ?[x×] ?([1-9]\d{1,3})", str(value))):
        raise MochifaceError('Give a width and a height, as in "128x64".')
    return int(sides[1]), int(sides[2])


def _size(value: Any) -> tuple[int, int]:
    """A width and a height. The longer comes first, since controllers are driven that way up."""
    height, width = sorted(_written_size(value))
    return width, height


def _address(value: Any) -> Any:
    if isinstance(value, str) and re.fullmatch(r"0[xX][0-9a-fA-F]{2}", value):
        value = int(value, 16)
    if value in (0x78, 0x7A):
        raise MochifaceError(f"Modules are printed with twice their address. Use {value // 2:#x}.")
    return value


def _speed(value: int) -> int:
    if value not in (speeds := (1, 2, 4, 8, 16, 20, 24, 28, 32, 36, 40, 44, 48, 50, 52)):
        raise MochifaceError(f"Choose from: {', '.join(map(str, speeds))}.")
    return value


Size = Annotated[tuple[int, int], BeforeValidator(_size)]
WrittenSize = Annotated[tuple[int, int], BeforeValidator(_written_size)]
I2cAddress = Annotated[int, Field(ge=0x08, le=0x77), BeforeValidator(_address)]
Offset = Annotated[int, Field(ge=0, le=319)]
Megahertz = Annotated[int, AfterValidator(_speed)]


class PanelSettings(BodySettings):
    """What every panel has. With no `size` or `spi_mhz`, each is the usual one."""

    size: Size | None = None
    rotation: Literal[0, 90, 180, 270] = 0
    spi_port: BusNumber = 0
    spi_device: BusNumber = 0
    spi_mhz: Megahertz | None = None
    spi_mode: Literal[0, 3] = 0
    dc_pin: Pin = 24
    reset_pin: OptionalPin = 25


class OledSettings(PanelSettings):
    """The section [oled]."""

    bus: Literal["i2c", "spi"] = "i2c"
    i2c_port: BusNumber = 1
    address: I2cAddress = 0x3C
    contrast: Annotated[int, Field(ge=0, le=255)] | None = None
    column_offset: Annotated[int, Field(ge=0, le=64)] | None = None


class LcdSettings(PanelSettings):
    """The section [lcd]. With no `offset`, `round` or `invert`, each is usual for the panel."""

    offset: tuple[Offset, Offset] | None = None
    round: bool | None = None
    bgr: bool = False
    invert: bool | None = None
    color_bits: Literal[16, 18] = 16
    backlight_pin: OptionalPin = 18
    backlight_active_low: bool = False
