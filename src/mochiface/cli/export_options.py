"""The options that the `export` commands share, declared once."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mochiface.cli import options
from mochiface.core.model.errors import MochifaceError

if TYPE_CHECKING:
    from mochiface.export.cast import Options
    from mochiface.export.portraits import Studio

Command = Callable[..., None]

Theme = Annotated[str | None, typer.Option(help="Instead of the usual theme.")]
Color = Annotated[bool, typer.Option("--color/--mono", "--colour", help="In colour, or 1-bit.")]
EyeColor = Annotated[
    str | None,
    typer.Option("--eye-color", "--eye-colour", metavar="#RRGGBB", help="Instead of the mode's."),
]
Background = Annotated[str | None, typer.Option(metavar="#RRGGBB", help="Instead of the theme's.")]
Glow = Annotated[bool, typer.Option("--glow", help="Keep the glow: GIFs grow fourfold.")]
MaxColors = Annotated[
    int | None, typer.Option("--max-colors", "--max-colours", help="In each GIF, up to 256.")
]
Round = Annotated[bool, typer.Option("--round", help="For a round screen.")]
Fps = Annotated[float | None, typer.Option(help="Frames a second, up to 50. Usually 12.5.")]
Only = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME,...", help="Names, or the groups emotions, states, expressions and scenes."
    ),
]
FitIn = Annotated[
    str | None, typer.Option("--fit", metavar="SIZE", help="Give up detail to fit, as in 2MB.")
]
Json = Annotated[bool, typer.Option("--json", help="Print the report as JSON.")]

COLOR_OPTIONS = ("color", "eye_color", "background", "glow", "max_colors")


@dataclass(frozen=True)
class ExportOptions:
    """What was chosen on the command line. Each field is an option."""

    mode: options.Mode = None
    theme: Theme = None
    size: options.Size = "128x64"
    color: Color = False
    eye_color: EyeColor = None
    background: Background = None
    glow: Glow = False
    max_colors: MaxColors = None
    round_screen: Round = False
    fps: Fps = None
    only: Only = None
    fit: FitIn = None
    replace: options.Replace = False
    as_json: Json = False

    def drawing(self) -> "Options":
        from mochiface.export.cast import Options
        from mochiface.paint.sizes import parse_size

        names = " ".join(self.only or []).replace(",", " ").split()
        if self.only and not names:
            raise MochifaceError("Give --only some names, as in --only idle,happy.")
        return Options(
            size=parse_size(self.size),
            color=self.color,
            eye_color=self.eye_color,
            background=self.background,
            glow=self.glow,
            most_colors=self.max_colors,
            round_screen=self.round_screen,
            fps=self.fps,
            only=names,
        )

    def fit_bytes(self) -> int | None:
        from mochiface.export.results import parse_amount

        return None if self.fit is None else parse_amount(self.fit)

    def studio(self) -> "Studio":
        from mochiface.cli.studio import open_studio

        return open_studio(self.mode, self.theme)


def with_export_options(
    *, without: tuple[str, ...] = (), **defaults: Any
) -> Callable[[Command], Command]:
    """Gives a command the shared options. Its first parameter receives them as one object."""
    shared = [
        each.replace(default=defaults.get(name, each.default))
        for name, each in inspect.signature(ExportOptions).parameters.items()
        if name not in without
    ]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**values: Any) -> None:
            chosen = ExportOptions(**{each.name: values.pop(each.name) for each in shared})
            command(chosen, **values)

        _, *own = inspect.signature(command).parameters.values()
        run.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in (*own, *shared)}
        return run

    return decorate
