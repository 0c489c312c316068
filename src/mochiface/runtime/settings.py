"""settings.toml: read whole, and written atomically with the user's comments kept."""

import re
import tomllib
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

from pydantic import Field

from mochiface.bodies.settings import SpeakerSettings
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.library import DEFAULT_MODE
from mochiface.core.model.settings import SETTINGS, default_settings
from mochiface.disk import write_atomically
from mochiface.models.settings import BrainSettings
from mochiface.packs.documents import MAX_JSON_BYTES, Spec, validated
from mochiface.packs.fields import Name, OneOrMore, Text
from mochiface.packs.names import unknown

FILE_NAME = "settings.toml"
_OPENING_REMARK = re.compile(r"((#.*\n)+\n)?")


class WeatherSettings(Spec):
    search_url: Text = "https://geocoding-api.open-meteo.com/v1/search"
    forecast_url: Text = "https://api.open-meteo.com/v1/forecast"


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
    return _parse(_read(path), path)


def read_values(path: Path) -> dict[str, Any]:
    """What a good file holds, as plain values and without the defaults."""
    _parse(text := _read(path), path)
    return tomllib.loads(text)


def settings_from(values: Mapping[str, Any]) -> Settings:
    """Checks values that are laid out as in the file, and fills in the defaults."""
    character, sections, fields = default_settings(), {}, {}
    for name, value in values.items():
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


def is_own_setting(name: str) -> bool:
    """Whether a top-level name is one of mochiface's own, and so cannot be a body's section."""
    return name in SETTINGS or name in _FIELDS


def apply_changes(table: MutableMapping[str, Any], changes: Mapping[str, Any]) -> None:
    """Sets each key, such as "mode" or "llm.url", in nested tables, or removes it for None."""
    for key, value in changes.items():
        inner = table
        *sections, name = key.split(".")
        for section in sections:
            inner = inner.get(section, {}) if value is None else inner.setdefault(section, {})
            if not isinstance(inner, Mapping):
                raise MochifaceError(f"The setting {section} has no parts.")
        if value is None:
            inner.pop(name, None)
        else:
            inner[name] = value


def save_settings(home: Path, changes: Mapping[str, Any]) -> Settings:
    """Sets each key, such as "mode" or "llm.url", or removes it for None.

    The file is left as it is if it is broken, or if the change would break it.
    """
    import tomlkit

    path = home / FILE_NAME
    text = _read(path)
    _parse(text, path)
    document = tomlkit.parse(_with_room(text, changes))
    apply_changes(document, changes)
    settings = _parse(text := document.as_string(), path)
    try:
        # It may come to hold a key, so it starts out private.
        write_atomically(path, text.encode(), private=not path.exists())
    except UnicodeError:
        raise MochifaceError("This holds half of a character, which cannot be saved.") from None
    except OSError as error:
        raise MochifaceError(f"{path}: Cannot be saved: {error.strerror}.") from None
    return settings


def _with_room(text: str, changes: Mapping[str, Any]) -> str:
    """Puts a line for each new top-level key at the top.

    tomlkit would put it just above the first section, between that and its comment.
    """
    present = tomllib.loads(text)
    lines = "".join(f"{key} = 0\n" for key in changes if key.isidentifier() and key not in present)
    return _OPENING_REMARK.sub(lambda remark: remark[0] + lines, text, count=1)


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


def _parse(text: str, path: Path) -> Settings:
    try:
        values = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        advice = 'Text needs straight double quotes, as in mode = "cat".'
        raise MochifaceError(f"{path}: Not valid TOML: {error}. {advice}") from None
    try:
        return settings_from(values)
    except MochifaceError as error:
        raise MochifaceError(f"{path}: {error}") from None


def _refuse_strays(section: str, table: Mapping[str, Any]) -> None:
    """In TOML, a line added at the end of the file lands in the last section."""
    own = getattr(Settings.model_fields[section].annotation, "model_fields", table)
    for name in table:
        if name not in own and is_own_setting(name):
            raise MochifaceError(f"{name} is inside [{section}]. Move it above the first section.")
