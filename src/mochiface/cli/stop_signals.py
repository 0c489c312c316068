"""Stops `mochiface run` on Ctrl-C, SIGTERM or SIGHUP, at a moment when that is safe.

Python raises KeyboardInterrupt wherever the main thread is. A finalizer swallows it, generated
code (as in most imports) spoils the exit status, and in a `close` it leaves a screen lit. So a
signal is noted, and raised in the next wait. A second Ctrl-C is raised at once, to escape a hang.
"""

import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass


@dataclass
class _State:
    has_signal: bool = False
    is_waiting: bool = False


_state = _State()


def _on_signal(number: int, _: object) -> None:
    is_second_ctrl_c = _state.has_signal and number == signal.SIGINT
    was_waiting = _state.is_waiting
    _state.has_signal, _state.is_waiting = True, False
    if was_waiting or is_second_ctrl_c:
        raise KeyboardInterrupt


@contextmanager
def ending_the_block() -> Iterator[None]:
    """A signal ends this block quietly. One that is ignored, as under nohup, stays ignored."""
    _state.has_signal = False
    with ExitStack() as handlers, suppress(KeyboardInterrupt):
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) != signal.SIG_IGN:
                handlers.callback(signal.signal, number, signal.signal(number, _on_signal))
        yield


@contextmanager
def waiting() -> Iterator[None]:
    """Goes around a blocking call that a signal may end."""
    _state.is_waiting = True
    try:
        if _state.has_signal:
            raise KeyboardInterrupt
        yield
    finally:
        _state.is_waiting = False


def sleep(seconds: float) -> None:
    with waiting():
        time.sleep(seconds)
