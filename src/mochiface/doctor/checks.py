"""The checks. Each says how to fix what is wrong, and changes nothing.

Each check in `CHECKS` is given the `Exam` and yields findings. A new body adds its own there.
"""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from mochiface.bodies.speaker import output_names
from mochiface.core.model.errors import MochifaceError
from mochiface.doctor import brain, buses
from mochiface.doctor.findings import Exam, Finding, fault, fine, text_and_fix, warning
from mochiface.doctor.vector import check_vector
from mochiface.packs.library import load_packs
from mochiface.runtime import clock
from mochiface.runtime.catalog import BROWSER, make_body
from mochiface.runtime.settings import Settings, load_settings


def examine(
    home: Path, bodies: Sequence[str] = (), root: Path = Path("/"), *, with_brain: bool = True
) -> list[Finding]:
    """Checks `bodies`, or else those in the settings. `root` is where /dev and /sys are."""
    try:
        settings, findings = load_settings(home), [fine("settings", "The settings are valid.")]
    except MochifaceError as error:
        advice = "Correct that file. The checks below use the default settings."
        settings, findings = Settings(), [fault("settings", str(error), advice)]
    names = tuple(dict.fromkeys(bodies or settings.bodies))
    exam = Exam(home=home, settings=settings, bodies=names, root=root)
    checks = [*CHECKS, brain.check_faculties, brain.check_ears] if with_brain else CHECKS
    return findings + [finding for check in checks for finding in check(exam)]


def check_home(exam: Exam) -> Iterator[Finding]:
    nearest = next(path for path in (exam.home, *exam.home.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        yield fault("home", f"{nearest} is not a folder.", "Move it, or set MOCHIFACE_HOME.")
    elif not os.access(nearest, os.W_OK | os.X_OK):
        fix = f'Run: sudo chown -R "$USER" "{nearest}"' if nearest == exam.home else ""
        text = f"{exam.home} cannot be written to, so nothing can be saved."
        yield fault("home", text, fix or "Set MOCHIFACE_HOME to a folder of your own.")
    else:
        yield fine("home", str(exam.home))


def check_files(exam: Exam) -> Iterator[Finding]:
    packs = load_packs(exam.home, starters=exam.settings.starter_sounds)
    for problem in packs.problems:
        yield fault("files", problem, "Correct or remove the file, then run: mochiface check")
    if exam.settings.mode not in packs.library.modes:
        text = f"The saved mode {exam.settings.mode!r} has gone."
        yield warning("files", text, "Choose another with: mochiface mode NAME")
    elif not packs.problems:
        yield fine("files", "Every file in the home folder loads.")


def check_bodies(exam: Exam) -> Iterator[Finding]:
    for name in exam.bodies:
        try:
            if name != BROWSER:
                make_body(name, exam.settings)
        except MochifaceError as error:
            yield fault(name, *text_and_fix(error))
        else:
            yield fine(name, "Its libraries are installed and its settings are valid.")


def check_audio(exam: Exam) -> Iterator[Finding]:
    wanted = exam.settings.speaker.device
    if wanted == "none":
        yield fine("audio", "The speaker is switched off in the settings.")
        return
    names = output_names()
    if wanted and not any(wanted.casefold() in name.casefold() for name in names):
        choice = f"to a part of one of: {', '.join(names)}" if names else 'to "none"'
        text = f"No sound output has {wanted!r} in its name."
        yield fault("audio", text, f"Connect it, or set device in [speaker] {choice}.")
    elif names:
        yield fine("audio", f"Sound outputs: {', '.join(names)}.")
    else:
        fix = "Connect a speaker, or listen in the browser."
        if sys.platform == "linux":
            fix += ' If one is connected, run: sudo usermod -aG audio "$USER" and log in again.'
        yield warning("audio", "No sound output can be opened.", fix)


def check_clock(exam: Exam) -> Iterator[Finding]:
    if clock.time_is_valid():
        yield fine("clock", "The time is set.")
    else:
        yield warning(
            "clock",
            "The time is not set, so the clock faces and quiet hours are off.",
            "Connect to a network and run: sudo timedatectl set-ntp true",
        )


CHECKS: list[Callable[[Exam], Iterator[Finding]]] = [
    check_home,
    check_files,
    check_bodies,
    buses.check_i2c,
    buses.check_spi,
    buses.check_serial,
    buses.check_gpio,
    buses.check_pins,
    check_vector,
    check_audio,
    check_clock,
]
