"""The routes that drive the character and show what it is doing."""

from typing import Any

from fastapi import APIRouter, Response

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.listing import describe_mode, list_sounds
from mochiface.paint.images import Painter, encode_png
from mochiface.paint.sizes import parse_size
from mochiface.problems import describe
from mochiface.runtime.runtime import Runtime
from mochiface.server.requests import JsonBody, TheRuntime, report, send, takes

router = APIRouter(prefix="/api")


def describe_state(runtime: Runtime) -> dict[str, Any]:
    now, warnings = runtime.snapshot(), runtime.warnings.current()
    return {
        "state": now.state,
        "session": now.session,
        "mode": now.mode.name,
        "faults": list(now.faults),
        "caption": now.caption,
        "notes": [dict(note) for note in now.notes],
        "camera_open": runtime.bodies.is_camera_open,
        "warnings": warnings,
        "problems": [describe(warning) for warning in warnings],
        "dropped_events": now.dropped_events,
    }


@router.get("/state")
async def get_state(runtime: TheRuntime) -> dict[str, Any]:
    """The state, session, mode, open faults, caption, notes and warnings."""
    return describe_state(runtime)


@router.post("/events", openapi_extra=takes({"event": "express", "name": "happy"}))
async def post_event(runtime: TheRuntime, body: JsonBody) -> dict[str, Any]:
    """Sends one event, and says what became of it."""
    return report(await send(runtime, body.pop("event", None), body))


@router.get("/modes")
async def get_modes(runtime: TheRuntime) -> list[dict[str, Any]]:
    packs = runtime.packs
    return [describe_mode(packs, name) for name in packs.library.modes]


@router.get("/mode")
async def get_mode(runtime: TheRuntime) -> dict[str, Any]:
    """The whole of the current mode, so that an outside brain can follow it."""
    return describe_mode(runtime.packs, runtime.snapshot().mode.name)


@router.put("/mode", openapi_extra=takes({"name": "cat"}))
async def put_mode(runtime: TheRuntime, body: JsonBody) -> dict[str, Any]:
    if reason := (await send(runtime, "mode", body)).reason:
        raise MochifaceError(f"The mode was not changed: {reason}.")
    return await get_mode(runtime)


@router.get("/sounds")
async def get_sounds(runtime: TheRuntime, takes: bool = False) -> list[dict[str, Any]]:
    return list_sounds(runtime.packs, takes)


@router.post("/sounds/play", openapi_extra=takes({"name": "cat/purr", "volume": 0.5}))
async def play_sound(runtime: TheRuntime, body: JsonBody) -> dict[str, Any]:
    return report(await send(runtime, "play", body))


@router.get("/frame.png", response_class=Response)
def get_frame(runtime: TheRuntime, size: str = "128x64", color: bool = False) -> Response:
    """The face as it is now."""
    image = Painter(parse_size(size), color=color).image(runtime.loop.frame())
    return Response(encode_png(image), media_type="image/png")
