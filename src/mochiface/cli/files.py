"""`mochiface list`, `new` and `check`: the commands about data files."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

_LISTS = ("expressions", "scenes", "themes", "presets", "modes", "sounds", "glyphs", "gestures")


def list_(
    what: Annotated[str, typer.Argument(help=", ".join(_LISTS) + ".")],
    takes: Annotated[bool, typer.Option("--takes", help="For sounds: list each take.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="For programs.")] = False,
) -> None:
    """List what is built in and what you have added."""
    from mochiface.packs.home import home_folder
    from mochiface.packs.listing import list_files, list_sounds
    from mochiface.packs.names import unknown
    from mochiface.runtime.engine import open_home
    from mochiface.runtime.warnings import Warnings

    if what not in _LISTS:
        raise unknown("list", what, _LISTS)
    packs = open_home(home_folder(), None, Warnings())[1]
    rows = list_sounds(packs, takes) if what == "sounds" else list_files(packs, what[:-1])
    if as_json:
        print(json.dumps(rows, indent=2))
        return
    width = max((len(row["name"]) for row in rows), default=0)
    for row in rows:
        if "duration_ms" in row:
            detail = f"{row['duration_ms'] / 1000:.1f} s  {row['file'] or ''}"
        elif "takes" in row:
            detail = f"{row['takes']} take{'s' * (row['takes'] != 1)}"
        else:
            detail = "".join(c if c.isprintable() else " " for c in row["description"])
        print(f"{row['name']:<{width}}  {row['origin']:<9}  {detail}".rstrip())


def new(
    kind: Annotated[str, typer.Argument(help="mode, scene, expression, gesture, glyph or theme.")],
    name: Annotated[str, typer.Argument(help="A built-in name starts you with a copy of it.")],
) -> None:
    """Start a file in your home folder, and print where it is."""
    from mochiface.packs.home import home_folder
    from mochiface.packs.templates import start_file

    print(start_file(home_folder(), kind, name))


def check(
    path: Annotated[
        Path | None, typer.Argument(help="A file or folder. By default, your home folder.")
    ] = None,
) -> None:
    """Validate files, and give advice on scenes and modes."""
    from mochiface.packs.home import home_folder
    from mochiface.runtime.validate import check_path

    findings = check_path(path or home_folder(), home_folder())
    for finding in findings:
        if finding.is_advice:
            print(f"Advice: {finding.text}")
        else:
            print(finding.text, file=sys.stderr)
    if not all(finding.is_advice for finding in findings):
        raise typer.Exit(1)
    print(f"{path or home_folder()} is fine.")
