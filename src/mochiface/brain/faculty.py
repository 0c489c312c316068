"""One thing that the brain can do, and how far it is from being able to do it."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mochiface.brain.feeds import Stop, reason_for
from mochiface.brain.models import store
from mochiface.brain.models.catalog import HEARING, LLM, VOICE, Model, find_model, size_text
from mochiface.brain.models.worker import Worker, thread_count
from mochiface.core.model.errors import MochifaceError

OFF, UNAVAILABLE, CONSENT, FAILED, READY = "off", "unavailable", "consent", "failed", "ready"
WAITING, DOWNLOADING, CONVERTING, LOADING = "waiting", "downloading", "converting", "loading"
BUSY = (WAITING, DOWNLOADING, CONVERTING, LOADING)

TITLES = {LLM: "language model", VOICE: "voice", HEARING: "hearing"}
_LIBRARIES = {LLM: "xllamacpp", VOICE: "piper", HEARING: "faster_whisper"}
_MAKERS = {LLM: "llama.Llama", VOICE: "piper.Piper", HEARING: "whisper.Whisper"}
# The sound that someone is waiting for comes before the words that follow it.
_NICENESS = {LLM: 4, VOICE: 0, HEARING: 0}
# llama.cpp's threads wait for each other at every step. On two cores one thread is as quick as
# two, and several times quicker as soon as anything else wants a core.
_SPARE_CORES = {LLM: 1, VOICE: 0, HEARING: 0}
_FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS = 2.0, 120.0


@dataclass(eq=False)
class Faculty:
    """`worker` runs its `model` once it is ready. One on a server has neither.

    While it `awaits_size`, the user is not yet to be asked about it.
    """

    kind: str
    name: str
    state: str
    model: Model | None = None
    worker: Worker | None = None
    problem: str = ""
    done_bytes: int = 0
    total_bytes: int | None = None
    memory_bytes: int = 0
    awaits_size: bool = False

    def __post_init__(self) -> None:
        self.stop = Stop()
        self._changed = threading.Condition()

    def status(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "name": self.name,
            "state": self.state,
            "problem": self.problem,
            "done_bytes": self.done_bytes,
            "total_bytes": self.total_bytes,
        }

    def wait(self, stop: Stop) -> None:
        """Waits out the seconds of loading, but not a download. Raises if it is not ready."""
        with self._changed:
            while self.state == LOADING and not (stop.is_set() or self.stop.is_set()):
                self._changed.wait(0.1)
        if self.state != READY:
            raise MochifaceError(self.excuse())

    def excuse(self) -> str:
        title = TITLES[self.kind]
        if self.state == CONSENT:
            size = f" of {size_text(self.total_bytes)}" if self.total_bytes else ""
            return (
                f"I have no {title} yet. It needs a download{size}: agree to it in the page, "
                f"or run mochiface with --yes, or set url under [{self.kind}] in settings.toml."
            )
        if self.state == OFF:
            return f"I have no {title}. It is turned off under [{self.kind}] in settings.toml."
        if self.state in BUSY and not self.problem:
            share = self.state == DOWNLOADING and self.total_bytes
            done = f" {self.done_bytes * 100 // share}% has been downloaded." if share else ""
            return f"My {title} is not ready yet.{done}"
        return self.problem

    def find_size(self, taken_bytes: int, changed: Callable[[], None]) -> None:
        """Asks the hub, so that the question names a size, and is not put if a yes is no use."""
        from mochiface.brain.models.download import size_of

        assert self.model
        try:
            size_bytes = size_of(self.model)
            self.memory_bytes = store.check_memory(self.model, taken_bytes, size_bytes)
            self.total_bytes = self.total_bytes or size_bytes
        except Exception as error:
            if self.state == CONSENT:
                self.state, self.problem, self.memory_bytes = FAILED, reason_for(error), 0
        self.awaits_size = False
        changed()

    def load(self, taken_bytes: int, changed: Callable[[], None]) -> None:
        """Gets the model and starts it. It keeps trying while only the network is at fault."""
        assert self.model
        model = self.model

        def become(state: str, problem: str = "") -> None:
            with self._changed:
                self.state, self.problem = state, problem
                self._changed.notify_all()
            changed()

        def progress(state: str, done_bytes: int, total_bytes: int) -> None:
            before = self.done_bytes
            if total_bytes:
                self.done_bytes, self.total_bytes = done_bytes, total_bytes
            step = max(total_bytes // 200, 1)
            if (state, "") != (self.state, self.problem) or before // step != done_bytes // step:
                become(state)

        try:
            file = store.ready_file(model) or self._fetch(model, taken_bytes, progress, become)
            self.memory_bytes = store.check_memory(model, taken_bytes)
            become(LOADING)
            self.worker = Worker(
                model.name,
                _MAKERS[self.kind],
                file,
                thread_count(_SPARE_CORES[self.kind]),
                stop=self.stop,
                nice=_NICENESS[self.kind],
            )
        except Exception as error:
            self.memory_bytes = 0
            become(FAILED, "" if self.stop.is_set() else reason_for(error))
        else:
            become(READY)

    def _fetch(
        self, model: Model, taken: int, progress: store.Progress, become: Callable[[str, str], None]
    ) -> Path:
        from mochiface.brain.models.download import Interrupted

        store.check_memory(model, taken)
        seconds = _FIRST_RETRY_SECONDS
        while True:
            try:
                return store.prepare(model, taken, progress, self.stop)
            except Interrupted as error:
                become(DOWNLOADING, f"My download has paused. {error} Trying again.")
                if self.stop.wait(seconds):
                    raise
                seconds = min(2 * seconds, _LAST_RETRY_SECONDS)

    def close(self) -> None:
        self.stop.set()
        if self.worker:
            self.worker.close()


def local_faculty(kind: str, name: str, home: Path, taken_bytes: int) -> Faculty:
    """Where a model for this machine stands. It reads only the disk."""
    if not all(find_spec(library) for library in (_LIBRARIES[kind], "psutil", "filelock")):
        problem = (
            f"I have no {TITLES[kind]}. Install the voice extra, "
            f"or set url under [{kind}] in settings.toml."
        )
        return Faculty(kind, name, UNAVAILABLE, problem=problem)
    try:
        model = find_model(kind, name, home)
        faculty = Faculty(kind, name, LOADING, model)
        faculty.memory_bytes = store.check_memory(model, taken_bytes)
        if not store.ready_file(model):
            faculty.state = CONSENT if store.needs_consent(model) else WAITING
            faculty.total_bytes = model.download_bytes
            faculty.awaits_size = faculty.state == CONSENT and not model.download_bytes
    except (MochifaceError, OSError) as error:
        return Faculty(kind, name, FAILED, problem=str(error))
    return faculty
