"""The job that makes an export. It runs in a worker process, and imports the exporters there."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mochiface.packs.entries import Entry
from mochiface.packs.library import LoadedPacks, load_packs
from mochiface.packs.names import name_from_file
from mochiface.paint.sizes import parse_size
from mochiface.problems import describe
from mochiface.runtime.settings import load_settings
from mochiface.server.studio.export_request import ExportRequest
from mochiface.server.studio.preview_jobs import DRAFT_KINDS

if TYPE_CHECKING:
    from mochiface.export.results import Export

BOARD_KINDS = ("gifs", "xiaozhi", "header", "lvgl", "board")
KINDS = (*BOARD_KINDS, *DRAFT_KINDS)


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
    unsaved: Sequence[Entry] = (),
) -> ExportResult:
    """Writes one file into `folder`. `settings` are the character's. `unsaved` beat the files."""
    from mochiface.export.saving import note_as_exported

    packs = load_packs(home, starters=load_settings(home).starter_sounds, drafts=unsaved)
    name = f"{asked.mode}-{kind}.zip"
    if kind in DRAFT_KINDS:
        name = f"{name_from_file(str((asked.content or {}).get('name', ''))) or kind}.gif"
        data = _draft(packs, settings, kind, asked)
        report: dict[str, Any] = {"size_bytes": len(data)}
    else:
        made = (
            _board(packs, settings, asked)
            if kind == "board"
            else _assets(packs, settings, kind, asked, base)
        )
        is_bare = base and not asked.zip
        name, data = next(iter(made.files.items())) if is_bare else (name, made.zipped())
        report = asdict(made.report)
        # The command may then update what the user unpacks from the download.
        note_as_exported(home, [data, *made.files_with_readme.values()])
    (folder / name).write_bytes(data)
    described = {key: list(map(describe, report.get(key, ()))) for key in ("notes", "warnings")}
    return ExportResult(name, report | {"described": described})


def _assets(
    packs: LoadedPacks, settings: dict[str, Any], kind: str, asked: ExportRequest, base: Path | None
) -> "Export":
    from mochiface.export import gif_pack, header, lvgl, xiaozhi

    studio, options = asked.studio(packs, settings, kind), asked.options(kind)
    if base:
        # Unpacked beside the backup, it must never take its place.
        names = (f"{asked.mode}-faces.bin", f"{asked.mode}-faces-2.bin")
        file = next(name for name in names if name.lower() != base.name.lower())
        owners = xiaozhi.open_base(base)
        return xiaozhi.export_xiaozhi(studio, options, owners, asked.fit_bytes(), file)
    if kind == "header":
        return header.export_header(studio, options)
    if kind == "lvgl":
        return lvgl.export_lvgl(studio, options, as_gifs=asked.gif)
    return gif_pack.export_gifs(studio, options, asked.fit_bytes())


def _board(packs: LoadedPacks, settings: dict[str, Any], asked: ExportRequest) -> "Export":
    from mochiface.export.board import build_bundle
    from mochiface.export.board.alphabets import USUAL
    from mochiface.export.board.manifest import MANIFEST, digests_of, manifest_bytes
    from mochiface.export.next_steps import FOR_BOARD
    from mochiface.export.results import Export, Report

    bundle = build_bundle(
        packs,
        asked.mode,
        settings,
        sounds=asked.sounds,
        alphabets=USUAL if asked.alphabets is None else asked.alphabets,
        letters=asked.letters or "",
    )
    notes = [
        *bundle.notes,
        "Its config.py is a fresh one. To keep your pins and Wi-Fi, do not copy it over your own.",
    ]
    # With the manifest, a later `export board` knows the unpacked files for its own.
    files = {**bundle.files, MANIFEST: manifest_bytes(digests_of(bundle.files))}
    report = Report(asked.mode, (128, 64), [], {}, bundle.size_bytes, notes=notes, steps=FOR_BOARD)
    return Export(files, report)


def _draft(packs: LoadedPacks, settings: dict[str, Any], kind: str, asked: ExportRequest) -> bytes:
    from mochiface.export.pictures import check_length, encode_animation
    from mochiface.export.portraits import FRAME_MS
    from mochiface.paint.images import Painter

    portrait = asked.studio(packs, settings, kind).draft(kind, asked.content or {})
    painter = Painter(parse_size(asked.size or "384x192"), color=asked.color is not False)
    check_length(portrait.loop_ms // FRAME_MS, painter.size)
    return encode_animation(portrait.loop(), painter, "GIF")
