"""`mochiface run` closes its bodies and ends with 0, at whatever moment a signal comes."""

import signal
import subprocess
import sys

import pytest

from mochiface.cli import stop_signals

PROGRAM = """
import signal
from mochiface.cli import main
from mochiface.runtime.runtime import Runtime

def send():
    signal.raise_signal({number})

class SendsWhenFreed:
    def __del__(self):
        send()

def start(*arguments, start=Runtime.start):
    start(*arguments)
    {at_start}

def close(*arguments, close=Runtime.close):
    {at_close}
    close(*arguments)
    print("closed")

Runtime.start, Runtime.close = start, close
main(["run", "--port", "0", "--no-open", "--no-brain"])
"""


@pytest.fixture
def run(silent_home, tmp_path):
    """Runs it with -m, as the service does: only then can a caught signal spoil the status."""

    def with_signal(number, at_start="send()", at_close="pass"):
        program = PROGRAM.format(number=int(number), at_start=at_start, at_close=at_close)
        (tmp_path / "signalled.py").write_text(program)
        command = [sys.executable, "-m", "signalled"]
        done = subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, timeout=60, check=False
        )
        return done.returncode, done.stdout, "Traceback" in done.stderr

    return with_signal


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("moment", ["exec('send()')", "SendsWhenFreed()"])
def test_a_signal_in_generated_code_or_a_finalizer_stops_it_cleanly(run, number, moment):
    assert run(number, at_start=moment) == (0, "closed\n", False)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_second_signal_does_not_cut_the_closing_short(run, number):
    assert run(number, at_close="send()") == (0, "closed\n", False)


def test_a_second_ctrl_c_gives_up_on_a_closing_that_hangs(run):
    _, printed, has_traceback = run(signal.SIGINT, at_close="send(); signal.pause()")
    assert (printed, has_traceback) == ("", False)


def test_a_signal_ends_the_wait_that_it_comes_in_and_the_handlers_are_put_back():
    before, reached = signal.getsignal(signal.SIGINT), []
    for attempt in range(2):
        with stop_signals.ending_the_block(), stop_signals.waiting():
            reached.append(attempt)
            signal.raise_signal(signal.SIGINT)
            reached.append("too far")
    assert (reached, signal.getsignal(signal.SIGINT)) == ([0, 1], before)


def test_a_signal_that_is_ignored_as_under_nohup_stays_ignored():
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        with stop_signals.ending_the_block():
            during = signal.getsignal(signal.SIGHUP)
    finally:
        signal.signal(signal.SIGHUP, before)
    assert during == signal.SIG_IGN
