"""The bodies that can be asked for by name: the entry points in the group `mochiface.bodies`.

The entry points are read when they are first needed, and a plug-in is imported only for its body
or its section of the settings.
"""

import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from mochiface.bodies.body import Body
from mochiface.bodies.plugin import BodyConfig, BodyPlugin, BodySettings
from mochiface.core.model.errors import MochifaceError
from mochiface.findings import Finding, fault, warning
from mochiface.packs.documents import validated
from mochiface.packs.names import unknown
from mochiface.runtime.settings import FILE_NAME, Settings, is_own_setting

BROWSER = "browser"  # Not a body: it stands for serving the page.
_GROUP = "mochiface.bodies"


def body_names() -> list[str]:
    """The names that can be used as they are. One such as `serial:PORT` is left out."""
    return [BROWSER, *(name for name, entries in _installed().items() if entries[0].name == name)]


def check_body_name(name: str) -> None:
    """Raises unless `name` is that of an installed body. It imports no plug-in."""
    if name != BROWSER:
        _entry_point(name)


def make_body(name: str, settings: Settings, home: Path) -> Body:
    """The body of that name, not yet open."""
    plugin, config = load_plugin(name), body_config(name, settings, home)
    with plugin_errors(name):
        body: object = plugin.make(config)
        if not isinstance(body, Body):
            raise TypeError(f"a {type(body).__name__} has no open(post) and close()")
    return body


def load_plugin(name: str) -> BodyPlugin[Any]:
    """Imports the plug-in that offers the body."""
    if isinstance(plugin := _load_once(_entry_point(name)), str):
        raise MochifaceError(plugin)
    return plugin


def body_config(
    name: str, settings: Settings, home: Path, root: Path = Path("/")
) -> BodyConfig[Any]:
    """What the body's plug-in is given. Raises if its section of the settings is wrong."""
    plugin, (name, _, argument) = load_plugin(name), name.partition(":")
    own = BodySettings()
    if section := section_of(name, plugin):
        try:
            own = _validate(name, plugin, settings.sections.get(section, {}))
        except MochifaceError as error:
            raise MochifaceError(f"{home / FILE_NAME}: {error}") from None
    character = dict(settings.character)
    return BodyConfig(
        name=name, argument=argument, settings=own, character=character, home=home, root=root
    )


def section_of(name: str, plugin: BodyPlugin[Any]) -> str:
    """The name of a body's section in the settings, or "" if it has none."""
    return (plugin.section or name.partition(":")[0]) if plugin.settings else ""


def section_settings(section: str, table: Mapping[str, Any]) -> BodySettings | None:
    """A section as its body reads it, or None if no body that loads has such a section."""
    for name, plugin in _working_plugins(section):
        if section_of(name, plugin) == section:
            return _validate(name, plugin, table)
    return None


def section_names() -> set[str]:
    """Every section that something reads. This imports every plug-in."""
    fields = Settings.model_fields.items()
    own = {name for name, field in fields if hasattr(field.annotation, "model_fields")}
    return own | {section_of(name, plugin) for name, plugin in _working_plugins("")} - {""}


def check_sections(settings: Settings) -> Iterator[Finding]:
    """A fault for each section that its body refuses, and a warning for each that none reads."""
    for section, table in settings.sections.items():
        try:
            # A section that is named after a body is no typo, even if that body cannot load.
            if section_settings(section, table) is None and not _is_broken(section):
                text = str(unknown("section", section, section_names()))
                fix = "Correct its name, or install the plug-in that reads it."
                yield warning("settings", text, fix)
        except MochifaceError as error:
            yield fault("settings", str(error), f"Correct [{section}] in {FILE_NAME}.")


@contextmanager
def plugin_errors(name: str) -> Iterator[None]:
    """Turns a crash in a plug-in's code into an error that names the plug-in and the place."""
    try:
        yield
    except MochifaceError:
        raise
    except (Exception, SystemExit) as error:
        entry = _installed()[name.partition(":")[0]][0]
        cause = f"{type(error).__name__}: {str(error).rstrip('.')}"
        place = traceback.extract_tb(error.__traceback__)[-1]
        if "importlib" not in place.filename and place.filename != __file__:
            cause += f", at line {place.lineno} of {place.filename}"
        raise MochifaceError(
            f"The {name} body is broken ({cause}). Update or reinstall {_package(entry)}."
        ) from error


@cache
def _installed() -> dict[str, list[EntryPoint]]:
    """The entry points for each name, without the `:ARGUMENT` that some end in."""
    found: dict[str, list[EntryPoint]] = {}
    for entry in sorted(entry_points(group=_GROUP), key=lambda entry: entry.name):
        found.setdefault(entry.name.partition(":")[0], []).append(entry)
    found.pop(BROWSER, None)
    return found


def _entry_point(name: str) -> EntryPoint:
    if not (installed := _installed()):
        raise MochifaceError(
            "No bodies are registered, not even the built-in ones. "
            "Install mochiface again: in the clone, run pip install -e ."
        )
    bare_name, colon, _ = name.partition(":")
    entries = installed.get(bare_name, [])
    if not entries or (colon and ":" not in entries[0].name):
        raise unknown("body", name, [BROWSER, *(each[0].name for each in installed.values())])
    if entries[1:]:
        packages = " and ".join(sorted(map(_package, entries)))
        raise MochifaceError(f"{packages} both offer a body called {bare_name}. Uninstall one.")
    return entries[0]


@cache
def _load_once(entry: EntryPoint) -> BodyPlugin[Any] | str:
    """The plug-in, or why it is broken. Python would run a module that failed again each time."""
    try:
        return _load(entry)
    except MochifaceError as error:
        return str(error)


def _load(entry: EntryPoint) -> BodyPlugin[Any]:
    name = entry.name.partition(":")[0]
    with plugin_errors(name):
        plugin = entry.load()
        if isinstance(plugin, type) and issubclass(plugin, Body):
            return BodyPlugin(make=lambda config: plugin())
        if not isinstance(plugin, BodyPlugin):
            raise TypeError(f"{entry.value} is neither a BodyPlugin nor a body's class")
        if not issubclass(plugin.settings or BodySettings, BodySettings):
            raise TypeError("its settings are not a subclass of BodySettings")
        if is_own_setting(section := section_of(name, plugin)):
            raise ValueError(f"its section's name, {section}, is taken by a setting of mochiface")
    return plugin


def _working_plugins(section: str) -> Iterator[tuple[str, BodyPlugin[Any]]]:
    """Imports one plug-in after another, starting with those that mention `section`."""
    entries = {name: each[0] for name, each in _installed().items()}
    for name in sorted(entries, key=lambda n: (n != section, section not in entries[n].value)):
        with suppress(MochifaceError):
            yield name, load_plugin(name)


def _is_broken(name: str) -> bool:
    try:
        load_plugin(name)
    except MochifaceError:
        return name in _installed()
    return False


def _validate(name: str, plugin: BodyPlugin[Any], table: Mapping[str, Any]) -> BodySettings:
    model: type[BodySettings] = plugin.settings or BodySettings
    section = section_of(name, plugin)
    with plugin_errors(name):
        # In TOML, a line added at the end of the file lands in the last section.
        for field in table:
            if field not in model.model_fields and is_own_setting(field):
                raise MochifaceError(
                    f"{field} is inside [{section}]. Move it above the first section."
                )
        return validated(model, table, within=section)


def _package(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else entry.module
