"""The commands for long jobs and agents: `mochiface watch`, `hook` and `mcp`."""

from typing import Annotated

import typer

# What follows the command's name is the command's own.
WATCH_SETTINGS = {"allow_interspersed_args": False}


def watch(
    command: Annotated[list[str], typer.Argument(help="After --, as in: watch -- make test")],
    name: Annotated[str | None, typer.Option(help="What the note calls it.")] = None,
) -> None:
    """Run a command, and show on the robot how it goes. Its output and status pass through."""
    from mochiface.cli.watch import watch

    raise typer.Exit(watch(command, name))


def hook() -> None:
    """Show a coding agent's hook event, from standard input, on the robot. It never fails."""
    from mochiface.cli.hook import hook

    hook()


def mcp() -> None:
    """Be an MCP server for the running robot, on standard input and output."""
    import asyncio

    from mochiface.bridges.mcp.agent_server import serve_stdio
    from mochiface.cli.client import find_robot

    asyncio.run(serve_stdio(find_robot))
