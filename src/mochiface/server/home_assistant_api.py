"""The routes for setting up the link to Home Assistant. Its switches are ordinary settings."""

from typing import Any

from fastapi import APIRouter, Request

from mochiface.bridges.home_assistant.identity import ensure_identity
from mochiface.server.requests import TheRuntime

router = APIRouter(prefix="/api/home-assistant")


@router.get("")
def get_link(request: Request) -> dict[str, Any]:
    """The link's `host` and `port`, whether it is `connected`, and any `problem`."""
    return dict(request.app.state.home_assistant.status())


@router.post("/key")
def show_key(runtime: TheRuntime) -> dict[str, str]:
    """The `key` that Home Assistant asks for. It is made if there is none."""
    return {"key": ensure_identity(runtime.home).key}


@router.post("/key/renew")
def renew_key(runtime: TheRuntime, request: Request) -> dict[str, str]:
    """Makes a new `key`, and shuts out whoever has the old one."""
    key = ensure_identity(runtime.home, renew=True).key
    request.app.state.home_assistant.refresh()
    return {"key": key}
