"""Runs the doctor's checks. Each says how to fix what is wrong, and changes nothing.

A body brings its own checks, through its `BodyPlugin`.
"""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from mochiface.bodies.speaker import output_names
from mochiface.core.model.errors import MochifaceError
from mochiface.doctor import brain
from mochiface.doctor.bodies import check_bodies, check_conflicts
from mochiface.doctor.home_assistant import check_home_assistant
from mochiface.doctor.language import check_language
from mochiface.doctor.setup import Setup
from mochiface.doctor.tool_servers import check_tool_servers
from mochiface.findings import Finding, fault, ok, warning
from mochiface.packs.library import load_packs
from mochiface.runtime import clock
from mochiface.runtime.catalog import check_sections
from mochiface.runtime.settings import Settings, load_settings


def examine(
    home: Path, bodies: Sequence[str] = (), root: Path = Path("/"), *, with_brain: bool = True
) -> list[Finding]:
    """Checks the machine, and `bodies` or else the saved ones. `root` holds /dev and /sys."""
    try:
        settings = load_settings(home)
        findings = list(check_sections(settings)) or [ok("settings", "The settings are valid.")]
    except MochifaceError as error:
        advice = "Correct that file. The checks below use the default settings."
        settings, findings = Settings(), [fault("settings", str(error), advice)]
    names = tuple(dict.fromkeys(bodies or settings.bodies))
    setup = Setup(home=home, settings=settings, bodies=names, root=root)
    of_brain = [brain.check_models, brain.check_microphone, check_tool_servers, check_language]
    checks = [*CHECKS, *of_brain] if with_brain else CHECKS
    findings += [finding for check in checks for finding in check(setup)]
    # Two bodies may check the same bus.
    return list(dict.fromkeys(findings))


def check_home(setup: Setup) -> Iterator[Finding]:
    nearest = next(path for path in (setup.home, *setup.home.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        yield fault("home", f"{nearest} is not a folder.", "Move it, or set MOCHIFACE_HOME.")
    elif not os.access(nearest, os.W_OK | os.X_OK):
        fix = f'Run: sudo chown -R "$USER" "{nearest}"' if nearest == setup.home else ""
        text = f"{setup.home} cannot be written to, so nothing can be saved."
        yield fault("home", text, fix or "Set MOCHIFACE_HOME to a folder of your own.")
    else:
        yield ok("home", str(setup.home))


def check_files(setup: Setup) -> Iterator[Finding]:
    packs = load_packs(setup.home, starters=setup.settings.starter_sounds)
    for problem in packs.problems:
        yield fault("files", problem, "Correct or remove the file, then run: mochiface check")
    if packs.spelled_out("mode", setup.settings.mode) not in packs.library.modes:
        text = f"The saved mode {setup.settings.mode!r} has gone."
        yield warning("files", text, "Choose another with: mochiface mode NAME")
    elif not packs.problems:
        yield ok("files", "Every file in the home folder loads.")


def check_audio(setup: Setup) -> Iterator[Finding]:
    wanted = setup.settings.speaker.device
    if wanted == "none":
        yield ok("audio", "The speaker is switched off in the settings.")
        return
    names = output_names()
    if wanted and not any(wanted.casefold() in name.casefold() for name in names):
        choice = f"to a part of one of: {', '.join(names)}" if names else 'to "none"'
        text = f"No sound output has {wanted!r} in its name."
        yield fault("audio", text, f"Connect it, or set device in [speaker] {choice}.")
    elif names:
        yield ok("audio", f"Sound outputs: {', '.join(names)}.")
    else:
        fix = "Connect a speaker, or listen in the browser."
        if sys.platform == "linux":
            fix += ' If one is connected, run: sudo usermod -aG audio "$USER" and log in again.'
        yield warning("audio", "No sound output can be opened.", fix)


def check_clock(setup: Setup) -> Iterator[Finding]:
    if clock.time_is_valid():
        yield ok("clock", "The time is set.")
    else:
        yield warning(
            "clock",
            "The time is not set, so the clock faces and quiet hours are off.",
            "Connect to a network and run: sudo timedatectl set-ntp true",
        )


CHECKS: list[Callable[[Setup], Iterator[Finding]]] = [
    check_home,
    check_files,
    check_bodies,
    check_conflicts,
    check_audio,
    check_clock,
    check_home_assistant,
]
