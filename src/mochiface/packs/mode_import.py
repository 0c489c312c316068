"""Installs a mode's zip: all of it or none, and over nothing without the user's yes."""

import filecmp
import shutil
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from mochiface.core.model.errors import MochifaceError
from mochiface.packs import trash
from mochiface.packs.archives import unpack_zip
from mochiface.packs.documents import as_json, read_object
from mochiface.packs.editing import ConflictError, check_drafts, file_of, whole_of
from mochiface.packs.home import BUILT_IN
from mochiface.packs.library import SPECS, Entry, find_files, path_of, read_entry
from mochiface.packs.names import checked_name, name_from_file
from mochiface.packs.sounds import recording_files, scan_sounds
from mochiface.packs.starters import starter_takes


@dataclass(frozen=True)
class _Piece:
    """One thing in the zip: its files by their places, and the user's files that it would oust."""

    kind: str
    name: str
    files: dict[Path, Path]
    ousts: list[Path]
    is_taken: bool


@dataclass(frozen=True)
class Installed:
    """`added` names each thing that was written, as "KIND NAME"."""

    mode: str
    added: list[str]


def import_mode(
    home: Path, archive: Path, *, name: str | None = None, replace: bool = False
) -> Installed:
    """`name` renames the mode. What is the same here already is passed over.

    Raises ConflictError if anything else has one of its names. With `replace`, the user's files
    of those names go to the trash. Files that are no part of a home folder are left out.
    """
    home.mkdir(parents=True, exist_ok=True)
    # Within the home folder, each move into place is a single step.
    with TemporaryDirectory(prefix=".import-", dir=home) as work:
        unpacked = Path(work, "zip")
        unpack_zip(archive, unpacked)
        try:
            root, name = _arrange(unpacked, Path(work, "bare"), archive.name, name)
            drafts = _drafts(root)
            check_drafts(home, drafts)
            found = [_file_piece(home, draft) for draft in drafts] + _sound_pieces(home, root)
        except MochifaceError as error:
            raise MochifaceError(str(error).replace(str(unpacked), archive.name)) from None
        pieces = [piece for piece in found if piece]
        clashes = [f"{piece.kind} {piece.name}" for piece in pieces if piece.is_taken]
        if clashes and not replace:
            raise ConflictError(f"This would replace the {', '.join(clashes[:20])}.", clashes)
        with ExitStack() as undo:
            for piece in pieces:
                if piece.ousts:
                    kind = trash.RECORDING if piece.kind == "sound" else piece.kind
                    item = trash.throw_away(home, kind, piece.name, piece.ousts)
                    undo.callback(trash.restore, home, item.id)
            trash.move_all([(new, place) for p in pieces for place, new in p.files.items()])
            undo.pop_all()
    return Installed(name, [f"{piece.kind} {piece.name}" for piece in pieces])


def _arrange(unpacked: Path, bare: Path, label: str, name: str | None) -> tuple[Path, str]:
    """The folder that is laid out like a home, and the name of the one mode in it."""
    roots = sorted({folder.parent for folder in unpacked.rglob("modes") if folder.is_dir()})
    modes = [(root, *found) for root in roots for found in find_files(root, "mode")]
    # Someone who zips by hand may well take only the mode's own folder.
    modes = modes or [(bare, "", path) for path in unpacked.rglob("mode.json")]
    if len(modes) != 1:
        raise MochifaceError(f"{label} must hold one modes/NAME/mode.json, and has {len(modes)}.")
    root, own_name, path = modes[0]
    try:
        content = read_object(path)
    except MochifaceError as error:
        raise MochifaceError(f"{path}: {error}") from None
    name = checked_name(name or own_name or name_from_file(str(content.get("name", ""))), "mode")
    if name != own_name:
        content["name"] = name
        path.unlink()
        path = path_of(root, "mode", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            path.write_bytes(as_json(content))
        except UnicodeError:
            raise MochifaceError(f"The mode in {label} holds half of a character.") from None
    return root, name


def _drafts(root: Path) -> list[Entry]:
    drafts = []
    for kind in SPECS:
        seen: dict[str, Path] = {}
        for name, path in find_files(root, kind):
            try:
                if seen.setdefault(name, path) != path:
                    raise MochifaceError(f"{seen[name]} has the name {name} too. Rename one.")
                drafts.append(read_entry(kind, checked_name(name, kind), path))
            except MochifaceError as error:
                raise MochifaceError(f"{path}: {error}") from None
    return drafts


def _file_piece(home: Path, draft: Entry) -> _Piece | None:
    own = file_of(home, draft.kind, draft.name)
    current = own or file_of(BUILT_IN, draft.kind, draft.name)
    images = set(getattr(draft.spec, "images", {}).values())
    pairs = [(draft.path, current)] if current else []
    pairs += [(draft.path.parent / i, current.parent / i) for i in images if current]
    if current and all(old.is_file() and filecmp.cmp(new, old, False) for new, old in pairs):
        return None
    place = path_of(home, draft.kind, draft.name)
    files = {place: draft.path}
    for image in images:
        # Two themes that were zipped without folders could name one image.
        with_own_name = draft.path.with_name(f".{draft.name}-{len(files)}")
        files[place.parent / image] = shutil.copyfile(draft.path.parent / image, with_own_name)
    ousts = [whole_of(own, draft.kind)] if own else []
    return _Piece(draft.kind, draft.name, files, ousts, current is not None)


def _sound_pieces(home: Path, root: Path) -> list[_Piece | None]:
    sounds, problems = scan_sounds(root, starters=False)
    if problems:
        raise MochifaceError(problems[0])
    own, starters = recording_files(home)[0], starter_takes()
    pieces: list[_Piece | None] = []
    for sound, takes in sounds.items():
        paths, ousts = {take.name: Path(str(take.path)) for take in takes}, own.get(sound, [])
        if not all(any(filecmp.cmp(new, old, False) for old in ousts) for new in paths.values()):
            files = {home / "sounds" / sound / (n + p.suffix): p for n, p in paths.items()}
            pieces.append(_Piece("sound", sound, files, ousts, bool(ousts) or sound in starters))
    return pieces
