"""Zips, and packs that are a folder or a zip. A zip is never trusted."""

import os
import shutil
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mochiface.core.model.errors import MochifaceError
from mochiface.disk import temporary_folder

MAX_UNPACKED_BYTES = 200_000_000
MAX_FILES = 70_000
_MAX_DEPTH = 32

# Python unpacks the other methods without a bound, whatever size the zip declares.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, UnicodeError, NotImplementedError)


@contextmanager
def opened_pack(source: Path) -> Iterator[Path]:
    """Gives a folder to read: `source` itself, or a zip's files until the block ends."""
    if source.is_dir():
        yield source
    else:
        with temporary_folder() as folder:
            unpack(source, folder)
            yield folder


def unpack(source: Path, folder: Path) -> None:
    """Copies the plain files of a zip or a folder into an empty folder, within a zip's limits."""
    if source.is_file():
        unpack_zip(source, folder)
    elif source.is_dir():
        for path in _checked_files(source):
            target = folder / path.relative_to(source)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
    else:
        raise MochifaceError(f"There is no folder or zip at {source}.")


def _checked_files(source: Path) -> list[Path]:
    files: list[Path] = []
    count = size_bytes = 0
    for parent, folders, names in os.walk(source):
        folders[:] = [name for name in folders if not is_clutter(name)]
        paths = [Path(parent, name) for name in names if not is_clutter(name)]
        plain = [path for path in paths if path.is_file() and not path.is_symlink()]
        files += plain
        count += len(folders) + len(names)
        size_bytes += sum(path.stat().st_size for path in plain)
        _check_limits(source.name, count, size_bytes)
    return files


def _check_limits(label: str, count: int, size_bytes: int) -> None:
    if count > MAX_FILES:
        raise MochifaceError(f"{label} holds more than {MAX_FILES:,} files.")
    if size_bytes > MAX_UNPACKED_BYTES:
        raise MochifaceError(f"{label} unpacks to more than {MAX_UNPACKED_BYTES // 1_000_000} MB.")


def zip_entry(name: str) -> zipfile.ZipInfo:
    """A compressed file with no date, so that the same files always make the same zip."""
    entry = zipfile.ZipInfo(name)
    entry.external_attr, entry.compress_type = 0o644 << 16, zipfile.ZIP_DEFLATED
    return entry


def is_clutter(name: str) -> bool:
    """Whether a file or folder is one that systems and tools leave behind."""
    return name.startswith(".") or name == "__MACOSX"


def unpack_zip(archive: Path, folder: Path) -> None:
    """Writes the zip's plain files into an empty folder, leaving out links and clutter.

    A zip that is over the limits or has a path leading outside is refused before anything is
    written. One that proves damaged may leave some files, so use a temporary folder.
    """
    try:
        with zipfile.ZipFile(archive) as opened:
            for member, parts in _checked_members(opened, archive.name):
                target = folder.joinpath(*parts)
                target.parent.mkdir(parents=True, exist_ok=True)
                # A member is read only up to its declared size, so the checked total holds.
                with opened.open(member) as packed, target.open("wb") as file:
                    shutil.copyfileobj(packed, file)
    except _DAMAGE as error:
        raise MochifaceError(f"{archive.name} is not a zip, or is damaged.") from error
    except OSError as error:
        raise MochifaceError(f"Cannot unpack {archive.name}: {error.strerror or error}.") from error


def _checked_members(
    opened: zipfile.ZipFile, label: str
) -> list[tuple[zipfile.ZipInfo, list[str]]]:
    members = opened.infolist()
    _check_limits(label, len(members), sum(member.file_size for member in members))
    wanted = []
    for member in members:
        name = _name(member).replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if name.startswith("/") or ".." in parts or any(part[1:2] == ":" for part in parts):
            raise MochifaceError(f"{label} is unsafe: {name[:80]!r} leads outside it.")
        if len(parts) > _MAX_DEPTH:
            raise MochifaceError(f"{label} has folders more than {_MAX_DEPTH} deep.")
        is_link = stat.S_ISLNK(member.external_attr >> 16)
        if not parts or name.endswith("/") or is_link or any(map(is_clutter, parts)):
            continue
        if member.flag_bits & 1:
            raise MochifaceError(f"{label} needs a password. Unpack it, and give the folder.")
        if member.compress_type not in _METHODS:
            raise MochifaceError(
                f"{label} is compressed in an unusual way. Unpack it, and give the folder."
            )
        wanted.append((member, parts))
    return wanted


def _name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so, and Python then reads them as code page 437."""
    try:
        return member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename
