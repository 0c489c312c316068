"""The section [head] of settings.toml."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from mochiface.bodies.panels.settings import I2cAddress
from mochiface.bodies.pi import BusNumber, OptionalPin
from mochiface.bodies.plugin import BodySettings
from mochiface.core.model.errors import MochifaceError

AXES = ("pan", "tilt")
# A servo's angles for -1, 0 and 1, in degrees from the middle of its travel.
Span = tuple[float, float, float]

_Degrees = Annotated[float, Field(ge=-90, le=90)]
_Channel = Annotated[
    Annotated[int, Field(ge=0, le=15, strict=True)] | None,
    BeforeValidator(lambda channel: None if channel is False else channel),
]


class HeadSettings(BodySettings):
    """The section [head]. The default limits are narrow, to strain no head."""

    driver: Literal["gpio", "pca9685"] = "gpio"
    pan_pin: OptionalPin = 12
    tilt_pin: OptionalPin = 13
    i2c_port: BusNumber = 1
    address: I2cAddress = 0x40
    pan_channel: _Channel = 0
    tilt_channel: _Channel = 1
    pan_min: _Degrees = -40
    pan_centre: _Degrees = 0
    pan_max: _Degrees = 40
    pan_reversed: bool = False
    tilt_min: _Degrees = -20
    tilt_centre: _Degrees = 0
    tilt_max: _Degrees = 20
    tilt_reversed: bool = False
    slack: bool = True

    @property
    def outputs(self) -> tuple[int | None, int | None]:
        """The pin or channel of each axis."""
        if self.driver == "gpio":
            return self.pan_pin, self.tilt_pin
        return self.pan_channel, self.tilt_channel

    def span(self, axis: str) -> Span:
        low, centre, high = (getattr(self, f"{axis}_{part}") for part in ("min", "centre", "max"))
        return (high, centre, low) if getattr(self, f"{axis}_reversed") else (low, centre, high)

    @model_validator(mode="after")
    def _refuse_contradictions(self) -> Self:
        for axis in AXES:
            low, high = getattr(self, f"{axis}_min"), getattr(self, f"{axis}_max")
            if not low <= (centre := self.span(axis)[1]) <= high:
                raise MochifaceError(
                    f"{axis}_centre ({centre:g}) must lie between "
                    f"{axis}_min ({low:g}) and {axis}_max ({high:g})."
                )
        kind, (pan, tilt) = "pin" if self.driver == "gpio" else "channel", self.outputs
        if pan == tilt:
            both = "false" if pan is None else pan
            raise MochifaceError(f"pan_{kind} and tilt_{kind} are both {both}. Change one.")
        return self
