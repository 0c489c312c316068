import os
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
