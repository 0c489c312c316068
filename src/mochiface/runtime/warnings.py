"""Warnings: things that are wrong but do not stop the robot."""

import logging
import threading
from collections.abc import Callable

from mochiface.problems import as_problem

log = logging.getLogger("mochiface")


class Warnings:
    """Each warning is logged once, and stands until its subject is cleared. Thread-safe."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._texts: dict[str, tuple[str, ...]] = {}
        self.on_change: Callable[[], None] = lambda: None

    def warn(self, subject: str, *texts: str) -> None:
        """Replaces all that was said about `subject`."""
        with self._lock:
            old = self._texts.get(subject, ())
            self._texts[subject] = texts
        for text in texts:
            if text not in old:
                log.warning("%s", text)
        if texts != old:
            self.on_change()

    def clear(self, subject: str) -> None:
        self.warn(subject)

    def clear_about(self, kind: str) -> None:
        """Clears each subject whose warning is about that kind of model, such as "voice"."""
        with self._lock:
            standing = [(subject, texts[0]) for subject, texts in self._texts.items() if texts[:1]]
        for subject, text in standing:
            problem = as_problem(text)
            if problem.values.get("kind") == kind or str(problem.field).startswith(f"{kind}."):
                self.clear(subject)

    def current(self) -> list[str]:
        with self._lock:
            return [text for texts in self._texts.values() for text in texts]
