"""Keeps a running robot up to date with the files in its home folder.

The operating system says when a file changes, and a scan then finds out whether it matters. A scan
also runs now and then unasked, because network drives and some containers say nothing.
"""

import os
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mochiface.packs.library import LoadedPacks, load_packs
from mochiface.runtime.catalog import check_sections
from mochiface.runtime.home_scan import FOLDERS, Scan, Stamp, scan_home, stamp_of
from mochiface.runtime.loop import Loop
from mochiface.runtime.periodic import PeriodicTask
from mochiface.runtime.settings import Settings
from mochiface.runtime.settings_store import SettingsStore
from mochiface.runtime.warnings import Warnings

if TYPE_CHECKING:
    from mochiface.runtime.file_events import FileEvents

FIRST_SCAN_SECONDS = 0.8  # The robot's start does not share the processor with it.
# An editor saves in several steps, so a change is read once the files have been still this long.
STILL_SECONDS = 0.1
LONGEST_WAIT_SECONDS = 0.7
# The least time between unasked scans, and the most of a core that they may take.
WHEN_WATCHING = (5.0, 0.0001)
WHEN_POLLING = (1.0, 0.01)


class HomeWatcher:
    """Reloads the settings and the library when their files change.

    `packs` is the last good version of the library, and `on_files` are called after each reload.
    `add_unsaved` may add unsaved edits to it before the character gets it. While `lock` is held,
    the library is not reloaded. `seen` is a scan from before the loop's library was loaded.
    """

    def __init__(
        self, home: Path, store: SettingsStore, seen: Scan, loop: Loop, warnings: Warnings
    ) -> None:
        self.packs = loop.snapshot().packs
        self.add_unsaved: Callable[[LoadedPacks], LoadedPacks] = lambda packs: packs
        self.on_files: list[Callable[[], None]] = []
        self.lock = threading.RLock()
        self._home, self.seen = home, seen
        self._store, self._loop, self._warnings = store, loop, warnings
        self._starters = store.current.starter_sounds
        self._checked_sections: dict[str, Any] = {}
        self._other_files: list[tuple[Path, Callable[[], None]]] = []
        self._task = PeriodicTask(
            "files", self._work, first_seconds=FIRST_SCAN_SECONDS, cleanup=self._stop_events
        )
        self._events: FileEvents | None = None
        self._watched_layout: object = None
        self._library_changed = False
        self._changed_at = self._next_scan = 0.0
        self._waiting_since: float | None = None
        store.subscribe(self._settings_changed)

    def start(self) -> None:
        self._task.start()

    def close(self) -> None:
        self._task.close()

    def watch(self, path: Path, changed: Callable[[], object]) -> None:
        """Calls `changed` now if the file is there, and whenever it comes, goes or changes."""
        seen: Stamp = ()

        def look() -> None:
            nonlocal seen
            before, seen = seen, stamp_of(path)
            if before != seen:
                changed()

        look()
        self._other_files.append((path, look))
        if self._events:
            self._task.poke()

    def check(self) -> None:
        """Takes up every edit now. A broken edit leaves the last good version on."""
        self._check_single_files()
        self._check_library()

    def _check_single_files(self) -> None:
        for _, look in self._other_files:
            look()
        self._store.reload()
        settings = self._store.current
        if settings.sections != self._checked_sections:
            self._checked_sections = settings.sections
            problems = [finding.text for finding in check_sections(settings)]
            self._warnings.warn("sections", *(f"{self._store.path}: {p}" for p in problems))

    def _check_library(self) -> float:
        """Gives the processor time that the scan took."""
        with self.lock:
            began = time.thread_time()
            before, self.seen = self.seen, scan_home(self._home)
            scan_seconds = time.thread_time() - began
            starters = self._store.current.starter_sounds
            if before.files != self.seen.files or starters != self._starters:
                self._starters = starters
                # This waits for a change of several files to be whole, whatever the scan saw of it.
                self.packs = load_packs(self._home, starters=starters, last=self.packs)
                self._warnings.warn("files", *self.packs.problems)
                self._loop.reload(self.add_unsaved(self.packs))
                for listener in self.on_files:
                    listener()
        return scan_seconds

    def _settings_changed(self, old: Settings, new: Settings) -> None:
        if old.starter_sounds != new.starter_sounds:
            self._on_library_event()

    def _on_file_event(self) -> None:
        self._changed_at = time.monotonic()
        self._task.poke()

    def _on_library_event(self) -> None:
        self._library_changed = True
        self._on_file_event()

    def _work(self) -> float:
        now = time.monotonic()
        if now < self._changed_at + STILL_SECONDS:
            self._waiting_since = self._waiting_since or now
            if now < self._waiting_since + LONGEST_WAIT_SECONDS:
                return STILL_SECONDS
        self._waiting_since = None
        self._check_single_files()
        if self._library_changed or now >= self._next_scan:
            self._library_changed = False
            scan_seconds = self._check_library()
            least, share = WHEN_WATCHING if self._is_watching else WHEN_POLLING
            self._next_scan = time.monotonic() + max(least, scan_seconds / share)
        if self._renew_events():
            self._next_scan = 0  # Something may have changed before its folder was watched.
        return max(0, self._next_scan - time.monotonic())

    @property
    def _is_watching(self) -> bool:
        return self._events is not None and self._events.is_complete

    def _renew_events(self) -> bool:
        """Watches afresh if folders or links have changed, and says whether it did."""
        from mochiface.runtime.file_events import FileEvents

        seen, files = self.seen, [self._store.path, *(path for path, _ in self._other_files)]
        home_inode = stamp_of(self._home)[:1]
        layout = (home_inode, seen.folders, seen.links, [os.path.realpath(f) for f in files])
        if self._events and self._events.is_alive and layout == self._watched_layout:
            return False
        paths = [*(self._home / name for name in FOLDERS), *map(Path, seen.links)]
        callbacks = dict.fromkeys(paths, self._on_library_event)
        self._stop_events()
        self._events = FileEvents(callbacks | dict.fromkeys(files, self._on_file_event))
        self._watched_layout = layout
        return True

    def _stop_events(self) -> None:
        if self._events:
            self._events.close()
        self._events = None
