"""The OpenAI-compatible route that wire-pod calls with what Vector has heard."""

import json
import secrets
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse

from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.rules import MAX_TEXT
from mochiface.packs.documents import parse_object
from mochiface.server.requests import TheConversation, takes

router = APIRouter()

_EXAMPLE = {"stream": True, "messages": [{"role": "user", "content": "How are you?"}]}


@router.post("/v1/chat/completions", openapi_extra=takes(_EXAMPLE))
async def complete(conversation: TheConversation, request: Request) -> Response:
    """Answers the last user message in the current mode, for the caller to speak.

    The mode has its own persona and memory, so the other messages and the options are not used.
    """
    from mochiface.bridges.wire_pod import reply_pieces

    try:
        body = parse_object(await request.body())
        question = _question(body.get("messages"))
        if not isinstance(body.get("stream"), bool | None):
            raise MochifaceError("stream must be true or false.")
    except MochifaceError as error:
        problem = {"message": str(error), "type": "invalid_request_error"}
        return JSONResponse({"detail": str(error), "error": problem}, 422)
    pieces = reply_pieces(conversation, question, bool(body.get("stream")))
    head = {"id": f"chatcmpl-{secrets.token_hex(12)}", "created": int(time.time())}
    head["model"] = "mochiface"
    if body.get("stream"):
        return StreamingResponse(_events(head, pieces), media_type="text/event-stream")
    message = {"role": "assistant", "content": "".join([piece async for piece in pieces]).strip()}
    choice = {"index": 0, "message": message, "finish_reason": "stop"}
    return JSONResponse({**head, "object": "chat.completion", "choices": [choice]})


def _question(messages: object) -> str:
    """It is empty when he heard no words."""
    for message in reversed(messages) if isinstance(messages, list) else ():
        if isinstance(message, dict) and message.get("role") == "user":
            # wire-pod leaves out a content that is empty.
            content = message.get("content") or ""
            if isinstance(content, list):
                texts = [part.get("text") for part in content if isinstance(part, dict)]
                content = " ".join(text for text in texts if isinstance(text, str))
            if not isinstance(content, str):
                raise MochifaceError("The content of a message must be text.")
            if len(content) > MAX_TEXT:
                raise MochifaceError(f"A question may have up to {MAX_TEXT} characters.")
            return content.encode(errors="ignore").decode().strip()
    raise MochifaceError('Give messages, as in [{"role": "user", "content": "How are you?"}].')


async def _events(head: dict[str, Any], pieces: AsyncGenerator[str, None]) -> AsyncIterator[str]:
    """Every event has a choice, since wire-pod stops reading at one that has none."""

    def event(delta: dict[str, str], finish_reason: str | None = None) -> str:
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        chunk = {**head, "object": "chat.completion.chunk", "choices": [choice]}
        return f"data: {json.dumps(chunk)}\n\n"

    yield event({"role": "assistant", "content": ""})
    async with aclosing(pieces):
        async for piece in pieces:
            yield event({"content": piece})
    yield event({}, "stop") + "data: [DONE]\n\n"
