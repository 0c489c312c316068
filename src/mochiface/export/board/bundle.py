"""Gathers all that a board needs: the program, the library, the settings and the sounds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mochiface.core.model.context import Context
from mochiface.core.model.library import DEFAULT_MODE, DEFAULT_THEME, Library
from mochiface.core.model.modes import Mode
from mochiface.core.model.settings import default_settings
from mochiface.core.model.sounds import Take
from mochiface.core.notes import ATTENTION
from mochiface.export.board.alphabets import USUAL, letters_of
from mochiface.export.board.atlas import pack_atlas
from mochiface.export.board.bytecode import FIRMWARE, compiled_modules
from mochiface.export.board.packing import pack_library
from mochiface.packs.library import LoadedPacks, load_packs
from mochiface.packs.modes import is_in_sets, sounds_named
from mochiface.packs.names import ascii_name
from mochiface.packs.sounds import load_samples
from mochiface.problems import too_large

CONFIG = "config.py"
DATA = "mochidata"
# MicroPython leaves 2 MB for files on a board with the usual 4 MB of flash.
_USUAL_ROOM_BYTES = 1_800_000


@dataclass(frozen=True)
class Bundle:
    """`files` are keyed by their paths on the board. `notes` are for the user."""

    files: Mapping[str, bytes]
    notes: Sequence[str]

    @property
    def size_bytes(self) -> int:
        return sum(map(len, self.files.values()))


def build_bundle(
    packs: LoadedPacks,
    mode: str,
    settings: Mapping[str, Any],
    *,
    sounds: bool = True,
    alphabets: Iterable[str] = USUAL,
    letters: str = "",
) -> Bundle:
    """A board that starts in `mode`. It can switch to any other, but has only this one's sounds.

    `settings` are the character's. It can draw the `alphabets`, the `letters`, and all that the
    library's own lines and marks need.
    """
    mode = packs.require_mode(mode)
    alphabet = letters_of(alphabets, letters + _own_words(packs.library))
    notes = []
    theme = Context(packs.library, mode, dict(settings)).theme
    if theme.films:
        notes.append(f"A board cannot show the image theme {theme.name}. It gets the drawn face.")
    library = with_drawn_themes(packs.library)

    files = {name: (FIRMWARE / name).read_bytes() for name in ("main.py", CONFIG)}
    files |= compiled_modules()
    paths = {}
    for take in _takes(library, library.modes[mode]) if sounds else ():
        paths[take] = ".".join(map(ascii_name, (*take.sound.split("/"), take.name, "pcm")))
        files[f"{DATA}/{paths[take]}"] = load_samples(take)
    usual = default_settings()
    changed = {name: value for name, value in settings.items() if value != usual[name]}
    files[f"{DATA}/pack.bin"] = pack_library(library, packs.emoji, mode, changed, paths, alphabet)
    spare_bytes = _USUAL_ROOM_BYTES - sum(map(len, files.values()))
    files[f"{DATA}/sprites.bin"] = pack_atlas(library, mode, changed, spare_bytes)

    bundle = Bundle(files, notes)
    if bundle.size_bytes > _USUAL_ROOM_BYTES:
        notes.append(
            too_large(
                "This is too much for a board with 4 MB of flash.",
                "Keep fewer takes, or use --no-sounds.",
                "no_sounds",
            )
        )
    return bundle


def with_drawn_themes(library: Library) -> Library:
    """Each image theme gives way to the default face, or to the built-in one if that is one too."""
    default = library.themes[DEFAULT_THEME]
    if default.films:
        default = load_packs().library.themes[DEFAULT_THEME]
    themes = {name: default if theme.films else theme for name, theme in library.themes.items()}
    return replace(library, themes=themes)


def _own_words(library: Library) -> str:
    modes = library.modes.values()
    drawn = [*library.expressions.values(), *library.scenes.values(), *library.cards.values()]
    marks = [*(m for each in drawn for m in each.marks), *(m for each in modes for m in each.marks)]
    words = [mark.text for mark in marks]
    words += [line for mode in modes for lines in mode.lines.values() for line in lines]
    words += [look.label or "" for t in library.themes.values() for look in t.states.values()]
    return "".join(words)


def _takes(library: Library, mode: Mode) -> list[Take]:
    """The mode's own sets, and whatever it or a theme borrows from another."""
    named = sounds_named(mode)
    named |= {look.sound or "" for t in library.themes.values() for look in t.states.values()}
    if mode.full_sound_name(ATTENTION, library.sounds) not in library.sounds:
        named.add(f"{DEFAULT_MODE}/{ATTENTION}")
    borrowed = {"/".join(name.split("/")[:2]) for name in named}
    return [
        take
        for sound, takes in library.sounds.items()
        if is_in_sets(sound, mode, library.sounds) or sound in borrowed
        for take in takes
    ]
