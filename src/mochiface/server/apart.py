"""Runs heavy jobs in a process of their own, which gives all its memory back when it ends.

Decoders, palettes and exports would otherwise stay in the robot for good, and make its face
stutter. `multiprocessing` will not do: its child runs the user's main script again.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from typing import ParamSpec, TypeVar

from mochiface.core.model.errors import MochifaceError

P = ParamSpec("P")
T = TypeVar("T")

_AT_ONCE = threading.Semaphore(2)
_NICENESS = 5


class Apart:
    """A process that runs one job after another until it is closed. Use it from one thread."""

    def __init__(self) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        atexit.register(self._child.kill)

    @property
    def is_alive(self) -> bool:
        return self._child.poll() is None

    def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Waits for a module's function. Its `MochifaceError` or `OSError` is raised here."""
        jobs, answers = self._child.stdin, self._child.stdout
        assert jobs
        assert answers
        try:
            jobs.write(pickle.dumps((job, args, kwargs)))
            jobs.flush()
            outcome: tuple[T, Exception | None] = pickle.load(answers)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            message = "The work stopped before it was done, perhaps for lack of memory."
            raise MochifaceError(message) from None
        if outcome[1]:
            raise outcome[1]
        return outcome[0]

    def close(self) -> None:
        atexit.unregister(self._child.kill)
        # Leaving the block closes the pipes, and collects the process.
        with suppress(OSError), self._child:
            self._child.kill()


def run_apart(job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """As `Apart.run`, in a process for this job alone. Any thread may call it."""
    with _AT_ONCE, closing(Apart()) as apart:
        return apart.run(job, *args, **kwargs)


def _leave_with(parent: int) -> None:
    """A robot that is killed outright cannot close this process, which may be deep in a job."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _work() -> None:
    threading.Thread(target=_leave_with, args=(os.getppid(),), daemon=True).start()
    # Whatever a library prints must not land among the answers.
    with os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)
        if hasattr(os, "nice"):
            os.nice(_NICENESS)
        while True:
            job, args, kwargs = pickle.load(sys.stdin.buffer)
            try:
                outcome: tuple[object, Exception | None] = job(*args, **kwargs), None
            except (MochifaceError, OSError) as error:
                outcome = None, error
            pickle.dump(outcome, answers)
            answers.flush()


if __name__ == "__main__":
    # Each of these means that the robot has stopped, or is stopping.
    with suppress(KeyboardInterrupt, EOFError, BrokenPipeError):
        _work()
