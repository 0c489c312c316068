"""The one thread that owns the character. It sleeps until something is next due."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Protocol, TypeVar

from mochiface.async_loop import CLOSED
from mochiface.core.model.effects import Outcome
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import Event
from mochiface.core.model.frames import Frame
from mochiface.core.model.numbers import NEVER
from mochiface.packs.library import LoadedPacks
from mochiface.runtime.engine import Engine
from mochiface.runtime.snapshot import Snapshot, snapshot_of
from mochiface.runtime.warnings import Warnings, log

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect

T = TypeVar("T")
Listener = Callable[["Effect"], None]
Viewer = Callable[[Frame], None]

FRAME_MS = 33
CRASH = "crash"  # The fault that stands for an exception in the core.
CRASH_FAULT_MS = 2000


class Stepper(Protocol):
    """What steps a character: a `Loop`, or a `ManualLoop`."""

    engine: Engine

    def post(self, event: Event) -> None: ...

    def deliver(self, event: Event) -> Outcome: ...

    def wait_until(self, ready: Callable[[], bool]) -> None: ...

    def snapshot(self) -> Snapshot: ...

    def frame(self) -> Frame: ...


class Loop:
    """Every method may be called from any thread.

    Listeners and viewers are called on the loop's thread, so they only hand things over.
    """

    def __init__(self, engine: Engine, warnings: Warnings) -> None:
        self.engine = engine
        self._warnings = warnings
        self._recover_ms = NEVER
        self._lock = threading.RLock()
        self._wake = threading.Condition(self._lock)
        self._stepped = threading.Condition(self._lock)
        self._listeners: list[Listener] = []
        self._viewers: dict[Viewer, bool] = {}
        self._awaited: dict[Event, Future[Outcome]] = {}
        self._shown: Frame | None = None
        self._step_ms = -1
        self._frame_ms = -FRAME_MS
        self._closed = False
        self._began = time.monotonic()
        self._thread = threading.Thread(target=self._run, name="mochiface loop", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._wake.notify()
            self._stepped.notify_all()
            self._fail_awaited(MochifaceError(CLOSED))
        if self._thread.is_alive():
            self._thread.join()

    def now_ms(self) -> int:
        return int((time.monotonic() - self._began) * 1000)

    def post(self, event: Event) -> None:
        """Queues an event and returns at once. After `close` it does nothing."""
        with self._lock:
            if not self._closed:
                self.engine.post(event)
                self._wake.notify()

    def send(self, event: Event) -> Future[Outcome]:
        """Queues an event, and gives what becomes of it."""
        future: Future[Outcome] = Future()
        future.set_running_or_notify_cancel()
        with self._lock:
            if self._closed:
                raise MochifaceError(CLOSED)
            self._awaited[event] = future
            self.post(event)
        return future

    def deliver(self, event: Event) -> Outcome:
        """Sends an event, and waits until it has been handled."""
        return self.without_lock(self.send(event).result)

    def without_lock(self, wait: Callable[[], T]) -> T:
        """Calls a function that waits for the loop, even if this thread holds the loop's lock.

        A signal handler can be in that place, as it runs in the middle of any other method.
        """
        if not self._holds_lock():
            return wait()
        with ThreadPoolExecutor(1) as other_thread:
            result = other_thread.submit(wait)
            while not result.done():
                self._stepped.wait(FRAME_MS / 1000)
        return result.result()

    def reload(self, packs: LoadedPacks) -> None:
        with self._lock:
            self.engine.reload(packs, max(self.now_ms(), self._step_ms))
            self._wake.notify()

    def wait_until(self, ready: Callable[[], bool], seconds: float | None = None) -> None:
        """Returns when `ready`, asked between steps, holds, or on `close`."""
        with self._lock:
            self._stepped.wait_for(lambda: self._closed or ready(), seconds)

    def wait_until_handled(self) -> None:
        """Returns when no event is left in the queue."""
        self.wait_until(lambda: self.engine.due_ms > 0)

    def snapshot(self) -> Snapshot:
        with self._lock:
            return snapshot_of(self.engine.character, self.engine.packs, self.now_ms())

    def frame(self) -> Frame:
        with self._lock:
            return self.engine.character.frame(self.now_ms())

    def subscribe(self, listener: Listener) -> None:
        with self._lock:
            self._listeners.append(listener)

    def watch(self, viewer: Viewer, smooth: bool = False) -> None:
        """Sends the current frame, then each changed one. With no viewer, none is composed."""
        with self._lock:
            self._viewers[viewer] = smooth
            self._viewers_changed()
            viewer(self.frame())

    def unwatch(self, viewer: Viewer) -> None:
        with self._lock:
            self._viewers.pop(viewer, None)
            self._viewers_changed()

    def _holds_lock(self) -> bool:
        try:
            self._stepped.notify(0)
        except RuntimeError:
            return False
        return True

    def _viewers_changed(self) -> None:
        face = self.engine.character.face
        face.smooth, face.due_ms, self._shown = any(self._viewers.values()), 0, None
        self._wake.notify()

    def _run(self) -> None:
        while True:
            # The lock is let go on every turn, even when the next is already due.
            with self._lock:
                if self._closed:
                    return
                try:
                    self._work_or_wait(self.now_ms())
                except Exception as error:
                    self._crashed(error)

    def _work_or_wait(self, now_ms: int) -> None:
        if now_ms >= self._recover_ms:
            self._recover_ms = NEVER
            self.engine.post(Event("recovered", {"name": CRASH}))
        # One step a millisecond at most, so that a recording shows which events came together.
        step_ms = max(min(self.engine.due_ms, self._recover_ms), self._step_ms + 1)
        frame_ms = self._frame_due_ms()
        if now_ms >= step_ms:
            self._step(now_ms)
        if now_ms >= frame_ms:
            self._show(now_ms)
        elif now_ms < step_ms:
            self._wake.wait(min(step_ms - now_ms, frame_ms - now_ms, 3_600_000) / 1000)

    def _crashed(self, error: Exception) -> None:
        """A fault stops whatever the character was doing. If that does not help, it is replaced."""
        log.exception("The character failed.")
        problem = f"The character failed with a {type(error).__name__}. The log has the details."
        self._fail_awaited(MochifaceError(problem))
        self._warnings.warn(CRASH, problem)
        if self._recover_ms != NEVER:
            self._wake.wait_for(lambda: self._closed, CRASH_FAULT_MS / 4000)
            self.engine.replace_character(self.now_ms())
        self._recover_ms = self.now_ms() + CRASH_FAULT_MS
        self.engine.post(Event("fault", {"name": CRASH}))

    def _fail_awaited(self, error: MochifaceError) -> None:
        awaited, self._awaited = self._awaited, {}
        for future in awaited.values():
            future.set_exception(error)

    def _frame_due_ms(self) -> int:
        if not self._viewers:
            return NEVER
        face = self.engine.character.face
        # Someone who asked for a frame between two of ours may have moved the face on.
        due_ms = face.due_ms if face.last_frame is self._shown else 0
        return max(due_ms, self._frame_ms + FRAME_MS)

    def _step(self, now_ms: int) -> None:
        self._step_ms = now_ms
        for effect in self.engine.step(now_ms):
            for listener in self._listeners:
                _call(listener, effect)
            if isinstance(effect, Outcome) and effect.event in self._awaited:
                self._awaited.pop(effect.event).set_result(effect)
        self._stepped.notify_all()

    def _show(self, now_ms: int) -> None:
        # Counting from when the frame was due keeps a late wake-up from lowering the rate.
        self._frame_ms = max(self._frame_ms + FRAME_MS, now_ms - FRAME_MS // 3)
        frame = self.engine.character.frame(now_ms)
        if frame is not self._shown:
            self._shown = frame
            for viewer in self._viewers:
                _call(viewer, frame)


def _call(receiver: Callable[..., None], value: object) -> None:
    try:
        receiver(value)
    except Exception:
        log.exception("A part of the robot failed. The rest carries on.")
