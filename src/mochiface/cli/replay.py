"""`mochiface replay`."""

import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mochiface.cli import options
from mochiface.core.model.errors import MochifaceError

if TYPE_CHECKING:
    from mochiface.core.model.frames import Frame


def replay(
    script: Annotated[Path, typer.Argument(help="JSON Lines of timed events.", readable=False)],
    mode: options.Mode = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Instead of the script's, or 0.")] = None,
    until_ms: Annotated[
        int | None, typer.Option(help="By default, 5 s after the last event.")
    ] = None,
    clock: options.Clock = None,
    gif: Annotated[Path | None, typer.Option(metavar="FILE", help="Film it too.")] = None,
    size: options.Size = "128x64",
    color: options.Color = False,
    replace: options.Replace = False,
) -> None:
    """Run a script in simulated time and print the trace."""
    from mochiface.core.character import Character
    from mochiface.export.pictures import check_length, encode_animation
    from mochiface.export.portraits import FRAME_MS
    from mochiface.export.saving import save_files
    from mochiface.packs.events import make_event
    from mochiface.packs.home import home_folder
    from mochiface.paint.images import Painter
    from mochiface.paint.sizes import parse_size
    from mochiface.runtime import replay as player
    from mochiface.runtime.engine import open_home
    from mochiface.runtime.scripts import AT_MS, read_script
    from mochiface.runtime.warnings import Warnings

    if gif and gif.suffix.lower() != ".gif":
        raise MochifaceError("Name a .gif file with --gif.")
    settings, packs, usual_mode = open_home(home_folder(), mode, Warnings())
    lines = read_script(script, packs)
    mode = make_event(packs, "mode", {"name": mode or lines.mode or usual_mode}).fields["name"]
    seed = (lines.seed or 0) if seed is None else seed
    character = Character(packs.library, mode, seed, settings.character | lines.settings)
    first = [(0, make_event(packs, "clock", {"time": clock}))] if clock else []
    if until_ms is None:
        until_ms = lines.last_ms + player.AFTERWARDS_MS
    else:
        AT_MS.check("--until-ms", until_ms)
    steps = player.replay(
        character, chain(first, lines.events()), until_ms, FRAME_MS if gif else None
    )

    def frames() -> "Iterator[tuple[Frame, int]]":
        for step in steps:
            if isinstance(step, dict):
                print(json.dumps(step))
            else:
                yield step, FRAME_MS

    if gif:
        painter = Painter(parse_size(size), color=color)
        check_length(until_ms // FRAME_MS, painter.size)
        character.face.smooth = color
        save_files({gif: encode_animation(frames(), painter, "GIF")}, replace=replace)
    else:
        for record in steps:
            print(json.dumps(record))
