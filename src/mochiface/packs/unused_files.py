"""Finds files that look meant for the robot and are never loaded, and says how to mend each."""

import os
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.archives import is_clutter
from mochiface.packs.documents import read_object
from mochiface.packs.entries import SPECS, find_files, path_of
from mochiface.packs.names import name_from_file

SETTINGS = "settings.toml"
KIND_FOLDERS = {f"{kind}s": kind for kind in SPECS}
FOLDERS = ("sounds", *KIND_FOLDERS)

_OURS = {"trash", "models", "vector", "https", "board_backups"}
_AUDIO = {".wav", ".mp3", ".ogg", ".opus", ".flac", ".m4a", ".aac", ".aif", ".aiff", ".webm"}
_IMAGES = {".gif", ".png", ".apng", ".webp", ".jpg", ".jpeg", ".bmp"}
_DATA = {".json", ".jsonc", ".json5", ".toml", ".yaml", ".yml", ".ini", ".cfg", ".conf"}
_ADDED_BY_EDITORS = {".txt", ".rtf", ".doc", ".docx", ".odt"}
_KEPT_ON_PURPOSE = {".bak", ".old", ".orig", ".off", ".disabled", ".lock", ".tmp", ".swp"}
_DEEPEST = 4


def unused_files(home: Path) -> dict[Path, str]:
    """A message for each such file or folder. Notes, backups and hidden files do not count."""
    advice = dict(_at_the_top(home))
    for kind in SPECS:
        advice |= _among_files_of(home, kind)
    for path in _files_in(home / "sounds"):
        if path.suffix.lower() == ".zip":
            advice[path] = "Unpack it."
        elif path.suffix.lower() in _ADDED_BY_EDITORS and _ending(path) in _AUDIO:
            advice[path] = f"Rename it to {path.stem}."
    return {path: f"{path} is never loaded. {fix}" for path, fix in sorted(advice.items())}


def folder_meant_by(name: str) -> str | None:
    """The folder of a home that a name is, or nearly is: `Scene` means `scenes`."""
    return next(iter(get_close_matches(name.lower().strip(), FOLDERS, 1, 0.85)), None)


def is_meant_as_settings(path: Path) -> bool:
    start = path.name.lower().partition(".")[0]
    is_near = start == "config" or bool(get_close_matches(start, ["settings"], 1, 0.8))
    return is_near and not _is_backup(path) and _ending(path) in ("", *_DATA, *_ADDED_BY_EDITORS)


def _at_the_top(home: Path) -> Iterator[tuple[Path, str]]:
    for path in _children(home):
        if path.name in (SETTINGS, *FOLDERS, *_OURS) or _is_backup(path):
            continue
        if path.is_dir():
            if folder := folder_meant_by(path.name):
                yield from _misnamed(path, home / folder, "Move what it holds into")
            elif (path / "mode.json").is_file() or (path / "modes").is_dir():
                yield path, f"Install it with: mochiface import {path}"
        elif is_meant_as_settings(path) or _ending(path) == ".toml":
            for _, how in _misnamed(path, home / SETTINGS, "Move its lines into"):
                yield path, how if _ending(path) == ".toml" else f"{how} It must be TOML."
        elif fix := _fix_for_media(path):
            yield path, fix
        elif _ending(path) == ".json" and (kind := _kind_of_content(path)):
            yield path, _move_to(home, kind, _first_word(path))


def _misnamed(path: Path, right: Path, merge: str) -> Iterator[tuple[Path, str]]:
    if not right.exists():
        yield path, f"Rename it to {right.name}."
    elif not (path.exists() and path.samefile(right)):  # Some disks ignore letter case.
        yield path, f"{merge} {right.name}."


def _among_files_of(home: Path, kind: str) -> dict[Path, str]:
    root = home / f"{kind}s"
    loaded = {path for _, path in find_files(home, kind)}
    in_use = {path.parent for path in loaded}
    advice: dict[Path, str] = {}
    for path in _files_in(root):
        if path in loaded or _is_backup(path):
            continue
        top = root / path.relative_to(root).parts[0]
        is_named_for_kind = _first_word(path) == kind
        if _ending(path) in _DATA or (is_named_for_kind and _ending(path) not in _IMAGES):
            is_in_own_folder = kind in ("mode", "theme") and top not in (path, *in_use)
            is_after_folder = top != path and (is_named_for_kind or is_in_own_folder)
            name = name_from_file(path.parent.name) if is_after_folder else _first_word(path)
            advice[path] = _move_to(home, kind, name)
            if _ending(path) != ".json":
                advice[path] += " It must be JSON."
        elif path == top and path.suffix.lower() in ("", *_ADDED_BY_EDITORS):
            if _kind_of_content(path):
                advice[path] = _move_to(home, kind, _first_word(path))
        elif fix := _fix_for_media(path, kind):
            advice[path] = fix
        elif kind == "theme" and _ending(path) in _IMAGES and in_use.isdisjoint((top, root)):
            folder = path.parent if path == top else top
            if not any(_ending(each) in _DATA for each in _children(folder)):
                advice[folder] = f"Make a theme of it with: mochiface theme import {folder} NAME"
    return advice


def _fix_for_media(path: Path, kind: str = "mode") -> str | None:
    if _ending(path) in _AUDIO:
        return f"Move it to sounds/SET/{path.name}, where SET is a mode's sound set."
    if path.suffix.lower() == ".zip":
        command = f"theme import {path} NAME" if kind == "theme" else f"import {path}"
        return f"Install it with: mochiface {command}"
    return None


def _move_to(home: Path, kind: str, name: str) -> str:
    place = path_of(Path(), kind, name or "NAME")
    if (home / place).exists():
        return f"{place} is loaded instead. Move this one over it, or out of the home folder."
    return f"Rename it to {place}."


def _kind_of_content(path: Path) -> str | None:
    """The kind that knows every field of a JSON file, if it has more than a name."""
    try:
        fields = read_object(path).keys()
    except MochifaceError:
        return None
    if not fields - {"name", "description"}:
        return None
    return next((k for k in ("mode", *SPECS) if fields <= SPECS[k].model_fields.keys()), None)


def _ending(path: Path) -> str:
    """The ending that the user typed, before any that an editor added."""
    is_added = path.suffix.lower() in _ADDED_BY_EDITORS and Path(path.stem).suffix
    return (is_added or path.suffix).lower().strip()


def _first_word(path: Path) -> str:
    return name_from_file(path.name.partition(".")[0])


def _is_backup(path: Path) -> bool:
    return path.suffix.lower() in _KEPT_ON_PURPOSE or path.name.endswith("~")


def _children(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if not is_clutter(path.name))


def _files_in(root: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(root, followlinks=True):
        is_deep = len(Path(parent).relative_to(root).parts) >= _DEEPEST
        folders[:] = [] if is_deep else [name for name in folders if not is_clutter(name)]
        yield from (Path(parent, name) for name in files if not is_clutter(name))
