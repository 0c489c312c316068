"""Installs a shared mode: all of it or none, and over nothing without the user's yes."""

import filecmp
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mochiface.core.model.errors import MochifaceError
from mochiface.disk import changing, draft_folder
from mochiface.packs import trash
from mochiface.packs.archives import unpack
from mochiface.packs.documents import as_json, read_object
from mochiface.packs.editing import ConflictError, check_drafts, whole_of
from mochiface.packs.entries import SPECS, Entry, find_files, path_of, read_entry
from mochiface.packs.home import BUILT_IN
from mochiface.packs.mode_import_sounds import (
    gather_sounds,
    is_same_sound,
    move_file,
    set_sounds_apart,
)
from mochiface.packs.names import checked_name, name_from_file
from mochiface.packs.sharing import refuse_outside_images, without_paths
from mochiface.packs.sounds import recording_files, scan_sounds
from mochiface.packs.unused_files import unused_files

# A zip that does not say how its names are written is read as code page 437, which has these.
_MISREAD = re.compile("[\u2500-\u259f]")


@dataclass(frozen=True)
class _Piece:
    """One thing in the zip: its files by their places, and the user's files that it replaces."""

    kind: str
    name: str
    files: dict[Path, Path]
    replaces: list[Path]
    is_taken: bool


@dataclass(frozen=True)
class Installed:
    """`added` names each thing that was written, as "KIND NAME". `notes` say what was left out."""

    mode: str
    added: list[str]
    notes: list[str]


def import_mode(
    home: Path,
    source: Path,
    *,
    name: str | None = None,
    replace: bool = False,
    keep_both: bool = False,
) -> Installed:
    """Installs a zip or a folder. `name` renames the mode. What is here already is passed over.

    Raises ConflictError if anything else has one of its names. With `replace`, the user's files
    of those names go to the trash as one item. With `keep_both`, its sounds of those names get a
    set of their own. Files that are no part of a home folder are left.
    """
    with draft_folder(home) as work:
        unpacked = work / "unpacked"
        unpack(source, unpacked)
        try:
            root, name, notes = _arrange(home, unpacked, source.name, name)
            gather_sounds(root, _mode_in(root))
            notes += set_sounds_apart(home, root, _drafts(root), _sounds(root), keep_both)
            drafts, sounds = _drafts(root), _sounds(root)
            notes += unused_files(root).values()
            with changing(home) as change:
                check_drafts(home, drafts)
                pieces = [*_file_pieces(home, drafts), *_sound_pieces(home, sounds)]
                _refuse_clashes(pieces, replace)
                if old := [path for piece in pieces for path in piece.replaces]:
                    trash.add_item(change, home, "mode", name, old)
                for piece in pieces:
                    for place, path in piece.files.items():
                        change.add(path, place)
        except MochifaceError as error:
            error.args = (str(error).replace(str(unpacked), source.name),)
            raise
    notes = [note.replace(str(unpacked), source.name) for note in notes]
    return Installed(name, [f"{piece.kind} {piece.name}" for piece in pieces], notes)


def _mode_in(root: Path) -> Entry:
    return next(draft for draft in _drafts(root) if draft.kind == "mode")


def _refuse_clashes(pieces: list[_Piece], replace: bool) -> None:
    clashes = [f"{piece.kind} {piece.name}" for piece in pieces if piece.is_taken]
    if clashes and not replace:
        more = f" and {len(clashes) - 20:,} more" if clashes[20:] else ""
        raise ConflictError(f"This would replace the {', '.join(clashes[:20])}{more}.", clashes)


def _arrange(
    home: Path, unpacked: Path, label: str, name: str | None
) -> tuple[Path, str, list[str]]:
    """The folder that is laid out like a home, the name of the one mode in it, and any notes."""
    roots = sorted({folder.parent for folder in unpacked.rglob("modes") if folder.is_dir()})
    modes = [(root, *found) for root in roots for found in find_files(root, "mode")]
    # Someone who zips by hand may well take only the mode's own folder.
    modes = modes or [(path.parent, "", path) for path in unpacked.rglob("mode.json")]
    if len(modes) != 1:
        raise MochifaceError(f"{label} must hold one modes/NAME/mode.json, and has {len(modes)}.")
    root, own_name, path = modes[0]
    try:
        written = read_object(path)
    except MochifaceError as error:
        raise MochifaceError(f"{path}: {error}") from None
    name = checked_name(name or own_name or name_from_file(str(written.get("name", ""))), "mode")
    content, notes = without_paths(written, home)
    if name != own_name:
        content = content | {"name": name}
    _move_up_folders(path.parent, root)
    if name != own_name or content != written:
        path.unlink()
        path = path_of(root, "mode", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            path.write_bytes(as_json(content))
        except UnicodeError:
            raise MochifaceError(f"The mode in {label} holds half of a character.") from None
    return root, name, notes


def _move_up_folders(mode_folder: Path, root: Path) -> None:
    """Takes `sounds/`, `scenes/` and the like out of the mode's folder, where they are not read."""
    wanted = {f"{kind}s" for kind in (*SPECS, "sound")} - {"modes"}
    for folder in [each for each in mode_folder.iterdir() if each.name.lower() in wanted]:
        target = root / folder.name.lower()
        if target.exists() and target.samefile(folder):
            continue
        for path in sorted(each for each in folder.rglob("*") if each.is_file()):
            move_file(path, target / path.relative_to(folder))


def _drafts(root: Path) -> list[Entry]:
    drafts = []
    for kind in SPECS:
        seen: dict[str, Path] = {}
        for name, path in find_files(root, kind):
            _refuse_misread(name, path)
            try:
                if seen.setdefault(name, path) != path:
                    raise MochifaceError(f"{seen[name]} has the name {name} too. Rename one.")
                drafts.append(read_entry(kind, checked_name(name, kind), path))
                refuse_outside_images(drafts[-1])
            except MochifaceError as error:
                raise MochifaceError(f"{path}: {error}") from None
    return drafts


def _sounds(root: Path) -> dict[str, dict[str, Path]]:
    """The files of each sound, by the names of their takes."""
    sounds, problems = scan_sounds(root, starters=False)
    if problems:
        raise MochifaceError(problems[0])
    for sound, takes in sounds.items():
        _refuse_misread(sound, Path(str(takes[0].path)))
    return {sound: {t.name: Path(str(t.path)) for t in takes} for sound, takes in sounds.items()}


def _refuse_misread(name: str, path: Path) -> None:
    if _MISREAD.search(name):
        raise MochifaceError(
            f"{path}: This name was not zipped as UTF-8, so it cannot be read. "
            "Unpack the zip on the computer that made it, and import the folder."
        )


def _file_pieces(home: Path, drafts: list[Entry]) -> Iterator[_Piece]:
    own, built_in = (
        {(kind, name): path for kind in SPECS for name, path in reversed(find_files(root, kind))}
        for root in (home, BUILT_IN)
    )
    for draft in drafts:
        key = draft.kind, draft.name
        current = own.get(key) or built_in.get(key)
        images = {Path(image) for image in getattr(draft.spec, "images", {}).values()}
        if current and _is_same(draft.path, current, images):
            continue
        place = path_of(home, draft.kind, draft.name)
        files = {place: draft.path}
        for image in images:
            # Two themes that were zipped without folders could name one image.
            copy = draft.path.with_name(f".{draft.name}-{len(files)}")
            files[place.parent / image] = shutil.copyfile(draft.path.parent / image, copy)
        replaces = [whole_of(own[key], draft.kind)] if key in own else []
        replaces += filter(os.path.lexists, files)
        yield _Piece(draft.kind, draft.name, files, replaces, bool(current or replaces))


def _is_same(new: Path, old: Path, images: set[Path]) -> bool:
    pairs = [(new, old), *((new.parent / image, old.parent / image) for image in images)]
    return all(old.is_file() and filecmp.cmp(new, old, shallow=False) for new, old in pairs)


def _sound_pieces(home: Path, sounds: dict[str, dict[str, Path]]) -> Iterator[_Piece]:
    own = recording_files(home)[0]
    for sound, takes in sounds.items():
        old = own.get(sound, [])
        if not is_same_sound(takes.values(), old):
            files = {home / "sounds" / sound / (n + p.suffix): p for n, p in takes.items()}
            yield _Piece("sound", sound, files, old, bool(old))
