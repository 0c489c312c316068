"""The `mochiface` command. The commands are listed in `commands`."""

import sys


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    # Loading the table of commands takes longer than these two, which are run often, need in all.
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        from mochiface.cli.hook import hook

        hook()
        sys.exit(0)
    if arguments[:2] == ["watch", "--"] and arguments[2:]:
        from mochiface.cli.watch import watch

        sys.exit(watch(arguments[2:]))
    from mochiface.cli.commands import run_command

    run_command(arguments)
