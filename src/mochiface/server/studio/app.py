"""Puts the editors' routes together."""

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse

from mochiface.packs.editing import ConflictError
from mochiface.server.studio import (
    exports,
    files,
    library,
    previews,
    settings,
    sharing,
    sounds,
)
from mochiface.server.studio.editor_state import EditorState


def make_studio(main: FastAPI) -> FastAPI:
    """An app that shares the main one's robot, and its way of reporting a mistake."""
    app = FastAPI(openapi_url=None, exception_handlers=dict(main.exception_handlers))
    app.state.runtime = main.state.runtime
    app.state.editor = EditorState(main.state.runtime, main.state.clients)
    app.add_exception_handler(ConflictError, _refuse)
    app.add_exception_handler(OSError, _explain_disk)
    for routes in (library, files, previews, sharing, sounds, settings, exports):
        app.include_router(routes.router, prefix="/api")
    return app


async def _refuse(_: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, ConflictError)
    return JSONResponse({"detail": str(error), "clashes": error.clashes}, 409)


async def _explain_disk(_: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, OSError)
    cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
    return JSONResponse({"detail": f"The disk refused. {cause}."}, 422)
