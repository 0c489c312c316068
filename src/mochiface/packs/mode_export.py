"""A mode as one zip, laid out like a home folder, with all of the user's own that it needs."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.archives import MAX_UNPACKED_BYTES
from mochiface.packs.library import Entry, LoadedPacks, path_of
from mochiface.packs.modes import sounds_named


def write_mode_zip(packs: LoadedPacks, name: str, target: Path) -> None:
    """What is built in is left out, starter sounds too, since every mochiface has it."""
    packs.require_mode(name)
    files: dict[Path, Path] = {}
    for entry in _needed(packs, name):
        place = path_of(Path(), entry.kind, entry.name)
        if entry.origin == "yours" or entry.kind == "mode":
            files[place] = entry.path
            for image in getattr(entry.spec, "images", {}).values():
                files[place.parent / image] = entry.path.parent / image
    for sound in _sounds(packs, name):
        for take in packs.library.sounds[sound]:
            if take.path:
                files[Path("sounds", sound, take.name + Path(take.path).suffix)] = Path(take.path)
    if sum(path.stat().st_size for path in files.values()) > MAX_UNPACKED_BYTES:
        raise MochifaceError(
            f"{name} and its sounds are over {MAX_UNPACKED_BYTES // 1_000_000} MB, "
            "which is more than can be imported."
        )
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for place, path in files.items():
            archive.write(path, place.as_posix())


def _needed(packs: LoadedPacks, name: str) -> Iterator[Entry]:
    mode = packs.library.modes[name]
    expressions = {r.expression for options in mode.reactions.values() for r in options}
    expressions |= set(mode.speech)
    if mode.theme:
        theme = packs.library.themes[mode.theme]
        expressions |= {look.expression for look in theme.states.values()} | set(theme.films)
    named = [("mode", name), ("preset", mode.preset.name), ("theme", mode.theme)]
    named += [("scene", scene) for scene in mode.preset.favourites]
    named += [("expression", each) for each in sorted(filter(None, expressions))]
    for kind, wanted in named:
        if entry := packs.entries[kind].get(wanted or ""):
            yield entry
            for mark in getattr(entry.spec, "marks", ()):
                if glyph := packs.entries["glyph"].get(mark.glyph):
                    yield glyph


def _sounds(packs: LoadedPacks, name: str) -> list[str]:
    """The mode's whole set, and each sound that it or its theme borrows from another."""
    library, mode = packs.library, packs.library.modes[name]
    used = sounds_named(mode)
    if mode.theme:
        used |= {look.sound for look in library.themes[mode.theme].states.values() if look.sound}
    return [s for s in library.sounds if s in used or s.partition("/")[0] == mode.sounds]
