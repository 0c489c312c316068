"""Who may use the server. Every request and socket passes here before anything else sees it.

On loopback the Host must be a loopback name, which defeats DNS rebinding. Anywhere else the token
is needed, and with the token any Host will do. A browser says which site a request comes from,
and only our own pages are served.
"""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketDisconnect

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import MAX_JSON_BYTES
from mochiface.server.address import read_token

COOKIE = "mochiface_token"
_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
_PAGES = ("/", "/face")  # Another site may link to these, and a link may bring the token.
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Guard:
    """`open_host` is the loopback address that needs no token, or None if all need it.

    `limits` gives the paths, by how they start, that may take more than 1 MB. What is under
    `open_path` checks its callers itself.
    """

    def __init__(
        self,
        app: ASGIApp,
        home: Path,
        open_host: str | None,
        limits: Mapping[str, int],
        open_path: str,
    ) -> None:
        self._app, self._home, self._limits = app, home, limits
        self._open_path = open_path
        self._open_hosts = (open_host, *_LOOPBACK_NAMES) if open_host else ()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        limit = next(
            (most for path, most in self._limits.items() if scope["path"].startswith(path)),
            MAX_JSON_BYTES,
        )
        answer = self._turn_away(request, limit)
        if scope["type"] == "websocket":
            if answer:
                await send({"type": "websocket.close"})
            else:
                await self._talk(request, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await (answer or self._app)(scope, _limited(receive, limit), send_with_headers)

    async def _talk(self, request: HTTPConnection, receive: Receive, send: Send) -> None:
        """A socket outlives its request, and must not outlive its token."""

        def checked(message: Message) -> Message:
            if not self._admits(request):
                raise WebSocketDisconnect
            return message

        async def checked_receive() -> Message:
            return checked(await receive())

        with suppress(WebSocketDisconnect):
            await self._app(request.scope, checked_receive, lambda message: send(checked(message)))

    def _admits(self, request: HTTPConnection) -> bool:
        host = request.headers.get("host", "").lower()
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        return (
            request.scope["path"].startswith(self._open_path)
            or (host if host.endswith("]") else host.rsplit(":", 1)[0]) in self._open_hosts
            or self._is_token(request.query_params.get("token"))
            or self._is_token(bearer.strip() if scheme.lower() == "bearer" else None)
            or self._is_token(request.cookies.get(COOKIE))
        )

    def _turn_away(self, request: HTTPConnection, limit: int) -> Response | None:
        headers, scope = request.headers, request.scope
        host, linked = headers.get("host", "").lower(), request.query_params.get("token")
        admitted = self._admits(request)
        if not admitted and self._open_hosts:
            return _refusal(403, "This robot answers only as localhost, or to its token.")
        if not admitted:
            message = "Open the link that mochiface printed, or send its token as a Bearer header."
            return _refusal(401, message, {"WWW-Authenticate": "Bearer"})

        is_front_page = scope["path"] in _PAGES and scope.get("method") == "GET"
        origin = headers.get("origin", f"http://{host}").lower()
        site = headers.get("sec-fetch-site", "none")
        foreign = site not in ("none", "same-origin") and not is_front_page
        if foreign or origin not in (f"http://{host}", f"https://{host}"):
            return _refusal(403, "Another site may not use this robot.")
        if linked and is_front_page and self._is_token(linked):
            # The token moves into a cookie, and out of the address bar.
            redirect = RedirectResponse(_without_token(request), 303)
            secure = scope["scheme"] == "https"
            redirect.set_cookie(COOKIE, linked, 400 * 86400, secure=secure, httponly=True)
            return redirect
        if int(headers.get("content-length", 0)) > limit:
            return _refusal(413, _too_large(limit))
        return None

    def _is_token(self, offered: str | None) -> bool:
        # The file is read each time, so that renewing the token shuts the old one out at once.
        try:
            token = offered and read_token(self._home)
        except (MochifaceError, OSError):
            return False
        return bool(offered and token and secrets.compare_digest(offered.encode(), token.encode()))


def _without_token(request: HTTPConnection) -> str:
    query = request.url.remove_query_params("token").query
    return f"{request.scope['path']}?{query}".removesuffix("?")


def _limited(receive: Receive, limit: int) -> Receive:
    received = 0

    async def counted() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise HTTPException(413, _too_large(limit))
        return message

    return counted


def _too_large(limit: int) -> str:
    return f"The request is over the limit of {limit // 1_000_000} MB."


def _refusal(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    return JSONResponse({"detail": detail}, status, headers)
