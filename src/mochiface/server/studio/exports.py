"""The routes that make downloads: files for microcontrollers, and a scene as a GIF."""

import threading
from dataclasses import asdict
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter
from fastapi.responses import FileResponse

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import validated
from mochiface.packs.names import unknown
from mochiface.server.requests import JsonBody, takes
from mochiface.server.studio.editor_state import TheEditor
from mochiface.server.studio.export_jobs import KINDS, ExportRequest, make_export
from mochiface.worker import run_in_worker

router = APIRouter()

# An export can take minutes, and must leave room for the short jobs.
_ONE_AT_A_TIME = threading.Lock()


@router.post("/exports/{kind}", openapi_extra=takes({"mode": "cat", "size": "240x240"}))
def post_export(editor: TheEditor, kind: str, body: JsonBody) -> dict[str, Any]:
    """Makes gifs, xiaozhi, header, lvgl, board or scene. Gives a `report` and a `download` path."""
    if kind not in KINDS:
        raise unknown("export", kind, KINDS)
    now = editor.runtime.snapshot()
    asked = validated(ExportRequest, {"mode": now.mode.name} | body)
    base: Path | None = None
    if kind == "xiaozhi":
        if not asked.upload:
            raise MochifaceError("Upload the board's own assets.bin first.")
        base = editor.transfers.get(asked.upload).only_file()
    transfer = editor.transfers.new()
    try:
        with _ONE_AT_A_TIME:
            made = run_in_worker(
                make_export, editor.home, dict(now.settings), kind, asked, base, transfer.folder
            )
    except BaseException:
        editor.transfers.delete(transfer)
        raise
    return asdict(made) | {"download": f"/api/downloads/{transfer.id}/{quote(made.file)}"}


@router.get("/downloads/{download}/{name}", response_class=FileResponse)
def get_download(editor: TheEditor, download: str, name: str) -> FileResponse:
    """A finished export. The latest few are kept."""
    path = editor.transfers.get(download).path_of(name)
    if not path.is_file():
        raise MochifaceError(f"There is no {name[:80]!r} to download.")
    return FileResponse(path, filename=name, media_type="application/octet-stream")
