"""Drafts: hidden files and folders that hold unfinished work.

A draft is locked while it is in use. So one that can be locked was left by a run that was killed.
"""

import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from mochiface.disk.locks import locked

# A draft that holds a file of this name may hold the user's files too, and is never cleared.
JOURNAL = ".journal"

_SHARED_PREFIX = ".mochiface-"
_IN_HOME = re.compile(r"\.[a-z0-9_]+\.part|\.import-[a-z0-9_]+")
_ELSEWHERE = re.compile(r"\.(mochiface-)?[0-9a-f]{16}\.part")
_DEEPEST = 4


def draft_folder(parent: Path, prefix: str = ".") -> AbstractContextManager[Path]:
    """An empty folder, which is gone when the block ends or, after a kill, at the next start."""
    return _draft(parent, prefix, lambda path: path.mkdir(0o700))


def temporary_folder() -> AbstractContextManager[Path]:
    """A draft folder in the system's place for temporary files."""
    return draft_folder(Path(tempfile.gettempdir()), _SHARED_PREFIX)


def draft_file(parent: Path, permissions: int) -> AbstractContextManager[Path]:
    """An empty file, which is gone when the block ends unless it has been renamed."""
    return _draft(parent, ".", lambda path: path.touch(permissions, exist_ok=False))


@contextmanager
def _draft(parent: Path, prefix: str, create: Callable[[Path], None]) -> Iterator[Path]:
    parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        while True:
            path = _new_path(parent, prefix)
            create(path)
            # Until it is locked, a run that is just starting may take it for a leftover.
            with suppress(FileNotFoundError):
                held.enter_context(locked(path))
            if path.exists():
                break
        try:
            yield path
        finally:
            _clear(path)


def _new_path(parent: Path, prefix: str = ".") -> Path:
    return parent / f"{prefix}{secrets.token_hex(8)}.part"


def _clear(draft: Path) -> None:
    with suppress(OSError):
        if not (draft / JOURNAL).exists():
            remove(draft)


def remove(path: Path) -> None:
    """Deletes a file, a link or a whole folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def discard(path: Path) -> None:
    """Deletes a file or folder for good. It first becomes a draft, so nobody sees half of it."""
    with ExitStack() as held:
        # A full disk may refuse even a new name, and then deleting matters more.
        with suppress(OSError):
            held.enter_context(locked(path))
            path = path.rename(_new_path(path.parent))
        remove(path)


def clear_drafts(home: Path) -> None:
    """Deletes the drafts that nobody is using, in a home folder and among the temporary files."""
    for parent, folders, files in os.walk(home, followlinks=True):
        for name in filter(_IN_HOME.fullmatch, (*folders, *files)):
            _clear_unless_in_use(Path(parent, name))
        is_deep = len(Path(parent).relative_to(home).parts) >= _DEEPEST
        folders[:] = [] if is_deep else [name for name in folders if not name.startswith(".")]
    with suppress(OSError):
        clear_drafts_beside(Path(tempfile.gettempdir()), _SHARED_PREFIX)


def clear_drafts_beside(folder: Path, prefix: str = ".") -> None:
    """The same for one folder that other programs use too, so only exact names count."""
    for path in folder.glob(f"{prefix}*.part"):
        if _ELSEWHERE.fullmatch(path.name):
            _clear_unless_in_use(path)


def _clear_unless_in_use(draft: Path) -> None:
    with suppress(OSError), locked(draft, wait=False):
        _clear(draft)
