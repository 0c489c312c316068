"""The routes for small pictures of modes, expressions, scenes and glyphs, saved or not."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import Field

from mochiface.packs.documents import Spec, validated
from mochiface.packs.names import unknown
from mochiface.server.requests import JsonBody, takes
from mochiface.server.studio import preview_jobs
from mochiface.server.studio.editor_state import TheEditor

router = APIRouter()


class _Moment(Spec):
    content: dict[str, Any]
    at_ms: Annotated[int, Field(ge=0, le=10**9)] = 0


@router.get("/previews/{kind}/{name}", response_class=Response)
async def get_preview(
    editor: TheEditor,
    kind: str,
    name: str,
    mode: str = "",
    theme: str = "",
    animated: bool = False,
) -> Response:
    """A state, expression, scene or glyph at 256×128: a JPEG, or if `animated` a GIF."""
    if kind not in preview_jobs.KINDS:
        raise unknown("kind of preview", kind, preview_jobs.KINDS)
    revision, packs, now = editor.revision, editor.unsaved.saved, editor.runtime.snapshot()
    if theme and theme not in packs.library.themes:
        raise unknown("theme", theme, packs.library.themes)
    mode = mode or now.mode.name
    chosen = {"theme": theme or now.settings["theme"]}
    chosen |= {setting: now.settings[setting] for setting in ("eye_color", "speed")}
    look = repr(editor.unsaved.looks.get(packs.find("mode", mode) or mode))
    key = (revision, kind, name, mode, look, animated, *chosen.values())
    job = partial(preview_jobs.saved, mode, chosen, kind, name, animated)
    data = await editor.previews.draw(key, job)
    return Response(data, media_type="image/gif" if animated else "image/jpeg")


@router.post(
    "/previews/{kind}",
    response_class=Response,
    openapi_extra=takes({"content": {"keys": [{"x": -8}, {"x": 8}]}, "at_ms": 200}),
)
async def draw_draft(editor: TheEditor, kind: str, body: JsonBody) -> Response:
    """A JPEG of one moment of an unsaved scene or expression, in the current mode."""
    if kind not in preview_jobs.DRAFT_KINDS:
        raise unknown("kind of draft", kind, preview_jobs.DRAFT_KINDS)
    moment, now = validated(_Moment, body), editor.runtime.snapshot()
    mode, settings = now.mode.name, dict(now.settings)
    job = partial(preview_jobs.moment, mode, settings, kind, moment.content, moment.at_ms)
    return Response(await editor.previews.draw(None, job), media_type="image/jpeg")
