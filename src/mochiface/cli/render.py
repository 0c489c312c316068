"""`mochiface render`."""

from pathlib import Path
from typing import Annotated

import typer

from mochiface.cli import options
from mochiface.core.model.errors import MochifaceError

_KINDS = {".png": "PNG", ".gif": "GIF", ".webp": "WEBP"}


def render(
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A .png, or an animated .gif or .webp.")
    ],
    expression: Annotated[str | None, typer.Argument(help="A name or an emoji.")] = None,
    scene: Annotated[str | None, typer.Option(help="A scene, or a card: clock_eyes.")] = None,
    state: Annotated[str | None, typer.Option(help="A state, as the theme shows it.")] = None,
    pose: Annotated[
        str | None, typer.Option(metavar="JSON", help='The eyes alone: {"width": 40}.')
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="A labelled sheet of every expression and scene.")
    ] = False,
    mode: options.Mode = None,
    theme: Annotated[str | None, typer.Option(help="Instead of the usual theme.")] = None,
    size: options.Size = "128x64",
    color: options.Color = False,
    round_screen: Annotated[bool, typer.Option("--round", help="For a round screen.")] = False,
    at_ms: Annotated[
        int | None, typer.Option(min=0, max=86_400_000, help="The moment that a PNG shows.")
    ] = None,
    clock: options.Clock = None,
    replace: options.Replace = False,
) -> None:
    """Draw an expression, a scene, a state or a pose."""
    from mochiface.cli.studio import open_studio
    from mochiface.export import pictures
    from mochiface.export.portraits import FRAME_MS
    from mochiface.export.saving import save_files
    from mochiface.packs.documents import parse_object
    from mochiface.paint.images import Painter, encode_png
    from mochiface.paint.sizes import parse_size

    if sum(choice is not None for choice in (expression, scene, state, pose)) + everything != 1:
        raise MochifaceError("Give one of: an expression, --scene, --state, --pose or --all.")
    kind = _KINDS.get(output.suffix.lower())
    if kind is None or (everything and kind != "PNG"):
        raise MochifaceError(f"Name a .png{'' if everything else ', .gif or .webp'} file with -o.")
    painter = Painter(parse_size(size), color=color, round_screen=round_screen)
    studio = open_studio(mode, theme, clock)

    if everything:
        frames = {name: studio.expression(name).still(at_ms) for name in studio.library.expressions}
        frames |= {f"scene: {n}": studio.scene(n).still(at_ms) for n in studio.library.scenes}
        save_files({output: encode_png(pictures.contact_sheet(frames, painter))}, replace=replace)
        return
    if pose is not None:
        try:
            portrait = studio.pose(parse_object(pose))
        except MochifaceError as error:
            raise MochifaceError(f"--pose: {error}") from None
    elif scene is not None:
        portrait = studio.scene(scene)
    else:
        portrait = studio.state(state) if state is not None else studio.expression(expression or "")
    if kind == "PNG":
        data = encode_png(painter.image(portrait.still(at_ms)))
    else:
        pictures.check_length(portrait.loop_ms // FRAME_MS, painter.size)
        data = pictures.encode_animation(portrait.loop(smooth=color), painter, kind)
    save_files({output: data}, replace=replace)
