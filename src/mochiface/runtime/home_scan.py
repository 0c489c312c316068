"""A quick look at the library's files in the home folder, to tell whether any has changed."""

import os
import stat
from dataclasses import dataclass, field
from pathlib import Path

from mochiface.packs.entries import SPECS

FOLDERS = ("sounds", *(f"{kind}s" for kind in SPECS))
_DEEPEST = 3  # As in sounds/SET/NAME/, which also ends any circle of links.

Stamp = tuple[int, ...]


@dataclass(frozen=True)
class Scan:
    """`files` and `folders` give each path a stamp, which differs after any change to it.

    `links` are the paths that are symbolic links, broken ones included.
    """

    files: dict[str, Stamp] = field(default_factory=dict)
    folders: dict[str, Stamp] = field(default_factory=dict)
    links: set[str] = field(default_factory=set)


def scan_home(home: Path) -> Scan:
    """Hidden files are left out, as they are when the library is loaded."""
    scan = Scan()
    for name in FOLDERS:
        path = home / name
        _add(scan, str(path), os.path.islink(path), depth=1)  # noqa: PTH114 (never raises)
    return scan


def stamp_of(path: Path) -> Stamp:
    """Empty if there is no such file."""
    try:
        return _stamp(path.stat())
    except OSError:
        return ()


def _stamp(status: os.stat_result) -> Stamp:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _add(scan: Scan, path: str, is_link: bool, depth: int) -> None:
    if is_link:
        scan.links.add(path)
    try:
        status = os.stat(path)  # noqa: PTH116 (Path takes longer than the call itself)
        stamp = _stamp(status)
        if not stat.S_ISDIR(status.st_mode):
            scan.files[path] = stamp
        elif depth <= _DEEPEST:
            scan.folders[path] = stamp
            with os.scandir(path) as entries:
                for entry in entries:
                    if not entry.name.startswith("."):
                        _add(scan, entry.path, entry.is_symlink(), depth + 1)
    except OSError:
        return
