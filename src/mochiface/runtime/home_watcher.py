"""Keeps a running robot up to date with the files in its home folder."""

import os
import threading
from collections.abc import Callable
from pathlib import Path

from mochiface.packs.library import SPECS, LoadedPacks, load_packs
from mochiface.runtime.catalog import check_sections
from mochiface.runtime.loop import Loop
from mochiface.runtime.periodic import PeriodicTask
from mochiface.runtime.settings_store import SettingsStore
from mochiface.runtime.warnings import Warnings

_FOLDERS = ("sounds", *(f"{kind}s" for kind in SPECS))

Scan = dict[str, tuple[int, int]]


def scan_home(home: Path) -> Scan:
    """When each file of the library last changed, and its size."""
    paths = []
    for folder in _FOLDERS:
        for parent, children, files in os.walk(home / folder, followlinks=True):
            if len(Path(parent).relative_to(home).parts) >= 3:
                children.clear()
            children[:] = [child for child in children if not child.startswith(".")]
            paths += [f"{parent}/{file}" for file in files if not file.startswith(".")]
    return _scan(paths)


def _scan(paths: list[str]) -> Scan:
    found = {}
    for path in paths:
        try:
            status = Path(path).stat()
        except OSError:
            continue
        found[path] = (status.st_mtime_ns, status.st_size)
    return found


class HomeWatcher(PeriodicTask):
    """Reloads the settings and the library when their files change.

    `packs` is the last good version of the library, and `on_files` are called after each reload.
    `add_unsaved` may add unsaved edits to it before the character gets it. While `lock` is held,
    the library is not reloaded.
    """

    def __init__(
        self, home: Path, store: SettingsStore, seen: Scan, loop: Loop, warnings: Warnings
    ) -> None:
        super().__init__("files", self.check)
        self.packs = loop.snapshot().packs
        self.add_unsaved: Callable[[LoadedPacks], LoadedPacks] = lambda packs: packs
        self.on_files: list[Callable[[], None]] = []
        self.lock = threading.RLock()
        self._home, self._seen = home, seen
        self._store, self._loop, self._warnings = store, loop, warnings
        self._starters = store.current.starter_sounds
        self._watched: list[Callable[[], None]] = []

    def watch(self, path: Path, changed: Callable[[], object]) -> None:
        """Calls `changed` now if the file is there, and whenever it comes, goes or changes."""
        seen: Scan = {}

        def look() -> None:
            nonlocal seen
            before, seen = seen, _scan([str(path)])
            if before != seen:
                changed()

        look()
        self._watched.append(look)

    def check(self) -> float:
        """Takes up whatever has been edited. A broken edit leaves the last good version on."""
        with self.lock:
            self._store.reload()
            settings = self._store.current
            problems = [finding.text for finding in check_sections(settings)]
            self._warnings.warn("sections", *(f"{self._store.path}: {p}" for p in problems))
            before, self._seen = self._seen, scan_home(self._home)
            if before != self._seen or settings.starter_sounds != self._starters:
                self._starters = settings.starter_sounds
                self.packs = load_packs(self._home, starters=self._starters, last=self.packs)
                self._warnings.warn("files", *self.packs.problems)
                self._loop.reload(self.add_unsaved(self.packs))
                for listener in self.on_files:
                    listener()
        for look in self._watched:
            look()
        return 1.0
