"""The jobs that draw previews. They run in a worker process, where `load` comes first."""

import json
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from mochiface.packs.entries import Entry
from mochiface.packs.library import LoadedPacks, load_packs
from mochiface.paint.images import Painter, encode_jpeg
from mochiface.server.studio.export_request import ExportRequest

if TYPE_CHECKING:
    from mochiface.export.portraits import Portrait

KINDS = ("state", "expression", "scene", "glyph")
DRAFT_KINDS = ("scene", "expression")
_SIZE = (256, 128)
_FRAME_MS, _MOST_FRAMES = 80, 60
_COLORS = 48
_LONGEST_EXPORT_SIDE_PX, _MOST_EXPORT_FRAMES = 480, 250

_packs: LoadedPacks


def load(own: list[Entry]) -> None:
    """Takes up the user's files, for the jobs that follow. Of two with one name, the first wins."""
    global _packs
    _packs = load_packs(starters=False, drafts=own)


def saved(mode: str, settings: dict[str, Any], kind: str, name: str, animated: bool) -> bytes:
    """A JPEG or a GIF. A long scene gets fewer frames a second, and a long film only its start."""
    from mochiface.export.gif import encode_gif
    from mochiface.export.portraits import Studio

    studio = Studio(_packs, mode, settings)
    portrait = getattr(studio, kind)(name)
    if not animated:
        return _still(portrait, None)
    frames = portrait.loop(max(_FRAME_MS, portrait.loop_ms // _MOST_FRAMES))
    return encode_gif(frames[: 2 * _MOST_FRAMES], _painter(), _COLORS).data


def moment(
    mode: str, settings: dict[str, Any], kind: str, content: dict[str, Any], at_ms: int
) -> bytes:
    """A JPEG of an unsaved scene or expression, at its own speed so that its times hold."""
    from mochiface.export.portraits import Studio

    return _still(Studio(_packs, mode, settings | {"speed": 1}).draft(kind, content), at_ms)


def export_contents(settings: dict[str, Any], kind: str, asked: ExportRequest) -> bytes:
    """The names of the animations that an export would hold, as JSON."""
    from mochiface.export.cast import Cast

    studio, options = asked.studio(_packs, settings, kind), asked.options(kind)
    return json.dumps(list(Cast(studio, options, ()).portraits)).encode()


def exported(settings: dict[str, Any], kind: str, asked: ExportRequest, name: str) -> bytes:
    """A GIF of one animation as an export would draw it. A very large or long one is cut down."""
    from mochiface.export.cast import Cast
    from mochiface.export.gif_pack import gif_of

    options = asked.options(kind)
    scale = min(_LONGEST_EXPORT_SIDE_PX / max(options.size), 1)
    width, height = (max(round(side * scale), min(side, 16)) for side in options.size)
    options = replace(options, size=(width, height), only=[name])
    cast = Cast(asked.studio(_packs, settings, kind), options, ())
    return gif_of(cast, next(iter(cast.portraits)), _MOST_EXPORT_FRAMES).data


@cache
def _painter() -> Painter:
    return Painter(_SIZE, color=True)


def _still(portrait: "Portrait", at_ms: int | None) -> bytes:
    return encode_jpeg(_painter().image(portrait.still(at_ms)))
