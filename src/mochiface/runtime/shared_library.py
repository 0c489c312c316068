"""The library of a robot that has none of its own, and uses another's."""

from collections.abc import Callable
from pathlib import Path

from mochiface.runtime.home_watcher import HomeWatcher
from mochiface.runtime.loop import Loop
from mochiface.runtime.settings_store import SettingsStore
from mochiface.runtime.warnings import Warnings


class SharedLibrary(HomeWatcher):
    """Follows the other robot's watcher, and watches no file itself."""

    def __init__(
        self, other: HomeWatcher, store: SettingsStore, loop: Loop, warnings: Warnings
    ) -> None:
        super().__init__(store.path.parent, store, other.seen, loop, warnings)
        self._other = other

    def start(self) -> None:
        self._other.on_files = [*self._other.on_files, self._take_up]
        self._take_up()

    def close(self) -> None:
        self._other.on_files = [each for each in self._other.on_files if each != self._take_up]

    def check(self) -> None:
        self._other.check()

    def watch(self, path: Path, changed: Callable[[], object]) -> None:
        if path.exists():
            changed()

    def _take_up(self) -> None:
        if self.packs is not self._other.packs:
            self.packs = self._other.packs
            self._loop.reload(self.packs)
            for listener in self.on_files:
                listener()
