"""Keeps the character's mode and settings equal to the store's.

The character learns everything from events, so that a recording replays exactly. A change in the
store is therefore sent to it as an event, and anyone else's event becomes a change in the store.
"""

import threading
from typing import TYPE_CHECKING, Any

from mochiface.core.model.effects import Outcome
from mochiface.core.model.events import Event
from mochiface.core.model.library import DEFAULT_MODE
from mochiface.core.model.settings import SETTINGS
from mochiface.packs.names import unknown
from mochiface.runtime.engine import with_names_spelled_out
from mochiface.runtime.loop import Loop
from mochiface.runtime.settings import Settings
from mochiface.runtime.settings_store import SettingsStore
from mochiface.runtime.warnings import Warnings

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect


class SettingsLink:
    """A mode or theme that is chosen but missing is held back, and sent as soon as it is there."""

    def __init__(self, store: SettingsStore, loop: Loop, warnings: Warnings) -> None:
        self._store, self._loop, self._warnings = store, loop, warnings
        now = loop.snapshot()
        # What the character will have once it has handled the events in `_sent`.
        self._expected: dict[str, Any] = {**now.settings, "mode": now.mode.name}
        self._sent: dict[Event, str] = {}
        # The loop's thread takes `_lock`, so no other holds it while calling the loop.
        self._lock = threading.Lock()
        self._send_lock = threading.Lock()
        loop.subscribe(self._on_effect)
        store.subscribe(self._settings_changed)

    def library_changed(self) -> None:
        """Call when modes or themes may have come or gone."""
        modes = self._loop.snapshot().packs.library.modes
        with self._lock:
            mode = self._expected.get("mode", DEFAULT_MODE)
            if mode not in modes:
                self._expected["mode"] = DEFAULT_MODE  # The character falls back by itself.
        if mode not in modes:
            self._warnings.warn("mode", f"The mode {mode!r} has gone. Using {DEFAULT_MODE}.")
        self._send_differences()

    def _settings_changed(self, old: Settings, new: Settings) -> None:
        packs = self._loop.snapshot().packs
        before, after = (_values(with_names_spelled_out(each, packs)) for each in (old, new))
        library = packs.library
        for kind, known in (("mode", library.modes), ("theme", library.themes)):
            if (name := after[kind]) and name != before[kind] and name not in known:
                self._warnings.warn(kind, f"{self._store.path}: {unknown(kind, name, known)}")
        self._send_differences()

    def _send_differences(self) -> None:
        with self._send_lock:
            packs = self._loop.snapshot().packs
            library, events = packs.library, []
            with self._lock:
                wanted = _values(with_names_spelled_out(self._store.current, packs))
                for kind, known in (("mode", library.modes), ("theme", library.themes)):
                    if wanted[kind] and wanted[kind] not in known:
                        del wanted[kind]
                for name, value in wanted.items():
                    if name not in self._expected or self._expected[name] != value:
                        events.append(_event_for(name, value))
                        self._expected[name], self._sent[events[-1]] = value, name
            for event in events:
                self._loop.post(event)
            for kind in wanted.keys() & {"mode", "theme"}:
                self._warnings.clear(kind)

    def _on_effect(self, effect: "Effect") -> None:
        if not isinstance(effect, Outcome) or effect.event.name not in ("mode", "settings"):
            return
        event = effect.event
        with self._lock:
            if name := self._sent.pop(event, None):
                if effect.accepted or name in self._sent.values():
                    return
                if effect.reason == "the inbox is full":
                    self._sent[event] = name
                    self._loop.post(event)  # This thread has the loop already.
                else:
                    self._expected.pop(name, None)
            elif effect.accepted:
                fields = {"mode": event.fields["name"]} if event.name == "mode" else event.fields
                # An event of ours that is still in the queue will overwrite this one.
                names = (fields.keys() & {"mode", *SETTINGS}) - set(self._sent.values())
                self._store.change({name: fields[name] for name in fields if name in names})
                now = _values(self._store.current)
                for name in names:
                    self._expected[name] = now[name] if fields[name] is None else fields[name]


def _values(settings: Settings) -> dict[str, Any]:
    return settings.character | {"mode": settings.mode}


def _event_for(name: str, value: Any) -> Event:
    return Event("mode", {"name": value}) if name == "mode" else Event("settings", {name: value})
