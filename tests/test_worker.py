import os
import subprocess
import sys
from contextlib import closing

import pytest

from mochiface import MochifaceError
from mochiface.paint.sizes import parse_size
from mochiface.worker import WorkerProcess


def test_a_job_runs_elsewhere_and_its_mistake_or_death_is_explained():
    with closing(WorkerProcess()) as worker:
        assert worker.run(os.getpid) != os.getpid()
        with pytest.raises(MochifaceError, match="WIDTHxHEIGHT"):
            worker.run(parse_size, "large")
        assert worker.run(print, "chatter", flush=True) is None
        with pytest.raises(MochifaceError, match="failed with ValueError: invalid literal"):
            worker.run(int, "seven")
        with pytest.raises(MochifaceError, match="stopped before it was done, since it crashed"):
            worker.run(os._exit, 1)
        assert not worker.is_alive


def test_a_job_ends_when_its_robot_is_killed():
    program = (
        "from mochiface.worker import run_in_worker;"
        "run_in_worker(exec, 'print(1, flush=True); import threading; threading.Event().wait(60)')"
    )
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE) as robot:
        assert robot.stderr.readline() == b"1\n"
        robot.kill()
        # The job holds this pipe open for as long as it lives.
        assert robot.communicate(timeout=30) == (None, b"")
