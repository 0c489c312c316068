"""Options that several commands share."""

from typing import Annotated

import typer

Mode = Annotated[str | None, typer.Option("--mode", help="Instead of the saved mode.")]
Size = Annotated[str, typer.Option("--size", metavar="WxH", help="In pixels.")]
Color = Annotated[bool, typer.Option("--color", "--colour", help="Instead of 1-bit.")]
Replace = Annotated[
    bool, typer.Option("--replace", help="Even a file that you have changed, or that is your own.")
]
Clock = Annotated[str | None, typer.Option("--clock", metavar="HH:MM", help="The time of day.")]
