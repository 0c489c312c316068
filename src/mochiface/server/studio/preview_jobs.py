"""The jobs that draw previews. They run in a worker process, where `load` comes first."""

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from mochiface.packs.animations import SceneSpec, build_scene
from mochiface.packs.documents import validated
from mochiface.packs.entries import Entry
from mochiface.packs.library import LoadedPacks, load_packs
from mochiface.paint.images import Painter, encode_jpeg

if TYPE_CHECKING:
    from mochiface.export.portraits import Portrait

KINDS = ("state", "expression", "scene")
_SIZE = (256, 128)
_FRAME_MS, _MOST_FRAMES = 80, 60
_COLORS = 48

_packs: LoadedPacks


def load(own: list[Entry]) -> None:
    """Takes up the user's files, for the jobs that follow."""
    global _packs
    _packs = load_packs(starters=False, drafts=own)


def saved(mode: str, settings: dict[str, Any], kind: str, name: str, animated: bool) -> bytes:
    """A JPEG or a GIF. A long scene gets fewer frames a second, and a long film only its start."""
    from mochiface.export.gif import encode_gif
    from mochiface.export.portraits import Studio

    studio = Studio(_packs, mode, settings)
    posers = dict(zip(KINDS, (studio.state, studio.expression, studio.scene), strict=True))
    portrait = posers[kind](name)
    if not animated:
        return _still(portrait, None)
    frames = portrait.loop(max(_FRAME_MS, portrait.loop_ms // _MOST_FRAMES))
    return encode_gif(frames[: 2 * _MOST_FRAMES], _painter(), _COLORS).data


def moment(mode: str, settings: dict[str, Any], content: dict[str, Any], at_ms: int) -> bytes:
    """A JPEG of an unsaved scene."""
    return _still(draft_portrait(_packs, mode, settings, content), at_ms)


def draft_portrait(
    packs: LoadedPacks, mode: str, settings: dict[str, Any], content: dict[str, Any]
) -> "Portrait":
    """An unsaved scene at its own speed, so that its times are those of its keys."""
    from mochiface.export.portraits import Studio

    scene = build_scene("draft", validated(SceneSpec, content), packs.library.glyphs)
    drafted = replace(packs, library=replace(packs.library, scenes={"draft": scene}))
    return Studio(drafted, mode, settings | {"speed": 1}).scene("draft")


@cache
def _painter() -> Painter:
    return Painter(_SIZE, color=True)


def _still(portrait: "Portrait", at_ms: int | None) -> bytes:
    return encode_jpeg(_painter().image(portrait.still(at_ms)))
