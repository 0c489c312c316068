"""Puts a mode's face on a board, by having it download a new assets archive."""

import asyncio
import secrets
from pathlib import Path
from typing import Any

from mochiface.bridges.xiaozhi.board import Board
from mochiface.bridges.xiaozhi.connection import Connection
from mochiface.bridges.xiaozhi.pairing import Pairing
from mochiface.core.model.errors import MochifaceError
from mochiface.disk import write_atomically
from mochiface.worker import run_in_worker

BASE, FACE = "base.bin", "face.bin"
_USUAL_SCREEN = (240, 240)


class Faces:
    """A board connects only when it is woken, so a face waits until then. For the asyncio loop."""

    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._making = asyncio.Lock()

    def has_base(self, name: str) -> bool:
        return (self._pairing.folder / name / BASE).is_file()

    async def keep_base(self, name: str, archive: bytes) -> None:
        await asyncio.to_thread(run_in_worker, _keep_base, self._pairing.folder / name, archive)

    async def make(self, name: str, board: Board) -> None:
        if not self.has_base(name):
            raise MochifaceError("Give the board's own assets.bin first. It holds its fonts.")
        runtime, size = board.runtime, self._pairing.records[name].screen or _USUAL_SCREEN
        now = runtime.snapshot()
        homes, settings = (runtime.library_home, runtime.home), dict(now.settings)
        async with self._making:
            await asyncio.to_thread(
                lambda: run_in_worker(_make_face, *homes, now.mode.name, settings, size)
            )
        self._pairing.change(name, face_link=secrets.token_hex(16), is_face_waiting=True)

    async def offer(self, name: str, connection: Connection) -> None:
        """Learns the size of the board's screen, and sends the face that is waiting, if one is."""
        record = self._pairing.records[name]
        if record.is_face_waiting:
            url = f"http://{connection.host}/xiaozhi/faces/{record.face_link}"
            await connection.tools.call("self.assets.set_download_url", {"url": url})
            self._pairing.change(name, is_face_waiting=False)
            connection.reboot_afterwards()
        if record.screen is None:
            screen = await connection.tools.read("self.screen.get_info")
            size = (screen.get("width"), screen.get("height"))
            if all(isinstance(side, int) and 32 <= side <= 1024 for side in size):
                self._pairing.change(name, screen=size)

    def file_at(self, link: str) -> Path | None:
        for name, record in self._pairing.records.items():
            if record.face_link and secrets.compare_digest(
                record.face_link.encode(), link.encode()
            ):
                return self._pairing.folder / name / FACE
        return None


def _keep_base(folder: Path, archive: bytes) -> None:
    from mochiface.export.xiaozhi import read_base

    read_base(archive)
    write_atomically(folder / BASE, archive)


def _make_face(
    home: Path, folder: Path, mode: str, settings: dict[str, Any], size: tuple[int, int]
) -> None:
    from mochiface.export.cast import Options
    from mochiface.export.portraits import Studio
    from mochiface.export.xiaozhi import export_xiaozhi, open_base
    from mochiface.packs.library import load_packs

    # The pictures are square, and the firmware draws its status and caption around them.
    side = min(*size, 240)
    options = Options(size=(side, side), color=True)
    made = export_xiaozhi(
        Studio(load_packs(home), mode, settings), options, open_base(folder / BASE)
    )
    write_atomically(folder / FACE, made.files["assets.bin"])
