"""The one place where a running robot's settings are read and changed."""

import hashlib
import json
import threading
import time
from collections.abc import Callable, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from mochiface.core.model.errors import MochifaceError
from mochiface.runtime.periodic import PeriodicTask
from mochiface.runtime.settings import (
    FILE_NAME,
    Settings,
    apply_changes,
    by_dotted_name,
    check_savable,
    read_values,
    save_settings,
    settings_from,
)
from mochiface.runtime.warnings import Warnings, log

Subscriber = Callable[[Settings, Settings], None]

SAVE_GAP_SECONDS = 0.5
RETRY_SECONDS = 5.0
_NOT_INHERITED = ("name", "mode", "volume", "mute", "bodies", "mcp", "home_assistant", "xiaozhi")


class SettingsStore:
    """`current` is the last good settings.toml, with this robot's unsaved changes on top.

    Changes are given by dotted name, as in `{"llm.model": "small"}`, and None restores a default.
    They are saved if `remembers` is set. Every method may be called from any thread.
    """

    def __init__(self, home: Path, warnings: Warnings) -> None:
        self.path = home / FILE_NAME
        self.remembers = False
        self._warnings = warnings
        self._in_file = read_values(self.path)
        self._unsaved: dict[str, Any] = {}
        self._to_save: dict[str, Any] = {}
        self.current = self._published = settings_from(self._in_file)
        self._subscribers: list[Subscriber] = []
        self._parent: SettingsStore | None = None
        self._inherited: dict[str, Any] = {}
        self._save_failed = False
        self._next_save = 0.0
        # `_lock` is never held while waiting for the disk or a subscriber.
        self._lock = threading.Lock()
        self._file_lock = threading.RLock()
        self._publish_lock = threading.RLock()
        self._publisher = PeriodicTask("settings", self.publish)
        self._saver = PeriodicTask("saver", self._save_when_due)

    def start(self) -> None:
        self._publisher.start()
        self._saver.start()

    def close(self) -> None:
        """Saves what is still waiting to be saved."""
        if parent := self._parent:
            parent._subscribers = [each for each in parent._subscribers if each != self._inherit]
        self._publisher.close()
        self._saver.close()
        self.flush()

    def inherit(self, parent: "SettingsStore") -> None:
        """From now on, what this store's file leaves out is as another robot has it."""
        self._parent = parent
        parent.subscribe(self._inherit)
        self._inherit()

    def subscribe(self, subscriber: Subscriber) -> None:
        """Calls `subscriber(old, new)` soon after a change. Quick changes may come as one.

        Calls come one at a time and never on the loop's thread, so they may take a moment.
        """
        self._subscribers.append(subscriber)

    def change(self, changes: Mapping[str, Any], *, save: bool | None = None) -> None:
        """Changes `current` at once, and waits for nothing. `save` overrules `remembers`.

        A bad value raises a `MochifaceError`, and nothing is changed.
        """
        check_savable(changes)
        with self._lock:
            unsaved = _followed_by(self._unsaved, changes)
            self.current, self._unsaved = self._settings_with(unsaved), unsaved
            if self.remembers if save is None else save:
                self._to_save = _followed_by(self._to_save, changes)
                self._saver.poke()
        self._publisher.poke()

    def save(self, changes: Mapping[str, Any]) -> None:
        """Like `change`, but returns once the file and the subscribers have the changes.

        If they cannot be saved, it raises a `MochifaceError`, and nothing is changed.
        """
        with self._file_lock:
            save_settings(self.path.parent, changes)
            with self._lock:
                self._forget(*changes)
            self._read_file()
        self.publish()

    def version(self) -> str:
        """Changes whenever a saved value does. One that is waiting to be saved counts already."""
        with self._file_lock, self._lock:
            apply_changes(values := deepcopy(self._in_file), self._to_save)
        text = json.dumps(by_dotted_name(values), sort_keys=True, default=str)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def reload(self) -> None:
        """Takes up edits of the file. A broken file gives a warning, and changes nothing."""
        self._read_file()
        self.publish()

    def publish(self) -> None:
        """Brings the subscribers up to date now, on this thread."""
        with self._publish_lock:
            old, new = self._published, self.current
            self._published = new
            for subscriber in self._subscribers if new != old else ():
                try:
                    subscriber(old, new)
                except Exception:
                    log.exception("A part of the robot could not follow a change of settings.")

    def _inherit(self, *_: Settings) -> None:
        assert self._parent
        with self._parent._lock:
            values = self._parent._values_with(self._parent._unsaved)
        with self._lock:
            self._inherited = {name: values[name] for name in values if name not in _NOT_INHERITED}
            self.current = self._settings_with(self._unsaved)
        self._publisher.poke()

    def _values_with(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        values = deepcopy(self._inherited | self._in_file)
        apply_changes(values, deepcopy(changes))
        return values

    def _settings_with(self, changes: Mapping[str, Any]) -> Settings:
        return settings_from(self._values_with(changes))

    def _forget(self, *keys: str) -> None:
        for key in keys:
            self._unsaved.pop(key, None)
            self._to_save.pop(key, None)

    def _read_file(self, just_saved: Mapping[str, Any] = {}) -> None:
        with self._file_lock:
            try:
                values = read_values(self.path)
            except MochifaceError as error:
                self._warnings.warn("settings", str(error))
                return
            with self._lock:
                self._take_up(values, just_saved)
            self._warnings.clear("settings")

    def _take_up(self, values: dict[str, Any], just_saved: Mapping[str, Any]) -> None:
        """An edit of the file beats an unsaved change, unless that is about to be saved."""
        before, self._in_file = self._in_file, values
        for key, value in list(self._unsaved.items()):
            if key in just_saved:
                if value == just_saved[key]:
                    self._forget(key)
            elif _value_at(before, key) != _value_at(values, key) and (
                self._save_failed or key not in self._to_save
            ):
                self._forget(key)
        try:
            self.current = self._settings_with(self._unsaved)
        except MochifaceError:  # Each is good alone, but they clash. The file wins.
            self._forget(*self._unsaved)
            self.current = settings_from(values)

    def _save_when_due(self) -> float | None:
        if time.monotonic() >= self._next_save and (self._to_save or self._save_failed):
            self.flush()
            gap = RETRY_SECONDS if self._save_failed else SAVE_GAP_SECONDS
            self._next_save = time.monotonic() + gap
        return self._next_save - time.monotonic() if self._to_save or self._save_failed else None

    def flush(self) -> None:
        """Saves now what is waiting to be saved. A failure gives a warning, and is tried again."""
        with self._file_lock:
            if self._save_failed:
                self._read_file()  # Whoever mended the file may have set the same thing in it.
            with self._lock:
                changes, self._to_save = self._to_save, {}
            try:
                if changes:
                    save_settings(self.path.parent, changes)
                    self._read_file(just_saved=changes)
            except MochifaceError as error:
                with self._lock:
                    self._to_save = _followed_by(changes, self._to_save)
                self._save_failed = True
                self._warnings.warn("saving", f"A change is not saved yet. {error}")
            else:
                self._save_failed = False
                self._warnings.clear("saving")
        self._publisher.poke()


def _followed_by(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> dict[str, Any]:
    """Both sets of changes in their order, which matters when one is a whole section."""
    return {key: value for key, value in earlier.items() if key not in later} | dict(later)


def _value_at(values: Any, key: str) -> Any:
    for name in key.split("."):
        values = values.get(name) if isinstance(values, dict) else None
    return values
