"""Puts an export's files on disk: all of them or none, and never over the user's own work.

The home folder keeps the digests of what has been exported. A file that has one of them can be
made again, so it may be replaced. Any other is an edit or has nothing to do with us.
"""

import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from mochiface.core.model.errors import MochifaceError
from mochiface.disk import (
    Change,
    changing,
    clear_drafts_beside,
    digest_of,
    home_lock,
    temporary_folder,
    write_atomically,
)
from mochiface.packs.home import home_folder

FACES = "faces"
_LIST = ".exported"
_MOST_LISTED = 5000
_SPARE_BYTES = 1_000_000
# The user is meant to edit a sketch, and may have a README of their own.
_KEPT = (".ino", ".txt")


def save_files(
    files: Mapping[Path, bytes], *, replace: bool = False, subject: str = FACES
) -> list[Path]:
    """Replaces only what is unchanged since an export of the same `subject`, unless `replace`.

    A sketch or a README that differs is always kept. Returns those.
    """
    home = home_folder()
    with home_lock(home):
        listed = set(_read_list(home))
        changed = [path for path, data in files.items() if _is_users(path, data, subject, listed)]
        kept = [path for path in changed if path.suffix in _KEPT and len(files) > 1]
        if not replace and (refused := [path for path in changed if path not in kept]):
            raise MochifaceError(
                f"{refused[0]} exists, and is not from an earlier export or has been changed "
                "since. Choose another place, or add --replace."
            )
        files = {path.resolve(): data for path, data in files.items() if path not in kept}
        note_as_exported(home, files.values(), subject)
        if len(files) == 1:
            ((path, data),) = files.items()
            clear_drafts_beside(path.parent)
            write_atomically(path, data)
        else:
            with exporting(home, sum(map(len, files.values()))) as change:
                for path, data in files.items():
                    change.write(path, data)
    return kept


@contextmanager
def exporting(home: Path | None, size_bytes: int) -> Iterator[Change]:
    """A change of files outside the home folder, whose next reader settles it after a kill.

    A temporary folder stands in for a home that is read-only or full. Then it is whole or not at
    all after an error, but not after a kill.
    """
    with ExitStack() as held:
        if not (home and _has_room(home, size_bytes)):
            home = held.enter_context(temporary_folder()) / "home"
        yield held.enter_context(changing(home))


def _has_room(home: Path, size_bytes: int) -> bool:
    with suppress(OSError):
        home.mkdir(parents=True, exist_ok=True)
    return os.access(home, os.W_OK) and shutil.disk_usage(home).free > size_bytes + _SPARE_BYTES


def note_as_exported(home: Path, contents: Iterable[bytes], subject: str = FACES) -> None:
    """Lets a later export replace these. If that cannot be noted, it will need --replace."""
    new = dict.fromkeys(_line(subject, hashlib.sha256(data).hexdigest()) for data in contents)
    with suppress(OSError), home_lock(home):
        lines = [*(line for line in _read_list(home) if line not in new), *new]
        write_atomically(home / _LIST, b"\n".join(lines[-_MOST_LISTED:]) + b"\n")


def _read_list(home: Path) -> list[bytes]:
    try:
        return (home / _LIST).read_bytes().splitlines()
    except OSError:
        return []


def _line(subject: str, digest: str) -> bytes:
    return f"{digest[:32]} {subject}".encode()


def _is_users(path: Path, data: bytes, subject: str, listed: set[bytes]) -> bool:
    """Whether writing `data` there would lose something. Raises if no file can go there."""
    if blocker := next((p for p in path.parents if p.exists() and not p.is_dir()), None):
        raise MochifaceError(f"{blocker} is a file, where a folder is needed.")
    if not path.exists():
        return False
    if not path.is_file():
        raise MochifaceError(f"{path}: This is not a file, so it cannot be replaced.")
    if not path.stat().st_size:
        return False
    digest = digest_of(path)
    return digest != hashlib.sha256(data).hexdigest() and _line(subject, digest) not in listed
