"""A board that runs `mochiface export board`, as a body: it shows our frames and sends touches.

All is lines of text, since a stray Ctrl-C byte would stop the board's program:

- `?` asks who is there. The answer is a `ready` record with the height of the screen.
- A frame is its brightness and its pages, compressed with zlib, in Base64. It goes in parts that
  fit the board's input buffer: `+PART` and, for the last, `=PART`. Each is answered with `.`.
- `-` gives the screen back to the board's own character, as do eight seconds with no frame.
- A touch comes as a script line.
"""

import base64
import errno
import json
import logging
import os
import queue
import threading
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import EVENTS, SENSES
from mochiface.core.model.frames import WIDTH, Frame
from mochiface.findings import Finding, fault
from mochiface.paint.images import BitPainter

from .body import Post
from .libraries import require_libraries
from .pi import check_access
from .plugin import BodyConfig, BodyPlugin, BodySettings

_BAUD = 115_200
_PART_BYTES = 224
_MAX_LINE_BYTES = 4096
_ANSWER_SECONDS = 3.0
# Opening the port restarts many boards, and they take some seconds to come back.
_GREETINGS, _GREETING_SECONDS = 14, 0.5

_CAUSES = {
    None: "it is not a serial port, or is in use",
    errno.EAGAIN: "another program has it open",
    errno.EACCES: 'this user may not use it. Run: sudo usermod -aG dialout "$USER" and log in anew',
}

_log = logging.getLogger("mochiface")


class Serial:
    """The board on `port`, such as /dev/ttyUSB0 or COM3. No other port is ever opened."""

    def __init__(self, port: str) -> None:
        if not port:
            raise MochifaceError("Name the board's port, as in serial:/dev/ttyUSB0 or serial:COM3.")
        self._name = port
        self._port: Any = None
        self._reader: threading.Thread | None = None
        self._closing = threading.Event()
        self._lines: list[bytes] = []

    def open(self, post: Post) -> None:
        import serial

        try:
            self._port = serial.Serial(
                self._name, _BAUD, timeout=0.2, write_timeout=_ANSWER_SECONDS, exclusive=True
            )
        except (OSError, ValueError) as error:
            number = getattr(error, "errno", None)
            cause = _CAUSES.get(number) or os.strerror(number or 0)
            raise MochifaceError(f"Cannot open {self._name}: {cause}.") from None
        self._heights: queue.SimpleQueue[int] = queue.SimpleQueue()
        self._answers = threading.Semaphore(0)
        self._closing.clear()
        self._reader = threading.Thread(
            target=self._read_lines, args=(post,), name="mochiface serial", daemon=True
        )
        self._reader.start()
        self._height = self._greet()
        self._painter = BitPainter(self._height)

    def show(self, frame: Frame) -> None:
        pages = self._height // 8
        columns = self._painter.paint(frame).to_bytes(WIDTH * pages, "little")
        data = frame.brightness.to_bytes(2, "little")
        data += b"".join(columns[page::pages] for page in range(pages))
        # The board must hold the whole window, so it is the smallest that zlib has.
        text = base64.b64encode(zlib.compress(data, 9, wbits=9))
        parts = [text[at : at + _PART_BYTES] for at in range(0, len(text), _PART_BYTES)]
        lines = [b"+%s\n" % part for part in parts[:-1]] + [b"=%s\n" % parts[-1]]
        if lines != self._lines:
            self._lines = lines
            self.check()

    def check(self) -> None:
        """Sends the frame again, so that the board keeps showing it and repairs any damage."""
        for line in self._lines:
            self._port.write(line)
            if not self._answers.acquire(timeout=_ANSWER_SECONDS):
                raise MochifaceError(f"The board on {self._name} has stopped answering.")

    def close(self) -> None:
        self._closing.set()
        if self._reader:
            self._reader.join()
        port, had_screen = self._port, bool(self._lines)
        self._port, self._reader, self._lines = None, None, []
        if port is not None:
            with port, suppress(OSError):
                if had_screen:
                    port.write(b"\n-\n")

    def _greet(self) -> int:
        for _ in range(_GREETINGS):
            self._port.write(b"\n?\n")
            with suppress(queue.Empty):
                return self._heights.get(timeout=_GREETING_SECONDS)
        raise MochifaceError(
            f"Nothing on {self._name} answers as a mochiface board. Put the program on it with: "
            f"mochiface export board -o board_files --install --port {self._name}"
        )

    def _read_lines(self, post: Post) -> None:
        rest = b""
        # A port that has gone is noticed by the next write.
        with suppress(OSError):
            while not self._closing.is_set():
                *lines, rest = (rest + self._port.read(self._port.in_waiting or 1)).split(b"\n")
                rest = rest[-_MAX_LINE_BYTES:]
                for line in lines:
                    self._on_line(line.strip(), post)

    def _on_line(self, line: bytes, post: Post) -> None:
        if line == b".":
            self._answers.release()
            return
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            return  # A board that is starting prints all sorts.
        match record:
            case {"kind": "board", "name": "ready", "height": 32 | 64 as height}:
                self._heights.put(int(height))
            case {"kind": "error", "name": "display" | "touch" | "config", "message": str(text)}:
                _log.warning("The board on %s says: %a", self._name, text)
            case {"event": str(name)} if name in EVENTS and EVENTS[name][0] == SENSES:
                post(name)


def _make(config: BodyConfig[BodySettings]) -> Serial:
    require_libraries(config.name, {"serial": "pyserial"}, "board")
    return Serial(config.argument)


def _check_port(config: BodyConfig[BodySettings]) -> Iterator[Finding]:
    """Whether the port is there and may be used. Opening it would restart the board."""
    if not (port := config.argument).startswith("/"):
        return
    if (device_file := config.root / port[1:]).exists():
        yield check_access("serial", device_file, group="dialout")
    else:
        fix = "Plug the board in. mpremote connect list shows the ports."
        yield fault("serial", f"There is no {port}.", fix)


PLUGIN = BodyPlugin(make=_make, checks=[_check_port])
