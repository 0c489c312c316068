"""The terminal's side of the first run: one question about the models, then a progress bar."""

import os
import select
import sys
from getpass import getpass
from typing import TYPE_CHECKING, Any

from mochiface.cli import stop_signals
from mochiface.core.model.errors import MochifaceError
from mochiface.packs.extras import install_command

if TYPE_CHECKING:
    from mochiface.voice.brain import Brain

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
    if absent := [each["kind"] for each in status["faculties"] if _is_absent(each)]:
        from mochiface.models.catalog import title_of

        missing = " or ".join(title_of(kind) for kind in absent)
        _tell(f"It has no {missing}. Give it servers, or run: {install_command('voice')}")
    while question := _question(brain):
        if not interactive:
            _tell(f"{question} Say yes in the page, or run with --yes.")
            break
        choices = (brain.status()["consent"] or {}).get("choices", [])
        numbered = {str(number): choice for number, choice in enumerate(choices, 1)}
        answer = _ask(brain, question, numbered)
        if answer in ("y", "yes"):
            brain.agree()
        elif answer in numbered:
            _choose(brain, numbered[answer]["name"])
        elif answer is not None:
            _tell("Carrying on without them. The page can fetch them later.")
            break
    if _fetching(brain):
        _show_progress(brain, interactive)


def _is_absent(model: dict[str, Any]) -> bool:
    """Skills work without the model for understanding, and no server stands in for it."""
    return bool(model["state"] == "unavailable" and model["kind"] != "understanding")


def _question(brain: "Brain") -> str | None:
    """Waits for the size of a model that the user has named."""
    while not (status := brain.status())["consent"]:
        if all(each["state"] != "consent" for each in status["faculties"]):
            return None
        stop_signals.sleep(_POLL_SECONDS)
    return str(status["consent"]["question"])


def _choose(brain: "Brain", choice: str) -> None:
    server = {}
    if choice == "server":
        server["url"] = _read("Its address, such as http://localhost:11434/v1: ")
        server["model"] = _read("The model's name there: ")
        with stop_signals.waiting():
            server["key"] = getpass("Its key, if it needs one: ")
    try:
        brain.agree(choice, **server)
    except MochifaceError as error:
        _tell(str(error))


def _read(prompt: str) -> str:
    print(prompt, end="", file=sys.stderr, flush=True)
    with stop_signals.waiting():
        return sys.stdin.readline().strip()


def _has_typed_a_line() -> bool:
    with stop_signals.waiting():
        return bool(select.select([sys.stdin], [], [], _POLL_SECONDS)[0])


def _ask(brain: "Brain", question: str, numbered: dict[str, dict[str, Any]]) -> str | None:
    """The answer in lower case, or None if the page answered first or named another model."""
    lines = [f"  {number}. {choice['text']}\n" for number, choice in numbered.items()]
    menu = f"\nOr choose by number:\n{''.join(lines)}" if lines else " "
    print(f"{question}{menu}[y/N] ", end="", file=sys.stderr, flush=True)
    # Windows can wait like this only for sockets.
    while sys.platform != "win32" and not _has_typed_a_line():
        if _question(brain) != question:
            _tell("")
            return None
    answer = _read("").lower()
    return answer if _question(brain) == question else None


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
            stop_signals.sleep(_POLL_SECONDS)
    if all(each["state"] != "failed" for each in brain.status()["faculties"]):
        _tell("The models are here, and work offline from now on.")
        _tell('Turn listening on in the page to talk to it, or try: mochiface ask "Who are you?"')


def _tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
