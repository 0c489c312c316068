"""The routes that take uploads, and that move modes and themes in and out."""

import asyncio
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask
from starlette.requests import ClientDisconnect

from mochiface.core.model.errors import MochifaceError
from mochiface.packs import trash
from mochiface.packs.documents import Spec, validated
from mochiface.packs.editing import ConflictError, file_of
from mochiface.packs.home import BUILT_IN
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


class _ThemeImport(Spec):
    upload: str
    name: str
    replace: bool = False
    fps: float = 12


@router.post("/uploads")
def start_upload(editor: TheEditor) -> dict[str, Any]:
    """Starts an `upload`, for the routes that take files. The latest six are kept."""
    return {"upload": editor.scratch.new().id}


@router.put("/uploads/{upload}/{name:path}", openapi_extra={"requestBody": _FILE})
async def put_upload(editor: TheEditor, upload: str, name: str, request: Request) -> dict[str, Any]:
    """Adds a file to an upload, which may hold 200 MB."""
    batch = editor.scratch.get(upload)
    path = batch.place(name)
    batch.count(1, 0)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("wb") as file:
            async for chunk in request.stream():
                batch.count(0, len(chunk))
                await asyncio.to_thread(file.write, chunk)
    except BaseException as error:
        editor.scratch.drop(batch)
        if isinstance(error, ClientDisconnect):
            raise MochifaceError("The upload was broken off.") from None
        raise
    return {"upload": upload, "name": name}


@router.get("/modes/{name}/zip", response_class=FileResponse)
def export_mode(editor: TheEditor, name: str) -> FileResponse:
    """The mode with the user's own sounds, theme, preset, expressions, glyphs and scenes for it."""
    from mochiface.packs.mode_export import write_mode_zip

    path = (batch := editor.scratch.new()).place(f"{checked_name(name, 'mode')}.zip")
    write_mode_zip(editor.unsaved.saved, name, path)
    tidy = BackgroundTask(editor.scratch.drop, batch)
    return FileResponse(path, filename=path.name, background=tidy)


@router.post("/modes", openapi_extra=takes({"upload": "ID", "name": None, "replace": False}))
def install_mode(editor: TheEditor, body: JsonBody) -> dict[str, Any]:
    """Installs an uploaded zip. Gives 409 and the `clashes` rather than replace anything."""
    from mochiface.packs.mode_import import import_mode

    wish = validated(_ModeImport, body)
    batch = editor.scratch.get(wish.upload)
    with editor.changing():
        archive = batch.only_file()
        installed = run_in_worker(
            import_mode, editor.home, archive, name=wish.name, replace=wish.replace
        )
    editor.scratch.drop(batch)
    return asdict(installed)


@router.post("/themes", openapi_extra=takes({"upload": "ID", "name": "otto", "replace": False}))
def install_theme(editor: TheEditor, body: JsonBody) -> dict[str, Any]:
    """Makes a theme of uploaded images, or a zip of them, and says which file serves what."""
    from mochiface.packs.theme_import import import_theme

    wish, home = validated(_ThemeImport, body), editor.home
    batch = editor.scratch.get(wish.upload)
    _in_the_way(home, wish)  # Before the slow part, and again after it.
    files = batch.files()
    is_zip = len(files) == 1 and files[0].suffix.lower() == ".zip"
    source = files[0] if is_zip else batch.gathered("an upload")
    home.mkdir(parents=True, exist_ok=True)
    # It is built aside, so that the robot can wear the old one until the new one is whole.
    with TemporaryDirectory(prefix=".import-", dir=home) as aside, batch.named_plainly():
        report = run_in_worker(
            import_theme,
            source,
            wish.name,
            home=Path(aside),
            replace=True,
            frames_per_second=wish.fps,
        )
        folder = home / "themes" / wish.name
        with editor.changing(), ExitStack() as undo:
            if old := _in_the_way(home, wish):
                undo.callback(
                    trash.restore, home, trash.throw_away(home, "theme", wish.name, old).id
                )
            trash.move_all([(Path(report.folder), folder)])
            undo.pop_all()
    editor.scratch.drop(batch)
    return asdict(report) | {"folder": str(folder)}


def _in_the_way(home: Path, wish: _ThemeImport) -> list[Path]:
    """The user's files that the theme would replace. Raises if that has not been agreed to."""
    from mochiface.packs.theme_import import theme_places

    old = theme_places(home, wish.name)
    if (old or file_of(BUILT_IN, "theme", wish.name)) and not wish.replace:
        raise ConflictError(f"There is already a theme called {wish.name}.", [f"theme {wish.name}"])
    return old
