"""A loop whose time moves only when it is told to. It starts no thread."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from mochiface.core.model.effects import Outcome
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import Event
from mochiface.core.model.frames import Frame
from mochiface.runtime.engine import Engine
from mochiface.runtime.snapshot import Snapshot, snapshot_of

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect

FRAMES_PER_SECOND = 30


class ManualLoop:
    """A `Stepper` that hands each step's effects to `on_step`, and each new frame to `viewer`.

    `on_frame` is called for every frame, changed or not.
    """

    def __init__(self, engine: Engine, on_step: Callable[[Sequence["Effect"]], None]) -> None:
        self.engine = engine
        self.viewer: Callable[[Frame], None] | None = None
        self.on_frame: Callable[[], None] | None = None
        self.now_ms = 0
        self.is_closed = False
        self._on_step = on_step
        self._seconds = 0.0
        self._shown: Frame | None = None

    def watch(self, viewer: Callable[[Frame], None] | None, smooth: bool) -> None:
        """Replaces the viewer. The next frame is sent to it, changed or not."""
        face = self.engine.character.face
        self.viewer, self._shown, face.smooth, face.due_ms = viewer, None, smooth, 0

    def advance(self, seconds: float) -> None:
        self._seconds += seconds
        end_ms = round(self._seconds * 1000)
        engine, face = self.engine, self.engine.character.face
        # Plain comparisons, as this runs for every frame and min() and max() are slow.
        while self.now_ms < end_ms and not self.is_closed:
            due_ms = engine.due_ms
            if self.viewer and face.due_ms < due_ms:
                due_ms = face.due_ms
            if due_ms <= self.now_ms or self.on_frame:
                due_ms = self.now_ms + 1
            if due_ms > end_ms:
                break
            frame_ms = (due_ms * FRAMES_PER_SECOND + 999) // 1000 * 1000 // FRAMES_PER_SECOND
            if frame_ms > end_ms:
                break
            self.now_ms = frame_ms
            if frame_ms >= engine.due_ms:
                self._step()
            if self.viewer and (frame := face.frame(self.now_ms)) is not self._shown:
                self._shown = frame
                self.viewer(frame)
            if self.on_frame:
                self.on_frame()
        if self.now_ms < end_ms:
            self.now_ms = end_ms
        if self.now_ms >= engine.due_ms and not self.is_closed:
            self._step()

    def post(self, event: Event) -> None:
        self.engine.post(event)

    def deliver(self, event: Event) -> Outcome:
        if self.is_closed:
            raise MochifaceError("The robot has been closed.")
        engine = self.engine
        engine.post(event)
        effects = engine.step(self.now_ms)
        self._on_step(effects)
        for effect in effects:
            if isinstance(effect, Outcome) and effect.event is event:
                return effect
        raise AssertionError("A step gives an outcome for every event.")

    def wait_until(self, ready: Callable[[], bool]) -> None:
        while not (self.is_closed or ready()):
            self.advance(1 / FRAMES_PER_SECOND)

    def snapshot(self) -> Snapshot:
        return snapshot_of(self.engine.character, self.engine.packs, self.now_ms)

    def frame(self) -> Frame:
        return self.engine.character.frame(self.now_ms)

    def _step(self) -> None:
        self._on_step(self.engine.step(self.now_ms))
