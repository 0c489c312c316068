"""The commands for a robot that is running, such as `mochiface send`, `say` and `show`."""

import json
from contextlib import suppress
from typing import Annotated, Any

import typer

from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import EVENTS, rule_for


def send(
    event: Annotated[str, typer.Argument(help="Such as wake_word or express.")],
    fields: Annotated[list[str] | None, typer.Argument(metavar="[FIELD=VALUE]...")] = None,
) -> None:
    """Send an event to the running robot, and print what became of it."""
    print(json.dumps(_send(event, dict(_field(event, pair) for pair in fields or ()))))


def say(
    text: Annotated[list[str], typer.Argument(help="What to say.")],
    feeling: Annotated[str | None, typer.Option(help="An expression to say it with.")] = None,
) -> None:
    """Have the running robot say something."""
    outcome = _send("say", {"text": " ".join(text), "feeling": feeling})
    if not outcome["accepted"]:
        raise MochifaceError(f"The robot will not say that now: {outcome['reason']}.")


def ask(text: Annotated[list[str], typer.Argument(help="The question.")]) -> None:
    """Ask the running robot a question. It answers aloud, and the reply is printed too."""
    from mochiface.cli.client import call
    from mochiface.packs.events import spelled_event

    # The robot's own deadline for thinking ends the wait.
    answer = call("POST", "/api/ask", spelled_event("ask", {"text": " ".join(text)}).fields, None)
    if answer["reply"]:
        print("".join(c if c.isprintable() or c == "\n" else " " for c in answer["reply"]))
    if answer["problem"]:
        raise MochifaceError(answer["problem"])


def show(
    text: Annotated[list[str] | None, typer.Argument(help="The note's words.")] = None,
    id: Annotated[str | None, typer.Option(help="Its name. The same one updates it.")] = None,
    icon: Annotated[str | None, typer.Option(help="Such as mail, timer or bell.")] = None,
    progress: Annotated[float | None, typer.Option(help="From 0 to 1.")] = None,
    status: Annotated[str | None, typer.Option(help="working, waiting, done or failed.")] = None,
    seconds: Annotated[float | None, typer.Option(help="Hide it after this long.")] = None,
) -> None:
    """Put a note on the running robot's face."""
    fields = {"id": id, "icon": icon, "progress": progress, "status": status, "seconds": seconds}
    outcome = _send("show", {"text": " ".join(text or ()), **fields})
    if not outcome["accepted"]:
        raise MochifaceError(f"The note is not shown: {outcome['reason']}.")


def hide(id: Annotated[str | None, typer.Argument(help="The note's --id.")] = None) -> None:
    """Take a note off the running robot's face. It is no error if it has already gone."""
    _send("hide", {"id": id})


def mode(name: Annotated[str | None, typer.Argument(help="The mode to switch to.")] = None) -> None:
    """Print the mode, or switch to another and remember it."""
    from mochiface.cli.client import NotRunningError, call
    from mochiface.packs.home import home_folder
    from mochiface.runtime.engine import open_home
    from mochiface.runtime.settings import save_settings
    from mochiface.runtime.warnings import Warnings

    if name is None:
        # The running robot knows best, whatever has become of the files.
        with suppress(NotRunningError):
            print(call("GET", "/api/mode")["name"])
            return
    chosen = open_home(home_folder(), name, Warnings())[2]
    if name:
        with suppress(NotRunningError):
            call("PUT", "/api/mode", {"name": name})
        save_settings(home_folder(), {"mode": name})
    print(chosen)


def token(
    renew: Annotated[bool, typer.Option("--renew", help="Shut out the old token.")] = False,
) -> None:
    """Print the token for access from other machines."""
    from mochiface.packs.home import home_folder
    from mochiface.server.address import ensure_token

    print(ensure_token(home_folder(), renew))


def _send(event: str, fields: dict[str, Any]) -> Any:
    from mochiface.cli.client import call
    from mochiface.packs.events import spelled_event

    # A typo is worth hearing about whether or not a robot is running.
    return call("POST", "/api/events", {**spelled_event(event, fields).fields, "event": event})


def _field(event: str, pair: str) -> tuple[str, Any]:
    name, equals, value = pair.partition("=")
    if not equals:
        raise MochifaceError(f"Give each field as FIELD=VALUE, such as name=happy, not {pair!r}.")
    rule = rule_for(event, name) if event in EVENTS else None
    if rule and not rule.is_text:
        with suppress(ValueError):
            return name, int(value) if value.lstrip("-").isdigit() else float(value)
        return name, {"true": True, "false": False, "null": None}.get(value.lower(), value)
    return name, value
