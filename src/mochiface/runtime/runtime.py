"""All that a running robot has apart from its server: the loop, bodies and periodic tasks."""

import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mochiface.bodies.body import Body, Display, Follower, Speaker
from mochiface.bodies.speaker import SystemSpeaker
from mochiface.core.model.effects import Outcome, Traced
from mochiface.core.model.events import Event
from mochiface.disk import clear_leftovers
from mochiface.packs.events import make_event
from mochiface.packs.library import LoadedPacks
from mochiface.runtime.body_runner import BodyRunner
from mochiface.runtime.brain_host import BrainHost
from mochiface.runtime.clock import Clock
from mochiface.runtime.engine import Engine, open_home
from mochiface.runtime.home_watcher import HomeWatcher, scan_home
from mochiface.runtime.loop import Loop
from mochiface.runtime.periodic import PeriodicTask
from mochiface.runtime.playback import Playback
from mochiface.runtime.questions import Questions
from mochiface.runtime.scripts import Recorder
from mochiface.runtime.settings import Settings
from mochiface.runtime.settings_link import SettingsLink
from mochiface.runtime.settings_store import SettingsStore
from mochiface.runtime.snapshot import Snapshot
from mochiface.runtime.speech import Speech, Talker
from mochiface.runtime.warnings import Warnings, log
from mochiface.runtime.weather import Weather

if TYPE_CHECKING:
    from mochiface.brain.brain import Brain
    from mochiface.core.model.effects import Effect

NO_BODY = "no body"


class Runtime:
    """Nothing runs until `start`.

    Set `reachable` when there is a server, and `guest_speaker` to take over the sound.
    """

    def __init__(self, home: Path, mode: str | None, seed: int | None) -> None:
        self.home = home
        clear_leftovers(home)
        self.warnings = Warnings()
        self.settings_store = SettingsStore(home, self.warnings)
        seen = scan_home(home)
        settings, packs, first_mode = open_home(home, mode, self.warnings)
        seed = secrets.randbelow(1_000_000) if seed is None else seed
        self.loop = Loop(Engine(packs, settings, first_mode, seed))
        self.character = self.loop.engine.character
        self.watcher = HomeWatcher(home, self.settings_store, seen, self.loop, self.warnings)
        self.settings_store.change({"mode": mode} if mode else {}, save=False)
        link = SettingsLink(self.settings_store, self.loop, self.warnings)
        self.watcher.on_files.append(link.library_changed)
        self.clock = Clock(self.post)
        self.weather = Weather(lambda: self.settings, self.post, self.warnings)
        self.loop.subscribe(self.weather.on_effect)
        self.settings_store.subscribe(self.weather.on_settings)
        self.runners: list[BodyRunner] = []
        self._followers: list[Follower] = []
        self.reachable = False
        self.guest_speaker: Speaker | None = None
        self.playback = Playback(self.speaker, self.post, self.warnings)
        self.questions = Questions(self.loop)
        self.brain: Brain | None = None
        self.brain_host = BrainHost(self)
        self._speech = Speech(self.loop.engine, self.playback, self.talker, self.post)
        self._revoice: PeriodicTask | None = None
        self._system_speaker = SystemSpeaker(settings.speaker.device)
        self._closers = ExitStack()
        self._faulted = False
        self._fault_lock = threading.Lock()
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

    def record(self, path: Path) -> None:
        recorder = Recorder(path, self.character, self.loop.engine.seed)
        self._closers.callback(recorder.close)
        self.loop.engine.on_post = recorder.record

    def add_brain(self, download: bool) -> None:
        """Call before `start`. It loads nothing until its own `start`."""
        from mochiface.brain.brain import Brain

        brain = Brain(self.brain_host, self.settings, self.home, download)
        self.brain = self._speech.brain = self.questions.brain = brain
        self.settings_store.subscribe(lambda _, new: brain.configure(new))

    def listen(self, on: bool) -> None:
        """Opens or closes the brain's microphone, as a choice of the user's."""
        assert self.brain
        self.brain.listen(on)
        self.settings_store.change({"hearing.listen": on})
        self.settings_store.flush()

    def start(self, bodies: Sequence[tuple[str, Body]]) -> None:
        closers = self._closers
        closers.callback(self._detach)
        closers.callback(self._system_speaker.close)
        closers.callback(self.playback.close)
        closers.callback(self._speech.close)
        if self.brain:
            # A mode can choose its voice, and changing voices is too slow for the loop's thread.
            self._revoice = PeriodicTask("voices", self.brain.configure)
            closers.callback(self.brain.close)
            closers.callback(self._revoice.close)
            self._revoice.start()
            self.loop.subscribe(self.brain.hear)
        closers.callback(self.settings_store.close)
        closers.callback(self.questions.close)
        closers.callback(self.loop.close)
        self.loop.subscribe(self.playback.hear)
        self.loop.subscribe(self._speech.hear)
        self.loop.subscribe(self._on_effect)
        self.watcher.on_files.append(self.send_mode_to_bodies)
        for name, body in bodies:
            runner = BodyRunner(body, name, self.post, self.warnings, self._review_bodies)
            self.runners.append(runner)
            runner.wear(self.character.context.mode)
            if isinstance(body, Follower):
                self._followers.append(body)
            if isinstance(body, Display):
                self.loop.watch(runner.show, smooth=getattr(body, "smooth", False))
        self.loop.start()
        self.settings_store.start()
        for runner in self.runners:
            runner.start()

        for task in (PeriodicTask("clock", self.clock.check), self.watcher, self.weather.task):
            closers.callback(task.close)
            task.start()

    def on_close(self, call: Callable[[], None]) -> None:
        self._closers.callback(call)

    def close(self) -> None:
        self._closers.close()

    def speaker(self) -> Speaker | None:
        """A page that has asked to be the speaker, else a body that is one, else this machine."""
        if self.guest_speaker:
            return self.guest_speaker
        for runner in self.runners:
            if isinstance(runner.body, Speaker):
                return runner.body if runner.is_open else None
        return None if self.settings.speaker.device == "none" else self._system_speaker

    def talker(self) -> Talker | None:
        """The body that says words in its own voice, unless a page has taken over the sound."""
        for runner in () if self.guest_speaker else self.runners:
            if isinstance(runner.body, Talker) and runner.is_open:
                return runner.body
        return None

    def _detach(self) -> None:
        for runner in self.runners:
            runner.stop()
        for runner in self.runners:
            runner.join()

    def _on_effect(self, effect: "Effect") -> None:
        if isinstance(effect, Outcome):
            for follower in self._followers:
                follower.follow(effect)
        if not isinstance(effect, Traced):
            return
        record = effect.record
        if record["kind"] == "gesture":
            for runner in self.runners:
                runner.gesture(record["name"])
        elif record["kind"] == "mode":
            self.send_mode_to_bodies()
        elif record["kind"] == "ignored":
            self._log_overflow(record["at_ms"])

    def send_mode_to_bodies(self) -> None:
        if self._revoice:
            self._revoice.poke()
        for runner in self.runners:
            runner.wear(self.character.context.mode)

    def _log_overflow(self, now_ms: int) -> None:
        dropped, (logged, logged_ms) = self.character.inbox.dropped, self._overflow_logged
        if dropped > logged and now_ms - logged_ms >= 10_000:
            self._overflow_logged = (dropped, now_ms)
            log.warning("Events are arriving too fast. %d have been dropped so far.", dropped)

    def _review_bodies(self) -> None:
        """Losing a body is a fault only when nothing else can show the face or reach the robot."""
        with self._fault_lock:
            stranded = not self.reachable and all(each.lost for each in self.runners)
            if stranded != self._faulted:
                self._faulted = stranded
                self.post("fault" if stranded else "recovered", name=NO_BODY)
