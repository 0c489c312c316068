"""A language model on any OpenAI-compatible server. The embedded model runs such a server too."""

import asyncio
import json
import math
import re
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing
from dataclasses import asdict
from typing import Any

import httpx
from httpx_sse import EventSource

from mochiface.core.model.errors import MochifaceError
from mochiface.models.catalog import LLM
from mochiface.models.openai_server import OpenAiServer, RefusedError
from mochiface.models.protocols import (
    Message,
    OutOfTokensError,
    Token,
    Tool,
    ToolCall,
    ToolsRefusedError,
)
from mochiface.models.settings import ServerSettings
from mochiface.packs.wordings import phrase

# Room for a model that reasons before it speaks. OpenRouter refuses a request with no limit.
MOST_TOKENS = 2048
# vLLM refuses a limit that does not fit into its context beside the prompt, and quotes it.
_FEWER_TOKENS = 512
_MOST_BYTES = 8_000_000
_MOST_CALLS = 16
_ABOUT_TOOLS = re.compile(r"tool|function|jinja", re.IGNORECASE)
# Groq, Ollama and llama.cpp fail the request when the model writes a call badly, now and then.
_GARBLED_CALL = re.compile(r"failed to (?:call|parse)|parsing|call validation", re.IGNORECASE)
# Older llama.cpp servers report a failure in a field that the standard lacks.
_ERROR_FIELD = re.compile(rb"^error: ?(.*)$", re.MULTILINE)


class OpenAiChat:
    """See `LanguageModel`. It learns which options its server refuses."""

    is_embedded = False

    def __init__(self, settings: ServerSettings) -> None:
        self._server, self._settings = OpenAiServer(LLM, settings), settings
        self.is_local, self.takes_tools = self._server.is_local, True
        self._limit, self._most_tokens = "max_tokens", MOST_TOKENS

    async def reply(
        self, messages: Sequence[Message], tools: Sequence[Tool] = (), **options: object
    ) -> AsyncGenerator[str | ToolCall, None]:
        limit, most_tokens = self._limit, self._most_tokens
        body = {"messages": messages, "stream": True, limit: most_tokens, **options}
        if self._settings.model:
            body["model"] = self._settings.model
        if tools:
            body["tools"] = [{"type": "function", "function": asdict(tool)} for tool in tools]
        try:
            async with (
                self._server.post("chat/completions", json=body) as response,
                aclosing(self._pieces(response)) as pieces,
            ):
                async for piece in pieces:
                    yield piece
        except RefusedError as error:
            is_too_many = error.status in (400, 422) and str(MOST_TOKENS) in error.said
            if is_too_many and most_tokens == MOST_TOKENS:
                self._most_tokens = _FEWER_TOKENS
            elif "max_completion_tokens" in error.said and limit == "max_tokens":
                # OpenAI's newer models take only this name, which Mistral's refuse.
                self._limit = "max_completion_tokens"
            elif tools and error.status in (400, 404, 422, 500, 501) and _blames_tools(error):
                if not _GARBLED_CALL.search(error.said):
                    self.takes_tools = False
                raise ToolsRefusedError from None
            else:
                raise
            async with aclosing(self.reply(messages, tools, **options)) as pieces:
                async for piece in pieces:
                    yield piece

    async def _pieces(self, response: httpx.Response) -> AsyncGenerator[str | ToolCall, None]:
        calls: list[dict[str, Any]] = []
        clock, reason = asyncio.get_running_loop().time, None
        deadline = clock() + self._settings.timeout_seconds
        async with aclosing(self._chunks(response)) as chunks:
            while not reason:
                async with asyncio.timeout_at(deadline):
                    chunk = await anext(chunks, None)
                if chunk is None:
                    raise self._server.cut_off()
                text, is_progress, reason = self._read(chunk, calls)
                if text:
                    yield text
                # Comments and empty deltas keep a connection open, and could do so for ever.
                if is_progress:
                    deadline = clock() + self._settings.timeout_seconds
        if reason == "length":
            raise OutOfTokensError
        for number, call in enumerate(calls):
            name = call["id"] or f"call{number:05}"
            yield ToolCall(name, call["name"], call["arguments"], call["extra"])

    async def _chunks(self, response: httpx.Response) -> AsyncGenerator[str, None]:
        """The data of each server-sent event. A server that does not stream gives one chunk."""
        blocks = self._server.blocks(response, _MOST_BYTES)
        first = await anext(blocks, b"")
        if first.lstrip().startswith((b"{", b"[", b"<")):
            yield b"".join([first, *[block async for block in blocks]]).decode(errors="replace")
            return

        async def stream(block: bytes) -> AsyncIterator[bytes]:
            while block:
                yield _ERROR_FIELD.sub(rb'data: {"error": \1}', block)
                last, block = block, await anext(blocks, b"")
            if first and last.rstrip().endswith((b"}", b"[DONE]")):
                yield b"\n\n"

        events = httpx.Response(
            200, headers={"content-type": "text/event-stream"}, content=stream(first)
        )
        async for event in EventSource(events).aiter_sse():
            for line in event.data.split("\n"):
                yield line

    def _read(self, data: str, calls: list[dict[str, Any]]) -> tuple[str, bool, str | None]:
        """One chunk's words, whether it holds anything at all, and why the reply ends with it."""
        if data.strip() in ("", "[DONE]"):
            return "", False, "stop" if data.strip() else None
        try:
            chunk = json.loads(data)
            if chunk.get("error") or chunk.get("object") == "error":
                raise self._server.error("model.failed", self._server.explanation(data))
            # A chunk that reports usage or a content filter, or is a ping, has no choices.
            is_aside = "usage" in chunk or chunk.get("type") == "ping"
            choice = ((chunk.get("choices") if is_aside else chunk["choices"]) or [{}])[0]
            whole = choice.get("message")
            delta = choice.get("delta") or whole or {}
            for part in delta.get("tool_calls") or ():
                _add_to_call(part, calls)
            is_progress = any(value for name, value in delta.items() if name != "role")
            reason = choice.get("finish_reason") or ("stop" if whole else None)
            return _text(delta, choice.get("logprobs")), is_progress, reason
        except MochifaceError:
            raise
        except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
            raise self._server.nonsense() from None


def _blames_tools(error: RefusedError) -> bool:
    """Some servers refuse a field that they do not know, and do not say which."""
    return bool(_ABOUT_TOOLS.search(error.said)) or (error.status in (400, 422) and not error.said)


def _text(delta: dict[str, Any], logprobs: dict[str, Any] | None) -> str:
    text = delta.get("content") or ""
    if isinstance(text, list):
        # Mistral's reasoning comes as parts of another type.
        text = "".join(part["text"] for part in text if part["type"] == "text")
    text = text.encode(errors="replace").decode()
    if not (logprobs and logprobs.get("content")):
        return str(text)
    token = Token(text)
    token.probability = math.exp(min(0, *(each["logprob"] for each in logprobs["content"])))
    return token


def _add_to_call(part: dict[str, Any], calls: list[dict[str, Any]]) -> None:
    """A call comes in parts that share an index. Some servers give none, or 0 to every call."""
    index, name = part.get("index"), part.get("id") or ""
    call = next((each for each in reversed(calls) if each["index"] == index), None)
    function = part.get("function") or {}
    is_another = call and function.get("name") and call["name"] and (name != call["id"] or not name)
    if call is None or (is_another and (name or _is_whole(call["arguments"]))):
        if len(calls) == _MOST_CALLS:
            raise MochifaceError(phrase("failure.too_many_calls"))
        calls.append(call := {"index": index, "id": str(name), "name": "", "arguments": ""})
    arguments = function.get("arguments") or ""
    call["name"] = call["name"] or str(function.get("name") or "")
    call["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)
    call["extra"] = call.get("extra") or part.get("extra_content")


def _is_whole(arguments: str) -> bool:
    return arguments.endswith("}") and arguments.count("{") == arguments.count("}")
