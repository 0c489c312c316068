"""The sections of settings.toml that say how bodies are connected. Pins have BCM numbers."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import Spec
from mochiface.packs.fields import Text


def _size(value: Any) -> tuple[int, int]:
    """Controllers are driven on their side, so the longer side comes first."""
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


Pin = Annotated[int, Field(ge=1, le=27, strict=True)]
# TOML has no null, so `false` says that nothing is connected.
OptionalPin = Annotated[Pin | None, BeforeValidator(lambda pin: None if pin is False else pin)]
Size = Annotated[tuple[int, int], BeforeValidator(_size)]
Port = Annotated[int, Field(ge=0, le=255)]
Offset = Annotated[int, Field(ge=0, le=319)]
Megahertz = Annotated[int, AfterValidator(_speed)]
Switch = Literal["pad", "button"]


class SpeakerSettings(Spec):
    """`device` is part of a sound output's name, or "none" to open no output."""

    device: Text | None = None


class PanelSettings(Spec):
    """What every panel has. With no `size` or `spi_mhz`, each is the usual one."""

    size: Size | None = None
    rotation: Literal[0, 90, 180, 270] = 0
    spi_port: Port = 0
    spi_device: Port = 0
    spi_mhz: Megahertz | None = None
    spi_mode: Literal[0, 3] = 0
    dc_pin: Pin = 24
    reset_pin: OptionalPin = 25


class OledSettings(PanelSettings):
    bus: Literal["i2c", "spi"] = "i2c"
    i2c_port: Port = 1
    address: Annotated[int, Field(ge=0x08, le=0x77), BeforeValidator(_address)] = 0x3C
    contrast: Annotated[int, Field(ge=0, le=255)] | None = None
    column_offset: Annotated[int, Field(ge=0, le=64)] | None = None


class LcdSettings(PanelSettings):
    """With no `offset` or `invert`, each is the usual one for the panel."""

    offset: tuple[Offset, Offset] | None = None
    round: bool = False
    bgr: bool = False
    invert: bool | None = None
    color_bits: Literal[16, 18] = 16
    backlight_pin: OptionalPin = 18
    backlight_active_low: bool = False


class GpioSettings(Spec):
    """A pad drives its pin high when it is touched. A button joins its pin to ground."""

    touch_pin: OptionalPin = 17
    touch_kind: Switch = "pad"
    talk_pin: OptionalPin = 27
    talk_kind: Switch = "button"
    stroke_seconds: Annotated[float, Field(ge=0.1, le=10)] = 0.6
    bounce_seconds: Annotated[float, Field(ge=0, le=0.5)] = 0.03

    @model_validator(mode="after")
    def _refuse_a_shared_pin(self) -> Self:
        if self.touch_pin is not None and self.touch_pin == self.talk_pin:
            raise MochifaceError(
                f"touch_pin and talk_pin are both {self.talk_pin}. Move one, or set it to false."
            )
        return self


def _host_and_port(value: str) -> str:
    found = re.fullmatch(r"(?:http://)?([\w.\[\]:-]+:(\d{1,5}))/?", value, re.ASCII)
    if not found or int(found[2]) > 65535:
        raise MochifaceError('Give a host and a port, as in "localhost:8889".')
    return found[1]


class VectorSettings(Spec):
    """`robot` is a serial number or a name. With no `console`, it is port 8889 on the robot."""

    config: Text = "~/.anki_vector/sdk_config.ini"
    robot: Text | None = None
    console: Annotated[Text, AfterValidator(_host_and_port)] | None = None
    stream_face: bool = False
    model: Literal[1, 2] = 1


class BodySettings(Spec):
    """Every section, as `Settings` inherits them."""

    speaker: SpeakerSettings = SpeakerSettings()
    oled: OledSettings = OledSettings()
    lcd: LcdSettings = LcdSettings()
    gpio: GpioSettings = GpioSettings()
    vector: VectorSettings = VectorSettings()
