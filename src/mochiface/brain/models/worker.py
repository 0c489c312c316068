"""Runs a model in a process of its own.

Loading one would otherwise hold the interpreter's lock and freeze the face, and a damaged one can
crash its library. A process can also be given less of the processor, and returns all its memory.
"""

import ctypes
import importlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from mochiface.core.model.errors import MochifaceError

if TYPE_CHECKING:
    from mochiface.brain.feeds import Stop

_ENVIRONMENT = {
    "HF_HUB_OFFLINE": "1",
    # ONNX Runtime, which Piper runs on, would otherwise report its use to Microsoft.
    "ORT_DISABLE_TELEMETRY": "1",
    # Threads that spin while they wait would take the core that the next stage needs.
    "OPENBLAS_NUM_THREADS": "1",
    "KMP_BLOCKTIME": "0",
    "GOMP_SPINCOUNT": "3000",
}


def thread_count(spare: int = 0) -> int:
    """One for each core but the `spare` ones, up to the four beyond which little is gained."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min((cores or 1) - spare, 4))


class Worker:
    """Calls `maker`, as "module.name" in this package, and then methods of what it made.

    The process ends on `close`, when `stop` is set, and when this one does.
    """

    def __init__(self, name: str, maker: str, *arguments: object, stop: "Stop", nice: int) -> None:
        self._name = name
        self._lock = threading.Lock()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(nice)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ENVIRONMENT,
        )
        stop.on(self._process.kill)
        try:
            self.call(maker, *arguments)
        except MochifaceError:
            self.close()
            raise

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(self, method: str, *arguments: object, unless: "Stop | None" = None) -> Any:
        """One call at a time. One that is stopped while it waits its turn gives None."""
        process = self._process
        assert process.stdin
        assert process.stdout
        with self._lock:
            if unless and unless.is_set():
                return None
            try:
                pickle.dump((method, arguments), process.stdin)
                process.stdin.flush()
                problem, result = pickle.load(process.stdout)
            except (OSError, EOFError, ValueError, pickle.UnpicklingError):
                process.kill()
                process.wait()
                problem, result = "It stopped. It may be damaged, or memory may have run out.", None
        if problem:
            raise MochifaceError(f"A model failed. {self._name}: {problem}")
        return result

    def close(self) -> None:
        self._process.kill()
        with self._lock, suppress(OSError):
            self._process.__exit__(None, None, None)


def _serve(nice: int) -> None:
    # Ctrl-C reaches the whole group, and the robot decides what becomes of its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(nice)
    # Libraries print, so the answers get a descriptor of their own.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    made = None
    while True:
        method, arguments = pickle.load(sys.stdin.buffer)
        problem = result = None
        try:
            if made is None:
                module, _, name = method.partition(".")
                made = getattr(importlib.import_module(f"{__package__}.{module}"), name)(*arguments)
            else:
                result = getattr(made, method)(*arguments)
        except MochifaceError as error:
            problem = str(error)
        except Exception as error:
            problem = f"{type(error).__name__}: {str(error)[:300]}"
        pickle.dump((problem, result), answers)
        answers.flush()
        _return_memory()


def _return_memory() -> None:
    """glibc keeps what loading or a long sentence took, which comes to a hundred megabytes."""
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            ctypes.CDLL(None).malloc_trim(0)


if __name__ == "__main__":
    try:
        _serve(int(sys.argv[1]))
    finally:
        # The libraries' own threads would hold up an ordinary exit.
        os._exit(0)
