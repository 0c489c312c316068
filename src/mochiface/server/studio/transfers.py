"""Temporary folders for uploads and downloads. Only the latest few are kept."""

import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from mochiface.core.model.errors import MochifaceError
from mochiface.disk import temporary_folder
from mochiface.packs.archives import MAX_FILES, MAX_UNPACKED_BYTES
from mochiface.problems import Problem

_MOST_TRANSFERS = 6
_MOST_PARTS = 8


class Transfer:
    """The files of one upload or download, in a folder of their own."""

    def __init__(self, folder: Path) -> None:
        self.id, self.folder = folder.name, folder
        self._files = self._size_bytes = 0

    def path_of(self, name: str) -> Path:
        """Where a file belongs. Refuses a name that would lead elsewhere."""
        parts = name.split("/")
        odd = any(part in ("", ".", "..") or part[1:2] == ":" for part in parts)
        if odd or "\\" in name or "\0" in name or len(parts) > _MOST_PARTS:
            raise MochifaceError(f"{name[:80]!r} cannot be the name of a file here.")
        return self.folder.joinpath(*parts)

    def count(self, files: int, size_bytes: int) -> None:
        """Adds to the totals, and raises when they pass the limits of a zip."""
        self._files += files
        self._size_bytes += size_bytes
        if self._size_bytes > MAX_UNPACKED_BYTES or self._files > MAX_FILES:
            raise MochifaceError(
                f"An upload may hold {MAX_UNPACKED_BYTES // 1_000_000} MB and {MAX_FILES:,} files."
            )

    def files(self) -> list[Path]:
        return sorted(path for path in self.folder.rglob("*") if path.is_file())

    def only_file(self) -> Path:
        files = self.files()
        if len(files) != 1:
            raise MochifaceError(f"This takes one file, and the upload has {len(files)}.")
        return files[0]

    def as_one_folder(self, name: str) -> Path:
        """The one folder that was uploaded, or else a folder of this name with all the files."""
        found = list(self.folder.iterdir())
        if len(found) == 1 and found[0].is_dir():
            return found[0]
        (folder := self.folder / name).mkdir(exist_ok=True)
        for path in found:
            if path != folder:
                path.rename(folder / path.name)
        return folder

    @contextmanager
    def short_paths_in_errors(self) -> Iterator[None]:
        """Takes the temporary folder out of messages, so that they name a file as the user does."""
        try:
            yield
        except MochifaceError as error:
            folder = str(self.folder)
            text = str(error).replace(str(self.folder / "_")[:-1], "")
            error.args = (text.replace(folder, "the upload"),)
            raise


class Transfers:
    """The latest transfers, by id. Any thread may use it."""

    def __init__(self) -> None:
        self._root: Path | None = None
        self._closers = ExitStack()
        self._transfers: dict[str, Transfer] = {}
        self._lock = threading.Lock()

    def new(self) -> Transfer:
        with self._lock:
            self._root = self._root or self._closers.enter_context(temporary_folder())
            transfer = Transfer(self._root / secrets.token_hex(8))
            transfer.folder.mkdir(parents=True)
            self._transfers[transfer.id] = transfer
            if len(self._transfers) > _MOST_TRANSFERS:
                oldest = self._transfers.pop(next(iter(self._transfers)))
                shutil.rmtree(oldest.folder, ignore_errors=True)
            return transfer

    def get(self, transfer_id: str) -> Transfer:
        """Using a transfer makes it the latest."""
        with self._lock:
            if transfer_id not in self._transfers:
                raise MochifaceError(
                    Problem("Those files are no longer here. Start again.", "upload_gone")
                )
            transfer = self._transfers[transfer_id] = self._transfers.pop(transfer_id)
            return transfer

    def delete(self, transfer: Transfer) -> None:
        with self._lock:
            self._transfers.pop(transfer.id, None)
        shutil.rmtree(transfer.folder, ignore_errors=True)

    def close(self) -> None:
        with self._lock:
            self._closers.close()
