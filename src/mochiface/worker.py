"""Runs heavy jobs in a process of their own, which gives all its memory back when it ends.

Models, decoders and exports would otherwise stay in the robot for good, and make its face stutter.
A damaged file can also crash their libraries. `multiprocessing` will not do: its child runs the
user's main script again.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from typing import ParamSpec, TypeVar

from mochiface.core.model.errors import MochifaceError

P = ParamSpec("P")
T = TypeVar("T")

_AT_ONCE = threading.Semaphore(2)
_KILLED = -9  # SIGKILL, which is how Linux frees memory when it has none left.


class WorkerProcess:
    """A process that runs one job after another until it is closed.

    Any thread may `close` it, which also ends the job in hand. A `quiet` one prints nothing.
    """

    def __init__(
        self, nice: int = 5, environment: Mapping[str, str] = {}, quiet: bool = False
    ) -> None:
        search_path = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        self._lock = threading.RLock()
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(nice)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else None,
            env={**os.environ, **search_path, **environment},
        )
        atexit.register(self._child.kill)

    @property
    def is_alive(self) -> bool:
        return self._child.poll() is None

    def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Waits for a module's function. It fails with an `OSError` or a `MochifaceError`."""
        jobs, answers = self._child.stdin, self._child.stdout
        assert jobs
        assert answers
        with self._lock:
            try:
                jobs.write(pickle.dumps((job, args, kwargs)))
                jobs.flush()
                outcome: tuple[T, Exception | None] = pickle.load(answers)
            except (OSError, EOFError, ValueError, pickle.UnpicklingError):
                with suppress(subprocess.TimeoutExpired):
                    self._child.wait(1)
                code = self._child.returncode
                self.close()
                why = "perhaps for lack of memory" if code == _KILLED else "since it crashed"
                raise MochifaceError(f"The work stopped before it was done, {why}.") from None
        if outcome[1]:
            raise outcome[1]
        return outcome[0]

    def close(self) -> None:
        atexit.unregister(self._child.kill)
        self._child.kill()
        # Leaving the block closes the pipes, and collects the process.
        with self._lock, suppress(OSError), self._child:
            pass


def run_in_worker(job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """As `WorkerProcess.run`, in a process for this job alone. Any thread may call it."""
    with _AT_ONCE, closing(WorkerProcess()) as worker:
        return worker.run(job, *args, **kwargs)


def _leave_with(parent: int) -> None:
    """A robot that is killed outright cannot close this process, which may be deep in a job."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _work(nice: int) -> None:
    # Ctrl-C reaches the whole group, and the robot decides what becomes of its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(nice)
    threading.Thread(target=_leave_with, args=(os.getppid(),), daemon=True).start()
    # Whatever a library prints must not land among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    while True:
        job, args, kwargs = pickle.load(sys.stdin.buffer)
        try:
            outcome: tuple[object, Exception | None] = job(*args, **kwargs), None
        except (MochifaceError, OSError) as error:
            outcome = None, error
        except Exception as error:
            traceback.print_exc()
            cause = f"{type(error).__name__}: {str(error)[:300]}".rstrip(".: ")
            outcome = None, MochifaceError(f"The work failed with {cause}.")
        pickle.dump(outcome, answers)
        answers.flush()
        _return_memory()


def _return_memory() -> None:
    """glibc keeps what a job took, which for a model comes to a hundred megabytes."""
    if sys.platform == "linux":
        import ctypes

        with suppress(OSError, AttributeError):
            ctypes.CDLL(None).malloc_trim(0)


if __name__ == "__main__":
    # Each of these means that the robot has stopped, or is stopping.
    with suppress(EOFError, BrokenPipeError):
        _work(int(sys.argv[1]))
    # A library's own threads would hold up an ordinary exit.
    os._exit(0)
