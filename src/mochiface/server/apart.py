"""Runs one heavy job in a process of its own, which gives all its memory back when it ends.

Decoders and exports would otherwise stay in the robot for good, and make its face stutter.
`multiprocessing` will not do: its child runs the user's main script again.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from mochiface.core.model.errors import MochifaceError

P = ParamSpec("P")
T = TypeVar("T")

_AT_ONCE = threading.Semaphore(2)
_NICENESS = 5


def run_apart(job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Waits for a module's function. Its `MochifaceError` or `OSError` is raised here."""
    command = [sys.executable, "-P", "-m", __name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    pipe = subprocess.PIPE
    with _AT_ONCE, subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment) as child:
        atexit.register(child.kill)
        try:
            answer = child.communicate(pickle.dumps((job, args, kwargs)))[0]
        finally:
            atexit.unregister(child.kill)
    if child.returncode:
        raise MochifaceError("The work stopped before it was done, perhaps for lack of memory.")
    outcome: tuple[T, Exception | None] = pickle.loads(answer)
    if outcome[1]:
        raise outcome[1]
    return outcome[0]


def _work() -> None:
    # Whatever a library prints must not land in the answer.
    with os.fdopen(os.dup(1), "wb") as answer:
        os.dup2(2, 1)
        if hasattr(os, "nice"):
            os.nice(_NICENESS)
        job, args, kwargs = pickle.load(sys.stdin.buffer)
        try:
            outcome: tuple[object, Exception | None] = job(*args, **kwargs), None
        except (MochifaceError, OSError) as error:
            outcome = None, error
        pickle.dump(outcome, answer)


if __name__ == "__main__":
    _work()
