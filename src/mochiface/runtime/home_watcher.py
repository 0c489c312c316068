"""Keeps a running character in step with the home folder, in both directions."""

import os
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mochiface.bodies.body import Post
from mochiface.core.model.effects import Outcome
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.library import DEFAULT_MODE
from mochiface.packs.library import SPECS, LoadedPacks, load_packs
from mochiface.runtime.loop import Loop
from mochiface.runtime.settings import FILE_NAME, Settings, load_settings, save_settings
from mochiface.runtime.warnings import Warnings

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect

_FOLDERS = ("sounds", *(f"{kind}s" for kind in SPECS))
_POLL_SECONDS = 1.0

Survey = dict[str, tuple[int, int]]


def survey(home: Path) -> Survey:
    """When each file that matters last changed. Polling works on every file system and editor."""
    paths = [str(home / FILE_NAME)]
    for folder in _FOLDERS:
        for parent, children, files in os.walk(home / folder, followlinks=True):
            if len(Path(parent).relative_to(home).parts) >= 3:
                children.clear()
            children[:] = [child for child in children if not child.startswith(".")]
            paths += [f"{parent}/{file}" for file in files if not file.startswith(".")]
    found = {}
    for path in paths:
        try:
            status = Path(path).stat()
        except OSError:
            continue
        found[path] = (status.st_mtime_ns, status.st_size)
    return found


class HomeWatcher:
    """`settings` is the last good version of that file, and `packs` of the others.

    `dress` may lay something unsaved over each packs before the robot takes it up.
    `on_settings` hear the old and the new after an edit, and `on_files` hear of a new library.
    While `lock` is held, no edit is taken up and no choice is saved. A mode or theme that is chosen
    and is not there is worn as soon as it is, unless another has been chosen by then.
    """

    def __init__(
        self,
        home: Path,
        settings: Settings,
        seen: Survey,
        loop: Loop,
        post: Post,
        warnings: Warnings,
    ) -> None:
        self.settings, self.packs = settings, loop.engine.packs
        self.dress: Callable[[LoadedPacks], LoadedPacks] = lambda packs: packs
        self.on_settings: list[Callable[[Settings, Settings], None]] = []
        self.on_files: list[Callable[[], None]] = []
        self._home, self._seen = home, seen
        self._loop, self._post, self._warnings = loop, post, warnings
        self.lock = threading.RLock()
        self._starters = settings.starter_sounds
        self._awaited: dict[str, str] = {}
        loop.subscribe(self._on_effect)

    def expect(self, kind: str, name: str | None) -> bool:
        """Keeps watch for a chosen "mode" or "theme" if it is not there, and says if it does."""
        if name and name not in self.packs.entries[kind]:
            self._awaited[kind] = name
            return True
        return False

    def check(self) -> float:
        """Takes up whatever has been edited. A broken edit leaves the last good version on."""
        with self.lock:
            before, self._seen = self._seen, survey(self._home)
            changed = {path for path, _ in before.items() ^ self._seen.items()}
            settings = self.settings
            if str(self._home / FILE_NAME) in changed:
                changed.remove(str(self._home / FILE_NAME))
                try:
                    settings = load_settings(self._home)
                    self._warnings.clear("settings")
                except MochifaceError as error:
                    self._warnings.warn("settings", str(error))
            if changed or settings.starter_sounds != self._starters:
                self._starters = settings.starter_sounds
                self._reload()
            self._adopt(settings)
        return _POLL_SECONDS

    def remember(self, changes: Mapping[str, Any]) -> None:
        """Saves choices that the character has already taken up."""
        with self.lock:
            self.check()
            saved = self.settings.character | {"mode": self.settings.mode}
            if changes.items() <= saved.items():
                return
            try:
                self.settings = save_settings(self._home, changes)
            except MochifaceError as error:
                self._warnings.warn("saving", f"The change was not saved. {error}")
            else:
                self._warnings.clear("saving")

    def _reload(self) -> None:
        self.packs = load_packs(self._home, starters=self._starters, last=self.packs)
        self._warnings.warn("files", *self.packs.problems)
        worn = self._loop.engine.character.context.mode.name
        self._loop.reload(self.dress(self.packs))
        if self.expect("mode", worn):
            self._warnings.warn("mode", f"The mode {worn!r} has gone. Using {DEFAULT_MODE}.")
        for listener in self.on_files:
            listener()
        for kind, name in self._awaited.copy().items():
            if name in self.packs.entries[kind]:
                self._choose(kind, name)

    def _adopt(self, new: Settings) -> None:
        old, self.settings = self.settings, new
        if new == old:
            return
        for setting, value in new.character.items():
            if value != old.character[setting]:
                self._choose(setting, value)
        if new.mode != old.mode:
            self._stop_expecting("mode")
            if new.mode != self._loop.engine.character.context.mode.name:
                self._choose("mode", new.mode)
        for listener in self.on_settings:
            listener(old, new)

    def _choose(self, setting: str, value: Any) -> None:
        try:
            if setting == "mode":
                self._post("mode", name=value)
            else:
                self._post("settings", **{setting: value})
        except MochifaceError as error:
            # The file has been checked for all but the names of a mode and a theme.
            self.expect(setting, value)
            self._warnings.warn(setting, f"{self._home / FILE_NAME}: {error}")

    def _on_effect(self, effect: "Effect") -> None:
        if isinstance(effect, Outcome) and effect.accepted:
            if effect.event.name == "mode":
                self._stop_expecting("mode")
            elif "theme" in effect.event.fields:
                self._stop_expecting("theme")

    def _stop_expecting(self, kind: str) -> None:
        self._awaited.pop(kind, None)
        self._warnings.clear(kind)
