"""The routes behind the Face page: unsaved looks, what is on show, and a theme's pictures."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter
from fastapi.responses import FileResponse

from mochiface.packs.documents import read_object
from mochiface.packs.editing import file_of
from mochiface.packs.home import BUILT_IN
from mochiface.packs.names import unknown
from mochiface.server.requests import JsonBody, takes
from mochiface.server.studio.editor_state import EditorState, TheEditor
from mochiface.server.studio.unsaved_looks import LookSpec

router = APIRouter()


@router.get("/looks")
async def get_looks(editor: TheEditor) -> dict[str, Any]:
    """The unsaved `looks` by mode, and the `run` of the robot that they will end with."""
    return {"looks": editor.unsaved.looks, "run": editor.run}


@router.put("/looks/{mode}", openapi_extra=takes({"eyes": {"scale": 1.2}, "eye_color": "#ffb347"}))
def put_look(editor: TheEditor, mode: str, body: JsonBody) -> dict[str, Any]:
    """Has a mode try on `eyes`, `mouth` and `eye_color` at once. `{}` takes them off again."""
    editor.unsaved.set_look(mode, body)
    if mode == editor.runtime.snapshot().mode.name:
        # A glance at the user ends sleep and the idle scenes, which would hide the change.
        editor.runtime.post("look_at")
    editor.announce("looks")
    return {"looks": editor.unsaved.looks, "run": editor.run}


@router.get("/looks/{mode}/original")
def get_original_look(editor: TheEditor, mode: str) -> dict[str, Any]:
    """The look as the built-in mode of this name has it. For any other mode, nothing."""
    path = file_of(BUILT_IN, "mode", editor.unsaved.saved.require_mode(mode))
    content = read_object(path) if path else {}
    return {field: content[field] for field in LookSpec.model_fields if field in content}


@router.get("/showing")
def get_showing(editor: TheEditor) -> dict[str, str]:
    """The `kind` and `name` of the expression, scene or card that is on the face."""
    now = editor.runtime.snapshot()
    return {"kind": now.showing_kind, "name": now.showing}


@router.get("/themes/{theme}/pictures")
def get_pictures(editor: TheEditor, theme: str) -> list[str]:
    """Every image in a theme's folder, by the name that its `images` would give."""
    return list(_pictures(editor, theme))


@router.get("/themes/{theme}/pictures/{file:path}", response_class=FileResponse)
def get_picture(editor: TheEditor, theme: str, file: str) -> FileResponse:
    """One of those images, as it is."""
    pictures = _pictures(editor, theme)
    if file not in pictures:
        raise unknown("picture", file, pictures)
    return FileResponse(pictures[file])


def _pictures(editor: EditorState, theme: str) -> dict[str, Path]:
    from mochiface.packs.theme_clips import IMAGE_SUFFIXES

    themes = editor.unsaved.saved.entries["theme"]
    if theme not in themes:
        raise unknown("theme", theme, themes)
    folder = themes[theme].path.parent.resolve()
    return {
        path.relative_to(folder).as_posix(): path
        for path in sorted(folder.rglob("[!.]*"))
        if path.suffix.lower() in IMAGE_SUFFIXES
        and path.is_file()
        and path.resolve().is_relative_to(folder)
    }
