"""The routes that read, change and test settings.toml. A stored key never leaves through them."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import asdict
from typing import Any

from fastapi import APIRouter
from pydantic import SecretStr

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import Spec, validated
from mochiface.packs.editing import ConflictError, version_of
from mochiface.packs.names import unknown
from mochiface.runtime.catalog import check_body_name, section_names, section_settings
from mochiface.runtime.open_meteo import current_weather
from mochiface.runtime.settings import (
    FILE_NAME,
    Settings,
    apply_changes,
    is_own_setting,
    load_settings,
    save_settings,
)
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
    values = settings.character | _body_values(settings)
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
        saved = load_settings(editor.home)
        _check_body_sections(saved, changes)
        if _URL in changes and str(changes[_URL] or "").strip() != saved.llm.url:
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
    place = editor.runtime.weather.home(settings)
    weather = current_weather(place, settings.weather)
    editor.runtime.post("weather", **weather)
    return {"latitude": place.latitude, "longitude": place.longitude, **weather}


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
    for kind, known in (("mode", library.modes), ("theme", library.themes)):
        if (name := changes.get(kind)) and str(name) not in known:
            raise unknown(kind, str(name), known)
    bodies = changes.get("bodies") or []
    for name in bodies if isinstance(bodies, list) else [bodies]:
        check_body_name(str(name))


def _check_body_sections(settings: Settings, changes: dict[str, Any]) -> None:
    """Refuses a change that a body would refuse, or that no body would read."""
    changes = {key: value for key, value in changes.items() if "." in key}
    for section in {key.partition(".")[0] for key in changes}:
        if not is_own_setting(section):
            own = {key: value for key, value in changes.items() if key.startswith(f"{section}.")}
            is_set = any(value is not None for value in own.values())
            apply_changes(after := {section: deepcopy(settings.sections.get(section, {}))}, own)
            if section_settings(section, after[section]) is None and is_set:
                raise unknown("section", section, section_names())


def _body_values(settings: Settings) -> dict[str, Any]:
    """The values of each good section that a body reads, apart from its secrets."""
    values: dict[str, Any] = {}
    for section, table in settings.sections.items():
        with suppress(MochifaceError):
            if own := section_settings(section, table):
                secrets = {name for name, value in own if isinstance(value, SecretStr)}
                plain = own.model_dump(mode="json", exclude=secrets)
                values |= {f"{section}.{name}": value for name, value in plain.items()}
    return values
