"""Serves the page, and loads the routes behind its editors only when one is first asked for."""

import asyncio
import mimetypes
import threading
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from mochiface.packs.archives import MAX_UNPACKED_BYTES

LIMITS = {"/api/uploads/": MAX_UNPACKED_BYTES}


class Dashboard:
    """Answers whatever the app's own routes do not, and adds its routes to the app's OpenAPI."""

    def __init__(self, app: FastAPI) -> None:
        # Some Windows machines call .js plain text, and a browser will not run such a module.
        mimetypes.add_type("text/javascript", ".js")
        self._page = StaticFiles(directory=Path(__file__).parent / "page", html=True)
        self._app, self._own_schema = app, app.openapi
        self._studio: FastAPI | None = None
        self._lock = threading.Lock()
        app.openapi = self._schema  # type: ignore[method-assign]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        elif scope["path"].startswith("/api/"):
            await (self._studio or await asyncio.to_thread(self._load))(scope, receive, send)
        else:
            await self._page(scope, receive, send)

    def _load(self) -> FastAPI:
        with self._lock:
            if self._studio is None:
                from mochiface.server.studio.app import make_studio

                self._studio = make_studio(self._app)
            return self._studio

    def _schema(self) -> dict[str, Any]:
        schema, more = self._own_schema(), self._load().openapi()
        for path, methods in more["paths"].items():
            schema["paths"].setdefault(path, {}).update(methods)
        return schema
