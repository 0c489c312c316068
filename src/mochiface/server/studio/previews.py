"""The routes for small pictures of modes, expressions and scenes, saved or not."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import Field

from mochiface.packs.documents import Spec, validated
from mochiface.packs.names import unknown
from mochiface.server.requests import JsonBody, takes
from mochiface.server.studio import drawing
from mochiface.server.studio.desk import TheDesk

router = APIRouter()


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
    if kind not in drawing.KINDS:
        raise unknown("kind of preview", kind, drawing.KINDS)
    revision, shelf, context = desk.revision, desk.fitting.saved, desk.stage.character.context
    if theme and theme not in shelf.library.themes:
        raise unknown("theme", theme, shelf.library.themes)
    mode = mode or context.mode.name
    chosen = {"theme": theme or context.settings["theme"]}
    chosen |= {setting: context.settings[setting] for setting in ("eye_color", "speed")}
    key = (revision, kind, name, mode, animated, *chosen.values())
    job = partial(drawing.saved, mode, chosen, kind, name, animated)
    data = await desk.easel.draw(key, shelf, job)
    return Response(data, media_type="image/gif" if animated else "image/jpeg")


@router.post(
    "/previews/scene",
    response_class=Response,
    openapi_extra=takes({"content": {"keys": [{"x": -8}, {"x": 8}]}, "at_ms": 200}),
)
async def draw_draft(desk: TheDesk, body: JsonBody) -> Response:
    """A JPEG of one moment of an unsaved scene, in the current mode."""
    moment, context = validated(_Moment, body), desk.stage.character.context
    mode, settings = context.mode.name, dict(context.settings)
    job = partial(drawing.moment, mode, settings, moment.content, moment.at_ms)
    return Response(await desk.easel.draw(None, desk.fitting.saved, job), media_type="image/jpeg")
