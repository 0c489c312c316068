"""The keyboard: which key sends which event, and reading keys one at a time."""

import os
import re
import select
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO

QUIT = "q"
# Each key's word in the legend, its event and the event's fields.
KEYS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "w": ("wake", "wake_word", {}),
    "e": ("end speech", "speech_end", {}),
    "r": ("reply", "reply_ready", {"text": "Here is my answer.", "feeling": "happy"}),
    "c": ("cancel", "cancel", {}),
    "t": ("touch", "touched", {}),
    "s": ("stroke", "stroked", {}),
    "k": ("shake", "shaken", {}),
    "+": ("praise", "positive_feedback", {}),
    "-": ("scold", "negative_feedback", {}),
    "z": ("sleep", "sleep", {}),
    "up": ("", "look_at", {"y": -1}),
    "down": ("", "look_at", {"y": 1}),
    "right": ("", "look_at", {"x": 1}),
    "left": ("", "look_at", {"x": -1}),
}
LEGEND = (
    f"{QUIT} quit",
    *(f"{key} {word}" for key, (word, _, _) in KEYS.items() if word),
    "arrows look",
)

_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
# An escape sequence is matched whole, or its last letter would pass for a key.
_PRESSES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*|O)?.?|.", re.DOTALL)


def keys_in(typed: str) -> list[str]:
    return [
        _ARROWS.get(press[-1], "") if len(press) > 1 else press.lower()
        for press in _PRESSES.findall(typed)
    ]


def has_keys(stream: TextIO | None) -> bool:
    """Whether keys can be read. They cannot from a pipe, or in a background job."""
    if sys.platform == "win32" or stream is None or stream.closed or not stream.isatty():
        return False
    try:
        return os.tcgetpgrp(stream.fileno()) == os.getpgrp()
    except OSError:
        return True  # It is not this process's controlling terminal, so there is no job control.


def read_keys(descriptor: int, seconds: float) -> list[str] | None:
    """The keys pressed within `seconds`, or None if the terminal has gone."""
    try:
        if not select.select([descriptor], [], [], seconds)[0]:
            return []
        typed = os.read(descriptor, 1024)
    except OSError:
        return None
    return keys_in(typed.decode(errors="ignore")) if typed else None


@contextmanager
def single_keys(descriptor: int) -> Iterator[None]:
    """Keys arrive at once and unechoed. Ctrl-C still works."""
    import termios

    saved, mode = termios.tcgetattr(descriptor), termios.tcgetattr(descriptor)
    mode[3] &= ~(termios.ECHO | termios.ICANON)
    mode[6][termios.VMIN], mode[6][termios.VTIME] = 1, 0
    # Ctrl-Z and Ctrl-\ would give the shell a terminal that nobody has restored.
    disabled = os.fpathconf(descriptor, "PC_VDISABLE")
    mode[6][termios.VSUSP] = mode[6][termios.VQUIT] = disabled
    termios.tcsetattr(descriptor, termios.TCSANOW, mode)
    try:
        yield
    finally:
        with suppress(termios.error):
            termios.tcflush(descriptor, termios.TCIFLUSH)
            termios.tcsetattr(descriptor, termios.TCSANOW, saved)
