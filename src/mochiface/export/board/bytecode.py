"""Compiles the core and the board's own program with mpy-cross."""

import ast
import subprocess
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

import mochiface.core
from mochiface.core.model.errors import MochifaceError
from mochiface.disk import temporary_folder
from mochiface.export.board.linking import joined, link
from mochiface.export.board.trimming import trimmed
from mochiface.packs.extras import install_command

# A wheel carries the repository's board/ folder here.
_PACKAGED = Path(__file__).with_name("firmware")
FIRMWARE = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[4] / "board"
_ON_DEMAND = ("options", "amplifier", "wall_clock", "note_sprite")
# Parts of the core that are loaded when they are first needed, and what is taken from each.
_CORE_ON_DEMAND = {"lettering": "set_text", "mark_parts": "dodged"}
_PUBLIC = ("Board", "run", "read_options", "Amplifier", "WallClock", "NoteSprite")
_TASKS = ("tasks", "controller", "script", "host", "pack")


def board_tool(module: str) -> ModuleType:
    """Imports a part of the `board` extra, or says how to get it."""
    try:
        return import_module(module)
    except ImportError:
        package = module.partition(".")[0].replace("_", "-")
        raise MochifaceError(f"This needs {package}. Run: {install_command('board')}") from None


@cache
def compiled_modules() -> dict[str, bytes]:
    """Files by their paths on the board. They hold no machine code, so they suit any chip."""
    compiler = board_tool("mpy_cross")
    entries = [f"mochiboard.{part}" for part in ("tasks", *_ON_DEMAND)]
    linked = link(_sources(), entries + [f"mochiface.core.face.{part}" for part in _CORE_ON_DEMAND])
    parts = joined(trimmed(linked, (*_PUBLIC, *_CORE_ON_DEMAND.values())), _part_of)
    parts["__init__"] = (FIRMWARE / "mochiboard" / "__init__.py").read_text(encoding="utf-8")
    files = {"lib/mochinative.py": _native_source()}
    with temporary_folder() as folder:
        for part, text in parts.items():
            source = folder / f"{part}.py"
            source.write_text(text, encoding="utf-8")
            # -O3 leaves out line numbers, which would sit in the board's memory.
            process = compiler.run("-O3", "-s", part, source, stderr=subprocess.PIPE, text=True)
            complaint = process.communicate()[1]
            if process.returncode:
                raise MochifaceError(f"mpy-cross cannot compile {part}: {complaint.strip()}")
            files[f"lib/mochiboard/{part}.mpy"] = source.with_suffix(".mpy").read_bytes()
    return files


def _part_of(module: str) -> str:
    """`mochiboard/__init__.py` loads these parts, except those that are on demand."""
    if module.startswith("mochiboard."):
        name = module.partition(".")[2]
        return name if name in _ON_DEMAND else "tasks" if name in _TASKS else "devices"
    if module.endswith((".note_bits", ".note_layout")):
        return "note_sprite"
    if (name := module.rpartition(".")[2]) in _CORE_ON_DEMAND:
        return name
    if module.startswith("mochiface."):
        package = module.split(".")[2]
        return "core_" + (package if package in ("model", "face", "mind") else "character")
    return "core_model"


def _sources() -> dict[str, str]:
    core = Path(mochiface.core.__file__).parent
    return {
        ".".join(path.relative_to(root).with_suffix("").parts): path.read_text(encoding="utf-8")
        for root, folder in (
            (core.parents[1], core),
            (FIRMWARE, FIRMWARE / "mochiboard"),
            (FIRMWARE / "lib", FIRMWARE / "lib"),
        )
        for path in sorted(folder.rglob("*.py"))
    }


def _native_source() -> bytes:
    """The board compiles this for its own chip. Viper reads annotations, but not `-> None`."""
    text = (FIRMWARE / "mochinative.py").read_text(encoding="utf-8")
    body = link({"native": text.replace(" -> None:", ":")}, ["native"])["native"]
    return "\n".join(map(ast.unparse, body)).encode()
