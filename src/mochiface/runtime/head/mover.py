"""Calls one body's `move`, on a thread of its own, so that no screen holds the head up."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mochiface.bodies.body import Head

from .shared_aim import SharedAim
from .smoothing import CENTRE, STEP_SECONDS, Smoother


class Mover:
    """It keeps the head's position from one opening of the body to the next."""

    def __init__(self, head: Head, aim: SharedAim, on_failure: Callable[[Exception], None]) -> None:
        self._head, self._aim, self._on_failure = head, aim, on_failure
        self._smoother = Smoother()
        self._news = threading.Event()
        self._is_stopping = False

    @contextmanager
    def moving(self) -> Iterator[None]:
        """Moves the head while the body is open, and at the end takes it back to the centre."""
        self._is_stopping = False
        thread = threading.Thread(target=self._run, name="mochiface head", daemon=True)
        with self._aim.following(self._news.set):
            thread.start()
            try:
                yield
            finally:
                self._is_stopping = True
                self._news.set()
                thread.join()

    def _run(self) -> None:
        smoother = self._smoother
        try:
            self._head.move(*smoother.position)
            while True:
                time.sleep(STEP_SECONDS)
                self._news.clear()
                is_stopping = self._is_stopping
                target, is_busy = (CENTRE, False) if is_stopping else self._aim.target()
                if smoother.step(target):
                    self._head.move(*smoother.position)
                elif is_stopping:
                    return
                elif not is_busy:
                    self._news.wait()
        except Exception as error:
            smoother.halt()
            self._on_failure(error)
