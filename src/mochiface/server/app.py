"""Puts the routes and the page together behind the guard."""

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp

from mochiface.core.model.errors import MochifaceError
from mochiface.runtime.runtime import Runtime
from mochiface.server import api, brain_api, completions, dashboard, live
from mochiface.server.guard import Guard


def make_app(runtime: Runtime, open_host: str | None) -> ASGIApp:
    # FastAPI's documentation pages load their scripts from the internet, so they are left out.
    app = FastAPI(title="mochiface", version="1", docs_url=None, redoc_url=None)
    app.state.runtime, app.state.clients = runtime, live.LiveClients(runtime)
    app.add_exception_handler(MochifaceError, _explain)
    for routes in (api, brain_api, completions, live):
        app.include_router(routes.router)
    app.mount("/", dashboard.Dashboard(app))
    return Guard(app, runtime.home, open_host, limits=brain_api.LIMITS | dashboard.LIMITS)


async def _explain(_: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 422)
