"""The bodies that a running robot has, and which of them plays, talks and records."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from mochiface.async_loop import CLOSED
from mochiface.bodies.body import Body, Camera, Display, Head, Microphone, Post, Speaker, Talker
from mochiface.bodies.microphone import SystemMicrophone
from mochiface.bodies.speaker import SystemSpeaker
from mochiface.core.model.effects import Outcome, Traced
from mochiface.core.model.errors import MochifaceError
from mochiface.runtime.body_runner import BodyRunner
from mochiface.runtime.loop import Loop
from mochiface.runtime.settings_store import SettingsStore
from mochiface.runtime.warnings import Warnings

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect
    from mochiface.runtime.head.shared_aim import SharedAim
    from mochiface.runtime.sight.sight import Sight

NO_BODY = "no body"


class AttachedBodies:
    """Any thread may use it.

    Set `is_reachable` when there is a server, and `guest_speaker` to take over the sound.
    """

    def __init__(self, loop: Loop, store: SettingsStore, post: Post, warnings: Warnings) -> None:
        self.runners: tuple[BodyRunner, ...] = ()
        self.is_reachable = False
        self.guest_speaker: Speaker | None = None
        self._loop, self._store, self._post, self._warnings = loop, store, post, warnings
        self._system_speaker = SystemSpeaker(store.current.speaker.device)
        self._system_microphone = SystemMicrophone(lambda: store.current.hearing.device)
        self._lock = threading.RLock()
        self._is_stranded = self._is_closed = False
        self._head_aim: SharedAim | None = None
        self._sight: Sight | None = None
        self.on_camera_change: Callable[[], None] = lambda: None
        self.before_detach: Callable[[Body], None] = lambda _: None
        loop.subscribe(self._on_effect)

    def attach(self, *bodies: tuple[str, Body]) -> None:
        """Takes bodies with their names, and returns at once. Each is opened on its own thread."""
        with self._lock:
            if self._is_closed:
                raise MochifaceError(CLOSED)
            for name, body in bodies:
                if self.is_attached(body):
                    raise MochifaceError(f"That {name} body is attached already.")
                runner = BodyRunner(body, name, self._post, self._warnings, self._review)
                self.runners += (runner,)
                runner.set_mode(self._loop.snapshot().mode)
                if isinstance(body, Display):
                    self._loop.watch(runner.show, smooth=getattr(body, "smooth", False))
                if isinstance(body, Head):
                    from mochiface.runtime.head.mover import Mover

                    runner.while_open.append(Mover(body, self.head_aim(), runner.restart).moving)
                if isinstance(body, Camera):
                    from mochiface.runtime.sight.watcher import Watcher

                    watcher = Watcher(body, self.sight(), self._warnings, runner.restart)
                    runner.while_open.append(watcher.watching)
                runner.start()
            self._review()

    def detach(self, body: str | Body) -> None:
        """Closes a body, or the newest of that name, and waits for that."""
        with self._lock:
            found = [each for each in self.runners if each.body is body or each.name == body]
            if not found:
                name = body if isinstance(body, str) else type(body).__name__
                raise MochifaceError(f"That {name} body is not attached.")
            self.runners = tuple(each for each in self.runners if each is not found[-1])
        self._loop.unwatch(found[-1].show)
        self.before_detach(found[-1].body)
        found[-1].stop()
        found[-1].join()
        self._review()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        self._system_speaker.close()
        for runner in self.runners:
            runner.stop()
        for runner in self.runners:
            runner.join()

    def speaker(self) -> Speaker | None:
        """A page that has asked to be the speaker, else a body that is one, else this machine."""
        own = None if self._store.current.speaker.device == "none" else self._system_speaker
        return self.guest_speaker or cast(Speaker | None, self._first("play", own))

    def talker(self) -> Talker | None:
        """The body that says words in its own voice, unless a page has taken over the sound."""
        return None if self.guest_speaker else cast(Talker | None, self._first("talk", None))

    def microphone(self) -> Microphone | None:
        """A body that records, else this machine's microphone."""
        return cast(Microphone | None, self._first("record", self._system_microphone))

    def head_aim(self) -> "SharedAim":
        """Where heads should point. It is loaded for the first head, or page that draws one."""
        from mochiface.runtime.head.shared_aim import SharedAim

        with self._lock:
            self._head_aim = self._head_aim or SharedAim(self._loop)
            return self._head_aim

    @property
    def has_head(self) -> bool:
        """Whether an open body, or the robot drawn in a page, makes the head's movements."""
        return bool(self._head_aim and self._head_aim.is_followed)

    def sight(self) -> "Sight":
        """What the cameras see. It is loaded for the first camera."""
        from mochiface.runtime.sight.sight import Sight

        with self._lock:
            self._sight = self._sight or Sight(
                self._post,
                self._loop.now_ms,
                self._loop.engine.seed,
                lambda: self.on_camera_change(),
            )
            return self._sight

    @property
    def is_camera_open(self) -> bool:
        """Whether a body is watching, or a page or program is sending pictures."""
        return bool(self._sight and self._sight.is_camera_open)

    def is_attached(self, body: object) -> bool:
        return any(runner.body is body for runner in self.runners)

    def restart(self, body: object) -> None:
        """Closes and opens a body whose ability has failed on a thread other than its own."""
        for runner in self.runners:
            if runner.body is body:
                runner.restart()

    def send_mode(self) -> None:
        for runner in self.runners:
            runner.set_mode(self._loop.snapshot().mode)

    def _first(self, ability: str, otherwise: object) -> object:
        """None while that body is not open: its sound does not move to another device."""
        for runner in self.runners:
            if callable(getattr(runner.body, ability, None)):
                return runner.body if runner.is_open else None
        return otherwise

    def _on_effect(self, effect: "Effect") -> None:
        if isinstance(effect, Outcome):
            for runner in self.runners:
                runner.follow(effect)
        elif isinstance(effect, Traced) and effect.record["kind"] == "gesture":
            for runner in self.runners:
                runner.gesture(effect.record["name"])
        elif isinstance(effect, Traced) and effect.record["kind"] == "mode":
            self.send_mode()

    def _review(self) -> None:
        """Losing a body is a fault only when nothing else can show the face or reach the robot."""
        with self._lock:
            are_lost = bool(self.runners) and all(each.lost for each in self.runners)
            if (is_stranded := are_lost and not self.is_reachable) != self._is_stranded:
                self._is_stranded = is_stranded
                self._post("fault" if is_stranded else "recovered", name=NO_BODY)
