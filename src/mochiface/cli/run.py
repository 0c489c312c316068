"""`mochiface run`."""

from pathlib import Path
from typing import Annotated

import typer

from mochiface.cli import options, stop_signals
from mochiface.runtime.heap_tuning import share_one_heap, without_collection
from mochiface.server.address import DEFAULT_PORT


def run(
    mode: options.Mode = None,
    body: Annotated[
        list[str] | None, typer.Option(help="Where it appears. Repeat it for several.")
    ] = None,
    host: Annotated[
        str, typer.Option(help="0.0.0.0 lets in other machines that have the token.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(help="0 takes any free one.")] = DEFAULT_PORT,
    https: Annotated[
        bool, typer.Option("--https", help="Serve a generated certificate, so phones can record.")
    ] = False,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")] = False,
    no_brain: Annotated[
        bool, typer.Option("--no-brain", help="No models and no microphone: only the face.")
    ] = False,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Download the brain's models without asking.")
    ] = False,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a script that replay can play.")
    ] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Make its chances repeatable.")] = None,
) -> None:
    """Run the robot, its brain and its page until Ctrl-C."""
    share_one_heap()
    with without_collection():
        import mochiface.server.hosting  # noqa: F401
        from mochiface.cli.consent import has_terminal, settle_models
        from mochiface.packs.home import home_folder
        from mochiface.robot import Robot
        from mochiface.runtime.catalog import BROWSER
        from mochiface.runtime.settings import load_settings

    bodies = body or load_settings(home_folder()).bodies or [BROWSER]
    with (
        stop_signals.ending_the_block(),
        Robot(
            mode,
            bodies,
            seed,
            brain=not no_brain,
            download=yes,
            serve=True,
            host=host,
            port=port,
            https=https,
            open_page=not no_open,
            record=record,
            remember=True,
        ) as robot,
    ):
        if robot.brain:
            # The terminal body has the screen to itself, so then the page asks.
            settle_models(robot.brain, has_terminal() and "terminal" not in bodies)
        while not robot.is_closed:
            stop_signals.sleep(1)
