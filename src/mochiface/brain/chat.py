"""Streams a reply from any OpenAI-compatible server, the embedded model's included."""

import json
import re
import socket
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from mochiface.brain.feeds import Stop
from mochiface.core.model.errors import MochifaceError

if TYPE_CHECKING:
    import httpx

Message = dict[str, str]

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_MOST_BYTES = 8_000_000
_MOST_ERROR_BYTES = 20_000
_FIELDS = (b"data:", b":", b"event:", b"id:", b"retry:", b"error:")
_TOO_LONG = re.compile(r"context (?:size|length|window)", re.IGNORECASE)


class OutOfTokens(Exception):  # noqa: N818
    """The reply reached the model's limit, so its last sentence may be unfinished."""


class Chat:
    """No error holds the key. Each opens with a short sentence that is fit to say aloud."""

    def __init__(
        self, url: str, model: str, key: str, timeout_seconds: float, *, embedded: bool = False
    ) -> None:
        self.embedded = embedded
        parts = urlsplit(url)
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self._url = f"{parts.scheme}://{parts.netloc}{path}/chat/completions"
        self._host, self._is_local = parts.netloc, parts.hostname in _LOOPBACK
        self._model, self._key, self._timeout_seconds = model, key, timeout_seconds

    @cached_property
    def _client(self) -> "httpx.Client":
        import httpx

        return httpx.Client(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=httpx.Timeout(self._timeout_seconds, connect=min(5, self._timeout_seconds)),
            # Each request has a connection of its own, which `stop` can shut.
            limits=httpx.Limits(max_keepalive_connections=0),
            # A proxy from the environment must not see what never needs to leave the machine.
            trust_env=not self._is_local,
        )

    def stream(
        self, messages: Sequence[Message], stop: Stop, **options: object
    ) -> Generator[str, None, None]:
        """The reply in pieces. Setting `stop` hangs up at once, which ends the generation."""
        import httpx

        def trace(event: str, details: dict[str, Any]) -> None:
            if event.endswith(("connect_tcp.complete", "start_tls.complete")):
                connection = details["return_value"].get_extra_info("socket")
                stop.on(lambda: hang_up(connection))

        unreachable = (
            httpx.ConnectError,
            httpx.ConnectTimeout,
            httpx.InvalidURL,
            httpx.ProxyError,
            UnicodeError,  # The resolver's, for a name such as 192.168..20.
        )
        body = {"messages": messages, "stream": True, **options}
        body |= {"model": self._model} if self._model else {}
        try:
            with self._client.stream(
                "POST", self._url, json=body, extensions={"trace": trace}
            ) as response:
                if not response.is_success:
                    raise self._refusal(response)
                yield from self._pieces(response)
        except unreachable:
            raise MochifaceError(
                f"I cannot reach my language model. Check that it runs at {self._host}."
            ) from None
        except httpx.TimeoutException:
            raise self._silence() from None
        except httpx.HTTPError:
            raise _cut_off() from None

    def _pieces(self, response: "httpx.Response") -> Iterator[str]:
        ended, heard_at = False, time.monotonic()
        for data in _events(response):
            if data == b"[DONE]":
                return
            text, reason = self._read(data) if data else ("", None)
            if data:
                heard_at = time.monotonic()
            elif time.monotonic() - heard_at > self._timeout_seconds:
                # Comments keep the connection alive, and would keep the robot waiting for ever.
                raise self._silence()
            if text:
                yield text
            if reason == "length":
                raise OutOfTokens
            if ended := bool(reason):
                break
        if not ended:
            raise _cut_off()

    def _read(self, data: bytes) -> tuple[str, str | None]:
        """The words of one chunk, and why the reply ends there if it does."""
        try:
            chunk = json.loads(data)
            if chunk.get("error") or chunk.get("object") == "error":
                raise MochifaceError(f"My language model failed. {self._explanation(data)}".strip())
            # A chunk that reports usage or a content filter has an empty list, or none.
            choice = ((chunk.get("choices") if "usage" in chunk else chunk["choices"]) or [{}])[0]
            whole = choice.get("message")
            text = (choice.get("delta") or whole or {}).get("content") or ""
            if isinstance(text, list):
                # Mistral's reasoning comes as parts of another type.
                text = "".join(part["text"] for part in text if part["type"] == "text")
            reason = choice.get("finish_reason") or ("stop" if whole else None)
            return text.encode(errors="replace").decode(), reason
        except MochifaceError:
            raise
        except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
            raise MochifaceError(
                f"My language model makes no sense. Check that {self._host} is an "
                "OpenAI-compatible server, and that url under [llm] ends in /v1."
            ) from None

    def _refusal(self, response: "httpx.Response") -> MochifaceError:
        status = response.status_code
        if status in (401, 403):
            # Servers quote parts of a wrong key, so their words are left out.
            return MochifaceError("My language model refused the key. Check key under [llm].")
        said = self._explanation(next(response.iter_bytes(_MOST_ERROR_BYTES), b""))
        if status == 429:
            opening = "My language model is busy or out of credit. Try again in a moment."
        elif status == 404 or response.is_redirect:
            opening = "My language model was not found. Check url and model under [llm]."
            opening += "" if "/v1" in self._url else " Most addresses end in /v1."
        elif _TOO_LONG.search(said):
            opening = "That is too long for my language model. Ask it in fewer words."
        else:
            opening = "My language model failed."
        return MochifaceError(f"{opening} {self._host} answered {status}. {said}".strip())

    def _explanation(self, body: bytes) -> str:
        try:
            error = json.loads(body)
            # Gemini puts it in a list. vLLM and Mistral may send it with no wrapping.
            error = error[0] if isinstance(error, list) else error
            error = error.get("error") or error.get("detail") or error
            message = error["message"] if isinstance(error, dict) else error
        except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
            return ""
        if not isinstance(message, str):
            return ""
        if self._key:
            message = message.replace(self._key, "(the key)")
        return "".join(c if c.isprintable() else " " for c in message[:200])

    def _silence(self) -> MochifaceError:
        return MochifaceError(
            f"My language model went quiet. It sent nothing for {self._timeout_seconds:g} s."
        )


def hang_up(connection: socket.socket) -> None:
    """Wakes the thread that is reading, which merely closing the socket would not."""
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _events(response: "httpx.Response") -> Iterator[bytes]:
    """The data of each server-sent event, or b"" for another line. Any other body is one event."""
    pending, size, streams = b"", 0, False
    for block in response.iter_bytes():
        size += len(block)
        if size > _MOST_BYTES:
            raise MochifaceError("My language model would not stop. Its reply was cut off.")
        pending += block
        streams = streams or pending.lstrip().startswith(_FIELDS)
        if streams:
            # Only a newline ends a line here. `iter_lines` would also cut at U+2028 in the text.
            *lines, pending = pending.split(b"\n")
            for line in lines:
                field, _, value = line.partition(b":")
                # Older llama.cpp servers report a failure in a field of its own.
                yield {b"data": value.strip(), b"error": b'{"error": %s}' % value}.get(field, b"")
    last = pending.removeprefix(b"data:").strip()
    if last and (not streams or last.endswith((b"}", b"[DONE]"))):
        yield last


def _cut_off() -> MochifaceError:
    return MochifaceError("My language model broke off. The connection ended in mid-reply.")
