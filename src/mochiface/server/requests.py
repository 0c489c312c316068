"""What routes share: the parts of the robot, a JSON body, and sending an event."""

import asyncio
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import Depends, HTTPException, Request
from starlette.requests import HTTPConnection

from mochiface.core.model.effects import Outcome
from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import parse_object
from mochiface.runtime.runtime import Runtime
from mochiface.voice.conversation import Conversation

if TYPE_CHECKING:
    from mochiface.voice.brain import Brain


async def _runtime(request: HTTPConnection) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


async def _conversation(request: HTTPConnection) -> Conversation:
    conversation: Conversation = request.app.state.conversation
    return conversation


async def _brain(request: HTTPConnection) -> "Brain":
    if (brain := (await _conversation(request)).brain) is None:
        raise HTTPException(409, "This robot runs without its brain.")
    return brain


async def _body(request: Request) -> dict[str, Any]:
    """Read as files are, whatever the Content-Type, so that a bare `curl -d` works."""
    return parse_object(await request.body())


TheRuntime = Annotated[Runtime, Depends(_runtime)]
TheConversation = Annotated[Conversation, Depends(_conversation)]
TheBrain = Annotated[Any, Depends(_brain)]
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
    return await runtime.send(event)


def report(outcome: Outcome) -> dict[str, Any]:
    return {
        "accepted": outcome.accepted,
        "reason": outcome.reason,
        "state": outcome.state,
        "session": outcome.session,
    }
