"""What routes share: the stage, a JSON body, and sending an event."""

import asyncio
from typing import Annotated, Any

from fastapi import Depends, Request
from starlette.requests import HTTPConnection

from mochiface.core.model.effects import Outcome
from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import parse_object
from mochiface.runtime.stage import Stage


async def _stage(request: HTTPConnection) -> Stage:
    stage: Stage = request.app.state.stage
    return stage


async def _body(request: Request) -> dict[str, Any]:
    """Read as files are, whatever the Content-Type, so that a bare `curl -d` works."""
    return parse_object(await request.body())


TheStage = Annotated[Stage, Depends(_stage)]
JsonBody = Annotated[dict[str, Any], Depends(_body)]


def takes(example: dict[str, Any]) -> dict[str, Any]:
    """Tells OpenAPI about a `JsonBody`."""
    content = {"application/json": {"schema": {"type": "object"}, "example": example}}
    return {"requestBody": {"required": True, "content": content}}


async def send(stage: Stage, name: object, fields: dict[str, Any]) -> Outcome:
    try:
        event = stage.event(name, fields)
    except MochifaceError:
        # It may name a file that was written a moment ago.
        await asyncio.to_thread(stage.keeper.check)
        event = stage.event(name, fields)
    return await asyncio.wrap_future(stage.loop.send(event))


def report(outcome: Outcome) -> dict[str, Any]:
    return {
        "accepted": outcome.accepted,
        "reason": outcome.reason,
        "state": outcome.state,
        "session": outcome.session,
    }
