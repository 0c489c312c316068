"""Temporary folders for uploads and finished exports. Only the latest few are kept."""

import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.archives import MAX_FILES, MAX_UNPACKED_BYTES

_MOST_FOLDERS = 6
_MOST_PARTS = 8


class Batch:
    """The files of one upload, which together stay within the limits of a zip."""

    def __init__(self, folder: Path) -> None:
        self.id, self.folder = folder.name, folder
        self._files = self._size_bytes = 0

    def place(self, name: str) -> Path:
        """Where a file belongs. Refuses a name that would lead elsewhere."""
        parts = name.split("/")
        odd = any(part in ("", ".", "..") or part[1:2] == ":" for part in parts)
        if odd or "\\" in name or "\0" in name or len(parts) > _MOST_PARTS:
            raise MochifaceError(f"{name[:80]!r} cannot be the name of a file here.")
        return self.folder.joinpath(*parts)

    def count(self, files: int, size_bytes: int) -> None:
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

    def gathered(self, name: str) -> Path:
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
    def named_plainly(self) -> Iterator[None]:
        """A message about a file calls it what the user does, without our temporary folder."""
        try:
            yield
        except MochifaceError as error:
            folder = str(self.folder)
            text = str(error).replace(str(self.folder / "_")[:-1], "")
            error.args = (text.replace(folder, "the upload"),)
            raise


class Scratch:
    """Thread-safe."""

    def __init__(self) -> None:
        self._root: TemporaryDirectory[str] | None = None
        self._batches: dict[str, Batch] = {}
        self._lock = threading.Lock()

    def new(self) -> Batch:
        with self._lock:
            self._root = self._root or TemporaryDirectory(
                prefix="mochiface-", ignore_cleanup_errors=True
            )
            batch = Batch(Path(self._root.name, secrets.token_hex(8)))
            batch.folder.mkdir(parents=True)
            self._batches[batch.id] = batch
            if len(self._batches) > _MOST_FOLDERS:
                oldest = self._batches.pop(next(iter(self._batches)))
                shutil.rmtree(oldest.folder, ignore_errors=True)
            return batch

    def get(self, batch_id: str) -> Batch:
        with self._lock:
            if batch_id not in self._batches:
                raise MochifaceError("Those files are no longer here. Start again.")
            batch = self._batches[batch_id] = self._batches.pop(batch_id)
            return batch

    def close(self) -> None:
        with self._lock:
            if self._root:
                self._root.cleanup()

    def drop(self, batch: Batch) -> None:
        with self._lock:
            self._batches.pop(batch.id, None)
        shutil.rmtree(batch.folder, ignore_errors=True)
