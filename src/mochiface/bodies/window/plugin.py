"""The `window` body as a plug-in, with the doctor's checks."""

import os
import sys
from collections.abc import Iterator

from mochiface.bodies.body import Body
from mochiface.bodies.libraries import require_libraries
from mochiface.bodies.pi import check_access
from mochiface.bodies.plugin import BodyConfig, BodyPlugin
from mochiface.core.model.errors import MochifaceError
from mochiface.findings import Finding, fault, ok

from .settings import WindowSettings

# pygame would print a greeting, and SDL would take SIGTERM for itself.
_ENVIRONMENT = {"PYGAME_HIDE_SUPPORT_PROMPT": "1", "SDL_NO_SIGNAL_HANDLERS": "1"}


def _make(config: BodyConfig[WindowSettings]) -> Body:
    if sys.platform == "darwin":
        raise MochifaceError("The window body does not work on macOS. Open /face in a browser.")
    for name, value in _ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    require_libraries(config.name, {"pygame": "pygame-ce"}, "window")
    from .body import Window

    return Window(config.settings)


def _check(config: BodyConfig[WindowSettings]) -> Iterator[Finding]:
    has_desktop = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if has_desktop or sys.platform != "linux":
        yield ok("window", "The face will be a window on the desktop.")
    elif cards := sorted((config.root / "dev/dri").glob("card*")):
        yield check_access("window", cards[0], group="video")
        if inputs := sorted((config.root / "dev/input").glob("event*")):
            yield check_access("touch", inputs[0], group="input")
    else:
        fix = "On a Pi, add dtoverlay=vc4-kms-v3d to /boot/firmware/config.txt and reboot."
        yield fault("window", "There is no desktop, and no screen in /dev/dri.", fix)


PLUGIN = BodyPlugin(make=_make, settings=WindowSettings, checks=[_check])
