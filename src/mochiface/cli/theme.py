"""`mochiface theme`: image themes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mochiface.cli.sharing import explaining_conflicts

if TYPE_CHECKING:
    from mochiface.packs.theme_import import ImportReport, Role

app = typer.Typer(no_args_is_help=True)


@app.callback()
def theme() -> None:
    """Install packs of images as themes."""


@app.command("import")
def import_(
    folder: Annotated[
        Path, typer.Argument(help="A folder or zip of GIFs, PNGs, WebPs or numbered frames.")
    ],
    name: Annotated[str, typer.Argument(help="What to call the theme.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Move a theme of that name to the trash.")
    ] = False,
    fps: Annotated[float, typer.Option(help="Frames a second, for numbered frames.")] = 12,
) -> None:
    """Install a folder or zip of images as a theme, and show which file serves what."""
    from mochiface.packs.theme_import import import_theme

    with explaining_conflicts("Choose another name, or use --replace."):
        _print(import_theme(folder, name, replace=replace, frames_per_second=fps))


def _print(report: "ImportReport") -> None:
    # Plain columns, so that a narrow terminal or a pipe never cuts a file's name short.
    rows = [("State", "Expression", "File", "")]
    rows += [(role.state or "", role.expression, role.source, _note(role)) for role in report.roles]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        typer.echo("  ".join(map(str.ljust, row, widths)).rstrip())
    if report.unused:
        typer.echo("\nNot used:")
        for label, reason in report.unused.items():
            typer.echo(f"  {label}: {reason}")
    typer.echo(f"\nInstalled {report.name} in {report.folder}")
    typer.echo(f"See it with: mochiface render --all --theme {report.name} -o {report.name}.png")


def _note(role: "Role") -> str:
    if role.falls_back_to is None:
        return f"{role.frames} frames" if role.frames > 1 else "still"
    if role.falls_back_to == role.expression:
        return f"stands in, as no file is named {role.expression}"
    return f"falls back to {role.falls_back_to}"
