"""The table of commands. Each imports what it needs when it runs, to start quickly."""

import io
import logging
import os
import sys
from typing import Annotated

import typer

from mochiface.cli import (
    agents,
    doctor,
    export,
    files,
    home_assistant,
    remote,
    render,
    replay,
    run,
    service,
    sharing,
    sound,
    theme,
)
from mochiface.core.model.errors import MochifaceError

_OWN_OPTIONS = ("-h", "--help", "--version")
# These work on the home folder. A robot clears it for itself, and the others only talk to one.
_FILE_COMMANDS = ("check", "export", "import", "list", "new", "render", "replay", "sound", "theme")

app = typer.Typer(
    help="A living face for small desk robots. With no command, it runs.",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(run.run)
app.command()(replay.replay)
app.command()(render.render)
app.command("list")(files.list_)
app.command()(remote.send)
app.command()(remote.say)
app.command()(remote.ask)
app.command()(remote.show)
app.command()(remote.hide)
app.command()(remote.mode)
app.command()(remote.token)
app.command(context_settings=agents.WATCH_SETTINGS)(agents.watch)
app.command()(agents.hook)
app.command()(agents.mcp)
app.command()(home_assistant.home_assistant)
app.add_typer(sound.app, name="sound")
app.add_typer(theme.app, name="theme")
app.add_typer(export.app, name="export")
app.command("import")(sharing.import_)
app.add_typer(service.app, name="service")
app.command()(files.new)
app.command()(files.check)
app.command()(doctor.doctor)


@app.callback(invoke_without_command=True)
def _options(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        from importlib import metadata

        print("mochiface", metadata.version("mochiface"))
        raise typer.Exit
    if context.invoked_subcommand in _FILE_COMMANDS:
        from mochiface.disk import clear_leftovers
        from mochiface.packs.home import home_folder

        clear_leftovers(home_folder())


def run_command(arguments: list[str]) -> None:
    """A mistake gets one message on standard error and a non-zero exit, never a traceback."""
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in _OWN_OPTIONS):
        arguments = ["run", *arguments]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A name must not crash an ASCII terminal.
    logging.basicConfig(format="%(message)s")
    try:
        app(arguments, prog_name="mochiface")
    except MochifaceError as error:
        _fail(str(error))
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants. Python must not flush to it again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))


def _fail(message: str) -> None:
    print(message, file=sys.stderr)
    raise SystemExit(1)
