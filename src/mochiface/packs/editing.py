"""Opens a file for an editor, and saves it unless someone else has changed it meanwhile."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mochiface.core.model.errors import MochifaceError
from mochiface.disk import changing, home_lock, write_atomically
from mochiface.packs.documents import MAX_JSON_BYTES, as_json, parse_object, read_object, validated
from mochiface.packs.entries import SPECS, Entry, find_files, path_of
from mochiface.packs.home import BUILT_IN
from mochiface.packs.library import load_packs
from mochiface.packs.names import checked_name, unknown
from mochiface.problems import as_problem


class ConflictError(MochifaceError):
    """Going on would replace something that the user has not seen. `clashes` names each."""

    def __init__(self, message: str, clashes: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.clashes = list(clashes)


@dataclass(frozen=True)
class Opened:
    """A file as it is written. Give `version` back when saving it."""

    name: str
    content: dict[str, Any]
    version: str
    origin: str


def version_of(path: Path) -> str:
    """Changes whenever the file's content does. A missing file counts as an empty one."""
    return _version(_read(path) if path.exists() else b"")


def file_of(root: Path, kind: str, name: str) -> Path | None:
    """The file that gives `name` in a home folder or the built-in one, however it is spelled."""
    if kind not in SPECS:
        raise unknown("kind of file", kind, SPECS)
    name = checked_name(name, kind)
    return next((path for found, path in find_files(root, kind) if found == name), None)


def whole_of(path: Path, kind: str) -> Path:
    """The folder of a mode or theme that has one, and otherwise the file itself."""
    in_folder = path.name.lower() == f"{kind}.json" and path.parent.parent.name == f"{kind}s"
    return path.parent if in_folder and kind in ("mode", "theme") else path


def open_file(home: Path, kind: str, name: str) -> Opened:
    own, name = file_of(home, kind, name), checked_name(name, kind)
    path = own or file_of(BUILT_IN, kind, name)
    if path is None:
        raise unknown(kind, name, (n for r in (home, BUILT_IN) for n, _ in find_files(r, kind)))
    data = _read(path)
    try:
        return Opened(name, parse_object(data), _version(data), "yours" if own else "built-in")
    except MochifaceError as error:
        raise MochifaceError(f"{path}: {error}") from None


def draft_of(home: Path, kind: str, name: str, content: dict[str, Any]) -> Entry:
    """Unsaved content, as though it were in the file that it would be saved to."""
    path, name = file_of(home, kind, name), checked_name(name, kind)
    return Entry(kind, name, path or path_of(home, kind, name), validated(SPECS[kind], content))


def check_drafts(home: Path, drafts: Sequence[Entry]) -> None:
    """Raises the reason why one of them would not load."""
    packs = load_packs(home, drafts=drafts)
    for draft in drafts:
        if problem := packs.problem_of(draft):
            reason = problem.removeprefix(f"{draft.path}: ")
            raise MochifaceError(as_problem(reason).prefixed(f"The {draft.kind} {draft.name}: "))


def save_file(
    home: Path, kind: str, name: str, content: dict[str, Any], version: str | None
) -> Opened:
    """Writes into the home folder, never over a built-in file. No `version` means a new name.

    Content that is just what is built in leaves no file of the user's.
    """
    draft = draft_of(home, kind, name, content)
    check_drafts(home, [draft])
    try:
        data = as_json(content)
    except UnicodeError:
        raise MochifaceError("This holds half of a character, which cannot be saved.") from None
    parse_object(data)  # Laid out for reading, it may have outgrown the limit.
    with home_lock(home):
        _refuse_other_version(home, kind, name, version)
        original = file_of(BUILT_IN, kind, name)
        if original and content == read_object(original):
            draft.path.unlink(missing_ok=True)
            if whole_of(draft.path, kind) != draft.path:
                with suppress(OSError):
                    draft.path.parent.rmdir()
            return open_file(home, kind, name)
        write_atomically(draft.path, data)
    return Opened(draft.name, content, _version(data), "yours")


def rename_mode(home: Path, name: str, new_name: str, version: str) -> Opened:
    """Moves the user's file, with all else in its folder. A built-in one stays, and is copied."""
    new_name = checked_name(new_name, "mode")
    with changing(home) as change:
        _refuse_other_version(home, "mode", name, version)
        _refuse_other_version(home, "mode", new_name, None)
        content = open_file(home, "mode", name).content | {"name": new_name}
        own, place = file_of(home, "mode", name), path_of(home, "mode", new_name)
        change.write(place, as_json(content))
        if own:
            whole = whole_of(own, "mode")
            for other in whole.iterdir() if whole != own else ():
                if other != own:
                    change.move(other, place.with_name(other.name))
            change.delete(whole)
    return open_file(home, "mode", new_name)


def _refuse_other_version(home: Path, kind: str, name: str, version: str | None) -> None:
    current = file_of(home, kind, name) or file_of(BUILT_IN, kind, name)
    if version is None and current:
        raise ConflictError(f"There is already a {kind} called {name}. Choose another name.")
    if version is not None and not (current and version == version_of(current)):
        raise ConflictError(f"The {kind} {name} has changed since you opened it.")


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_JSON_BYTES + 1)


def _version(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
