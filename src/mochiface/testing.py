"""A robot on a hand-driven clock, for the tests of programs that use one."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mochiface.audio.wav import SAMPLE_RATE
from mochiface.bodies.body import Body, Camera, Display, Head
from mochiface.callbacks import Callbacks
from mochiface.controls import Controls
from mochiface.core.model.effects import Missing, Outcome, Play, Speak, Traced
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import LISTENING
from mochiface.core.model.frames import Frame
from mochiface.core.model.rules import number
from mochiface.core.model.sounds import Take
from mochiface.packs.events import make_event
from mochiface.packs.home import home_folder
from mochiface.packs.sounds import load_samples
from mochiface.robot import Bodies, named_body
from mochiface.runtime.body_runner import CHECK_SECONDS
from mochiface.runtime.catalog import BROWSER
from mochiface.runtime.engine import Engine, open_home
from mochiface.runtime.head.simulated import SimulatedHeads
from mochiface.runtime.manual_loop import ManualLoop
from mochiface.runtime.warnings import Warnings, log
from mochiface.voice.reply import sentences_of

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect
    from mochiface.runtime.sight.sight import Sight
    from mochiface.runtime.sight.simulated import SimulatedCamera

__all__ = ["Simulation"]

_SECONDS = number(0, 400 * 86400)


class Simulation(Controls):
    """A `Robot` whose time moves only in `advance`. It opens no device.

    `log` holds the trace and `now_ms` the time. Body objects are driven in step, and callbacks
    run before the call that caused them returns. The time of day is unknown until a `clock`
    event gives it. `heard` is what a body recorded when the robot last began to listen.
    A body that watches gives ten pictures for each second.
    """

    _loop: ManualLoop

    def __init__(
        self,
        mode: str | None = None,
        body: Bodies = (),
        seed: int = 0,
        *,
        home: str | Path | None = None,
    ) -> None:
        self._home = home_folder(home)
        self._settings, packs, mode = open_home(self._home, mode, Warnings())
        loop = ManualLoop(Engine(packs, self._settings, mode, seed), self._on_step)
        super().__init__(loop, Callbacks(loop.deliver))
        self.log: list[dict[str, Any]] = []
        self.heard = b""
        self._bodies: list[Body] = []
        self._abilities: dict[str, list[Any]] = {}
        self._heads = SimulatedHeads(loop)
        self._has_head = False
        self._seed = seed
        self._sight: Sight | None = None
        self._cameras: dict[int, SimulatedCamera] = {}
        self._checked_ms = 0
        for each in body if isinstance(body, list | tuple) else [body]:
            if each != BROWSER:
                self.attach(each)

    @property
    def now_ms(self) -> int:
        return self._loop.now_ms

    def attach(self, body: object) -> None:
        if isinstance(body, str):
            raise MochifaceError("A Simulation opens no device. Give it a body object.")
        _, added = named_body(body, self._settings, self._home)
        added.open(self._post)
        if isinstance(added, Camera):
            self._cameras[id(added)] = self._watching(added)
        self._set_bodies([*self._bodies, added])
        if wear := getattr(added, "wear", None):
            wear(self._loop.snapshot().mode)
        if isinstance(added, Head):
            self._heads.add(added)

    def detach(self, body: Body) -> None:
        if not any(each is body for each in self._bodies):
            raise MochifaceError(f"That {type(body).__name__} body is not attached.")
        self._set_bodies([each for each in self._bodies if each is not body])
        self._close_body(body)

    def advance(self, seconds: float) -> None:
        """Runs 30 frames for each second. Frames in which nothing is due cost nothing."""
        if not _SECONDS.allows(seconds):
            _SECONDS.check("seconds", seconds)
        while (
            until_check := (self._checked_ms - self._loop.now_ms) / 1000 + CHECK_SECONDS
        ) <= seconds:
            if self._loop.is_closed or not self._abilities.get("check"):
                break
            self._loop.advance(max(until_check, 0))
            seconds -= max(until_check, 0)
            self._checked_ms = self.now_ms
            for check in self._abilities["check"]:
                check()
        self._loop.advance(seconds)

    def wait(self, seconds: float | None = None) -> None:
        """Advances by `seconds`, or until there is nothing more to say."""
        if seconds is None:
            self._loop.wait_until(lambda: not self._loop.snapshot().has_more_to_say)
        else:
            self.advance(seconds)

    def close(self) -> None:
        if not self._loop.is_closed:
            self._loop.is_closed = True
            for body in self._bodies:
                self._close_body(body)

    def _watching(self, camera: Camera) -> "SimulatedCamera":
        from mochiface.runtime.sight.sight import Sight
        from mochiface.runtime.sight.simulated import SimulatedCamera

        self._sight = self._sight or Sight(
            self._post, lambda: self._loop.now_ms, self._seed, lambda: None
        )
        return SimulatedCamera(camera, self._sight)

    def _close_body(self, body: Body) -> None:
        self._heads.remove(body)
        if camera := self._cameras.pop(id(body), None):
            camera.close()
        body.close()

    def _on_frame(self) -> None:
        for camera in self._cameras.values():
            camera.step()
        if self._has_head:
            self._heads.step()

    def _set_bodies(self, bodies: list[Body]) -> None:
        self._bodies = bodies
        self._abilities = {
            name: [getattr(body, name) for body in bodies if callable(getattr(body, name, None))]
            for name in ("show", "play", "talk", "record", "gesture", "wear", "follow", "check")
        }
        displays = [each for each in bodies if isinstance(each, Display)]
        smooth = any(getattr(each, "smooth", False) for each in displays)
        shows = self._abilities["show"]
        viewer = shows[0] if len(shows) == 1 else self._show
        self._loop.watch(viewer if displays else None, smooth)
        self._has_head = any(isinstance(each, Head) for each in bodies)
        self._loop.on_frame = self._on_frame if self._has_head or self._cameras else None

    def _post(self, event: str, /, **fields: Any) -> None:
        self._loop.post(make_event(self._loop.engine.packs, event, fields))

    def _show(self, frame: Frame) -> None:
        for show in self._abilities["show"]:
            show(frame)

    def _on_step(self, effects: Sequence["Effect"]) -> None:
        for effect in effects:
            if self._has_head:
                self._heads.on_effect(effect)
            if isinstance(effect, Outcome):
                for follow in self._abilities.get("follow", ()):
                    follow(effect)
                continue
            if isinstance(effect, Traced):
                self.log.append(effect.record)
            elif isinstance(effect, Missing):
                log.warning("%s", effect)
            if self._bodies:
                self._drive_bodies(effect)
        if self._callbacks:
            for effect in effects:
                for call in self._callbacks.calls(effect):
                    call()

    def _drive_bodies(self, effect: "Effect") -> None:
        if isinstance(effect, Play):
            if isinstance(effect.what, Take):
                for play in self._abilities["play"][:1]:
                    play(load_samples(effect.what), effect.volume, lambda _: True)
            else:
                self._speak(effect.what.text)
        elif isinstance(effect, Speak) and not effect.wordless:
            self._speak(effect.text, getattr(effect.event, "samples", None))
        elif isinstance(effect, Traced):
            kind, name = effect.record["kind"], effect.record["name"]
            if kind == "mode":
                self._call_all("wear", self._loop.snapshot().mode)
            elif kind == "gesture":
                self._call_all("gesture", name)
            elif (kind, name) == ("state", LISTENING):
                self._record()

    def _call_all(self, ability: str, argument: object) -> None:
        for method in self._abilities[ability]:
            method(argument)

    def _speak(self, text: str, samples: bytes | None = None) -> None:
        settings = self._loop.snapshot().settings
        parts = [samples] if samples else [sentence.text for sentence in sentences_of(text)]
        for say in () if settings["mute"] else self._abilities["play" if samples else "talk"][:1]:
            for part in parts:
                say(part, settings["volume"], lambda _: True)

    def _record(self) -> None:
        """Takes up to `listening_seconds` of sound, in no simulated time."""
        most_bytes: int = 2 * round(
            SAMPLE_RATE * self._loop.snapshot().settings["listening_seconds"]
        )
        heard = bytearray()

        def hear(samples: bytes) -> bool:
            heard.extend(samples)
            return len(heard) < most_bytes

        for record in self._abilities["record"][:1]:
            record(hear)
            self.heard = bytes(heard[:most_bytes])
