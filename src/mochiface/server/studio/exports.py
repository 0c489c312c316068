"""The routes that make downloads: files for microcontrollers, and a draft as a GIF."""

import threading
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import parse_object, validated
from mochiface.packs.names import unknown
from mochiface.server.requests import JsonBody, takes
from mochiface.server.studio import preview_jobs
from mochiface.server.studio.editor_state import EditorState, TheEditor
from mochiface.server.studio.export_jobs import BOARD_KINDS, KINDS, make_export
from mochiface.server.studio.export_request import ExportRequest
from mochiface.worker import run_in_worker

router = APIRouter()

# An export can take minutes, and must leave room for the short jobs.
_ONE_AT_A_TIME = threading.Lock()


@router.post("/exports/{kind}", openapi_extra=takes({"mode": "cat", "size": "240x240"}))
def post_export(editor: TheEditor, kind: str, body: JsonBody) -> dict[str, Any]:
    """Makes gifs, xiaozhi, header, lvgl, board, scene or expression, with any unsaved look.

    Gives a `report` and a `download` path.
    """
    settings, asked = _read(editor, kind, KINDS, body)
    base: Path | None = None
    if kind == "xiaozhi":
        if not asked.upload:
            raise MochifaceError("Upload the board's own assets.bin first.")
        base = editor.transfers.get(asked.upload).only_file()
    transfer = editor.transfers.new()
    try:
        with _ONE_AT_A_TIME:
            unsaved = editor.unsaved.drafts()
            made = run_in_worker(
                make_export, editor.home, settings, kind, asked, base, transfer.folder, unsaved
            )
    except BaseException:
        editor.transfers.delete(transfer)
        raise
    return asdict(made) | {"download": f"/api/downloads/{transfer.id}/{quote(made.file)}"}


@router.post("/exports/{kind}/contents", openapi_extra=takes({"only": ["states"]}))
async def post_contents(editor: TheEditor, kind: str, body: JsonBody) -> Response:
    """The names of the animations that such an export would hold. It makes nothing."""
    settings, asked = _read(editor, kind, BOARD_KINDS, body)
    job = partial(preview_jobs.export_contents, settings, kind, asked)
    return Response(await editor.previews.draw(None, job), media_type="application/json")


@router.get("/exports/{kind}/previews/{name}", response_class=Response)
async def get_export_preview(
    editor: TheEditor, kind: str, name: str, options: str = "{}"
) -> Response:
    """A GIF of one of those animations, as it would be drawn. `options` is the export's JSON."""
    settings, asked = _read(editor, kind, BOARD_KINDS, parse_object(options.encode()))
    job = partial(preview_jobs.exported, settings, kind, asked, name)
    return Response(await editor.previews.draw(None, job), media_type="image/gif")


def _read(
    editor: EditorState, kind: str, kinds: tuple[str, ...], body: dict[str, Any]
) -> tuple[dict[str, Any], ExportRequest]:
    """The character's settings, and what is asked for."""
    if kind not in kinds:
        raise unknown("export", kind, kinds)
    now = editor.runtime.snapshot()
    return dict(now.settings), validated(ExportRequest, {"mode": now.mode.name} | body)


@router.get("/downloads/{download}/{name}", response_class=FileResponse)
def get_download(editor: TheEditor, download: str, name: str) -> FileResponse:
    """A finished export. The latest few are kept."""
    path = editor.transfers.get(download).path_of(name)
    if not path.is_file():
        raise MochifaceError(f"There is no {name[:80]!r} to download.")
    return FileResponse(path, filename=name, media_type="application/octet-stream")
