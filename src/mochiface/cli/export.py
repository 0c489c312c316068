"""`mochiface export`: faces for firmware that already exists."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mochiface.cli import export_board, options
from mochiface.core.model.errors import MochifaceError

if TYPE_CHECKING:
    from mochiface.export.portraits import Studio
    from mochiface.export.results import Export, Report

app = typer.Typer(no_args_is_help=True)

Theme = Annotated[str | None, typer.Option(help="Instead of the usual theme.")]
Color = Annotated[bool, typer.Option("--color/--mono", "--colour", help="In colour, or 1-bit.")]
EyeColor = Annotated[
    str | None,
    typer.Option("--eye-color", "--eye-colour", metavar="#RRGGBB", help="Instead of the mode's."),
]
Background = Annotated[str | None, typer.Option(metavar="#RRGGBB", help="Instead of the theme's.")]
Glow = Annotated[bool, typer.Option("--glow", help="Keep the glow: GIFs grow fourfold.")]
MaxColors = Annotated[
    int | None, typer.Option("--max-colors", "--max-colours", help="In each GIF, up to 256.")
]
Round = Annotated[bool, typer.Option("--round", help="For a round screen.")]
Fps = Annotated[float | None, typer.Option(help="Frames a second, up to 50. Usually 12.5.")]
Only = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME,...", help="Names, or the groups emotions, states, expressions and scenes."
    ),
]
FitIn = Annotated[
    str | None, typer.Option("--fit", metavar="SIZE", help="Give up detail to fit, as in 2MB.")
]
Replace = Annotated[bool, typer.Option("--replace", help="Even files that are not an export's.")]
Json = Annotated[bool, typer.Option("--json", help="Print the report as JSON.")]


@app.callback()
def export() -> None:
    """Write files for microcontrollers."""


app.command()(export_board.board)


@app.command()
def gifs(
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder, or a .zip.")],
    mode: options.Mode = None,
    theme: Theme = None,
    size: options.Size = "240x240",
    color: Color = True,
    eye_color: EyeColor = None,
    background: Background = None,
    glow: Glow = False,
    max_colors: MaxColors = None,
    round_screen: Round = False,
    fps: Fps = None,
    only: Only = None,
    fit: FitIn = None,
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """A looping GIF for each of xiaozhi's 21 emotions and each state."""
    from mochiface.export.cast import Options
    from mochiface.export.gif_pack import export_gifs
    from mochiface.export.results import parse_amount
    from mochiface.paint.sizes import parse_size

    if output.suffix.lower() == ".gif":
        raise MochifaceError("Name a folder with -o. For one GIF, use `mochiface render`.")
    chosen = Options(
        size=parse_size(size),
        color=color,
        eye_color=eye_color,
        background=background,
        glow=glow,
        most_colors=max_colors,
        round_screen=round_screen,
        fps=fps,
        only=_names(only),
    )
    made = export_gifs(_studio(mode, theme), chosen, None if fit is None else parse_amount(fit))
    _deliver(made, _in_folder(made, output), replace, as_json)


@app.command()
def xiaozhi(
    base: Annotated[
        Path, typer.Option(help="The board's assets.bin, or a dump of its assets partition.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The new .bin, or a folder.")],
    mode: options.Mode = None,
    theme: Theme = None,
    size: options.Size = "240x240",
    color: Color = True,
    eye_color: EyeColor = None,
    background: Background = None,
    glow: Glow = False,
    max_colors: MaxColors = None,
    round_screen: Round = False,
    fps: Fps = None,
    only: Only = None,
    fit: FitIn = None,
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """A xiaozhi assets archive with these faces, keeping its wake word, fonts and the rest."""
    from mochiface.export.cast import Options
    from mochiface.export.results import parse_amount
    from mochiface.export.xiaozhi import export_xiaozhi, read_base
    from mochiface.export.xiaozhi_archive import MAX_BYTES
    from mochiface.paint.sizes import parse_size

    chosen = Options(
        size=parse_size(size),
        color=color,
        eye_color=eye_color,
        background=background,
        glow=glow,
        most_colors=max_colors,
        round_screen=round_screen,
        fps=fps,
        only=_names(only),
    )
    with base.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        owners = read_base(data)
    except MochifaceError as error:
        raise MochifaceError(f"{base}: {error}") from None
    target = output / "assets.bin" if output.is_dir() or not output.suffix else output
    if target.exists() and target.samefile(base):
        raise MochifaceError(f"{target} is the base, which is your way back. Choose another -o.")
    fit_bytes = None if fit is None else parse_amount(fit)
    made = export_xiaozhi(_studio(mode, theme), chosen, owners, fit_bytes)
    _deliver(made, {target: made.files["assets.bin"]}, replace, as_json)


@app.command()
def header(
    output: Annotated[Path, typer.Option("--output", "-o", help="A .h, a folder, or a .zip.")],
    mode: options.Mode = None,
    theme: Theme = None,
    size: options.Size = "128x64",
    round_screen: Round = False,
    fps: Fps = None,
    only: Only = None,
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """1-bit frames with their timing, and sketches for Adafruit_GFX and U8g2."""
    from mochiface.export.cast import Options
    from mochiface.export.header import export_header
    from mochiface.paint.sizes import parse_size

    chosen = Options(size=parse_size(size), round_screen=round_screen, fps=fps, only=_names(only))
    folder, stem = _folder_and_stem(output, (".h",))
    made = export_header(_studio(mode, theme), chosen, stem)
    _deliver(made, _in_folder(made, folder), replace, as_json)


@app.command()
def lvgl(
    output: Annotated[Path, typer.Option("--output", "-o", help="A .c, a folder, or a .zip.")],
    mode: options.Mode = None,
    theme: Theme = None,
    size: options.Size = "128x64",
    color: Color = False,
    gif: Annotated[bool, typer.Option("--gif", help="Embed GIFs, which are far smaller.")] = False,
    eye_color: EyeColor = None,
    background: Background = None,
    glow: Glow = False,
    max_colors: MaxColors = None,
    round_screen: Round = False,
    fps: Fps = None,
    only: Only = None,
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """LVGL 9 image descriptors, and a table from states to animations."""
    from mochiface.export.cast import Options
    from mochiface.export.lvgl import export_lvgl
    from mochiface.paint.sizes import parse_size

    chosen = Options(
        size=parse_size(size),
        color=color,
        eye_color=eye_color,
        background=background,
        glow=glow,
        most_colors=max_colors,
        round_screen=round_screen,
        fps=fps,
        only=_names(only),
    )
    folder, stem = _folder_and_stem(output, (".c", ".h"))
    made = export_lvgl(_studio(mode, theme), chosen, stem, as_gifs=gif)
    _deliver(made, _in_folder(made, folder), replace, as_json)


def _studio(mode: str | None, theme: str | None) -> "Studio":
    from mochiface.export.portraits import Studio
    from mochiface.packs.events import make_event
    from mochiface.packs.home import home_folder
    from mochiface.runtime.engine import open_home
    from mochiface.runtime.notices import Notices

    settings, shelf, mode = open_home(home_folder(), mode, Notices())
    chosen = make_event(shelf, "settings", {"theme": theme}).fields if theme else {}
    return Studio(shelf, mode, settings.character | chosen)


def _names(only: list[str] | None) -> list[str]:
    names = " ".join(only or []).replace(",", " ").split()
    if only and not names:
        raise MochifaceError("Give --only some names, as in --only idle,happy.")
    return names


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
    return {folder / name: data for name, data in made.files.items()}


def _deliver(made: "Export", files: dict[Path, bytes], replace: bool, as_json: bool) -> None:
    from mochiface.export.saving import save_files

    save_files(files, replace=replace)
    if as_json:
        typer.echo(json.dumps(asdict(made.report) | {"files": [str(path) for path in files]}))
    else:
        _print(made.report, list(files))
    for warning in made.report.warnings:
        typer.echo(warning, err=True)


def _print(report: "Report", paths: list[Path]) -> None:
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
        f"{len(paths)} files in {paths[0].parent}" if paths[3:] else ", ".join(map(str, paths))
    )
    typer.echo(f"Wrote {written}")
