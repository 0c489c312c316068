"""The files of a board on a serial port, reached through mpremote."""

import base64
import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import PurePosixPath
from typing import Any

from mochiface.core.model.errors import MochifaceError
from mochiface.export.board.bytecode import board_tool
from mochiface.export.board.manifest import digest

_PIECE_BYTES = 1536
_DRAFT = "mochiface.part"


class Remote:
    """Paths are relative to the folder that the board starts in.

    Files travel as base64. mpremote would spell their bytes out, which takes over twice as long.
    """

    def __init__(self, transport: Any) -> None:
        self._transport = transport
        transport.exec("import os, sys\nfrom binascii import a2b_base64, b2a_base64")

    def version(self) -> tuple[tuple[int, ...], int]:
        """MicroPython's release, and the version of the bytecode that it runs."""
        release = self._transport.eval("sys.implementation.version[:2]")
        return release, self._transport.eval("getattr(sys.implementation, '_mpy', 0) & 255")

    def room(self) -> tuple[int, int]:
        """The size of a block in bytes, and how many are free."""
        status = self._transport.eval("tuple(os.statvfs(os.getcwd()))")
        return status[1], status[4]

    def size(self, path: str) -> int | None:
        """None if there is no such file."""
        if not self._transport.fs_exists(path):
            return None
        if self._transport.fs_isdir(path):
            raise MochifaceError(f"{path} on the board is a folder. Move it out of the way.")
        return int(self._transport.fs_stat(path).st_size)

    def digest(self, path: str) -> str:
        return str(self._transport.fs_hashfile(path, "sha256").hex())

    def read(self, path: str) -> bytes:
        self._transport.exec(f"f = open({path!r}, 'rb')")
        data = bytearray()
        while piece := base64.b64decode(
            self._transport.eval(f"b2a_base64(f.read({_PIECE_BYTES}))")
        ):
            data += piece
        self._transport.exec("f.close()")
        return bytes(data)

    def remove(self, path: str) -> None:
        self._transport.fs_rmfile(path)

    def write(self, path: str, data: bytes) -> None:
        """The file is replaced only once the whole of the new one has arrived intact."""
        transport = self._transport
        for folder in reversed(PurePosixPath(path).parents[:-1]):
            if not transport.fs_isdir(str(folder)):
                transport.fs_mkdir(str(folder))
        transport.exec(f"f = open({_DRAFT!r}, 'wb')")
        for at in range(0, len(data), _PIECE_BYTES):
            piece = base64.b64encode(data[at : at + _PIECE_BYTES])
            transport.exec(f"f.write(a2b_base64({piece!r}))")
        transport.exec("f.close()")
        if self.digest(_DRAFT) != digest(data):
            self.remove(_DRAFT)
            raise MochifaceError(f"{path} was damaged on its way to the board. Try another cable.")
        transport.exec(f"os.rename({_DRAFT!r}, {path!r})")


@contextmanager
def connect(port: str) -> Iterator[Remote]:
    """Stops the board's program for the block, and starts whatever it then has."""
    failure = board_tool("mpremote.transport").TransportError
    try:
        transport = board_tool("mpremote.transport_serial").SerialTransport(port, timeout=5)
    except (failure, ValueError):
        raise MochifaceError(
            f"Cannot open {port}. Check its name and your right to use it, and close any program "
            "that has it open."
        ) from None
    try:
        try:
            # It prints whatever the board said instead, which is not ours to show.
            with redirect_stdout(io.StringIO()):
                transport.enter_raw_repl()
        except (failure, OSError):
            raise MochifaceError(f"Nothing on {port} answers as MicroPython.") from None
        yield Remote(transport)
    except (failure, OSError) as error:
        cause = str(getattr(error, "error_output", error)).strip().rpartition("\n")[2]
        raise MochifaceError(
            f"Installing stopped: {cause}. Run it again to carry on from there."
        ) from None
    finally:
        with suppress(OSError):
            transport.exit_raw_repl()
            transport.serial.write(b"\x04")
        with suppress(OSError):
            transport.close()
        transport.serial.close()
