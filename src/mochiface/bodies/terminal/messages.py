"""Holds back what the program prints or logs while the face has the terminal."""

import io
import logging
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import TextIO, cast

_MOST_LINES = 1000
_LONGEST_LINE = 10_000
_SHOWN_SECONDS = 15


class Messages:
    """The held-back lines. The latest shows under the face, and all are printed afterwards."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._lines: deque[tuple[TextIO, str]] = deque(maxlen=_MOST_LINES)
        self._count = 0
        self._holding = False
        self._latest = ("", 0.0)

    def latest(self) -> str:
        text, until = self._latest
        return text if time.monotonic() < until else ""

    @contextmanager
    def held(self) -> Iterator[None]:
        """Holds back the streams that lead to a terminal. Files and pipes carry on."""
        with ExitStack() as stack:
            self._holding = True
            stack.callback(self._release)
            for handler in _stream_handlers():
                if _is_terminal(stream := handler.stream):
                    handler.setStream(self._held_stream(stream))
                    stack.callback(handler.setStream, stream)
            if _is_terminal(sys.stdout):
                stack.enter_context(redirect_stdout(self._held_stream(sys.stdout)))
            if _is_terminal(sys.stderr):
                stack.enter_context(redirect_stderr(self._held_stream(sys.stderr)))
            yield

    def write(self, stream: TextIO, text: str) -> None:
        with self._lock:
            # A held stream can outlive the face, in a handler that was made meanwhile.
            if not self._holding:
                stream.write(text)
                stream.flush()
                return
            for line in text.splitlines(keepends=True):
                last_stream, last = self._lines[-1] if self._lines else (None, "")
                if last_stream is stream and last[-1] != "\n" and len(last) < _LONGEST_LINE:
                    line = self._lines.pop()[1] + line
                else:
                    self._count += 1
                self._lines.append((stream, line))
                if line.strip():
                    self._latest = line[:1000], time.monotonic() + _SHOWN_SECONDS

    def _held_stream(self, stream: TextIO) -> TextIO:
        return cast(TextIO, _HeldStream(self, stream))

    def _release(self) -> None:
        with self._lock, suppress(OSError):
            self._holding = False
            if left_out := self._count - len(self._lines):
                self.write(self._lines[0][0], f"({left_out} earlier lines are left out.)\n")
            while self._lines:
                self.write(*self._lines.popleft())


class _HeldStream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, messages: Messages, stream: TextIO) -> None:
        self._messages, self._stream = messages, stream

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._stream.fileno()

    def write(self, text: str) -> int:
        # click tells text streams from binary ones by this error.
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._messages.write(self._stream, text)
        return len(text)


def _is_terminal(stream: TextIO | None) -> bool:
    try:
        return stream is not None and stream.isatty()
    except (AttributeError, ValueError):
        return False


def _stream_handlers() -> "set[logging.StreamHandler[TextIO]]":
    """The log handlers that keep a stream. The others look up `sys.stderr` each time."""
    loggers = [logging.root, *list(logging.root.manager.loggerDict.values())]
    return {
        handler
        for logger in loggers
        for handler in getattr(logger, "handlers", ())
        if isinstance(handler, logging.StreamHandler) and "stream" in vars(handler)
    }
