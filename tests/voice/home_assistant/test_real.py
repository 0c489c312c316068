"""Runs `real/scenario.py` against Home Assistant itself, in a network namespace of their own.

Both sides announce themselves and look for others, and nothing of that may reach a real network.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

# Home Assistant wants an address and a default route. Both ends of this link stay inside.
NETWORK = """
ip link set lo up
ip link add name house0 type veth peer name house1
ip address add 192.168.77.2/24 dev house0
ip link set house1 up
ip link set house0 up
ip route add default via 192.168.77.1
exec "$@"
"""


@pytest.fixture
def namespace(program):
    program("ip")
    unshare = [program("unshare"), "--net", *["--map-root-user"] * (os.getuid() != 0)]
    command = [*unshare, "sh", "-ec", NETWORK, "sh"]
    if (trial := subprocess.run([*command, "true"], capture_output=True, text=True)).returncode:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"a network namespace cannot be made: {trial.stderr}")
    return command


@pytest.mark.timeout(2400)
def test_with_home_assistant_itself(program, request, tmp_path):
    python = Path(program("home-assistant-python")).resolve()
    namespace = request.getfixturevalue("namespace")
    # Home Assistant decides when a question ends, so it has to be given real speech.
    question = tmp_path / "question.pcm"
    question.write_bytes(request.getfixturevalue("spoken")("Please turn on the lamp for me."))
    scenario = Path(__file__).parent / "real" / "scenario.py"
    options = ["-x", "-p", "no:cacheprovider", f"--basetemp={tmp_path / 'inner'}", "--timeout=1200"]
    inner = subprocess.Popen(
        [*namespace, sys.executable, "-m", "pytest", scenario, *options],
        env=os.environ | {"HOME_ASSISTANT_PYTHON": str(python), "QUESTION": str(question)},
        cwd=request.config.rootpath,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )
    try:
        output, _ = inner.communicate()
    finally:
        with suppress(ProcessLookupError):
            os.killpg(inner.pid, signal.SIGKILL)
    assert inner.returncode == 0, output
    assert " skipped" not in output
