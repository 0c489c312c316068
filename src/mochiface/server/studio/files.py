"""The routes that open, check, save, delete and restore the files of the home folder."""

from dataclasses import asdict
from typing import Any

from fastapi import APIRouter

from mochiface.core.model.errors import MochifaceError
from mochiface.packs import editing, trash
from mochiface.packs.documents import Spec, validated
from mochiface.packs.entries import find_files
from mochiface.packs.home import BUILT_IN
from mochiface.packs.references import names_in
from mochiface.problems import describe
from mochiface.runtime.validate import check_draft
from mochiface.server.requests import JsonBody, takes
from mochiface.server.studio.editor_state import TheEditor

router = APIRouter()

_EXAMPLE = {"content": {"name": "owl", "preset": "calm"}}


class _Draft(Spec):
    content: dict[str, Any]
    version: str | None = None


class _Renaming(Spec):
    name: str
    version: str


@router.get("/files/{kind}/{name}")
def get_file(editor: TheEditor, kind: str, name: str) -> dict[str, Any]:
    """A mode, scene or other file as it is written: its `content`, `version` and `origin`."""
    opened = editing.open_file(editor.home, kind, name)
    # The editor offers the library's names, so an old spelling of one would match none of them.
    content = editor.unsaved.saved.references.respelled(kind, opened.content)
    return asdict(opened) | {"content": content}


@router.put("/files/{kind}/{name}", openapi_extra=takes(_EXAMPLE | {"version": None}))
def put_file(editor: TheEditor, kind: str, name: str, body: JsonBody) -> dict[str, Any]:
    """Saves it. Gives 409 if `version` is not the file's, or is left out and the name is taken."""
    draft = validated(_Draft, body)
    with editor.changing():
        return asdict(editing.save_file(editor.home, kind, name, draft.content, draft.version))


@router.post("/files/{kind}/{name}/check", openapi_extra=takes(_EXAMPLE))
def check_file(editor: TheEditor, kind: str, name: str, body: JsonBody) -> list[dict[str, Any]]:
    """What `mochiface check` would say of this content. Nothing is saved."""
    content = validated(_Draft, body).content
    try:
        draft = editing.draft_of(editor.home, kind, name, content)
    except MochifaceError as error:
        return [_finding(error, is_advice=False)]
    return [
        _finding(finding.text.removeprefix(f"{draft.path}: "), finding.is_advice)
        for finding in check_draft(draft, editor.home, editor.runtime.snapshot().mode)
    ]


def _finding(source: str | MochifaceError, is_advice: bool) -> dict[str, Any]:
    return describe(source) | {"text": str(source), "is_advice": is_advice}


@router.post("/files/mode/{name}/rename", openapi_extra=takes({"name": "bat", "version": "..."}))
def rename_mode(editor: TheEditor, name: str, body: JsonBody) -> dict[str, Any]:
    """Gives a mode another `name`. If it is on, it stays on. Gives 409 as saving does."""
    asked, runtime = validated(_Renaming, body), editor.runtime
    with editor.changing():
        was_on = runtime.snapshot().mode.name == name
        renamed = editing.rename_mode(editor.home, name, asked.name, asked.version)
    if was_on:
        runtime.post("mode", name=renamed.name)
    return asdict(renamed)


@router.get("/files/{kind}/{name}/users")
def get_users(editor: TheEditor, kind: str, name: str) -> list[dict[str, str]]:
    """The `kind` and `name` of each file that names this one, and would not load without it."""
    return [
        {"kind": entry.kind, "name": entry.name}
        for entries in editor.unsaved.saved.entries.values()
        for entry in entries.values()
        if name in names_in(entry.kind, entry.spec.model_dump(exclude_unset=True), kind)
    ]


@router.delete("/files/{kind}/{name}")
def delete_file(editor: TheEditor, kind: str, name: str) -> dict[str, Any]:
    """Moves a file of the user's to the trash. A built-in one of that name comes back."""
    with editor.changing():
        path = editing.file_of(editor.home, kind, name)
        if path is None:
            raise MochifaceError(f"You have no {kind} called {name}. Built-in ones always stay.")
        item = trash.throw_away(editor.home, kind, name, editing.whole_of(path, kind))
    return _described(item)


@router.get("/trash")
def get_trash(editor: TheEditor) -> list[dict[str, Any]]:
    """What has been deleted or replaced, the newest first."""
    return [_described(item) for item in trash.list_trash(editor.home)]


@router.post("/trash/{item}/restore")
def restore_item(editor: TheEditor, item: str, replace: bool = False) -> dict[str, Any]:
    """Brings it back. Gives 409 if its name is taken, unless the two are to change places."""
    with editor.changing():
        return _described(trash.restore(editor.home, item, replace=replace))


@router.delete("/trash/{item}")
def erase_item(editor: TheEditor, item: str) -> dict[str, Any]:
    """Deletes it for good."""
    with editor.changing():
        trash.erase(editor.home, item)
    editor.announce("library")
    return {"id": item}


def _described(item: trash.Item) -> dict[str, Any]:
    """With `built_in`, the item is only the user's changes to something that is still there."""
    is_built_in = any(name == item.name for name, _ in find_files(BUILT_IN, item.kind))
    return asdict(item) | {"built_in": is_built_in}
