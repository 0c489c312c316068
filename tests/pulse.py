"""A private PulseAudio server with null sinks, so that tests play and record for real."""

import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

RATE = 16_000


def wait_until(condition, what):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.01)


class Pulse:
    def __init__(self, program, process, folder):
        self.process = process
        self._program = program
        self._folder = folder

    def pactl(self, *arguments):
        command = [self._program("pactl"), *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    def stream_count(self):
        """How many streams are playing into the sinks."""
        return len(self.pactl("list", "short", "sink-inputs").splitlines())

    @contextmanager
    def recording(self, sink):
        """Yields a function that returns what the sink has played so far, as 16-bit samples.

        It first waits for `settle_ms` more to be played, so that nothing is still on its way.
        """
        with tempfile.NamedTemporaryFile(dir=self._folder) as file:
            path = Path(file.name)
            command = [self._program("parec"), f"--device={sink}.monitor", "--latency-msec=10"]
            command += ["--raw", "--format=s16le", f"--rate={RATE}", "--channels=1"]

            def heard(settle_ms=200):
                size = path.stat().st_size + settle_ms * RATE // 500
                wait_until(lambda: path.stat().st_size >= size, f"{sink} is recorded")
                data = path.read_bytes()
                return np.frombuffer(data, np.int16, len(data) // 2)

            with subprocess.Popen(command, stdout=file) as recorder:
                try:
                    heard(20)
                    yield heard
                finally:
                    recorder.kill()


@contextmanager
def pulse_server(program, sinks=("speaker",), microphone=None):
    """Runs a server that this process and its children use until the block ends.

    `program` is the fixture. The first sink is the default output, and the monitor of the sink
    named by `microphone` is the default input.
    """
    # pytest's own folders can be too long for the path of a socket.
    with tempfile.TemporaryDirectory() as name, pytest.MonkeyPatch.context() as patch:
        folder = Path(name)
        socket = folder / "socket"
        script = [
            f"load-module module-null-sink sink_name={sink} rate={RATE} channels=1 format=s16le "
            f"norewinds=1 sink_properties=device.description={sink}"
            for sink in sinks
        ]
        script.append(f"set-default-sink {sinks[0]}")
        if microphone:
            script.append(f"set-default-source {microphone}.monitor")
        script.append(f"load-module module-native-protocol-unix socket={socket} auth-anonymous=1")
        (folder / "script.pa").write_text("\n".join(script) + "\n")
        patch.setenv("PULSE_SERVER", f"unix:{socket}")
        patch.setenv("PULSE_COOKIE", str(folder / "cookie"))
        command = [program("pulseaudio"), "-n", f"--file={folder / 'script.pa'}", "--disable-shm"]
        command += ["--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"]
        command += ["--realtime=no", "--high-priority=no"]
        private = {"HOME": name, "XDG_RUNTIME_DIR": name}
        log = folder / "log"
        with log.open("w") as out, subprocess.Popen(command, env=private, stderr=out) as process:
            try:
                wait_until(lambda: socket.exists() or process.poll() is not None, "it starts")
                assert process.poll() is None, log.read_text()
                yield Pulse(program, process, folder)
            finally:
                process.kill()
