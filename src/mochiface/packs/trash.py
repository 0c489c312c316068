"""Where deleted and replaced files wait, so that they can be brought back.

Each item is `trash/ID/`: a note of what it was, and its files under their paths in the home folder.
A full disk has no room for that. Then the item stays where it is, hidden as `.deleted-ID.NAME`.
"""

import errno
import json
import os
import re
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mochiface.core.model.errors import MochifaceError
from mochiface.disk import Change, changing, discard, home_lock
from mochiface.packs.documents import Spec, read_object, validated
from mochiface.packs.editing import ConflictError, whole_of
from mochiface.packs.entries import SPECS, find_files
from mochiface.packs.names import checked_name, name_from_file
from mochiface.packs.sounds import recording_files

RECORDING = "recording"
_NOTE = "note.json"
# It may list every file of the largest zip.
_MAX_NOTE_BYTES = 50_000_000
_HIDDEN = re.compile(r"\.deleted-([0-9a-f]{12})\.(.+)", re.DOTALL)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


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


def throw_away(home: Path, kind: str, name: str, path: Path) -> Item:
    """Moves a file or folder of the home folder to the trash. It works on a full disk too."""
    try:
        with changing(home) as change:
            return add_item(change, home, kind, name, [path])
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
    with home_lock(home):
        hidden = path.with_name(f".deleted-{secrets.token_hex(6)}.{path.name}")
        return _hidden_item(home, path.rename(hidden))


def add_item(change: Change, home: Path, kind: str, name: str, paths: Sequence[Path]) -> Item:
    """Has a change move files and folders to the trash, as one item."""
    listed = set(paths)
    outermost = [path for path in sorted(listed) if listed.isdisjoint(path.parents)]
    inner = [path.relative_to(home).as_posix() for path in outermost]
    note = _Note(kind=kind, name=name, deleted_at=time.time(), paths=inner)
    folder = home / "trash" / secrets.token_hex(6)
    change.write(folder / _NOTE, json.dumps(note.model_dump(), indent=2).encode())
    for path in inner:
        change.move(home / path, folder / path)
    return Item(folder.name, **note.model_dump())


def list_trash(home: Path) -> list[Item]:
    """The newest first."""
    with home_lock(home):
        items = [_hidden_item(home, path) for path in _hidden_paths(home)]
        for note in (home / "trash").glob(f"*/{_NOTE}"):
            with suppress(MochifaceError):
                items.append(_noted_item(note))
    return sorted(items, key=lambda item: -item.deleted_at)


def restore(home: Path, item_id: str, *, replace: bool = False) -> Item:
    """Puts an item back. What has taken its place goes to the trash, but only with `replace`.

    A recording needs no such choice, since it can be one more take.
    """
    with changing(home) as change:
        item, kept = _find(home, item_id)
        is_hidden = kept.name != item.id
        places = {kept if is_hidden else kept / path: home / path for path in item.paths}
        successors = [] if item.kind == RECORDING else _successors(home, item)
        if item.kind == RECORDING:
            takes = home.joinpath("sounds", *item.name.split("/")[:2])
            for number, (source, place) in enumerate(places.items()):
                if os.path.lexists(place):
                    places[source] = takes / f"restored_{item.id[:4]}{number}{place.suffix}"
        elif successors:
            if not replace:
                raise ConflictError(f"There is another {item.kind} called {item.name} now.")
            add_item(change, home, item.kind, item.name, successors)
        if is_hidden and not successors:
            places[kept].parent.mkdir(exist_ok=True)
            kept.rename(places[kept])  # One step needs no journal, and so no room.
        else:
            for source, place in places.items():
                change.move(source, place)
            if not is_hidden:
                change.delete(kept)
    return item


def erase(home: Path, item_id: str) -> None:
    """Deletes an item for good."""
    with home_lock(home):
        discard(_find(home, item_id)[1])


def _successors(home: Path, item: Item) -> list[Path]:
    """The files and folders that now have the item's places or its names, however spelled."""
    named = {(RECORDING, sound): paths for sound, paths in recording_files(home)[0].items()}
    for kind in SPECS:
        for name, path in find_files(home, kind):
            named.setdefault((kind, name), []).append(whole_of(path, kind))
    things = {_thing_at(Path(path)) for path in item.paths}
    places = [home / path for path in item.paths if os.path.lexists(home / path)]
    return places + [path for thing in things for path in named.get(thing, ())]


def _thing_at(path: Path) -> tuple[str, str]:
    """The kind and the name that a path within the home folder stands for."""
    has_ending = path.parts[0] == "sounds" or path.suffix.lower() == ".json"
    folder, *parts = (path.with_suffix("") if has_ending else path).parts
    kind = RECORDING if folder == "sounds" else folder.removesuffix("s")
    return kind, "/".join(map(name_from_file, parts[:2]))


def _find(home: Path, item_id: str) -> tuple[Item, Path]:
    """An item, with its folder in the trash or its hidden path."""
    note = home / "trash" / checked_name(item_id, "deleted item") / _NOTE
    if note.is_file():
        return _noted_item(note), note.parent
    for path in _hidden_paths(home):
        if (item := _hidden_item(home, path)).id == item_id:
            return item, path
    raise MochifaceError("That is no longer in the trash.")


def _noted_item(path: Path) -> Item:
    note = validated(_Note, read_object(path, _MAX_NOTE_BYTES))
    places = [Path(each) for each in (*note.paths, note.name)]
    if any(place.anchor or not place.parts or ".." in place.parts for place in places):
        raise MochifaceError(f"{path} names a place outside the home folder.")
    return Item(path.parent.name, **note.model_dump())


def _hidden_paths(home: Path) -> Iterator[Path]:
    for folder in (*(f"{kind}s" for kind in SPECS), "sounds/[!.]*", "sounds/[!.]*/[!.]*"):
        yield from (p for p in home.glob(f"{folder}/.deleted-*") if _HIDDEN.fullmatch(p.name))


def _hidden_item(home: Path, path: Path) -> Item:
    parts = _HIDDEN.fullmatch(path.name)
    assert parts
    inner = path.with_name(parts[2]).relative_to(home)
    kind, name = _thing_at(inner)
    if kind == RECORDING:
        name += f"/{name_from_file(inner.stem) or 'take'}"
    return Item(parts[1], kind, name, path.lstat().st_ctime, [inner.as_posix()])
