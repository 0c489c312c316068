"""The section [camera] of settings.toml."""

from typing import Literal

from pydantic import field_validator

from mochiface.bodies.plugin import BodySettings


class CameraSettings(BodySettings):
    """The section [camera]. The picture is turned clockwise by `rotation`, and then mirrored."""

    device: int | str = "auto"
    rotation: Literal[0, 90, 180, 270] = 0
    mirror: bool = False

    @field_validator("device", mode="before")
    @classmethod
    def _known_device(cls, device: object) -> int | str:
        if isinstance(device, int | str):
            text = str(device).strip()
            if text.isdecimal() and int(text) < 100:
                return int(text)
            if text.lower() in ("auto", "pi", "usb"):
                return text.lower()
            if text.startswith("/"):
                return text
        raise ValueError('Use "auto", "pi", "usb", a number, or a path such as "/dev/video2"')
