"""`mochiface check`: validates a home folder, or one file of any kind, as the robot would."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.modes import Mode
from mochiface.packs.documents import read_object
from mochiface.packs.entries import SPECS, Entry, read_entry
from mochiface.packs.library import LoadedPacks, load_packs, read_packs
from mochiface.packs.mode_check import advice_on_mode
from mochiface.packs.names import name_from_file, unknown
from mochiface.packs.scene_check import Finding, check_fit, check_scene
from mochiface.packs.unused_files import KIND_FOLDERS, folder_meant_by, unused_files
from mochiface.runtime.catalog import check_sections
from mochiface.runtime.scripts import read_script
from mochiface.runtime.settings import FILE_NAME, read_settings

_ENDINGS = (".json", ".jsonl", ".toml")


def check_path(path: Path, home: Path) -> list[Finding]:
    """Names in a single file are looked up in `home`."""
    if path.resolve() == home.resolve():
        return _check_home(path, load_packs(path))
    if not path.exists():
        raise MochifaceError(f"{path} does not exist.")
    root = _home_around(path, home)
    if not root and _is_home(path):
        return _check_home(path, read_packs(path))
    unused = unused_files(root) if root else {}
    whole = Path(os.path.normpath(path.absolute()))
    findings = [
        Finding(message)
        for place, message in unused.items()
        if place.is_relative_to(whole) or whole.is_relative_to(place)
    ]
    if not root and path.suffix.lower() == ".txt" and Path(path.stem).suffix in _ENDINGS:
        findings.append(Finding(f"{path} would never be loaded. Rename it to {path.stem}."))
    if findings and path.is_file():
        return findings
    files = [path] if path.is_file() else sorted(path.rglob("[!.]*.json"))
    if not (files or findings):
        raise MochifaceError(f"{path} holds no JSON file to check.")
    return findings + [finding for file in files for finding in _check_file(file, home)]


def check_draft(draft: Entry, home: Path, mode: Mode | None = None) -> list[Finding]:
    """Checks a file's content, saved or not, against all else in `home`.

    A pose is tried with the eyes of `mode`, or else with those of each mode of the user's.
    """
    packs = load_packs(home, drafts=[draft])
    if problem := packs.problem_of(draft):
        return [Finding(problem)]
    return list(_review(packs, draft, mode))


def _is_home(path: Path) -> bool:
    return any(
        folder_meant_by(each.name) if each.is_dir() else each.name.lower().startswith(FILE_NAME)
        for each in path.glob("*")
    )


def _home_around(path: Path, home: Path) -> Path | None:
    """The user's home folder, or another that is laid out like one, if `path` is in it."""
    whole = Path(os.path.normpath(path.absolute()))
    if own := next((each for each in whole.parents if each.resolve() == home.resolve()), None):
        return own
    near = (whole, *whole.parents[:2])
    return next((each.parent for each in near if each.name in KIND_FOLDERS), None)


def _check_home(home: Path, packs: LoadedPacks) -> list[Finding]:
    findings = _check_settings(home / FILE_NAME, packs)
    findings += map(Finding, (*packs.problems, *unused_files(home).values()))
    for entries in packs.entries.values():
        for entry in entries.values():
            findings += _review(packs, entry)
            written = entry.spec.name
            if (
                written is not None
                and packs.find(entry.kind, name_from_file(written)) != entry.name
            ):
                advice = f"name: This is known as {entry.name}, after its file. Make the two agree."
                findings.append(Finding(f"{entry.path}: {advice}", is_advice=True))
    return findings


def _check_settings(path: Path, packs: LoadedPacks) -> list[Finding]:
    try:
        settings = read_settings(path)
    except MochifaceError as error:
        return [Finding(str(error))]
    library = packs.library
    named = (
        ("mode", settings.mode, library.modes),
        ("theme", settings.character["theme"], library.themes),
    )
    return [
        Finding(f"{path}: {kind}: {unknown(kind, name, known)}")
        for kind, name, known in named
        if name and packs.spelled_out(kind, name) not in known
    ] + [Finding(f"{path}: {each.text}") for each in check_sections(settings)]


def _check_file(path: Path, home: Path) -> list[Finding]:
    if path.suffix.lower() == ".toml":
        return _check_settings(path, load_packs(home))
    try:
        if path.suffix.lower() == ".jsonl":
            read_script(path, load_packs(home))
            return []
    except MochifaceError as error:
        return [Finding(str(error))]
    try:
        kind = _kind_of(path)
        stem = path.resolve().parent.name if path.stem.lower() == kind else path.stem
        return check_draft(read_entry(kind, name_from_file(stem) or kind, path), home)
    except MochifaceError as error:
        return [Finding(f"{path}: {error}")]


def _kind_of(path: Path) -> str:
    """By where the file is or, failing that, by which kind knows the most of its fields."""
    if path.stem.lower() in SPECS:
        return path.stem.lower()
    if kind := KIND_FOLDERS.get(path.resolve().parent.name):
        return kind
    content = read_object(path)
    fields, keys = content.keys(), content.get("keys")
    if isinstance(keys, list) and any(isinstance(key, dict) and "pan" in key for key in keys):
        return "gesture"
    return max(("mode", *SPECS), key=lambda kind: len(fields & SPECS[kind].model_fields.keys()))


def _review(packs: LoadedPacks, entry: Entry, mode: Mode | None = None) -> Iterator[Finding]:
    library = packs.library
    if entry.kind in ("scene", "expression"):
        is_scene = entry.kind == "scene"
        animation = (library.scenes if is_scene else library.expressions)[entry.name]
        findings = check_scene(entry.spec, animation) if is_scene else []
        if entry.origin == "yours":
            own = (n for n, each in packs.entries["mode"].items() if each.origin == "yours")
            findings += check_fit(animation, [mode] if mode else [library.modes[n] for n in own])
        for finding in findings:
            yield replace(finding, text=f"{entry.path}: {finding.text}")
    elif entry.kind == "mode":
        advice = advice_on_mode(packs, entry.name)
        yield from (Finding(f"{entry.path}: {text}", is_advice=True) for text in advice)
