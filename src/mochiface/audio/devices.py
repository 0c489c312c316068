"""What the speaker and the microphone both need in order to open a device with miniaudio."""

import ctypes
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any


def backends() -> list[Any]:
    """NULL only pretends to play. JACK complains on stderr when its server is not running."""
    from miniaudio import Backend

    return [backend for backend in Backend if backend.name not in ("NULL", "CUSTOM", "JACK")]


@contextmanager
def quiet_alsa() -> Iterator[None]:
    """Drops ALSA's complaints on this thread alone. Redirecting stderr would lose others' logs."""
    set_handler, ignore = _alsa_handlers()
    previous = set_handler(ignore)
    try:
        yield
    finally:
        set_handler(previous)


@cache
def _alsa_handlers() -> tuple[Callable[[Any], Any], Any]:
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            set_handler = ctypes.CDLL("libasound.so.2").snd_lib_error_set_local
            set_handler.argtypes, set_handler.restype = [ctypes.c_void_p], ctypes.c_void_p
            return set_handler, ctypes.CFUNCTYPE(None)(lambda: None)
    return lambda handler: None, None
