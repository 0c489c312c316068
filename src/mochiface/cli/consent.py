"""The terminal's side of the first run: one question about the models, then a progress bar."""

import os
import sys
import time
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mochiface.brain.brain import Brain

_POLL_SECONDS = 0.2
_FETCHING = ("waiting", "downloading", "converting")


def has_terminal() -> bool:
    """Whether someone can be asked. A job in the background would be stopped for reading."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    try:
        return sys.platform == "win32" or os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    except OSError:
        # It is not the controlling terminal, so no job control applies.
        return True


def settle_models(brain: "Brain", interactive: bool) -> None:
    """Returns once nothing is being fetched. The face runs meanwhile, and the page asks too."""
    status = brain.status()
    if absent := [each["kind"] for each in status["faculties"] if each["state"] == "unavailable"]:
        _tell(f"Without the voice extra, it needs a server for: {', '.join(absent)}.")
    if consent := status["consent"]:
        if not interactive:
            _tell(f"{consent['question']} Say yes in the page, or run with --yes.")
        elif _says_yes(consent["question"]):
            brain.agree()
        else:
            _tell("Carrying on without them. The page can fetch them later.")
    if _fetching(brain):
        _show_progress(brain, interactive)


def _says_yes(question: str) -> bool:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _fetching(brain: "Brain") -> list[dict[str, Any]]:
    return [each for each in brain.status()["faculties"] if each["state"] in _FETCHING]


def _show_progress(brain: "Brain", interactive: bool) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn())
    names = [each["name"] for each in _fetching(brain)]
    _tell(f"Fetching {', '.join(names)}. The face runs meanwhile.")
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, disable=not interactive) as bars:
        tasks = {name: bars.add_task(name, total=None) for name in names}
        while fetching := {each["name"]: each for each in _fetching(brain)}:
            for name, task in tasks.items():
                bars.update(task, visible=name in fetching)
                if each := fetching.get(name):
                    label = f"{name}: {each['problem'] or each['state']}"
                    done, total = each["done_bytes"], each["total_bytes"]
                    bars.update(task, description=label, completed=done, total=total)
            time.sleep(_POLL_SECONDS)
    if all(each["state"] != "failed" for each in brain.status()["faculties"]):
        _tell("The models are here, and work offline from now on.")
        _tell('Turn listening on in the page to talk to it, or try: mochiface ask "Who are you?"')


def _tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
