"""The routes that read, change and test settings.toml. A stored key never leaves through them."""

import operator
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import asdict
from typing import Any
from urllib.parse import urlsplit

from fastapi import APIRouter
from pydantic import SecretBytes, SecretStr
from pydantic_core import to_jsonable_python

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import Spec, validated
from mochiface.packs.editing import ConflictError
from mochiface.packs.languages import known_languages
from mochiface.packs.names import unknown
from mochiface.problems import Problem
from mochiface.runtime.catalog import check_body_name, section_names, section_settings
from mochiface.runtime.open_meteo import PlaceNotFoundError, current_weather
from mochiface.runtime.settings import (
    Settings,
    apply_changes,
    by_dotted_name,
    is_own_setting,
    load_settings,
)
from mochiface.server.requests import JsonBody, takes
from mochiface.server.studio.editor_state import EditorState, TheEditor
from mochiface.worker import run_in_worker

router = APIRouter()

# These say what program to run, and often hold keys. No request sets them or sees them.
_FILE_ONLY = frozenset({"command", "args", "env"})
_MOST_CHANGES = 200
_Plain = str | bool | int | float


class _Changes(Spec):
    changes: dict[str, _Plain | list[_Plain] | None]
    version: str


@router.get("/settings")
def get_settings(editor: TheEditor) -> dict[str, Any]:
    """The `values` by dotted name, their `version`, and the character's `live` ones.

    Keys are left out. `stored_keys` names those that are set.
    """
    store = editor.runtime.settings_store
    store.reload()
    # The version comes first, so that it can be older than the values but never newer.
    version = store.version()
    values = _values(store.current)
    stored_keys = _stored_keys(values)
    shown = {k: v for k, v in values.items() if not _is_secret(v) and not _is_file_only(k)}
    return {
        "values": to_jsonable_python(shown, serialize_unknown=True),
        "version": version,
        "stored_keys": [name for name in stored_keys if not _is_file_only(name)],
        "has_key": "llm.key" in stored_keys,
        "languages": list(known_languages()),
        "live": dict(editor.runtime.snapshot().settings),
    }


@router.patch("/settings", openapi_extra=takes({"changes": {"name": "Pip"}, "version": "VERSION"}))
def patch_settings(editor: TheEditor, body: JsonBody) -> dict[str, Any]:
    """Saves each name, or removes it for null. Gives 409 if the settings have changed meanwhile.

    A new `url` removes its section's `trusted` and, if it is another server's, its stored key,
    unless they come with it.
    """
    wish, runtime = validated(_Changes, body), editor.runtime
    store, changes = runtime.settings_store, dict(wish.changes)
    _check_names(editor, changes)
    with runtime.watcher.lock:
        store.reload()
        if wish.version != store.version():
            raise ConflictError("The settings have changed since you opened them.")
        saved = load_settings(editor.home)
        before = _values(saved)
        body_keys = _stored_keys(_changed_body_sections(saved, changes))
        if body_keys and store.path.exists():
            store.path.chmod(0o600)  # The store does not know which of a body's settings are keys.
        moved, changed = (_moved(before, changes, by) for by in (is_same_server, operator.eq))
        left_behind = [key for key in (*_stored_keys(before), *body_keys) if key.startswith(moved)]
        left_behind += [n for n in before if n.endswith(".trusted") and n.startswith(changed)]
        store.save(dict.fromkeys(left_behind) | changes)
    if "starter_sounds" in changes:
        runtime.watcher.check()
    return get_settings(editor)


@router.post("/settings/test/place")
def try_place(editor: TheEditor) -> dict[str, Any]:
    """Looks up the saved place, and tells the robot its weather."""
    settings = editor.runtime.settings
    if not settings.place.strip():
        raise MochifaceError("Give a place first.")
    try:
        place = editor.runtime.weather.home(settings)
    except PlaceNotFoundError as error:
        raise MochifaceError(Problem(str(error), "unknown", "place")) from None
    weather = current_weather(place, settings.weather)
    editor.runtime.post("weather", **weather)
    editor.runtime.warnings.clear("weather")
    return {"latitude": place.latitude, "longitude": place.longitude, **weather}


@router.post("/settings/test/clock")
def try_clock(editor: TheEditor) -> dict[str, Any]:
    """The robot's `time`, if it knows it, whether it is `quiet`, and whether it `has_weather`."""
    now = editor.runtime.snapshot()
    day_ms = now.time_of_day_ms
    time = None if day_ms is None else f"{day_ms // 3_600_000:02}:{day_ms // 60_000 % 60:02}"
    return {"time": time, "quiet": now.is_quiet, "has_weather": now.temperature is not None}


@router.post("/settings/test/bodies")
def try_bodies(editor: TheEditor) -> list[dict[str, Any]]:
    """What `mochiface doctor` finds with the saved bodies. The brain has tests of its own."""
    from mochiface.doctor import examine

    return [asdict(finding) for finding in run_in_worker(examine, editor.home, with_brain=False)]


def _check_names(editor: EditorState, changes: dict[str, Any]) -> None:
    if len(changes) > _MOST_CHANGES:
        raise MochifaceError(f"Change at most {_MOST_CHANGES} settings at a time.")
    if refused := next(filter(_is_file_only, changes), None):
        raise MochifaceError(f"{refused[:100]} can be set only by editing settings.toml.")
    library = editor.runtime.snapshot().packs.library
    for kind, known in (("mode", library.modes), ("theme", library.themes)):
        if (name := changes.get(kind)) and str(name) not in known:
            raise unknown(kind, str(name), known)
    bodies = changes.get("bodies") or []
    for name in bodies if isinstance(bodies, list) else [bodies]:
        check_body_name(str(name))


def _changed_body_sections(settings: Settings, changes: dict[str, Any]) -> dict[str, Any]:
    """Their new values by dotted name. Raises if a body refuses them, or none reads them."""
    values = {}
    changes = {key: value for key, value in changes.items() if "." in key}
    for section in {key.partition(".")[0] for key in changes}:
        if not is_own_setting(section):
            own = {key: value for key, value in changes.items() if key.startswith(f"{section}.")}
            apply_changes(after := {section: deepcopy(settings.sections.get(section, {}))}, own)
            if checked := section_settings(section, after[section]):
                values[section] = checked.model_dump()
            elif any(value is not None for value in own.values()):
                raise unknown("section", section, section_names())
    return by_dotted_name(values)


def _values(settings: Settings) -> dict[str, Any]:
    """Every value by dotted name, keys included. A section that no body accepts is left out."""
    values = settings.character | settings.model_dump(exclude={"character", "sections"})
    for section, table in settings.sections.items():
        with suppress(MochifaceError):
            if checked := section_settings(section, table):
                values[section] = checked.model_dump()
    return by_dotted_name(values)


def is_same_server(one: str, other: str) -> bool:
    """Whether two addresses differ in their paths at most, so that a key suits both."""
    try:
        first, second = (urlsplit(url.strip()) for url in (one, other))
    except ValueError:
        return False
    return (first.scheme, first.netloc.lower()) == (second.scheme, second.netloc.lower())


def _moved(
    saved: dict[str, Any], changes: dict[str, Any], is_same: Callable[[str, str], bool]
) -> tuple[str, ...]:
    """Each section whose address is changing, as in "llm."."""
    return tuple(
        name.rpartition(".")[0] + "."
        for name, url in changes.items()
        if name.endswith((".url", "_url"))
        and not is_same(str(url or "").strip(), str(saved.get(name) or ""))
    )


def _stored_keys(values: dict[str, Any]) -> list[str]:
    return [name for name, value in values.items() if _is_secret(value) and value]


def _is_secret(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_is_secret, value))
    if isinstance(value, dict):
        return _is_secret(list(value.values()))
    return isinstance(value, SecretStr | SecretBytes)


def _is_file_only(name: str) -> bool:
    return not _FILE_ONLY.isdisjoint(name.lower().split("."))
