import os
import subprocess
import sys
from contextlib import closing

import pytest

from mochiface import MochifaceError
from mochiface.paint.sizes import parse_size
from mochiface.server.apart import Apart


def test_a_job_runs_elsewhere_and_its_mistake_or_death_is_explained():
    with closing(Apart()) as apart:
        assert apart.run(os.getpid) != os.getpid()
        with pytest.raises(MochifaceError, match="WIDTHxHEIGHT"):
            apart.run(parse_size, "large")
        assert apart.run(print, "chatter", flush=True) is None
        with pytest.raises(MochifaceError, match="stopped before it was done"):
            apart.run(os._exit, 1)
        assert not apart.is_alive


def test_a_job_ends_when_its_robot_is_killed():
    program = (
        "from mochiface.server.apart import run_apart;"
        "run_apart(exec, 'print(1, flush=True); import threading; threading.Event().wait(60)')"
    )
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE) as robot:
        assert robot.stderr.readline() == b"1\n"
        robot.kill()
        # The job holds this pipe open for as long as it lives.
        assert robot.communicate(timeout=30) == (None, b"")
