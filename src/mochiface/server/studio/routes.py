"""Adds the editors' routes to the app."""

from fastapi import FastAPI

from mochiface.server.studio import (
    devices,
    exports,
    files,
    head,
    home_page,
    library,
    looks,
    model_list,
    previews,
    settings,
    sharing,
    sounds,
)
from mochiface.server.studio.editor_state import EditorState


def add_routes(app: FastAPI) -> None:
    app.state.editor = EditorState(app.state.runtime, app.state.clients)
    editors = (library, looks, files, previews, sharing, sounds, exports)
    for routes in (*editors, home_page, settings, model_list, head, devices):
        app.include_router(routes.router, prefix="/api")
