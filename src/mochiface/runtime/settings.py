"""settings.toml: read whole, and written atomically with the user's comments kept."""

import json
import re
from collections import ChainMap
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

from pydantic import Field, SecretStr

from mochiface.bodies.settings import SpeakerSettings
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.library import DEFAULT_MODE
from mochiface.core.model.settings import SETTINGS, default_settings
from mochiface.disk import home_lock, write_atomically
from mochiface.models.settings import BrainSettings, McpSettings
from mochiface.packs.documents import MAX_JSON_BYTES, Spec, validated
from mochiface.packs.fields import Name, OneOrMore, Text
from mochiface.packs.names import name_from_file, unknown
from mochiface.runtime.settings_syntax import MAX_DEPTH, parse_toml

FILE_NAME = "settings.toml"
_PLAIN_KEY = re.compile(r"\w+", re.ASCII)
_OPENING_REMARK = re.compile(r"((#.*\n)+\n)?")


class WeatherSettings(Spec):
    search_url: Text = "https://geocoding-api.open-meteo.com/v1/search"
    forecast_url: Text = "https://api.open-meteo.com/v1/forecast"


class XiaozhiSettings(Spec):
    enabled: bool = False


class Settings(BrainSettings):
    """Every setting. To change one, use `SettingsStore.change`.

    `character` holds the settings that the core follows; in the file they are top-level.
    `sections` holds the other tables of the file, unchecked, for the bodies that own them.
    """

    character: dict[str, Any] = Field(default_factory=default_settings)
    sections: dict[str, dict[str, Any]] = Field(default_factory=dict, repr=False)
    mode: Name = DEFAULT_MODE
    bodies: OneOrMore[Text] = Field(default_factory=list)
    place: Text = ""
    starter_sounds: bool = True
    speaker: SpeakerSettings = Field(default_factory=SpeakerSettings)
    weather: WeatherSettings = Field(default_factory=WeatherSettings)
    xiaozhi: XiaozhiSettings = Field(default_factory=XiaozhiSettings)

    @property
    def volume(self) -> float:
        return float(self.character["volume"])

    @property
    def mute(self) -> bool:
        return bool(self.character["mute"])


_FIELDS = frozenset(Settings.model_fields) - {"character", "sections"}


def load_settings(home: Path) -> Settings:
    return read_settings(home / FILE_NAME)


def read_settings(path: Path) -> Settings:
    """The defaults if there is no such file."""
    return _parse(_read(path), path)[1]


def read_values(path: Path) -> dict[str, Any]:
    """What a good file holds, as plain values and without the defaults."""
    return _parse(_read(path), path)[0]


def settings_from(values: Mapping[str, Any]) -> Settings:
    """Checks values that are laid out as in the file, and fills in the defaults."""
    character, sections, fields = default_settings(), {}, {}
    for name, value in _migrated(values).items():
        if name in ("mode", "theme", "units") and isinstance(value, str):
            value = name_from_file(value) or value  # So "Cat" is cat.
        if name in SETTINGS:
            SETTINGS[name][1].check(name, value)
            character[name] = value
        elif name in _FIELDS:
            if isinstance(value, dict):
                _refuse_strays(name, value)
            fields[name] = value
        elif isinstance(value, dict):
            sections[name] = value
        else:
            raise unknown("setting", name, [*SETTINGS, *_FIELDS])
    return validated(Settings, fields | {"character": character, "sections": sections})


def _migrated(values: Mapping[str, Any]) -> Mapping[str, Any]:
    """Version 0.1.0 had `language` under [hearing]. One at the top wins."""
    hearing = values.get("hearing")
    if not (isinstance(hearing, dict) and "language" in hearing):
        return values
    rest = {name: value for name, value in hearing.items() if name != "language"}
    return {"language": hearing["language"], **values, "hearing": rest}


def is_own_setting(name: str) -> bool:
    """Whether a top-level name is one of mochiface's own, and so cannot be a body's section."""
    return name in SETTINGS or name in _FIELDS


def apply_changes(table: MutableMapping[str, Any], changes: Mapping[str, Any]) -> None:
    """Sets each key, such as "mode" or "llm.url", in nested tables, or removes it for None."""
    if "language" in changes:
        changes = {"hearing.language": None, **changes}
    for key, value in changes.items():
        inner = table
        *sections, name = key.split(".")
        if len(sections) >= MAX_DEPTH:
            raise MochifaceError(f"A setting's name has at most {MAX_DEPTH} parts.")
        for section in sections:
            inner = inner.get(section, {}) if value is None else inner.setdefault(section, {})
            if not isinstance(inner, Mapping):
                raise MochifaceError(f"The setting {section} has no parts.")
        if value is None:
            inner.pop(name, None)
        else:
            inner[name] = value


def save_settings(home: Path, changes: Mapping[str, Any]) -> Settings:
    """Makes `changes` in the file, as `apply_changes` does. Other programs may save meanwhile.

    The file is left as it is if it is broken, or if the change would break it.
    """
    path = home / FILE_NAME
    try:
        home.mkdir(parents=True, exist_ok=True)
        with home_lock(home):
            before = _read(path)
            after = _edited(before, _parse(before, path)[0], changes)
            settings = _parse(after, path)[1]
            if after != before:
                # It may come to hold a key, so it starts out private.
                is_private = not path.exists() or _has_new_secret(settings, changes)
                write_atomically(path, after.encode(), private=is_private)
    except OSError as error:
        raise MochifaceError(f"{path}: Cannot be saved: {error.strerror}.") from None
    return settings


def check_savable(changes: Mapping[str, Any]) -> None:
    """Refuses what TOML cannot hold."""
    try:
        json.dumps(dict(changes), ensure_ascii=False).encode()
    except UnicodeError:
        raise MochifaceError("This holds half of a character, which cannot be saved.") from None
    except TypeError:
        raise MochifaceError("A setting is a text, a number, true, false or a list.") from None


def by_dotted_name(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Turns `{"llm": {"url": ""}}` into `{"llm.url": ""}`, at any depth."""
    flat: dict[str, Any] = {}
    for name, value in values.items():
        key = f"{prefix}{name}"
        flat |= by_dotted_name(value, f"{key}.") if isinstance(value, Mapping) else {key: value}
    return flat


def _has_new_secret(settings: Settings, changes: Mapping[str, Any]) -> bool:
    values = by_dotted_name(settings.model_dump())
    return any(isinstance(values.get(key), SecretStr) and values[key] for key in changes)


def _edited(text: str, present: Mapping[str, Any], changes: Mapping[str, Any]) -> str:
    import tomlkit

    check_savable(changes)
    # tomlkit would put a new top-level key between the first section and its comment.
    lines = "".join(
        f"{key} = 0\n" for key in changes if _PLAIN_KEY.fullmatch(key) and key not in present
    )
    document = tomlkit.parse(_OPENING_REMARK.sub(lambda remark: remark[0] + lines, text, count=1))
    apply_changes(document, changes)
    return document.as_string()


def _read(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_JSON_BYTES:
            raise MochifaceError(f"{path}: This is over the limit of 1 MB.")
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise MochifaceError(f"{path}: This is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise MochifaceError(f"{path}: Cannot be read: {error.strerror}.") from None


def _parse(text: str, path: Path) -> tuple[dict[str, Any], Settings]:
    try:
        values = parse_toml(text)
        return values, settings_from(values)
    except MochifaceError as error:
        raise MochifaceError(f"{path}: {error}") from None


def _refuse_strays(section: str, table: Mapping[str, Any]) -> None:
    """In TOML, a line added at the end of the file lands in the last section."""
    if section == "mcp" and not all(isinstance(each, dict) for each in table.values()):
        raise MochifaceError("Give each tool server a section with a name, such as [mcp.home].")
    own = getattr(Settings.model_fields[section].annotation, "model_fields", table)
    if section == "mcp":
        own, table = McpSettings.model_fields, dict(ChainMap(*table.values()))
    for name in table:
        if name not in own and is_own_setting(name):
            raise MochifaceError(f"{name} is inside [{section}]. Move it above the first section.")
