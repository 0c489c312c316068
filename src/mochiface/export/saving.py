"""Puts an export's files on disk: all of them or none, and never over someone else's."""

import os
import secrets
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from mochiface.core.model.errors import MochifaceError
from mochiface.disk import write_atomically
from mochiface.export.results import SIGNATURE
from mochiface.export.xiaozhi_archive import MAX_BYTES


def save_files(files: Mapping[Path, bytes], *, replace: bool = False) -> None:
    """An earlier export's file is replaced. Any other in the way is refused, unless `replace`."""
    for path in files:
        _check(path, replace)
    with ExitStack() as undo:
        drafts = {}
        for path, data in files.items():
            target = path.resolve()
            for folder in reversed(target.parents):
                if not folder.exists():
                    folder.mkdir()
                    undo.callback(_remove_if_empty, folder)
            drafts[target] = draft = target.with_name(f".{secrets.token_hex(8)}.part")
            undo.callback(draft.unlink, missing_ok=True)
            try:
                write_atomically(draft, data)
            except OSError as error:
                raise MochifaceError(f"{path}: {error.strerror}. Nothing was written.") from None
        # Nothing takes its name until everything is on the disk.
        for target, draft in drafts.items():
            draft.replace(target)
        undo.pop_all()


def _check(path: Path, replace: bool) -> None:
    if blocker := next((p for p in path.parents if p.exists() and not p.is_dir()), None):
        raise MochifaceError(f"{blocker} is a file, where a folder is needed.")
    if path.exists() and not path.is_file():
        raise MochifaceError(f"{path} is not a file, so it cannot be replaced.")
    if path.exists() and not replace and not _is_ours(path):
        raise MochifaceError(
            f"{path} exists, and is not from an earlier export. "
            "Choose another place with -o, or add --replace."
        )


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(MAX_BYTES)
        if start.startswith(b"PK"):
            # A zip of the user's may hold an export. Ours has the words as its closing comment.
            file.seek(max(file.seek(0, os.SEEK_END) - len(SIGNATURE), 0))
            return file.read() == SIGNATURE.encode()
    # A dump of a board that wears our faces is a backup. Unlike an export, it ends in padding.
    return SIGNATURE.encode() in start and not start.endswith(b"\xff")


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
