"""What a page asks of an export. The export and its preview both draw from this."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import Spec
from mochiface.packs.fields import Color, Name, Text
from mochiface.packs.library import LoadedPacks
from mochiface.paint.sizes import parse_size
from mochiface.problems import as_problem

if TYPE_CHECKING:
    from collections.abc import Callable

    from mochiface.export.cast import Options
    from mochiface.export.portraits import Studio

_GIF_KINDS = ("gifs", "xiaozhi")


class ExportRequest(Spec):
    """The options of `mochiface export`.

    `content` is an unsaved scene or expression, and `upload` a base archive. With `zip`, the new
    archive comes in a zip with its README.
    """

    mode: Name
    size: Name | None = None
    color: bool | None = None
    round: bool = False
    glow: bool = False
    gif: bool = False
    sounds: bool = True
    alphabets: tuple[Name, ...] | None = None
    letters: Text | None = None
    eye_color: Color | None = None
    background: Color | None = None
    max_colors: int | None = None
    fps: float | None = None
    only: tuple[Name, ...] = ()
    fit: Name | None = None
    upload: Name | None = None
    zip: bool = False
    content: dict[str, Any] | None = None

    def studio(self, packs: LoadedPacks, settings: dict[str, Any], kind: str) -> "Studio":
        from mochiface.export.portraits import Studio

        if kind == "board":
            from mochiface.export.board.bundle import with_drawn_themes

            packs = replace(packs, library=with_drawn_themes(packs.library))
        return Studio(packs, self.mode, settings)

    def options(self, kind: str) -> "Options":
        """How that kind of export draws, with its defaults filled in."""
        from mochiface.export.cast import Options
        from mochiface.export.gif_pack import EVERYTHING

        if kind == "board":
            return Options(only=("states", "expressions", "scenes"))
        is_gifs = kind in _GIF_KINDS
        return Options(
            size=self._parsed("size", _drawable_size) or ((240, 240) if is_gifs else (128, 64)),
            color=kind != "header" and (is_gifs if self.color is None else self.color),
            round_screen=self.round,
            eye_color=self.eye_color,
            background=self.background,
            glow=self.glow,
            most_colors=self.max_colors,
            fps=self.fps,
            only=self.only or (EVERYTHING if is_gifs else ("states",)),
        )

    def fit_bytes(self) -> int | None:
        from mochiface.export.results import parse_amount

        size_bytes: int | None = self._parsed("fit", parse_amount)
        return size_bytes

    def _parsed(self, field: str, parse: "Callable[[str], Any]") -> Any:
        text = getattr(self, field)
        try:
            return parse(text) if text else None
        except MochifaceError as error:
            raise MochifaceError(as_problem(error).about(field)) from None


def _drawable_size(text: str) -> tuple[int, int]:
    from mochiface.paint.images import Painter

    return Painter(parse_size(text)).size
