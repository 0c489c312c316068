"""How a package offers a body by name, with its own settings and its own `doctor` checks.

    [project.entry-points."mochiface.bodies"]
    led_ring = "my_package:PLUGIN"

`PLUGIN` is a `BodyPlugin`. The built-in bodies are declared in the same way.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from mochiface.bodies.body import Body
from mochiface.findings import Finding
from mochiface.packs.documents import Spec


class BodySettings(Spec):
    """The pydantic model of a body's section in settings.toml. It refuses unknown fields."""


SettingsT = TypeVar("SettingsT", bound=BodySettings)


@dataclass(frozen=True, kw_only=True)
class BodyConfig(Generic[SettingsT]):
    """What a body is made from, and what its checks are given."""

    name: str
    """The name that was asked for, without its argument."""
    argument: str
    """What follows the colon in a name such as `serial:COM3`."""
    settings: SettingsT
    """The body's own section, validated, with defaults filled in."""
    character: Mapping[str, Any]
    """The character's saved settings, such as `eye_color`."""
    home: Path
    """The robot's home folder, for whatever the body must keep."""
    root: Path = Path("/")
    """Where checks look for /dev and /sys, so that a test can give them a pretend machine."""


# The setting or bus that uses a pin, and the pin's BCM number. None means not connected.
PinUse = tuple[str, int | None]


@dataclass(frozen=True, kw_only=True)
class BodyPlugin(Generic[SettingsT]):
    """A kind of body. Several names may share one, if they are models of the same device."""

    make: Callable[[BodyConfig[SettingsT]], Body]
    """Gives a body that is not yet open. It opens no device, since the doctor calls it too."""
    settings: type[SettingsT] | None = None
    """The model of its section. With none, it has no section."""
    section: str = ""
    """The name of that section, if it is not the body's own name."""
    checks: Sequence[Callable[[BodyConfig[SettingsT]], Iterable[Finding]]] = ()
    """What the doctor runs. A check changes nothing, since the robot may be running."""
    pins: Callable[[BodyConfig[SettingsT]], Iterable[PinUse]] = lambda config: ()
    """The pins that it uses, so that the doctor can find two bodies on one pin."""
