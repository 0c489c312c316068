"""The routes for xiaozhi boards: pairing them, seeing them, and changing them."""

import asyncio
from typing import TYPE_CHECKING, Annotated, Any

import ifaddr
from fastapi import APIRouter, Depends, HTTPException, Request, Response

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import Spec, validated
from mochiface.server.api import get_frame
from mochiface.server.requests import JsonBody, TheConversation, send, takes

if TYPE_CHECKING:
    from mochiface.bridges.xiaozhi.boards import Boards

router = APIRouter()


class Code(Spec):
    code: str | int


class Changes(Spec):
    name: str | None = None
    mode: str | None = None


async def _boards(request: Request) -> "Boards":
    boards: Boards | None = await request.app.state.xiaozhi.boards()
    if boards is None:
        raise HTTPException(409, "xiaozhi boards are turned off, or the robot has no brain.")
    name = request.path_params.get("device")
    if name is not None and name not in boards.pairing.records:
        raise HTTPException(404, "There is no such board.")
    return boards


TheBoards = Annotated[Any, Depends(_boards)]


@router.get("/xiaozhi")
async def get_xiaozhi(conversation: TheConversation, request: Request) -> dict[str, Any]:
    """Whether it is `enabled`, the `addresses` to type into a board, and any `obstacle` to that."""
    boards, (ip, port) = await request.app.state.xiaozhi.boards(), request.app.state.bound
    obstacles = {
        "no_brain": conversation.brain is None,
        "loopback": ip.is_loopback,
        "https": request.url.is_secure,
    }
    hosts = await asyncio.to_thread(_own_addresses) if ip.is_unspecified else [str(ip)]
    return {
        "enabled": conversation.runtime.settings.xiaozhi.enabled,
        "addresses": [f"http://{host}:{port}/xiaozhi/ota/" for host in hosts if ":" not in host],
        "obstacle": next((name for name, holds in obstacles.items() if holds), None),
        "waiting": len(boards.pairing.waiting()) if boards else 0,
    }


@router.get("/devices")
async def get_devices(request: Request) -> list[dict[str, Any]]:
    """The boards that have been let in, each with its name, mode and latest conversation."""
    boards = await request.app.state.xiaozhi.boards()
    return [boards.describe(name) for name in boards.pairing.records] if boards else []


@router.post("/devices/pair", openapi_extra=takes({"code": "123456"}))
async def pair_device(boards: TheBoards, body: JsonBody) -> dict[str, Any]:
    """Lets in the board that is showing this code."""
    name = boards.pairing.pair(str(validated(Code, body).code).zfill(6))
    await boards.board(name)
    return dict(boards.describe(name))


@router.put("/devices/{device}", openapi_extra=takes({"name": "Pip", "mode": "cat"}))
async def put_device(boards: TheBoards, device: str, body: JsonBody) -> dict[str, Any]:
    """Renames a board's robot, or switches its mode."""
    changes, runtime = validated(Changes, body), (await boards.board(device)).runtime
    if changes.mode is not None:
        await send(runtime, "mode", {"name": changes.mode})
    if changes.name is not None:
        await send(runtime, "settings", {"name": changes.name})
    return dict(boards.describe(device))


@router.delete("/devices/{device}")
async def delete_device(boards: TheBoards, device: str) -> dict[str, Any]:
    """Revokes a board's token, and deletes its timers and memory."""
    await boards.remove(device)
    return {"deleted": device}


@router.get("/devices/{device}/frame.png", response_class=Response)
async def get_device_frame(
    boards: TheBoards, device: str, size: str = "128x64", color: bool = False
) -> Response:
    """The face of a board's robot, as it is now."""
    return await asyncio.to_thread(get_frame, (await boards.board(device)).runtime, size, color)


@router.put("/devices/{device}/base")
async def put_device_base(boards: TheBoards, device: str, request: Request) -> dict[str, Any]:
    """The body is the board's own assets.bin, which its new faces are put into."""
    await boards.faces.keep_base(device, await request.body())
    return dict(boards.describe(device))


@router.post("/devices/{device}/face", openapi_extra=takes({"confirm": True}))
async def post_device_face(boards: TheBoards, device: str, body: JsonBody) -> dict[str, Any]:
    """Has the board download its mode's face and restart, after its next conversation."""
    if body.get("confirm") is not True:
        raise MochifaceError('This replaces the assets on the board. Send {"confirm": true}.')
    await boards.send_face(device)
    return dict(boards.describe(device))


def _own_addresses() -> list[str]:
    found = [each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips]
    return [ip for ip in found if isinstance(ip, str) and not ip.startswith(("127.", "169.254."))]
