"""The checks of the bodies that were named: each one's own, and those between bodies."""

from collections.abc import Iterator
from contextlib import suppress

from mochiface.core.model.errors import MochifaceError
from mochiface.doctor.setup import Setup
from mochiface.findings import Finding, fault, ok, text_and_fix
from mochiface.runtime import catalog


def check_bodies(setup: Setup) -> Iterator[Finding]:
    """Whether each body can be made, and what its own checks find."""
    for name in setup.bodies:
        if name == catalog.BROWSER:
            yield ok(name, "It needs no libraries and no settings.")
        else:
            yield from _check_body(name, setup)


def check_conflicts(setup: Setup) -> Iterator[Finding]:
    """Whether two bodies want the same device or the same pin."""
    devices: dict[int, str] = {}
    users: dict[int, str] = {}
    for name in setup.bodies:
        # `check_bodies` reports a body that does not load.
        with suppress(MochifaceError):
            plugin = catalog.load_plugin(name)
            config = catalog.body_config(name, setup.settings, setup.home, setup.root)
            if plugin.section and (other := devices.setdefault(id(plugin), name)) != name:
                text = f"{other} and {name} would drive the one device in [{plugin.section}]."
                fix = "Keep one. For a second device, give Robot a body object of your own."
                yield fault("pins", text, fix)
            with catalog.plugin_errors(name):
                for user, pin in plugin.pins(config):
                    if pin is not None and (other := users.setdefault(pin, user)) != user:
                        text = f"GPIO {pin} is wanted by both {other} and {user}."
                        fix = "Move one of them, on the board and in the settings."
                        yield fault("pins", text, fix)


def _check_body(name: str, setup: Setup) -> Iterator[Finding]:
    section = ""
    try:
        plugin = catalog.load_plugin(name)
        section = catalog.section_of(name, plugin)
        config = catalog.body_config(name, setup.settings, setup.home, setup.root)
    except MochifaceError as error:
        # What is wrong in a section that the file holds is reported with the settings.
        if section not in setup.settings.sections:
            yield fault(name, *text_and_fix(error))
        return
    try:
        catalog.make_body(name, setup.settings, setup.home)
        with catalog.plugin_errors(name):
            dict(plugin.pins(config))  # Here, a broken list of pins is reported once.
        verdict = ok(name, "It loads, and its settings are valid.")
    except MochifaceError as error:
        verdict = fault(name, *text_and_fix(error))
    yield verdict
    for check in plugin.checks:
        try:
            with catalog.plugin_errors(name):
                for finding in check(config):
                    if not isinstance(finding, Finding):
                        raise TypeError(f"a check gave a {type(finding).__name__}, not a Finding")
                    yield finding
        except MochifaceError as error:
            # If the body cannot be made, its checks most likely fail for the same reason.
            if verdict.verdict == "ok":
                yield fault(name, *text_and_fix(error))
