"""Writes a bundle to a folder, touching only what an export itself put there."""

from pathlib import Path
from typing import Any

from mochiface.core.model.errors import MochifaceError
from mochiface.disk import Change
from mochiface.export import next_steps
from mochiface.export.board.bundle import CONFIG, Bundle, build_bundle
from mochiface.export.board.manifest import (
    MANIFEST,
    digest,
    digests_of,
    manifest_bytes,
    read_manifest,
)
from mochiface.export.saving import exporting
from mochiface.packs.library import LoadedPacks
from mochiface.runtime.settings import Settings


def export_board(
    folder: Path,
    packs: LoadedPacks,
    settings: Settings,
    mode: str,
    *,
    home: Path | None = None,
    **options: Any,
) -> list[str]:
    """Writes a folder that is ready for mpremote, and returns what the user should be told.

    The `options` are those of `build_bundle`.
    """
    bundle = build_bundle(packs, mode, settings.character, **options)
    return [*bundle.notes, *write_bundle(bundle, folder, home)]


def write_bundle(bundle: Bundle, folder: Path, home: Path | None = None) -> list[str]:
    """Writes all of it, or nothing if a file of the user's is in the way. Returns notes for them.

    `config.py` and the README are written only if there is none, and an edited `main.py` is kept.
    """
    if folder.exists() and not folder.is_dir():
        raise MochifaceError(f"{folder} is a file. Name a folder for the board's files.")
    with exporting(home, bundle.size_bytes) as change:
        return _plan(change, bundle, folder.resolve())


def _plan(change: Change, bundle: Bundle, folder: Path) -> list[str]:
    manifest = folder / MANIFEST
    before = read_manifest(manifest.read_bytes()) if manifest.is_file() else {}
    wanted = digests_of(bundle.files)
    found = {path: _digest_at(folder / path) for path in {*before, *wanted}}
    foreign = {path for path in wanted if found[path] not in (None, before.get(path), wanted[path])}
    notes = []
    if "main.py" in foreign & before.keys():
        notes.append(f"{folder / 'main.py'} has your changes, so it is kept.")
        foreign.remove("main.py")
        found["main.py"] = wanted["main.py"]
    if foreign:
        raise MochifaceError(
            f"{folder / min(foreign)} is not from an export, or has been changed since. "
            "Move it away, or choose another folder. Nothing was written."
        )

    if not (folder / CONFIG).exists():
        # It may come to hold a password.
        change.write(folder / CONFIG, bundle.files[CONFIG], private=True)
    if not (folder / next_steps.README).exists():
        change.write(folder / next_steps.README, next_steps.readme(next_steps.FOR_BOARD))
    for path in sorted(found):
        if path not in wanted:
            if found[path] == before[path]:
                change.delete(folder / path)
        elif found[path] != wanted[path]:
            change.write(folder / path, bundle.files[path])
    change.write(manifest, manifest_bytes(wanted))
    return notes


def _digest_at(path: Path) -> str | None:
    if path.is_file():
        return digest(path.read_bytes())
    return "" if path.exists() or path.is_symlink() else None
