"""What `Oled` and `Lcd` share: opening a luma device, drawing, recovering and blanking it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from typing import Any, Protocol

from mochiface.bodies.body import Post
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.frames import Frame

Device = Any  # luma has no type annotations.
KNOWN_MODULES = ("luma.", f"{__package__}.gc9a01")
Connector = Callable[[], AbstractContextManager[Device]]


class Driver(Protocol):
    """Knows what is on one panel, and how its controller is spoken to."""

    def start(self, after_failure: bool) -> None:
        """Leaves the panel on and black, whatever state it was in."""

    def draw(self, frame: Frame) -> None:
        """Updates the panel. It sends nothing if no pixel changes."""

    def recover(self) -> None:
        """Brings back a panel that lost power unnoticed, without disturbing one that did not."""

    def stop(self) -> None:
        """Leaves the panel dark, and fit for luma's own calls."""


class Panel(ABC):
    """A luma device as a body.

    `device` is a luma device, which stays its owner's, or a function that gives a context manager
    for a new one on each `open`.
    """

    def __init__(self, device: Device | Connector) -> None:
        self._connect: Connector
        if all(hasattr(device, name) for name in ("display", "size", "mode")):
            self._connect = lambda: nullcontext(device)
        elif callable(device) and not isinstance(device, type):
            self._connect = device
        else:
            raise MochifaceError(
                f"{type(self).__name__} needs a luma device, such as ssd1306(i2c()), "
                f"not a {type(device).__name__}."
            )
        self._closers = ExitStack()
        self._driver: Driver | None = None
        self._failed = False

    @abstractmethod
    def _driver_for(self, device: Device) -> Driver: ...

    def open(self, post: Post) -> None:
        device = self._closers.enter_context(self._connect())
        self._driver = self._driver_for(device)
        self._start(self._driver)

    def show(self, frame: Frame) -> None:
        """Draws the frame. After a bus error, it first sets the panel up again."""
        driver = self._driver
        if driver is None:
            raise MochifaceError("The panel is not open.")
        if self._failed:
            self._start(driver)
        self._failed = True
        driver.draw(frame)
        self._failed = False

    def check(self) -> None:
        if self._driver and not self._failed:
            self._failed = True
            self._driver.recover()
            self._failed = False

    def close(self) -> None:
        driver, self._driver = self._driver, None
        with self._closers:
            if driver:
                driver.stop()

    def _start(self, driver: Driver) -> None:
        after_failure, self._failed = self._failed, True
        driver.start(after_failure)
        self._failed = False


def controller_of(device: Device) -> str:
    """The known class whose `display` the device uses, or "" if that is someone else's."""
    display = getattr(type(device), "display", None)
    if display is None or not display.__module__.startswith(KNOWN_MODULES):
        return ""
    return str(display.__qualname__.partition(".")[0].lower())


def dimmed(contrast: int, brightness: int) -> int:
    """The OLED contrast for a brightness. It stays above 0, at which some panels go out."""
    return max(contrast * brightness * brightness >> 16, min(contrast, 1))
