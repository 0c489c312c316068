"""The routes that take uploads, and that move modes and themes in and out."""

import asyncio
from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask
from starlette.requests import ClientDisconnect

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import Spec, validated
from mochiface.packs.names import checked_name
from mochiface.server.requests import JsonBody, takes
from mochiface.server.studio.editor_state import TheEditor
from mochiface.worker import run_in_worker

router = APIRouter()

_FILE = {"content": {"*/*": {"schema": {"type": "string", "format": "binary"}}}}


class _ModeImport(Spec):
    upload: str
    name: str | None = None
    replace: bool = False
    keep_both: bool = False


class _ThemeImport(Spec):
    upload: str
    name: str
    replace: bool = False
    fps: float = 12


@router.post("/uploads")
def start_upload(editor: TheEditor) -> dict[str, Any]:
    """Starts an `upload`, for the routes that take files. The latest six are kept."""
    return {"upload": editor.transfers.new().id}


@router.put("/uploads/{upload}/{name:path}", openapi_extra={"requestBody": _FILE})
async def put_upload(editor: TheEditor, upload: str, name: str, request: Request) -> dict[str, Any]:
    """Adds a file to an upload, which may hold 200 MB."""
    transfer = editor.transfers.get(upload)
    path = transfer.path_of(name)
    transfer.count(1, 0)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("wb") as file:
            async for chunk in request.stream():
                transfer.count(0, len(chunk))
                await asyncio.to_thread(file.write, chunk)
    except BaseException as error:
        editor.transfers.delete(transfer)
        if isinstance(error, ClientDisconnect):
            raise MochifaceError("The upload was broken off.") from None
        raise
    return {"upload": upload, "name": name}


@router.get("/modes/{name}/zip", response_class=FileResponse)
def export_mode(editor: TheEditor, name: str) -> FileResponse:
    """The mode with the user's own sounds, theme, preset, expressions, glyphs and scenes for it."""
    from mochiface.packs.mode_export import write_mode_zip

    name, transfer = checked_name(name, "mode"), editor.transfers.new()
    path = transfer.path_of(f"{name}.zip")
    with path.open("wb") as file:
        write_mode_zip(editor.home, name, file)
    tidy = BackgroundTask(editor.transfers.delete, transfer)
    return FileResponse(path, filename=path.name, background=tidy)


@router.post("/modes", openapi_extra=takes({"upload": "ID", "name": None, "replace": False}))
def install_mode(editor: TheEditor, body: JsonBody) -> dict[str, Any]:
    """Installs an uploaded zip. Gives 409 and the `clashes` rather than replace anything."""
    from mochiface.packs.mode_import import import_mode

    asked = validated(_ModeImport, body)
    transfer = editor.transfers.get(asked.upload)
    with editor.changing():
        archive = transfer.only_file()
        wishes = asked.model_dump(exclude={"upload"})
        installed = run_in_worker(import_mode, editor.home, archive, **wishes)
    editor.transfers.delete(transfer)
    return asdict(installed)


@router.post("/themes", openapi_extra=takes({"upload": "ID", "name": "otto", "replace": False}))
def install_theme(editor: TheEditor, body: JsonBody) -> dict[str, Any]:
    """Makes a theme of uploaded images, or a zip of them, and says which file serves what."""
    from mochiface.packs.theme_import import import_theme

    asked = validated(_ThemeImport, body)
    transfer = editor.transfers.get(asked.upload)
    files = transfer.files()
    is_zip = len(files) == 1 and files[0].suffix.lower() == ".zip"
    with transfer.short_paths_in_errors():
        report = run_in_worker(
            import_theme,
            files[0] if is_zip else transfer.as_one_folder("an upload"),
            asked.name,
            home=editor.home,
            replace=asked.replace,
            frames_per_second=asked.fps,
        )
    editor.runtime.watcher.check()
    editor.transfers.delete(transfer)
    return asdict(report)
