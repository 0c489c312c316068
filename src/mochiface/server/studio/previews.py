"""The routes for small pictures of modes, expressions and scenes, saved or not."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import Field

from mochiface.export.portraits import Portrait, Studio
from mochiface.packs.animations import SceneSpec, build_scene
from mochiface.packs.documents import Spec, validated
from mochiface.packs.library import Shelf
from mochiface.packs.names import unknown
from mochiface.paint.images import Painter
from mochiface.server.requests import JsonBody, takes
from mochiface.server.studio.desk import TheDesk
from mochiface.server.studio.easel import moving, still

router = APIRouter()

_POSERS = {"state": Studio.state, "expression": Studio.expression, "scene": Studio.scene}


class _Moment(Spec):
    content: dict[str, Any]
    at_ms: Annotated[int, Field(ge=0, le=10**9)] = 0


@router.get("/previews/{kind}/{name}", response_class=Response)
async def get_preview(
    desk: TheDesk,
    kind: str,
    name: str,
    mode: str = "",
    theme: str = "",
    animated: bool = False,
) -> Response:
    """A state, expression or scene at 256×128: a JPEG, or if `animated` a GIF."""
    if kind not in _POSERS:
        raise unknown("kind of preview", kind, _POSERS)
    revision, shelf, context = desk.revision, desk.fitting.saved, desk.stage.character.context
    if theme and theme not in shelf.library.themes:
        raise unknown("theme", theme, shelf.library.themes)
    mode = mode or context.mode.name
    chosen = {"theme": theme or context.settings["theme"]}
    chosen |= {setting: context.settings[setting] for setting in ("eye_color", "speed")}

    def picture(painter: Painter) -> bytes:
        portrait = _POSERS[kind](Studio(shelf, mode, chosen), name)
        return moving(portrait, painter) if animated else still(portrait, painter)

    data = await desk.easel.draw((revision, kind, name, mode, animated, *chosen.values()), picture)
    return Response(data, media_type="image/gif" if animated else "image/jpeg")


@router.post(
    "/previews/scene",
    response_class=Response,
    openapi_extra=takes({"content": {"keys": [{"x": -8}, {"x": 8}]}, "at_ms": 200}),
)
async def draw_draft(desk: TheDesk, body: JsonBody) -> Response:
    """A JPEG of one moment of an unsaved scene, in the current mode."""
    moment, context = validated(_Moment, body), desk.stage.character.context
    shelf, mode, settings = desk.stage.shelf, context.mode.name, dict(context.settings)

    def picture(painter: Painter) -> bytes:
        return still(draft_portrait(shelf, mode, settings, moment.content), painter, moment.at_ms)

    return Response(await desk.easel.draw(None, picture), media_type="image/jpeg")


def draft_portrait(
    shelf: Shelf, mode: str, settings: dict[str, Any], content: dict[str, Any]
) -> Portrait:
    """An unsaved scene at its own speed, so that its times are those of its keys."""
    scene = build_scene("draft", validated(SceneSpec, content), shelf.library.glyphs)
    drafted = replace(shelf, library=replace(shelf.library, scenes={"draft": scene}))
    return Studio(drafted, mode, settings | {"speed": 1}).scene("draft")
