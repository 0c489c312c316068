"""Several robots in one program, on one set of models."""

import threading
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from functools import partial
from types import MappingProxyType, TracebackType
from typing import Any, Self

from mochiface.core.model.errors import MochifaceError
from mochiface.robot import Robot
from mochiface.shared import Shared


class Hub:
    """Holds robots by name. A model that several of them use is loaded once.

    `download` says yes to every robot's downloads. Every method is safe to call from any thread.
    """

    def __init__(self, download: bool = False) -> None:
        self._download = download
        self._robots: dict[str, Robot] = {}
        self._lock = threading.RLock()
        self._closers = ExitStack()
        self._shared: Shared | None = self._closers.enter_context(closing(Shared()))

    @property
    def robots(self) -> Mapping[str, Robot]:
        """The robots that are running. One that has been closed is no longer here."""
        robots = self._robots.copy().items()
        return MappingProxyType({name: robot for name, robot in robots if not robot.is_closed})

    def add(self, name: str, **robot_arguments: Any) -> Robot:
        """Starts a robot, with the arguments that `Robot` takes."""
        with self._lock:
            if self._shared is None:
                raise MochifaceError("The hub has been closed.")
            if name in self.robots:
                raise MochifaceError(f"The hub has a robot called {name!r} already.")
            robot_arguments.setdefault("download", self._download)
            robot = Robot(**robot_arguments, _shared=self._shared)
            self._robots = {**self.robots, name: robot}
            return robot

    def close(self) -> None:
        """Stops every robot at once. It can be called twice."""
        with self._lock:
            self._shared = None
            close: Callable[[], None] = self._closers.close
            for robot in self._robots.values():
                self._closers.callback(robot.close)
                close = partial(robot._runtime.loop.without_lock, close)
            close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        at: TracebackType | None,
    ) -> None:
        """As for a `Robot`, leaving the block normally lets queued speech finish."""
        with closing(self):
            for robot in self.robots.values():
                robot.__exit__(kind, error, at)
