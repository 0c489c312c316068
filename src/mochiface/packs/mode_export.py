"""A mode as one zip, laid out like a home folder, with all of the user's own that it needs."""

import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from mochiface.core.model.errors import MochifaceError
from mochiface.disk import home_lock
from mochiface.packs.archives import MAX_UNPACKED_BYTES, zip_entry
from mochiface.packs.documents import as_json, read_object
from mochiface.packs.entries import Entry, path_of
from mochiface.packs.library import LoadedPacks, load_packs
from mochiface.packs.modes import is_in_sets, sounds_named
from mochiface.packs.sharing import refuse_outside_images, without_paths


def write_mode_zip(home: Path, name: str, target: IO[bytes]) -> list[str]:
    """Returns notes for the user. What is built in is left out, since every mochiface has it."""
    with home_lock(home):
        packs = load_packs(home)
        if problem := packs.broken.get(("mode", name)):
            raise MochifaceError(f"The mode {name!r} cannot be exported. {problem}")
        name = packs.require_mode(name)
        files = _files(packs, name)
        if sum(path.stat().st_size for path in files.values()) > MAX_UNPACKED_BYTES:
            raise MochifaceError(
                f"{name} and its sounds are over {MAX_UNPACKED_BYTES // 1_000_000} MB, "
                "which is more than can be imported."
            )
        mode_path = packs.entries["mode"][name].path
        content, notes = without_paths(read_object(mode_path), home)
        with zipfile.ZipFile(target, "w") as archive:
            for place, path in files.items():
                with archive.open(zip_entry(place.as_posix()), "w") as packed:
                    if notes and path == mode_path:
                        packed.write(as_json(content))
                    else:
                        with path.open("rb") as file:
                            shutil.copyfileobj(file, packed)
    return notes


def _files(packs: LoadedPacks, name: str) -> dict[Path, Path]:
    """Each file by its place in the zip."""
    files: dict[Path, Path] = {}
    for entry in _needed(packs, name):
        place = path_of(Path(), entry.kind, entry.name)
        if entry.origin == "yours" or entry.kind == "mode":
            try:
                refuse_outside_images(entry)
            except MochifaceError as error:
                raise MochifaceError(f"{entry.path}: {error}") from None
            files[place] = entry.path
            for image in getattr(entry.spec, "images", {}).values():
                files[place.parent / image] = entry.path.parent / image
    for sound in _sounds(packs, name):
        for take in packs.library.sounds[sound]:
            if take.path:
                files[Path("sounds", sound, take.name + Path(take.path).suffix)] = Path(take.path)
    return files


def _needed(packs: LoadedPacks, name: str) -> Iterator[Entry]:
    mode = packs.library.modes[name]
    expressions = {r.expression for options in mode.reactions.values() for r in options}
    expressions |= set(mode.speech)
    if mode.theme:
        theme = packs.library.themes[mode.theme]
        expressions |= {look.expression for look in theme.states.values()} | set(theme.films)
    named = [("mode", name), ("preset", mode.preset.name), ("theme", mode.theme)]
    named += [("scene", scene) for scene in (*mode.preset.favourites, *mode.idle_scenes)]
    named += [("expression", each) for each in sorted(filter(None, expressions))]
    named += [("scene", r.scene) for options in mode.reactions.values() for r in options]
    named += [("gesture", r.gesture) for options in mode.reactions.values() for r in options]
    for kind, wanted in named:
        if entry := packs.entries[kind].get(wanted or ""):
            yield entry
            if gesture := packs.entries["gesture"].get(getattr(entry.spec, "gesture", "")):
                yield gesture
            for mark in getattr(entry.spec, "marks", ()):
                if glyph := packs.entries["glyph"].get(mark.glyph):
                    yield glyph


def _sounds(packs: LoadedPacks, name: str) -> list[str]:
    """The mode's whole set, and each sound that it or its theme borrows from another."""
    library, mode = packs.library, packs.library.modes[name]
    used = sounds_named(mode)
    if mode.theme:
        used |= {look.sound for look in library.themes[mode.theme].states.values() if look.sound}
    return [s for s in library.sounds if s in used or is_in_sets(s, mode, library.sounds)]
