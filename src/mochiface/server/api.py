"""The routes that drive the character and show what it is doing."""

from typing import Any

from fastapi import APIRouter, Response

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.listing import describe_mode, list_sounds
from mochiface.paint.images import Painter, encode_png
from mochiface.paint.sizes import parse_size
from mochiface.runtime.stage import Stage
from mochiface.server.requests import JsonBody, TheStage, report, send, takes

router = APIRouter(prefix="/api")


def snapshot(stage: Stage) -> dict[str, Any]:
    character = stage.character
    status = character.controller.status
    return {
        "state": status.state,
        "session": status.session,
        "mode": character.context.mode.name,
        "faults": list(status.faults),
        "caption": character.face.caption,
        "warnings": stage.notices.current(),
        "dropped_events": character.inbox.dropped,
    }


@router.get("/state")
async def get_state(stage: TheStage) -> dict[str, Any]:
    """The state, session, mode, open faults, caption and warnings."""
    return snapshot(stage)


@router.post("/events", openapi_extra=takes({"event": "express", "name": "happy"}))
async def post_event(stage: TheStage, body: JsonBody) -> dict[str, Any]:
    """Sends one event, and says what became of it."""
    return report(await send(stage, body.pop("event", None), body))


@router.get("/modes")
async def get_modes(stage: TheStage) -> list[dict[str, Any]]:
    shelf = stage.shelf
    return [describe_mode(shelf, name) for name in shelf.library.modes]


@router.get("/mode")
async def get_mode(stage: TheStage) -> dict[str, Any]:
    """The whole of the current mode, so that an outside brain can follow it."""
    return describe_mode(stage.shelf, stage.character.context.mode.name)


@router.put("/mode", openapi_extra=takes({"name": "cat"}))
async def put_mode(stage: TheStage, body: JsonBody) -> dict[str, Any]:
    if reason := (await send(stage, "mode", body)).reason:
        raise MochifaceError(f"The mode was not changed: {reason}.")
    return await get_mode(stage)


@router.get("/sounds")
async def get_sounds(stage: TheStage, takes: bool = False) -> list[dict[str, Any]]:
    return list_sounds(stage.shelf, takes)


@router.post("/sounds/play", openapi_extra=takes({"name": "cat/purr", "volume": 0.5}))
async def play_sound(stage: TheStage, body: JsonBody) -> dict[str, Any]:
    return report(await send(stage, "play", body))


@router.get("/frame.png", response_class=Response)
def get_frame(stage: TheStage, size: str = "128x64", color: bool = False) -> Response:
    """The face as it is now."""
    image = Painter(parse_size(size), color=color).image(stage.loop.frame())
    return Response(encode_png(image), media_type="image/png")
