"""Single files: writing one whole or not at all, and making sure that it is on the disk."""

import hashlib
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mochiface.disk.drafts import draft_file


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replaces `path` in one step, keeping its permissions and any link that points at it.

    A `private` file can be read by its owner alone.
    """
    path = path.resolve()
    with failing_as(path), draft_file(path.parent, 0o600 if private else 0o666) as draft:
        with draft.open("wb") as file:
            if path.exists() and not private:
                shutil.copymode(path, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def digest_of(path: Path) -> str:
    """The SHA-256 of a file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def failing_as(path: Path) -> Iterator[None]:
    """An OSError names `path`, since a draft's name would mean nothing to the user."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error


def flush(path: Path) -> None:
    """Waits until a file, or a folder and all in it, would survive a power cut."""
    if path.is_symlink():
        return
    if path.is_dir():
        for child in path.iterdir():
            flush(child)
        flush_names(path)
    else:
        with path.open("r+b" if sys.platform == "win32" else "rb") as file:
            os.fsync(file.fileno())


def flush_names(folder: Path) -> None:
    """The same for the names in a folder, on the systems that allow it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
