"""The routes that read, change and test settings.toml. A stored key never leaves through them."""

from dataclasses import asdict
from typing import Any

from fastapi import APIRouter

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import Spec, validated
from mochiface.packs.editing import ConflictError, version_of
from mochiface.packs.names import unknown
from mochiface.runtime.catalog import BODY_NAMES
from mochiface.runtime.settings import FILE_NAME, load_settings, save_settings
from mochiface.runtime.weather import current_weather, locate
from mochiface.server.requests import JsonBody, takes
from mochiface.server.studio.editor_state import EditorState, TheEditor
from mochiface.worker import run_in_worker

router = APIRouter()

_KEY, _URL = "llm.key", "llm.url"
_Plain = str | bool | int | float


class _Changes(Spec):
    changes: dict[str, _Plain | list[_Plain] | None]
    version: str


@router.get("/settings")
def get_settings(editor: TheEditor) -> dict[str, Any]:
    """The saved `values` by dotted name, their `version`, and the character's `live` ones."""
    with editor.runtime.watcher.lock:
        # The version comes first, so that it can be older than the values but never newer.
        version = version_of(editor.home / FILE_NAME)
        editor.runtime.watcher.check()
        settings = editor.runtime.settings
    values = dict(settings.character)
    for name, value in settings.model_dump(mode="json", exclude={"character", "sections"}).items():
        is_section = isinstance(value, dict)
        values |= {f"{name}.{k}": v for k, v in value.items()} if is_section else {name: value}
    return {
        "values": {name: value for name, value in values.items() if name != _KEY},
        "version": version,
        "has_key": bool(settings.llm.key.get_secret_value()),
        "live": dict(editor.runtime.snapshot().settings),
    }


@router.patch("/settings", openapi_extra=takes({"changes": {"name": "Pip"}, "version": "VERSION"}))
def patch_settings(editor: TheEditor, body: JsonBody) -> dict[str, Any]:
    """Sets each name, or removes it for null. Gives 409 if the file has changed meanwhile.

    A new `llm.url` removes the stored key, unless a key comes with it.
    """
    wish, path = validated(_Changes, body), editor.home / FILE_NAME
    changes: dict[str, Any] = dict(wish.changes)
    _check_names(editor, changes)
    with editor.changing():
        if wish.version != version_of(path):
            raise ConflictError("The settings have changed since you opened them.")
        llm = load_settings(editor.home).llm
        if _URL in changes and str(changes[_URL] or "").strip() != llm.url:
            changes.setdefault(_KEY, None)
        if changes.get(_KEY) and path.exists():
            path.chmod(0o600)
        save_settings(editor.home, changes)
    return get_settings(editor)


@router.post("/settings/test/place")
def try_place(editor: TheEditor) -> dict[str, Any]:
    """Looks up the saved place, and tells the robot its weather."""
    settings = editor.runtime.settings
    if not settings.place.strip():
        raise MochifaceError("Give a place first.")
    latitude, longitude = position = locate(settings.place.strip(), settings.weather)
    weather = current_weather(position, settings.weather)
    editor.runtime.post("weather", **weather)
    return {"latitude": latitude, "longitude": longitude, **weather}


@router.post("/settings/test/clock")
def try_clock(editor: TheEditor) -> dict[str, Any]:
    """The robot's `time`, if it knows it, and whether it is in its `quiet` hours."""
    now = editor.runtime.snapshot()
    day_ms = now.time_of_day_ms
    time = None if day_ms is None else f"{day_ms // 3_600_000:02}:{day_ms // 60_000 % 60:02}"
    return {"time": time, "quiet": now.is_quiet}


@router.post("/settings/test/bodies")
def try_bodies(editor: TheEditor) -> list[dict[str, Any]]:
    """What `mochiface doctor` finds with the saved bodies. The brain has tests of its own."""
    from mochiface.doctor import examine

    return [asdict(finding) for finding in run_in_worker(examine, editor.home, with_brain=False)]


def _check_names(editor: EditorState, changes: dict[str, Any]) -> None:
    library = editor.runtime.packs.library
    named = {"bodies": BODY_NAMES, "mode": list(library.modes), "theme": list(library.themes)}
    for setting, known in named.items():
        value = changes.get(setting) or []
        for name in value if isinstance(value, list) else [value]:
            if name not in known and not (setting == "bodies" and str(name).startswith("serial:")):
                raise unknown(setting.replace("ies", "y"), str(name), known)
