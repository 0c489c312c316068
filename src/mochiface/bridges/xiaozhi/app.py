"""What a board calls: the boot check, the pairing poll, its socket and its face's download."""

import re
import secrets
import time
from datetime import datetime
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route, Router, WebSocketRoute
from starlette.websockets import WebSocket

from mochiface.bridges.xiaozhi.boards import Boards
from mochiface.bridges.xiaozhi.pairing import WAITING_SECONDS
from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import parse_object
from mochiface.packs.wordings import phrase

_MAC = re.compile(r"[0-9a-f]{2}(?::[0-9a-f]{2}){5}")
_CLIENT_ID = re.compile(r"[0-9a-zA-Z-]{16,64}")


def make_router(boards: Boards) -> Router:
    pairing = boards.pairing

    async def boot_check(request: Request) -> Response:
        """It never holds `firmware` or `mqtt`, with which a board would reflash, or leave."""
        if request.method != "POST":
            return PlainTextResponse("This is the address to give a xiaozhi board.\n")
        mac, client_id = _identity(request)
        token, offset = pairing.token_for(mac, client_id), datetime.now().astimezone().utcoffset()
        url = request.url.replace(path="/xiaozhi/v1/", query="")
        url = url.replace(scheme="wss" if url.is_secure else "ws")
        answer: dict[str, Any] = {
            "websocket": {"url": str(url), "token": token or "", "version": 1},
            "server_time": {
                "timestamp": round(1000 * time.time()),
                "timezone_offset": round(offset.total_seconds() / 60) if offset else 0,
            },
        }
        if token is None:
            address = request.client.host if request.client else ""
            code = pairing.code_for(mac, client_id, _model(await request.body()), address)
            answer["activation"] = {
                "code": code,
                "message": phrase("board.enter_code", code=code),
                "challenge": secrets.token_hex(16),
                "timeout_ms": 1000 * WAITING_SECONDS,
            }
        return JSONResponse(answer)

    async def activate(request: Request) -> Response:
        return JSONResponse({}, 200 if pairing.token_for(*_identity(request)) else 202)

    async def face(request: Request) -> Response:
        if not (file := boards.faces.file_at(request.path_params["link"])):
            raise HTTPException(404)
        return FileResponse(file, media_type="application/octet-stream")

    async def talk(socket: WebSocket) -> None:
        token = socket.headers.get("authorization", "").removeprefix("Bearer ")
        if name := pairing.board_with(token):
            await boards.serve(name, socket)
        else:
            await socket.close()

    routes = [
        *(Route(path, boot_check, methods=["GET", "POST"]) for path in ("/ota/", "/ota")),
        Route("/ota/activate", activate, methods=["POST"]),
        Route("/faces/{link}", face),
        WebSocketRoute("/v1/", talk),
    ]
    return Router(routes, redirect_slashes=False)


def _identity(request: Request) -> tuple[str, str]:
    mac, client_id = (request.headers.get(name, "") for name in ("device-id", "client-id"))
    if not (_MAC.fullmatch(mac.lower()) and _CLIENT_ID.fullmatch(client_id)):
        raise HTTPException(400, "A board sends its MAC address as Device-Id, and its Client-Id.")
    return mac.lower(), client_id


def _model(body: bytes) -> str:
    """The kind of board, for the owner to know it by."""
    try:
        return re.sub(r"[^\w .-]", "", parse_object(body)["board"]["type"][:40], flags=re.ASCII)
    except (MochifaceError, LookupError, TypeError):
        return ""
