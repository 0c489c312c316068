"""Takes the terminal over, keeps the face on it, and gives it back as it was."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import TextIO

from mochiface.bodies.body import Post
from mochiface.core.model.frames import Frame

from .keys import KEYS, LEGEND, QUIT, has_keys, read_keys, single_keys
from .messages import Messages
from .picture import Picture, printable

# The alternate screen, with no cursor and no wrapping.
_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l"
_LEAVE = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l"
_CLEAR = "\x1b[2J"
# A library must not replace signal handlers, so this has to look for a change of size.
_POLL_SECONDS = 0.2


def _interrupt() -> None:
    os.kill(os.getpid(), signal.SIGINT)


class Terminal:
    """The face, its state and its caption on `screen`, and events from `keyboard`.

    They default to standard output and input. A screen that is not a terminal gets one plain line
    for each change of state or caption. The quit key calls `on_quit`, which acts as Ctrl-C does.
    """

    def __init__(
        self,
        screen: TextIO | None = None,
        keyboard: TextIO | None = None,
        on_quit: Callable[[], None] = _interrupt,
    ) -> None:
        self._screen = screen or sys.stdout
        self._keyboard = keyboard or sys.stdin
        self._on_quit = on_quit
        self._closers = ExitStack()
        self._lock = threading.Lock()
        self._messages = Messages()
        self._draws = False
        self._legend: tuple[str, ...] = ()
        self._picture: Picture | None = None
        self._frame: Frame | None = None
        self._message = ""
        self._shown: list[str] = []

    def open(self, post: Post) -> None:
        self._picture, self._frame, self._shown = None, None, []
        self._draws = self._screen.isatty() and os.environ.get("TERM") != "dumb"
        if not self._draws:
            return
        closers, descriptor = self._closers, None
        if has_keys(self._keyboard):
            descriptor, self._legend = self._keyboard.fileno(), LEGEND
            closers.enter_context(single_keys(descriptor))
        self._messages = Messages()
        closers.enter_context(self._messages.held())
        closers.callback(self._write, _LEAVE)
        self._write(_ENTER)
        closing = threading.Event()
        thread = threading.Thread(
            target=self._watch, args=(post, descriptor, closing), name="mochiface keys", daemon=True
        )
        thread.start()
        closers.callback(thread.join)
        closers.callback(closing.set)

    def show(self, frame: Frame) -> None:
        if self._draws:
            self._frame = frame
            self._draw()
            return
        caption = printable(frame.caption)
        lines = [f"{frame.state}: {caption}" if caption else frame.state]
        if lines != self._shown:
            self._shown = lines
            self._write(lines[0] + "\n")

    def close(self) -> None:
        self._closers.close()

    def _watch(self, post: Post, descriptor: int | None, closing: threading.Event) -> None:
        while not closing.wait(_POLL_SECONDS if descriptor is None else 0):
            keys = [] if descriptor is None else read_keys(descriptor, _POLL_SECONDS)
            if keys is None:
                descriptor = None
            for key in keys or ():
                if key == QUIT:
                    self._on_quit()
                elif key in KEYS:
                    post(KEYS[key][1], **KEYS[key][2])
            # If the terminal has gone, `show` finds that out too, and reports it.
            with suppress(OSError):
                resized = self._picture and self._picture.size != self._size()
                if resized or self._message != self._messages.latest():
                    self._draw()

    def _size(self) -> tuple[int, int]:
        columns, rows = os.get_terminal_size(self._screen.fileno())
        # A serial console may not know its size.
        return columns or 80, rows or 24

    def _draw(self) -> None:
        with self._lock:
            if self._frame is None:
                return
            text, size = "", self._size()
            if self._picture is None or self._picture.size != size:
                self._picture = Picture(*size, self._legend, self._screen.encoding or "utf-8")
                text, self._shown = _CLEAR, [""] * size[1]
            self._message = self._messages.latest()
            lines = self._picture.lines(self._frame, self._message)
            for row, (line, old) in enumerate(zip(lines, self._shown, strict=True), 1):
                if line != old:
                    text += f"\x1b[{row};1H\x1b[K{line}"
            self._shown = lines
            if text:
                self._write(text)

    def _write(self, text: str) -> None:
        encoding = self._screen.encoding or "utf-8"
        self._screen.write(text.encode(encoding, "replace").decode(encoding))
        self._screen.flush()
