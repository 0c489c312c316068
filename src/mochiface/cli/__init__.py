"""The `mochiface` command. The commands are listed in `commands`."""

import sys


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    from mochiface.cli.commands import run_command

    run_command(arguments)
