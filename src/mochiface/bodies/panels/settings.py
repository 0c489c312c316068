"""The sections [oled] and [lcd] of settings.toml."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from mochiface.bodies.pi import BusNumber, OptionalPin, Pin
from mochiface.bodies.plugin import BodySettings
from mochiface.core.model.errors import MochifaceError


def _size(value: Any) -> tuple[int, int]:
    """A width and a height. The longer comes first, since controllers are driven that way up."""
    if isinstance(value, list | tuple):
        value = "x".join(map(str, value))
    if not (sides := re.fullmatch(r"([1-9]\d{1,2}) ?[x×] ?([1-9]\d{1,2})", str(value))):
        raise MochifaceError('Give a width and a height, as in "128x64".')
    height, width = sorted(map(int, sides.groups()))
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
    address: Annotated[int, Field(ge=0x08, le=0x77), BeforeValidator(_address)] = 0x3C
    contrast: Annotated[int, Field(ge=0, le=255)] | None = None
    column_offset: Annotated[int, Field(ge=0, le=64)] | None = None


class LcdSettings(PanelSettings):
    """The section [lcd]. With no `offset` or `invert`, each is the usual one for the panel."""

    offset: tuple[Offset, Offset] | None = None
    round: bool = False
    bgr: bool = False
    invert: bool | None = None
    color_bits: Literal[16, 18] = 16
    backlight_pin: OptionalPin = 18
    backlight_active_low: bool = False
