"""What routes share: the runtime, a JSON body, and sending an event."""

import asyncio
from typing import Annotated, Any

from fastapi import Depends, Request
from starlette.requests import HTTPConnection

from mochiface.core.model.effects import Outcome
from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import parse_object
from mochiface.runtime.runtime import Runtime


async def _runtime(request: HTTPConnection) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


async def _body(request: Request) -> dict[str, Any]:
    """Read as files are, whatever the Content-Type, so that a bare `curl -d` works."""
    return parse_object(await request.body())


TheRuntime = Annotated[Runtime, Depends(_runtime)]
JsonBody = Annotated[dict[str, Any], Depends(_body)]


def takes(example: dict[str, Any]) -> dict[str, Any]:
    """Tells OpenAPI about a `JsonBody`."""
    content = {"application/json": {"schema": {"type": "object"}, "example": example}}
    return {"requestBody": {"required": True, "content": content}}


async def send(runtime: Runtime, name: object, fields: dict[str, Any]) -> Outcome:
    try:
        event = runtime.event(name, fields)
    except MochifaceError:
        # It may name a file that was written a moment ago.
        await asyncio.to_thread(runtime.watcher.check)
        event = runtime.event(name, fields)
    return await asyncio.wrap_future(runtime.loop.send(event))


def report(outcome: Outcome) -> dict[str, Any]:
    return {
        "accepted": outcome.accepted,
        "reason": outcome.reason,
        "state": outcome.state,
        "session": outcome.session,
    }
