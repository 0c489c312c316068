"""`mochiface service`: starts the robot at boot, as a systemd user unit."""

import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import typer

from mochiface.core.model.errors import MochifaceError

app = typer.Typer(help="Start the robot whenever this computer starts.", no_args_is_help=True)

UNIT = "mochiface.service"
_HEADING = "# Written by `mochiface service install`."
_PATIENCE_SECONDS = 120
_TEMPLATE = """\
{heading}
# To change it, run that again, or: systemctl --user edit mochiface

[Unit]
Description=mochiface, the desk robot
After=pipewire-pulse.service pulseaudio.service

[Service]
{environment}
# lgpio keeps a pipe in the working directory, so it must be writable.
WorkingDirectory=~
ExecStart={command}
Restart=on-failure
RestartSec=5

[Install]
WantedBy=default.target
"""


@app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    options_metavar="[OPTIONS OF RUN]",
)
def install(
    context: typer.Context,
    replace: bool = typer.Option(False, "--replace", help="Even a unit that you have edited."),
) -> None:
    """Start the robot now and at every boot. It takes the options of `mochiface run`."""
    from mochiface.export.saving import save_files
    from mochiface.packs.home import home_folder

    _check_run_options(context)
    environment = {"MOCHIFACE_HOME": os.environ.get("MOCHIFACE_HOME")}
    environment["MOCHIFACE_MODELS"] = os.environ.get("MOCHIFACE_MODELS")
    folders = {name: str(Path(v).expanduser().absolute()) for name, v in environment.items() if v}
    if data_folder := os.environ.get("XDG_DATA_HOME"):
        folders["XDG_DATA_HOME"] = data_folder
    text = unit_text(["run", "--no-open", *context.args], folders)
    _systemctl("daemon-reload")  # If there is no systemd to talk to, nothing is written.
    save_files({_unit_path(): text.encode()}, replace=replace, subject="service")
    for action in (["daemon-reload"], ["enable", UNIT], ["restart", UNIT]):
        _systemctl(*action)
    typer.echo(f"Installed {_unit_path()}, for the home folder {home_folder()}, and started it.")
    typer.echo("See how it is doing with: systemctl --user status mochiface")
    if _run("loginctl", "--no-ask-password", "enable-linger") is not None:
        typer.echo(
            "For now it runs only while you are logged in. To start it at boot, run: "
            'sudo loginctl enable-linger "$USER"',
            err=True,
        )


@app.command()
def remove() -> None:
    """Stop the robot, and no longer start it at boot. Your home folder stays."""
    path = _unit_path()
    if not path.exists():
        typer.echo("The service is not installed.")
        return
    if not path.read_bytes().startswith(_HEADING.encode()):
        raise MochifaceError(
            f"{path} was not written by mochiface, so it is left alone. "
            "To stop it, run: systemctl --user disable --now mochiface"
        )
    _systemctl("disable", "--now", UNIT)
    path.unlink()
    _systemctl("daemon-reload")
    typer.echo(f"Stopped the service, and removed {path}.")


def unit_text(arguments: Sequence[str], environment: Mapping[str, str]) -> str:
    """A unit that runs `mochiface ARGUMENTS` with this very Python."""
    # systemd allows no quote or backslash in a program's own path, and any in an argument.
    words = ["/usr/bin/env", "--"] if set(sys.executable) & set("\"'\\") else []
    words += [sys.executable, "-P", "-m", "mochiface", *arguments]
    return _TEMPLATE.format(
        heading=_HEADING,
        environment="\n".join(
            f"Environment={_quoted(f'{name}={value}')}"
            for name, value in {**environment, "PYTHONUNBUFFERED": "1"}.items()
        ),
        command=" ".join([_quoted(words[0]), *(_quoted(w.replace("$", "$$")) for w in words[1:])]),
    )


def _quoted(text: str) -> str:
    """One word of a unit, in which `%` would begin a specifier and a line break a new setting."""
    letters = (
        letter
        if letter.isprintable() and letter not in '"\\'
        else "".join(f"\\x{byte:02x}" for byte in os.fsencode(letter))
        for letter in text.replace("%", "%%")
    )
    return f'"{"".join(letters)}"'


def _check_run_options(context: typer.Context) -> None:
    """Refuses now what would otherwise fail at every boot, where nobody sees it."""
    from mochiface.packs.home import home_folder
    from mochiface.runtime.catalog import check_body_name
    from mochiface.runtime.engine import open_home
    from mochiface.runtime.warnings import Warnings

    root = context.find_root()
    run = root.command.commands["run"]  # type: ignore[attr-defined]
    given = run.make_context("run", list(context.args), parent=root).params
    if given["record"]:
        raise MochifaceError("A service cannot --record, since each start needs a new file.")
    settings = open_home(home_folder(), given["mode"], Warnings())[0]
    bodies = given["body"] or settings.bodies
    for body in bodies:
        check_body_name(body)
    if "terminal" in bodies:
        raise MochifaceError("A service has no terminal. Choose another --body.")


def _unit_path() -> Path:
    config = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    return Path(config, "systemd", "user", UNIT)


def _systemctl(*arguments: str) -> None:
    if not shutil.which("systemctl"):
        raise MochifaceError("This needs systemd, and there is no systemctl on this computer.")
    if (complaint := _run("systemctl", "--user", *arguments)) is not None:
        raise MochifaceError(
            f"systemctl --user {' '.join(arguments)} failed: {complaint} "
            "Run this when logged in as the robot's user, and without sudo."
        )


def _run(*command: str) -> str | None:
    """What went wrong, or None."""
    import subprocess

    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=_PATIENCE_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"{error}."
    return f"{done.stderr.strip().rstrip('.') or 'it gave no reason'}." if done.returncode else None
