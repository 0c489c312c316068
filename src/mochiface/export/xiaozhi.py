"""`export xiaozhi`: the owner's assets archive, with our faces in place of its own."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path
from typing import Any

from mochiface.core.model.errors import MochifaceError
from mochiface.export import next_steps
from mochiface.export import xiaozhi_archive as archive
from mochiface.export.cast import Cast, Options
from mochiface.export.gif_pack import EVERYTHING, make_gifs
from mochiface.export.portraits import Studio
from mochiface.export.results import ASSETS_PARTITIONS, Export, against_partitions, amount
from mochiface.export.xiaozhi_archive import Entry
from mochiface.packs.documents import parse_object
from mochiface.packs.names import ascii_name

_INDEX, _FACES = "index.json", "emoji_collection"
_DECODER_BYTES_PER_PX = 5


@dataclass(frozen=True)
class Base:
    """An owner's archive. `partition_bytes` is known if it came as a dump."""

    entries: list[Entry]
    index: dict[str, Any]
    partition_bytes: int | None


def open_base(path: Path) -> Base:
    """As `read_base`, and a refusal names the file."""
    with path.open("rb") as file:
        data = file.read(archive.MAX_BYTES + 1)
    try:
        return read_base(data)
    except MochifaceError as error:
        raise MochifaceError(f"{path.name}: {error}") from None


def read_base(data: bytes) -> Base:
    """Refuses, with the cause, anything but a sound archive for a board that shows GIFs."""
    entries = archive.read_archive(data)
    stored = {entry.name: entry.data for entry in entries}.get(_INDEX)
    if stored is None:
        raise MochifaceError(f"This archive has no {_INDEX}, so xiaozhi could not use it.")
    try:
        index = parse_object(stored.rstrip(b"\0"))
    except MochifaceError as error:
        raise MochifaceError(f"{_INDEX}: {error}") from None
    version, faces = index.get("version"), index.get(_FACES) or []
    if isinstance(version, int | float) and version > 1:
        raise MochifaceError(f"{_INDEX} is version {version}. Only version 1 is known.")
    if not isinstance(faces, list):
        raise MochifaceError(f"{_INDEX}: {_FACES} must be a list.")
    if any(isinstance(face, dict) and "eaf" in face for face in faces):
        raise MochifaceError(
            "This archive is for xiaozhi's emote display, which plays .eaf files and not GIFs."
        )
    return Base(entries, index, archive.partition_bytes(data))


def export_xiaozhi(
    studio: Studio,
    options: Options,
    base: Base,
    fit_bytes: int | None = None,
    file: str = "assets.bin",
) -> Export:
    """One `file` of at most `fit_bytes`, or else the size of the base's partition.

    Only the faces that are replaced leave. Every other entry and key stays as it is.
    """
    fit_bytes = fit_bytes or base.partition_bytes or max(ASSETS_PARTITIONS.values())
    names = list(Cast(studio, options, EVERYTHING).portraits)
    # Distinct stand-ins for the GIFs show how much room everything else can take.
    stand_ins = {name: name.encode() for name in names}
    taken_bytes = len(archive.write_archive(_rebuilt(base, stand_ins, options.size)))
    if taken_bytes >= fit_bytes:
        raise MochifaceError(
            f"The wake word, fonts and other entries take {amount(taken_bytes)}, which leaves no "
            f"room for faces in {amount(fit_bytes)}."
        )
    gifs, report = make_gifs(studio, options, fit_bytes - taken_bytes, shared=True)
    data = archive.write_archive(_rebuilt(base, gifs, options.size))

    kept = [entry for entry in _staying(base, names) if entry.name != _INDEX]
    listed = ", ".join(repr(entry.name) for entry in kept[:8]) + (", ..." if kept[8:] else "")
    ram_bytes = _DECODER_BYTES_PER_PX * options.size[0] * options.size[1]
    notes = [
        f"Kept {len(kept)} of the base's entries{': ' if kept else ''}{listed}.",
        f"Left out {len(base.entries) - len(kept) - 1} of its pictures, which these replace.",
        f"The board needs {amount(ram_bytes)} of free RAM to play a face.",
    ]
    warnings = []
    if not base.index.get(_FACES):
        warnings.append("The base has no faces. If its board has an OLED, it cannot show these.")
    if base.partition_bytes and len(data) > base.partition_bytes:
        room = amount(base.partition_bytes)
        warnings.append(f"This is larger than the {room} partition that the base was read from.")
    report = replace(
        report,
        size_bytes=len(data),
        partitions=against_partitions(len(data)),
        notes=report.notes + notes,
        warnings=warnings,
        steps=next_steps.for_xiaozhi(file),
    )
    return Export({file: data}, report)


def _rebuilt(base: Base, gifs: dict[str, bytes], size: tuple[int, int]) -> list[Entry]:
    entries = _staying(base, gifs)
    # A name that the index mentions is not free even if its file is missing.
    taken = {entry.name for entry in entries} | set(_texts(_index_without(base, gifs)))
    files: dict[bytes, str] = {}
    for name, data in gifs.items():
        if data not in files:
            files[data] = _free_name(ascii_name(name), taken)
            taken.add(files[data])
            entries.append(Entry(files[data].encode(), data, *size))

    index = _index_without(base, gifs)
    old = {_name_of(face): face for face in base.index.get(_FACES) or []}
    index[_FACES] += [
        old.get(name, {}) | {"name": name, "file": files[data]} for name, data in gifs.items()
    ]
    text = json.dumps(index, separators=(",", ":")).encode()
    return [replace(entry, data=text) if entry.name == _INDEX else entry for entry in entries]


def _staying(base: Base, replaced: Collection[str]) -> list[Entry]:
    """The entries but for the replaced faces' pictures, unless something else uses one too."""
    faces = [face for face in base.index.get(_FACES) or [] if _name_of(face) in replaced]
    leaving = {face["file"] for face in faces if isinstance(face.get("file"), str)}
    leaving -= {_INDEX, *_texts(_index_without(base, replaced))}
    return [entry for entry in base.entries if entry.name not in leaving]


def _index_without(base: Base, replaced: Collection[str]) -> dict[str, Any]:
    faces = base.index.get(_FACES) or []
    return base.index | {_FACES: [face for face in faces if _name_of(face) not in replaced]}


def _name_of(face: object) -> str | None:
    name = face.get("name") if isinstance(face, dict) else None
    return name if isinstance(name, str) else None


def _texts(index: dict[str, Any]) -> Iterator[str]:
    waiting: list[object] = [index]
    while waiting:
        value = waiting.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict | list):
            waiting += value.values() if isinstance(value, dict) else value


def _free_name(name: str, taken: Collection[str]) -> str:
    endings = chain([".gif"], (f"_{number}.gif" for number in count(2)))
    names = (name[: archive.LONGEST_NAME - len(ending)] + ending for ending in endings)
    return next(name for name in names if name not in taken)
