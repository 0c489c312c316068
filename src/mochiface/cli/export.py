"""`mochiface export`: a mode to share, or faces for firmware."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mochiface.cli import export_board, sharing
from mochiface.cli.export_options import COLOR_OPTIONS, ExportOptions, with_export_options
from mochiface.core.model.errors import MochifaceError

if TYPE_CHECKING:
    from mochiface.export.results import Export, Report

app = typer.Typer(no_args_is_help=True)


@app.callback()
def export() -> None:
    """Write a mode to share, or files for microcontrollers."""


app.command("mode")(sharing.export_mode)
app.command()(export_board.board)


@app.command()
@with_export_options(size="240x240", color=True)
def gifs(
    chosen: ExportOptions,
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder, or a .zip.")],
) -> None:
    """A looping GIF for each of xiaozhi's 21 emotions and each state."""
    from mochiface.export.gif_pack import export_gifs

    if output.suffix.lower() == ".gif":
        raise MochifaceError("Name a folder with -o. For one GIF, use `mochiface render`.")
    made = export_gifs(chosen.studio(), chosen.drawing(), chosen.fit_bytes())
    _save_and_report(made, _in_folder(made, output), chosen)


@app.command()
@with_export_options(size="240x240", color=True)
def xiaozhi(
    chosen: ExportOptions,
    base: Annotated[
        Path, typer.Option(help="The board's assets.bin, or a dump of its assets partition.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The new .bin, or a folder.")],
) -> None:
    """A xiaozhi assets archive with these faces, keeping its wake word, fonts and the rest."""
    from mochiface.export.xiaozhi import export_xiaozhi, open_base

    owners = open_base(base)
    is_folder = output.is_dir() or not output.suffix
    target = output / "assets.bin" if is_folder else output
    if target.exists() and target.samefile(base):
        raise MochifaceError(f"{target} is the base, which is your way back. Choose another -o.")
    made = export_xiaozhi(
        chosen.studio(), chosen.drawing(), owners, chosen.fit_bytes(), target.name
    )
    files = made.files_with_readme if is_folder else made.files
    _save_and_report(made, {target.parent / name: data for name, data in files.items()}, chosen)


@app.command()
@with_export_options(without=(*COLOR_OPTIONS, "fit"))
def header(
    chosen: ExportOptions,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .h, a folder, or a .zip.")],
) -> None:
    """1-bit frames with their timing, and sketches for Adafruit_GFX and U8g2."""
    from mochiface.export.header import export_header

    folder, stem = _folder_and_stem(output, (".h",))
    made = export_header(chosen.studio(), chosen.drawing(), stem)
    _save_and_report(made, _in_folder(made, folder), chosen)


@app.command()
@with_export_options(without=("fit",))
def lvgl(
    chosen: ExportOptions,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .c, a folder, or a .zip.")],
    gif: Annotated[bool, typer.Option("--gif", help="Embed GIFs, which are far smaller.")] = False,
) -> None:
    """LVGL 9 image descriptors, and a table from states to animations."""
    from mochiface.export.lvgl import export_lvgl

    folder, stem = _folder_and_stem(output, (".c", ".h"))
    made = export_lvgl(chosen.studio(), chosen.drawing(), stem, as_gifs=gif)
    _save_and_report(made, _in_folder(made, folder), chosen)


def _folder_and_stem(output: Path, suffixes: tuple[str, ...]) -> tuple[Path, str]:
    from mochiface.export.c_source import USUAL_STEM

    if output.suffix in suffixes:
        return output.parent, output.stem
    if output.suffix.lower() in (".c", ".h", ".cpp", ".hpp", ".ino"):
        raise MochifaceError(f"Name a {suffixes[0]} file, a folder or a .zip with -o.")
    return output, USUAL_STEM


def _in_folder(made: "Export", folder: Path) -> dict[Path, bytes]:
    if folder.suffix.lower() == ".zip" and not folder.is_dir():
        return {folder: made.zipped()}
    return {folder / name: data for name, data in made.files_with_readme.items()}


def _save_and_report(made: "Export", files: dict[Path, bytes], chosen: ExportOptions) -> None:
    from mochiface.export.saving import save_files

    for kept in save_files(files, replace=chosen.replace):
        del files[kept]
        typer.echo(f"{kept} has your changes, so it is kept. Delete it for a new one.", err=True)
    if chosen.as_json:
        typer.echo(json.dumps(asdict(made.report) | {"files": [str(path) for path in files]}))
    else:
        _print(made.report, list(files))
    for warning in made.report.warnings:
        typer.echo(warning, err=True)


def _print(report: "Report", paths: list[Path]) -> None:
    from mochiface.export.next_steps import numbered
    from mochiface.export.results import amount

    width = max(len(item.name) for item in report.animations)
    for item in report.animations:
        typer.echo(
            f"{item.name:{width}}  {item.frames:4} frames  {item.duration_ms / 1000:5.1f} s  "
            f"{amount(item.size_bytes) if item.size_bytes else 'shared':>9}"
        )
    total = f"{amount(report.size_bytes)} ({report.size_bytes:,} bytes)"
    typer.echo(f"\n{report.mode} at {report.size[0]}x{report.size[1]} takes {total} of flash.")
    for fit in report.partitions:
        share = f"{report.size_bytes / fit.partition_bytes:4.0%}"
        verdict = "fits" if fit.fits else "too big"
        room = amount(fit.partition_bytes)
        typer.echo(f"  {verdict:7} {share} of the {room} assets partition ({fit.board})")
    for note in report.notes:
        typer.echo(note)
    written = (
        f"{len(paths)} files in {paths[0].parent}" if paths[4:] else ", ".join(map(str, paths))
    )
    typer.echo(f"\nWhat to do next:\n{numbered(report.steps)}\n\nWrote {written}")
