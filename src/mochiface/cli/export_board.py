"""`mochiface export board`."""

import sys
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from mochiface.cli import options
from mochiface.core.model.errors import MochifaceError


def board(
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder.")],
    mode: options.Mode = None,
    sounds: Annotated[bool, typer.Option(help="Only an amplifier needs them.")] = True,
    alphabet: Annotated[
        list[str] | None,
        typer.Option(help="For notes: latin, greek, cyrillic, chinese, japanese or korean."),
    ] = None,
    letters: Annotated[str, typer.Option(help="More letters and signs for notes.")] = "",
    install: Annotated[bool, typer.Option("--install", help="Copy it to a board too.")] = False,
    port: Annotated[str | None, typer.Option(help="The board's, such as /dev/ttyUSB0.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Back up and replace without asking.")] = False,
) -> None:
    """The whole character, to run by itself on a MicroPython board."""
    from mochiface.export.board import export_board
    from mochiface.export.board.alphabets import USUAL
    from mochiface.export.board.install import install as install_folder
    from mochiface.packs.home import home_folder
    from mochiface.runtime.engine import open_home
    from mochiface.runtime.warnings import Warnings

    if install and not port:
        raise MochifaceError(
            "Name the board's port, as in --port /dev/ttyUSB0. To see them: mpremote connect list"
        )
    if port and not install:
        raise MochifaceError("--port goes with --install.")
    home = home_folder()
    settings, packs, mode = open_home(home, mode, Warnings())
    chosen = {"sounds": sounds, "alphabets": alphabet or USUAL, "letters": letters}
    for note in export_board(output, packs, settings, mode, home=home, **chosen):
        print(note, file=sys.stderr)
    print(f"Exported {mode} to {output}. Its pins and Wi-Fi are in {output / 'config.py'}.")
    if port:
        backup = home / "board_backups" / f"{datetime.now():%Y-%m-%d_%H-%M-%S_%f}"
        install_folder(output, port, backup, (lambda _: True) if yes else _ask, print)
    else:
        print("Set them, then run this again with --install --port PORT.")


def _ask(paths: Sequence[str]) -> bool:
    print("These files on the board would be replaced or removed:", *paths, sep="\n  ")
    try:
        return input("Go ahead? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False
