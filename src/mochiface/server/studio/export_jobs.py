"""The job that makes an export. It runs in a worker process, and imports the exporters there."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mochiface.packs.documents import Spec
from mochiface.packs.fields import Color, Name
from mochiface.packs.library import LoadedPacks, load_packs
from mochiface.packs.names import name_from_file
from mochiface.paint.sizes import parse_size
from mochiface.problems import describe
from mochiface.runtime.settings import load_settings
from mochiface.server.studio.preview_jobs import draft_portrait

if TYPE_CHECKING:
    from mochiface.export.results import Export

KINDS = ("gifs", "xiaozhi", "header", "lvgl", "board", "scene")
_IN_COLOR = ("gifs", "xiaozhi", "scene")


class ExportRequest(Spec):
    """The options of `mochiface export`. `content` is a scene, and `upload` a base archive."""

    mode: Name
    size: Name | None = None
    color: bool | None = None
    round: bool = False
    glow: bool = False
    gif: bool = False
    sounds: bool = True
    eye_color: Color | None = None
    background: Color | None = None
    max_colors: int | None = None
    fps: float | None = None
    only: tuple[Name, ...] = ()
    fit: Name | None = None
    upload: Name | None = None
    content: dict[str, Any] | None = None


@dataclass(frozen=True)
class ExportResult:
    """The name of the file to download, and what to tell the user about it."""

    file: str
    report: dict[str, Any]


def make_export(
    home: Path,
    settings: dict[str, Any],
    kind: str,
    asked: ExportRequest,
    base: Path | None,
    folder: Path,
) -> ExportResult:
    """Writes one file into `folder`. `settings` are the character's."""
    from mochiface.export.saving import note_as_exported

    packs = load_packs(home, starters=load_settings(home).starter_sounds)
    name = f"{asked.mode}-{kind}.zip"
    if kind == "scene":
        name = f"{name_from_file(str((asked.content or {}).get('name', ''))) or kind}.gif"
        data = _scene(packs, settings, asked)
        report: dict[str, Any] = {"size_bytes": len(data)}
    else:
        made = (
            _board(packs, settings, asked)
            if kind == "board"
            else _assets(packs, settings, kind, asked, base)
        )
        name, data = ("assets.bin", made.files["assets.bin"]) if base else (name, made.zipped())
        report = asdict(made.report)
        # The command may then update what the user unpacks from the download.
        note_as_exported(home, [data, *made.files.values()])
    (folder / name).write_bytes(data)
    described = {key: list(map(describe, report.get(key, ()))) for key in ("notes", "warnings")}
    return ExportResult(name, report | {"described": described})


def _assets(
    packs: LoadedPacks, settings: dict[str, Any], kind: str, asked: ExportRequest, base: Path | None
) -> "Export":
    from mochiface.export import gif_pack, header, lvgl, xiaozhi
    from mochiface.export.cast import Options
    from mochiface.export.portraits import Studio
    from mochiface.export.results import parse_amount

    studio = Studio(packs, asked.mode, settings)
    options = Options(
        size=parse_size(asked.size or ("240x240" if kind in _IN_COLOR else "128x64")),
        color=kind in _IN_COLOR if asked.color is None else asked.color,
        round_screen=asked.round,
        eye_color=asked.eye_color,
        background=asked.background,
        glow=asked.glow,
        most_colors=asked.max_colors,
        fps=asked.fps,
        only=asked.only,
    )
    fit_bytes = parse_amount(asked.fit) if asked.fit else None
    if base:
        return xiaozhi.export_xiaozhi(studio, options, xiaozhi.open_base(base), fit_bytes)
    if kind == "header":
        return header.export_header(studio, options)
    if kind == "lvgl":
        return lvgl.export_lvgl(studio, options, as_gifs=asked.gif)
    return gif_pack.export_gifs(studio, options, fit_bytes)


def _board(packs: LoadedPacks, settings: dict[str, Any], asked: ExportRequest) -> "Export":
    from mochiface.export.board import build_bundle
    from mochiface.export.board.manifest import MANIFEST, digests_of, manifest_bytes
    from mochiface.export.results import Export, Report

    bundle = build_bundle(packs, asked.mode, settings, sounds=asked.sounds)
    notes = [
        *bundle.notes,
        "Its config.py is a fresh one. To keep your pins and Wi-Fi, do not copy it over your own.",
    ]
    # With the manifest, a later `export board` knows the unpacked files for its own.
    files = {**bundle.files, MANIFEST: manifest_bytes(digests_of(bundle.files))}
    return Export(files, Report(asked.mode, (128, 64), [], {}, bundle.size_bytes, notes=notes))


def _scene(packs: LoadedPacks, settings: dict[str, Any], asked: ExportRequest) -> bytes:
    from mochiface.export.pictures import check_length, encode_animation
    from mochiface.export.portraits import FRAME_MS
    from mochiface.paint.images import Painter

    portrait = draft_portrait(packs, asked.mode, settings, asked.content or {})
    painter = Painter(parse_size(asked.size or "384x192"), color=asked.color is not False)
    check_length(portrait.loop_ms // FRAME_MS, painter.size)
    return encode_animation(portrait.loop(), painter, "GIF")
