"""A robot on a hand-driven clock, for the tests of programs that use one."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from mochiface.bodies.body import Display, Gestures, ModeAware, Speaker
from mochiface.controls import Controls
from mochiface.core.model.effects import Missing, Outcome, Play, Traced
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import Event
from mochiface.core.model.frames import Frame
from mochiface.core.model.rules import number
from mochiface.core.model.sounds import Take
from mochiface.packs.events import make_event
from mochiface.packs.home import home_folder
from mochiface.packs.sounds import load_samples
from mochiface.robot import Bodies, named_body
from mochiface.runtime.catalog import BROWSER
from mochiface.runtime.engine import Engine, open_home
from mochiface.runtime.warnings import Warnings, log

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect

__all__ = ["Simulation"]

FRAMES_PER_SECOND = 30
_SECONDS = number(0, 400 * 86400)


class Simulation(Controls):
    """A `Robot` whose time moves only in `advance`. It starts no thread and opens no device.

    `log` holds the trace and `now_ms` the time. Body objects are driven in step, and callbacks
    run before the call that caused them returns. The time of day is unknown until a `clock`
    event gives it.
    """

    def __init__(self, mode: str | None = None, body: Bodies = (), seed: int = 0) -> None:
        home = home_folder()
        settings, packs, mode = open_home(home, mode, Warnings())
        engine = Engine(packs, settings, mode, seed)
        super().__init__(engine, self._deliver)
        self.log: list[dict[str, Any]] = []
        self.now_ms = 0
        self._seconds = 0.0
        self._closed = False
        self._shown: Frame | None = None

        wanted = list(body) if isinstance(body, list | tuple) else [body]
        if any(isinstance(each, str) and each != BROWSER for each in wanted):
            raise MochifaceError("A Simulation opens no device. Give it a body object.")
        self._bodies = [named_body(each, settings, home)[1] for each in wanted if each != BROWSER]
        self._displays = [each for each in self._bodies if isinstance(each, Display)]
        self._speaker = next((each for each in self._bodies if isinstance(each, Speaker)), None)
        engine.character.face.smooth = any(getattr(d, "smooth", False) for d in self._displays)
        for each in self._bodies:
            each.open(self._post)
        self._wear()

    def advance(self, seconds: float) -> None:
        """Runs 30 frames for each second. Frames in which nothing is due cost nothing."""
        _SECONDS.check("seconds", seconds)
        self._seconds += seconds
        end_ms = round(self._seconds * 1000)
        engine, face = self._engine, self._engine.character.face
        # Plain comparisons, as this runs for every frame and min() and max() are slow.
        while not self._closed:
            due_ms = engine.due_ms
            if self._displays and face.due_ms < due_ms:
                due_ms = face.due_ms
            if due_ms <= self.now_ms:
                due_ms = self.now_ms + 1
            frame_ms = -(-due_ms * FRAMES_PER_SECOND // 1000) * 1000 // FRAMES_PER_SECOND
            if frame_ms > end_ms:
                break
            self.now_ms = frame_ms
            if frame_ms >= engine.due_ms:
                self._step()
            if self._displays:
                self._show()
        if self.now_ms < end_ms:
            self.now_ms = end_ms
        if self.now_ms >= engine.due_ms and not self._closed:
            self._step()

    def wait(self, seconds: float | None = None) -> None:
        """Advances by `seconds`, or until there is nothing more to say."""
        if seconds is None:
            self._wait_until(lambda: not self._engine.character.has_more_to_say)
        else:
            self.advance(seconds)

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            for body in self._bodies:
                body.close()

    def _post(self, event: str, /, **fields: Any) -> None:
        self._engine.post(make_event(self._engine.packs, event, fields))

    def _deliver(self, event: Event) -> Outcome:
        if self._closed:
            raise MochifaceError("The robot has been closed.")
        self._engine.post(event)
        for effect in self._step():
            if isinstance(effect, Outcome) and effect.event is event:
                return effect
        raise AssertionError("A step gives an outcome for every event.")

    def _frame(self) -> Frame:
        return self._engine.character.frame(self.now_ms)

    def _wait_until(self, ready: Callable[[], bool]) -> None:
        while not (self._closed or ready()):
            self.advance(1 / FRAMES_PER_SECOND)

    def _step(self) -> "list[Effect]":
        effects = list(self._engine.step(self.now_ms))
        for effect in effects:
            if isinstance(effect, Traced):
                self._trace(effect.record)
            elif isinstance(effect, Play):
                if self._speaker and isinstance(effect.what, Take):
                    self._speaker.play(load_samples(effect.what), effect.volume, lambda _: True)
            elif isinstance(effect, Missing):
                log.warning("%s", effect)
        if self._callbacks:
            for effect in effects:
                for call in self._callbacks.calls(effect):
                    call()
        return effects

    def _trace(self, record: dict[str, Any]) -> None:
        self.log.append(record)
        if record["kind"] == "mode":
            self._wear()
        elif record["kind"] == "gesture":
            for body in self._bodies:
                if isinstance(body, Gestures):
                    body.gesture(record["name"])

    def _wear(self) -> None:
        for body in self._bodies:
            if isinstance(body, ModeAware):
                body.wear(self._engine.character.context.mode)

    def _show(self) -> None:
        frame = self._engine.character.frame(self.now_ms)
        if frame is not self._shown:
            self._shown = frame
            for display in self._displays:
                display.show(frame)
