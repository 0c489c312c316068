"""Serves the page and the manual, and adds the editors' routes when one is first asked for."""

import asyncio
import mimetypes
from importlib import import_module
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from starlette.routing import Match
from starlette.types import Receive, Scope, Send

from mochiface.packs.archives import MAX_UNPACKED_BYTES

LIMITS = {"/api/uploads/": MAX_UNPACKED_BYTES, "/api/devices/": 34_000_000}
_MANUAL = "/manual/"


class Dashboard:
    """Stands in front of the app. Importing the editors would slow every start."""

    def __init__(self, app: FastAPI) -> None:
        # Some Windows machines call .js plain text, and a browser will not run such a module.
        mimetypes.add_type("text/javascript", ".js")
        self._app = app
        self._page = StaticFiles(directory=Path(__file__).parent / "page", html=True)
        self._no_route, app.router.default = app.router.default, self._serve_page
        self._has_editors = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._has_editors and self._needs_editors(scope):
            studio = await asyncio.to_thread(import_module, "mochiface.server.studio.routes")
            if not self._has_editors:
                self._has_editors = True
                studio.add_routes(self._app)
        await self._app(scope, receive, send)

    def _needs_editors(self, scope: Scope) -> bool:
        if not scope["path"].startswith("/api/"):
            return bool(scope["path"] == self._app.openapi_url)
        return all(route.matches(dict(scope))[0] != Match.FULL for route in self._app.routes)

    async def _serve_page(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_page = scope["type"] == "http" and not scope["path"].startswith("/api/")
        if is_page and scope["path"].startswith(_MANUAL):
            manual = await asyncio.to_thread(import_module, "mochiface.server.manual")
            response = await manual.respond(scope["path"].removeprefix(_MANUAL))
            await response(scope, receive, send)
            return
        await (self._page if is_page else self._no_route)(scope, receive, send)
