"""Adds the editors' routes to the app."""

from fastapi import FastAPI

from mochiface.server.studio import (
    devices,
    exports,
    files,
    head,
    library,
    looks,
    previews,
    settings,
    sharing,
    sounds,
)
from mochiface.server.studio.editor_state import EditorState


def add_routes(app: FastAPI) -> None:
    app.state.editor = EditorState(app.state.runtime, app.state.clients)
    editors = (library, looks, files, previews, sharing, sounds, exports)
    for routes in (*editors, settings, head, devices):
        app.include_router(routes.router, prefix="/api")
