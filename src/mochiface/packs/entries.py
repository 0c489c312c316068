"""The kinds of JSON file in a home folder, where each kind is kept, and reading one."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mochiface.packs.animations import ExpressionSpec, SceneSpec
from mochiface.packs.documents import Spec, read_object, validated
from mochiface.packs.gestures import GestureSpec
from mochiface.packs.glyphs import GlyphSpec
from mochiface.packs.home import BUILT_IN
from mochiface.packs.modes import ModeSpec
from mochiface.packs.names import name_from_file
from mochiface.packs.presets import PresetSpec
from mochiface.packs.themes import ThemeSpec

SPECS: dict[str, type[Spec]] = {
    "glyph": GlyphSpec,
    "expression": ExpressionSpec,
    "card": ExpressionSpec,
    "scene": SceneSpec,
    "gesture": GestureSpec,
    "preset": PresetSpec,
    "theme": ThemeSpec,
    "mode": ModeSpec,
}
_IN_FOLDERS = ("theme", "mode")


@dataclass(frozen=True)
class Entry:
    """One file that is in use. `spec` is an instance of `SPECS[kind]`.

    Names of other things are spelled out in `spec`. If that changed any, `as_written` is the entry
    as the file has it.
    """

    kind: str
    name: str
    path: Path
    spec: Any
    as_written: "Entry | None" = None

    @property
    def origin(self) -> str:
        return "built-in" if self.path.is_relative_to(BUILT_IN) else "yours"


def path_of(home: Path, kind: str, name: str) -> Path:
    """Where a new file belongs."""
    folder = home / f"{kind}s"
    return folder / name / f"{kind}.json" if kind in _IN_FOLDERS else folder / f"{name}.json"


def find_files(root: Path, kind: str) -> list[tuple[str, Path]]:
    """Names and files of one kind. Letter case does not matter, and hidden files do not count."""
    folder = root / f"{kind}s"
    if kind in _IN_FOLDERS:
        paths = [p for p in folder.glob("*/*") if p.name.lower() == f"{kind}.json"]
        found = [(p.parent.name, p) for p in paths]
    else:
        found = []
    # A mode or theme saved without its folder can mean only one thing.
    found += [(p.stem, p) for p in folder.glob("*") if p.suffix.lower() == ".json" and p.is_file()]
    return [(name_from_file(stem), path) for stem, path in sorted(found) if stem[0] != "."]


def read_entry(kind: str, name: str, path: Path) -> Entry:
    return Entry(kind, name, path, validated(SPECS[kind], read_object(path)))
