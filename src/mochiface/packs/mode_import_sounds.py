"""Puts the sounds of a mode that is being imported where it finds them, and no other mode does.

Everything here changes only the unpacked copy.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from mochiface.core.model.errors import MochifaceError
from mochiface.disk import digest_of
from mochiface.packs.documents import as_json, read_object
from mochiface.packs.entries import Entry, find_files
from mochiface.packs.home import BUILT_IN
from mochiface.packs.modes import SENSE_EVENTS
from mochiface.packs.names import name_from_file, shortened
from mochiface.packs.references import sounds_in, with_sounds_moved
from mochiface.packs.sounds import is_junk, recording_files
from mochiface.packs.starters import starter_takes

Sounds = Mapping[str, Mapping[str, Path]]


def is_same_sound(takes: Iterable[Path], others: Iterable[Path]) -> bool:
    return {digest_of(path) for path in takes} == {digest_of(p) for p in others if p.is_file()}


def move_file(path: Path, place: Path) -> None:
    if place.exists():
        raise MochifaceError(f"{path} and {place} stand for the same thing. Keep one.")
    place.parent.mkdir(parents=True, exist_ok=True)
    path.rename(place)


def gather_sounds(root: Path, mode: Entry) -> None:
    """Moves into the mode's set what lies loose in `sounds/`, as it does in a zip made by hand.

    That is a file, or a folder of takes that the mode names as a sound and not as a set.
    """
    content = read_object(mode.path)
    named = sounds_in("mode", content) | {*SENSE_EVENTS}
    sets = {*mode.spec.sets, *(each.partition("/")[0] for each in named if "/" in each)}
    folder, own_set = root / "sounds", mode.spec.sounds or mode.name
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        is_loose = path.is_file() or name_from_file(path.name) in named - sets - {own_set}
        if is_loose and not is_junk(path, path.is_dir()):
            move_file(path, folder / own_set / path.name)
            if not mode.spec.sounds:
                _rewrite(mode.path, content | {"sounds": own_set})


def set_sounds_apart(
    home: Path, root: Path, drafts: Sequence[Entry], sounds: Sounds, keep_both: bool
) -> list[str]:
    """Gives a new set to sounds that would hide another mode's starters, and returns notes.

    With `keep_both`, so it does to those whose names the user's own recordings have.
    """
    own, starters = recording_files(home)[0], starter_takes()
    mode = next(draft for draft in drafts if draft.kind == "mode")
    is_built_in = any(name == mode.name for name, _ in find_files(BUILT_IN, "mode"))

    def clashes(sound: str) -> bool:
        if sound in own:
            return keep_both and not is_same_sound(sounds[sound].values(), own[sound])
        return sound in starters and not is_built_in

    clashing = [sound for sound in sounds if clashes(sound)]
    sets = {sound.partition("/")[0] for sound in clashing}
    new_sets = {old: _free_set(old, sounds, own) for old in sorted(sets)}
    moved = {}
    for sound in clashing:
        old, name = sound.split("/")
        moved[sound] = f"{new_sets[old]}/{name}"
        for take, path in sounds[sound].items():
            move_file(path, root / "sounds" / moved[sound] / (take + path.suffix))
    for draft in drafts if moved else ():
        content = with_sounds_moved(draft.kind, read_object(draft.path), moved)
        if draft is mode and sets.intersection(mode.spec.sets):
            first, *rest = (
                each for old in mode.spec.sets for each in (new_sets.get(old), old) if each
            )
            content |= {"sounds": first, "fallback_sounds": rest}
        _rewrite(draft.path, content)
    return [f"Its recordings for the set {old} are in {new}." for old, new in new_sets.items()]


def _free_set(old: str, sounds: Sounds, own: Mapping[str, list[Path]]) -> str:
    """A set that nothing has, or that an earlier import of these very sounds made."""

    def is_free(new: str) -> bool:
        there = {
            s.replace(new, old, 1): paths for s, paths in own.items() if s.startswith(f"{new}/")
        }
        is_ours = (s in sounds and is_same_sound(sounds[s].values(), p) for s, p in there.items())
        return all(is_ours) and not any(sound.startswith(f"{new}/") for sound in sounds)

    return next(filter(is_free, (shortened(old, f"_{number}") for number in count(2))))


def _rewrite(path: Path, content: dict[str, Any]) -> None:
    try:
        if content != read_object(path):
            path.write_bytes(as_json(content))
    except UnicodeError:
        raise MochifaceError(f"{path} holds half of a character.") from None
