"""The section [window] of settings.toml."""

from typing import Literal

from mochiface.bodies.panels.settings import WrittenSize
from mochiface.bodies.plugin import BodySettings


class WindowSettings(BodySettings):
    """The section [window]. With no `size`, the face fills the screen."""

    size: WrittenSize | None = None
    screen: Literal[0, 1, 2, 3] = 0
    rotation: Literal[0, 90, 180, 270] = 0
    round: bool = False
