"""A running robot without its voice and server: the loop, bodies, settings and periodic tasks."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mochiface.async_loop import AsyncLoop
from mochiface.bodies.body import Body
from mochiface.core.model.effects import Outcome, Traced
from mochiface.core.model.events import Event
from mochiface.disk import clear_leftovers
from mochiface.packs.events import make_event
from mochiface.packs.library import LoadedPacks
from mochiface.runtime.attached_bodies import AttachedBodies
from mochiface.runtime.clock import Clock
from mochiface.runtime.engine import Engine, open_home
from mochiface.runtime.home_scan import scan_home
from mochiface.runtime.home_watcher import HomeWatcher
from mochiface.runtime.loop import Loop
from mochiface.runtime.periodic import PeriodicTask
from mochiface.runtime.playback import Playback
from mochiface.runtime.scripts import Recorder
from mochiface.runtime.settings import Settings
from mochiface.runtime.settings_link import SettingsLink
from mochiface.runtime.settings_store import SettingsStore
from mochiface.runtime.shared_library import SharedLibrary
from mochiface.runtime.snapshot import Snapshot
from mochiface.runtime.warnings import Warnings, log
from mochiface.runtime.weather import Weather

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect


class Runtime:
    """Nothing runs until `start`. `tasks` is an asyncio loop, which robots may share.

    One with a `parent` keeps only its own choices, timers and memory in `home`. It has the parent's
    library, weather and other settings, and `library_home` is the parent's folder.
    """

    def __init__(
        self,
        home: Path,
        mode: str | None,
        seed: int | None,
        tasks: AsyncLoop | None = None,
        parent: "Runtime | None" = None,
    ) -> None:
        self.home, self.parent = home, parent
        self.library_home: Path = parent.home if parent else home
        clear_leftovers(home)
        self.warnings = Warnings()
        self.settings_store = store = SettingsStore(home, self.warnings)
        seed = secrets.randbelow(1_000_000) if seed is None else seed
        self.watcher: HomeWatcher
        if parent:
            store.inherit(parent.settings_store)
            engine = Engine(parent.watcher.packs, store.current, store.current.mode, seed)
            self.loop = Loop(engine, self.warnings)
            self.watcher = SharedLibrary(parent.watcher, store, self.loop, self.warnings)
        else:
            seen = scan_home(home)
            settings, packs, first_mode = open_home(home, mode, self.warnings)
            self.loop = Loop(Engine(packs, settings, first_mode, seed), self.warnings)
            self.watcher = HomeWatcher(home, store, seen, self.loop, self.warnings)
        self.settings_store.change({"mode": mode} if mode else {}, save=False)
        link = SettingsLink(self.settings_store, self.loop, self.warnings)
        self.watcher.on_files.append(link.library_changed)
        self.clock = Clock(self.post)
        self.weather: Weather = parent.weather if parent else self._own_weather()
        self._closers = ExitStack()
        self.tasks = tasks or self._closers.enter_context(closing(AsyncLoop()))
        self.bodies = AttachedBodies(self.loop, self.settings_store, self.post, self.warnings)
        self.playback = Playback(self.loop, self.tasks, self.bodies, self.warnings)
        self._overflow_logged = (0, -60_000)

    @property
    def packs(self) -> LoadedPacks:
        return self.loop.engine.packs

    @property
    def settings(self) -> Settings:
        return self.settings_store.current

    def snapshot(self) -> Snapshot:
        return self.loop.snapshot()

    def event(self, name: object, fields: dict[str, Any]) -> Event:
        return make_event(self.packs, name, fields)

    def post(self, event: str, /, **fields: Any) -> None:
        self.loop.post(self.event(event, fields))

    async def send(self, event: Event) -> Outcome:
        """Sends an event from an asyncio loop, and waits until it has been handled."""
        return await asyncio.wrap_future(self.loop.send(event))

    def record(self, path: Path) -> None:
        recorder = Recorder(path, self.loop.engine.character, self.loop.engine.seed)
        self._closers.callback(recorder.close)
        self.loop.engine.on_post = recorder.record

    def start(self, bodies: Sequence[tuple[str, Body]]) -> None:
        closers = self._closers
        closers.callback(self.bodies.close)
        closers.callback(self.playback.close)
        closers.callback(self.settings_store.close)
        closers.callback(self.loop.close)
        self.loop.subscribe(self._log_overflow)
        self.watcher.on_files.append(self.bodies.send_mode)
        self.loop.start()
        self.settings_store.start()
        self.bodies.attach(*bodies)

        for task in (PeriodicTask("clock", self.clock.check), self.watcher):
            closers.callback(task.close)
            task.start()
        if not self.parent:
            closers.callback(self.weather.task.close)
            self.weather.task.start()

    def on_close(self, call: Callable[[], None]) -> None:
        self._closers.callback(call)

    def close(self) -> None:
        self._closers.close()

    def _own_weather(self) -> Weather:
        weather = Weather(lambda: self.settings, self.post, self.warnings)
        self.loop.subscribe(weather.on_effect)
        self.settings_store.subscribe(weather.on_settings)
        return weather

    def _log_overflow(self, effect: "Effect") -> None:
        if not (isinstance(effect, Traced) and effect.record["kind"] == "ignored"):
            return
        dropped, now_ms = self.loop.engine.character.inbox.dropped, effect.record["at_ms"]
        logged, logged_ms = self._overflow_logged
        if dropped > logged and now_ms - logged_ms >= 10_000:
            self._overflow_logged = (dropped, now_ms)
            log.warning("Events are arriving too fast. %d have been dropped so far.", dropped)
