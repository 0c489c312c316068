"""Keeps one body going on its own thread, so that a slow or lost one troubles no other."""

import math
import queue
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack

from mochiface.bodies.body import Body, Display, Follower, Gestures, HealthChecked, ModeAware, Post
from mochiface.core.model.effects import Outcome
from mochiface.core.model.frames import Frame
from mochiface.core.model.modes import Mode
from mochiface.runtime.warnings import Warnings

FIRST_RETRY_SECONDS = 0.5
LAST_RETRY_SECONDS = 15.0
CHECK_SECONDS = 2.0
STEADY_SECONDS = 5.0
_MOST_OUTCOMES_WAITING = 1000
_SLIPS = (ArithmeticError, AssertionError, AttributeError, LookupError, NameError, TypeError)


class BodyRunner:
    """`lost` is true from a failure until the body works again. `on_change` hears of both.

    A body that fails again within `STEADY_SECONDS` of coming back has to work for that long before
    it counts as back, so a loose wire is one loss and not hundreds.

    Each of `while_open` gives a context that lasts from each opening until just before the closing.
    """

    def __init__(
        self, body: Body, name: str, post: Post, warnings: Warnings, on_change: Callable[[], None]
    ) -> None:
        self.body, self.name = body, name
        self.lost = False
        self.is_open = False
        self.while_open: list[Callable[[], AbstractContextManager[None]]] = []
        self._post, self._warnings, self._on_change = post, warnings, on_change
        self._news = threading.Event()
        self._closing = threading.Event()
        self._frame: Frame | None = None
        self._mode: Mode | None = None
        self._gestures: deque[str] = deque(maxlen=2)
        self._follow = body.follow if isinstance(body, Follower) else None
        self._outcomes: queue.SimpleQueue[Outcome | None] = queue.SimpleQueue()
        self._is_restarting = False
        self._failure: Exception | None = None
        self._retry_seconds = FIRST_RETRY_SECONDS
        self._came_back_at = -math.inf
        self._is_unsteady = False
        self._thread = threading.Thread(target=self._run, name=f"mochiface {name}", daemon=True)

    def start(self) -> None:
        self._thread.start()
        if self._follow:
            name = f"{self._thread.name} follower"
            threading.Thread(target=self._pass_on_outcomes, name=name, daemon=True).start()

    def show(self, frame: Frame) -> None:
        self._frame = frame
        self._news.set()

    def set_mode(self, mode: Mode) -> None:
        self._mode = mode
        self._news.set()

    def gesture(self, name: str) -> None:
        self._gestures.append(name)
        self._news.set()

    def follow(self, outcome: Outcome) -> None:
        if self._follow and self._outcomes.qsize() < _MOST_OUTCOMES_WAITING:
            self._outcomes.put(outcome)

    def restart(self, failure: Exception | None = None) -> None:
        """Has the body closed and opened again. With a `failure`, it counts as lost meanwhile."""
        if self.is_open:
            self.is_open, self._is_restarting, self._failure = False, True, failure
            self._news.set()

    def stop(self) -> None:
        self._closing.set()
        self._outcomes.put(None)
        self._news.set()

    def join(self) -> None:
        """Waits for the body to be closed, but not for ever: its bus may have hung."""
        if self._thread.is_alive() and self._thread is not threading.current_thread():
            self._thread.join(timeout=8)
        if self.lost:
            self._warnings.clear(self._subject)

    def _pass_on_outcomes(self) -> None:
        assert self._follow
        while outcome := self._outcomes.get():
            try:
                self._follow(outcome)
            except Exception as error:
                self.restart(error)

    def _run(self) -> None:
        while not self._closing.is_set():
            try:
                try:
                    self.body.open(self._post)
                    self._gestures.clear()
                    self._is_restarting, self.is_open = False, True
                    with ExitStack() as stack:
                        for context in self.while_open:
                            stack.enter_context(context())
                        self._serve()
                finally:
                    self.is_open = False
                    self._close_body()
            except Exception as error:
                if not self.lost:
                    self._is_unsteady = time.monotonic() - self._came_back_at < STEADY_SECONDS
                cause = _cause(error)
                self._set_lost(f"The {self.name} body is not working: {cause}. Trying again.")
                self._closing.wait(self._retry_seconds)
                self._retry_seconds = min(2 * self._retry_seconds, LAST_RETRY_SECONDS)

    def _close_body(self) -> None:
        try:
            self.body.close()
        except Exception as error:
            # A device that has gone cannot be blanked, and its loss is what is worth reporting.
            if self._closing.is_set() and not self.lost:
                self._warnings.warn(self._subject, f"The {self.name} body did not close: {error}")

    def _serve(self) -> None:
        body = self.body
        show = body.show if isinstance(body, Display) else None
        wear = body.wear if isinstance(body, ModeAware) else None
        gesture = body.gesture if isinstance(body, Gestures) else None
        check = body.check if isinstance(body, HealthChecked) else None
        shown = known_mode = None
        check_at = time.monotonic() + CHECK_SECONDS
        back_at = time.monotonic() + (STEADY_SECONDS if self._is_unsteady else 0)
        while True:
            self._news.clear()
            if self._is_restarting and self._failure:
                raise self._failure
            if self._closing.is_set() or self._is_restarting:
                return
            if wear and (mode := self._mode) and mode is not known_mode:
                wear(known_mode := mode)
            if show and (frame := self._frame) and frame is not shown:
                show(shown := frame)
            while gesture and self._gestures:
                gesture(self._gestures.popleft())
            if check and time.monotonic() >= check_at:
                check()
                check_at = time.monotonic() + CHECK_SECONDS
            if self.lost and time.monotonic() >= back_at:
                self._retry_seconds, self._came_back_at = FIRST_RETRY_SECONDS, time.monotonic()
                self._set_lost()
            self._news.wait(CHECK_SECONDS if check or self.lost else None)

    @property
    def _subject(self) -> str:
        return f"body {id(self)}"

    def _set_lost(self, *why: str) -> None:
        self.lost = bool(why)
        self._warnings.warn(self._subject, *why)
        self._on_change()


def _cause(error: Exception) -> str:
    """A device's complaint speaks for itself. A slip in a body's code needs its kind and place."""
    text = str(error).rstrip(".")
    if not isinstance(error, _SLIPS):
        return text or type(error).__name__
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}({text}) at line {place.lineno} of {place.filename}"
