"""Puts the routes and the page together behind the guard."""

from ipaddress import IPv4Address, IPv6Address

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from starlette.routing import Route
from starlette.types import ASGIApp

from mochiface.bridges.home_assistant.link import HomeAssistantLink
from mochiface.core.model.errors import MochifaceError
from mochiface.packs.editing import ConflictError
from mochiface.problems import Problem, describe
from mochiface.server import (
    api,
    brain_api,
    camera_api,
    completions,
    dashboard,
    face_page,
    home_assistant_api,
    live,
    skills_api,
    xiaozhi_route,
)
from mochiface.server.guard import Guard
from mochiface.server.mcp_route import McpRoute
from mochiface.voice.conversation import Conversation


def make_app(
    conversation: Conversation,
    home_assistant: HomeAssistantLink,
    open_host: str | None,
    bound: tuple[IPv4Address | IPv6Address, int],
) -> ASGIApp:
    runtime = conversation.runtime
    # FastAPI's documentation pages load their scripts from the internet, so they are left out.
    app = FastAPI(title="mochiface", version="1", docs_url=None, redoc_url=None)
    app.state.runtime, app.state.conversation = runtime, conversation
    app.state.home_assistant = home_assistant
    app.state.clients = live.LiveClients(conversation)
    app.state.is_new_home = not runtime.settings_store.path.exists()
    app.state.cameras = camera_api.LentCameras(runtime)
    for kind in (MochifaceError, OSError):
        app.add_exception_handler(kind, _explain)
    for routes in (
        api,
        brain_api,
        camera_api,
        completions,
        face_page,
        home_assistant_api,
        live,
        skills_api,
    ):
        app.include_router(routes.router)
    app.router.routes.append(Route("/mcp", McpRoute(conversation)))
    app.state.xiaozhi, app.state.bound = xiaozhi_route.XiaozhiRoute(conversation), bound
    app.mount(xiaozhi_route.PATH, app.state.xiaozhi)
    limits = brain_api.LIMITS | dashboard.LIMITS
    return Guard(
        dashboard.Dashboard(app), runtime.home, open_host, limits, f"{xiaozhi_route.PATH}/"
    )


async def _explain(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, ConflictError):
        return JSONResponse(describe(error) | {"code": "conflict", "clashes": error.clashes}, 409)
    if isinstance(error, OSError):
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
        return JSONResponse(describe(Problem(f"The disk refused. {cause}.", "disk")), 422)
    return JSONResponse(describe(error), 422)
