"""Where deleted and replaced files wait, so that they can be brought back.

Each item is `trash/ID/`: a note of what it was, and its files under their paths in the home folder.
"""

import os
import secrets
import shutil
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from mochiface.core.model.errors import MochifaceError
from mochiface.disk import write_atomically
from mochiface.packs.documents import Spec, as_json, read_object, validated
from mochiface.packs.editing import ConflictError
from mochiface.packs.names import checked_name

RECORDING = "recording"
_NOTE = "note.json"


class _Note(Spec):
    kind: str
    name: str
    deleted_at: float
    paths: list[str]


@dataclass(frozen=True)
class Item:
    """`deleted_at` is in seconds since 1970, and `paths` are within the home folder."""

    id: str
    kind: str
    name: str
    deleted_at: float
    paths: list[str]


def throw_away(home: Path, kind: str, name: str, paths: Sequence[Path]) -> Item:
    """Moves files and folders of the home folder into the trash, all or none."""
    inner = [path.relative_to(home).as_posix() for path in paths]
    note = _Note(kind=kind, name=name, deleted_at=time.time(), paths=inner)
    folder = home / "trash" / secrets.token_hex(6)
    write_atomically(folder / _NOTE, as_json(note.model_dump()))
    try:
        move_all([(home / path, folder / path) for path in inner])
    except OSError:
        if not any(os.path.lexists(folder / path) for path in inner):
            shutil.rmtree(folder)
        raise
    return Item(folder.name, **note.model_dump())


def list_trash(home: Path) -> list[Item]:
    """The newest first."""
    items = []
    for note in (home / "trash").glob(f"*/{_NOTE}"):
        with suppress(MochifaceError):
            items.append(_item(home, note.parent.name))
    return sorted(items, key=lambda item: -item.deleted_at)


def restore(home: Path, item_id: str, *, replace: bool = False) -> Item:
    """Puts an item back. What has taken its place goes to the trash, but only with `replace`.

    A recording needs no such choice, since it can be one more take.
    """
    item = _item(home, item_id)
    folder = home / "trash" / item.id
    places = {folder / path: home / path for path in item.paths}
    taken = [place for place in places.values() if os.path.lexists(place)]
    if item.kind == RECORDING:
        takes = home.joinpath("sounds", *item.name.split("/")[:2])
        for number, (kept, place) in enumerate(places.items()):
            if place in taken:
                places[kept] = takes / f"restored_{item.id[:4]}{number}{place.suffix}"
    elif taken and not replace:
        raise ConflictError(f"There is another {item.kind} called {item.name} now.")
    elif taken:
        throw_away(home, item.kind, item.name, taken)
    move_all(list(places.items()))
    shutil.rmtree(folder)
    return item


def erase(home: Path, item_id: str) -> None:
    """Deletes an item for good."""
    shutil.rmtree(home / "trash" / _item(home, item_id).id)


def move_all(moves: Sequence[tuple[Path, Path]]) -> None:
    """Moves each file or folder to a free place. After a failure, all are where they were."""
    with ExitStack() as undo:
        for source, target in moves:
            if os.path.lexists(target):
                raise FileExistsError(0, "Something else is in the way", str(target))
            for folder in reversed(target.parents):
                if not folder.exists():
                    folder.mkdir()
                    undo.callback(folder.rmdir)
            shutil.move(source, target)
            undo.callback(shutil.move, target, source)
        undo.pop_all()


def _item(home: Path, item_id: str) -> Item:
    path = home / "trash" / checked_name(item_id, "deleted item") / _NOTE
    if not path.is_file():
        raise MochifaceError("That is no longer in the trash.")
    note = validated(_Note, read_object(path))
    if any(Path(each).anchor or ".." in Path(each).parts for each in (*note.paths, note.name)):
        raise MochifaceError(f"{path} names a place outside the home folder.")
    return Item(item_id, **note.model_dump())
