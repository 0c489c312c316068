"""`mochiface export mode` and `mochiface import`: a mode as one zip."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from mochiface.cli import options
from mochiface.core.model.errors import MochifaceError


def export_mode(
    name: Annotated[str, typer.Argument(help="As `mochiface list modes` gives it.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .zip, or a folder.", show_default="NAME.zip"),
    ] = None,
    replace: options.Replace = False,
) -> None:
    """A zip to share, with your own sounds, theme and all else that the mode needs."""
    import io

    from mochiface.export.saving import save_files
    from mochiface.packs.home import home_folder
    from mochiface.packs.mode_export import write_mode_zip
    from mochiface.packs.names import name_from_file

    name = name_from_file(name) or name
    output = output or Path()
    if output.is_dir() or not output.suffix:
        output /= f"{name}.zip"
    elif output.suffix.lower() != ".zip":
        raise MochifaceError("Name a .zip file or a folder with -o.")
    archive = io.BytesIO()
    for note in write_mode_zip(home_folder(), name, archive):
        typer.echo(note, err=True)
    save_files({output: archive.getvalue()}, replace=replace, subject=f"mode {name}")
    typer.echo(f"Wrote {output}")


def import_(
    file: Annotated[Path, typer.Argument(help="A mode's zip, or the folder that it unpacks to.")],
    name: Annotated[str | None, typer.Option(help="Install the mode under this name.")] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Move what has the same names to the trash.")
    ] = False,
    keep_both: Annotated[
        bool, typer.Option("--keep-both", help="Keep your sounds, and its own in a new set.")
    ] = False,
) -> None:
    """Install a mode that someone has shared."""
    from mochiface.packs.home import home_folder
    from mochiface.packs.mode_import import import_mode

    with explaining_conflicts("Add --replace, or --name for a mode and --keep-both for sounds."):
        installed = import_mode(
            home_folder(), file, name=name, replace=replace, keep_both=keep_both
        )
    for note in installed.notes:
        typer.echo(note, err=True)
    if not installed.added:
        typer.echo(f"You already have all of {installed.mode}.")
        return
    for added in installed.added:
        typer.echo(f"Added the {added}")
    typer.echo(f"Imported {installed.mode}. Switch to it with: mochiface mode {installed.mode}")


@contextmanager
def explaining_conflicts(advice: str) -> Iterator[None]:
    """Adds a command's advice to the error for a name that is taken."""
    from mochiface.packs.editing import ConflictError

    try:
        yield
    except ConflictError as error:
        raise MochifaceError(f"{error} {advice}") from None
