"""Requests to an OpenAI-compatible server, and plain words for each way in which one can fail."""

import asyncio
import json
import math
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

import httpx

from mochiface.core.model.errors import MochifaceError
from mochiface.models.catalog import trouble_with
from mochiface.models.settings import ServerSettings, is_loopback
from mochiface.problems import Problem

_ROUTE = re.compile(r"/(?:chat/completions|audio/speech|audio/transcriptions)$")
_MOST_ERROR_BYTES = 20_000
_TOO_LONG = re.compile(r"context (?:size|length|window)", re.IGNORECASE)
_ABOUT_THE_KEY = re.compile(r"\bkey\b|token|credential|authenticat", re.IGNORECASE)
# A server that asks for a longer wait than the first is not waited for.
_SHORT_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 3, 86_400
_UNREACHABLE = (
    httpx.ConnectError,
    httpx.ConnectTimeout,
    httpx.InvalidURL,
    httpx.ProxyError,
    UnicodeError,  # The resolver's, for a name such as 192.168..20.
)


class RefusedError(MochifaceError):
    """The server answered with an error `status`, and `said` why."""

    status: int
    said: str


class OpenAiServer:
    """No error holds the key. Each opens with a short sentence that is fit to say aloud."""

    def __init__(self, kind: str, settings: ServerSettings) -> None:
        parts = urlsplit(settings.url)
        self.is_local = is_loopback(settings.url)
        self._kind, self._host = kind, parts.netloc
        path = _ROUTE.sub("", parts.path.rstrip("/")) or "/v1"
        self._url = f"{parts.scheme}://{parts.netloc}{path}"
        self._key, self._seconds = settings.key.get_secret_value(), settings.timeout_seconds
        self._not_before = 0.0
        self._client = httpx.AsyncClient(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=httpx.Timeout(None, connect=min(5, self._seconds)),
            # With no connection left open, there is nothing to close.
            limits=httpx.Limits(max_keepalive_connections=0),
            # A proxy from the environment must not see what never needs to leave the machine.
            trust_env=not self.is_local,
        )

    @asynccontextmanager
    async def post(self, route: str, **request: Any) -> AsyncIterator[httpx.Response]:
        """A successful response whose body is still to be read. Leaving the block hangs up."""
        try:
            async with asyncio.timeout(self._seconds):
                response = await self._send(route, request)
            try:
                yield response
            finally:
                await response.aclose()
        except _UNREACHABLE:
            opening = trouble_with(self._kind, "model.unreachable")
            text = f"{opening} Check that it runs at {self._host}."
            raise MochifaceError(Problem(text, "unreachable", f"{self._kind}.url")) from None
        except TimeoutError:
            more = f"It sent nothing of use for {self._seconds:g} s"
            raise self.error("model.quiet", more) from None
        except httpx.HTTPError:
            raise self.cut_off() from None

    async def fetch(self, route: str, most_bytes: int, **request: Any) -> bytes:
        """The whole body of a successful response."""
        async with self.post(route, **request) as response, asyncio.timeout(self._seconds):
            return b"".join([block async for block in self.blocks(response, most_bytes)])

    async def blocks(self, response: httpx.Response, most_bytes: int) -> AsyncIterator[bytes]:
        async for block in response.aiter_bytes():
            if (most_bytes := most_bytes - len(block)) < 0:
                raise self.error("model.endless", "Its reply was cut off")
            yield block

    def error(self, key: str, more: str) -> MochifaceError:
        return MochifaceError(f"{trouble_with(self._kind, key)} {more}".rstrip(". ") + ".")

    def cut_off(self) -> MochifaceError:
        return self.error("model.broke_off", "The connection ended in mid-reply")

    def nonsense(self) -> MochifaceError:
        advice = f"Check that {self._host} is an OpenAI-compatible server, and that"
        return MochifaceError(
            self._problem("not_compatible", "url", "model.nonsense", advice + " {} ends in /v1.")
        )

    def explanation(self, body: str | bytes) -> str:
        """What an error's body says, made safe to show."""
        try:
            error = json.loads(body)
            # Gemini puts it in a list. vLLM and Mistral may send it with no wrapping.
            error = error[0] if isinstance(error, list) else error
            error = error.get("error") or error.get("detail") or error
            message = error["message"] if isinstance(error, dict) else error
            message = message.replace(self._key, "(the key)") if self._key else message.strip()
        except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
            return ""
        return "".join(c if c.isprintable() else " " for c in message[:200])

    async def _send(self, route: str, request: dict[str, Any], tries: int = 2) -> httpx.Response:
        if (wait_seconds := self._not_before - time.monotonic()) > _SHORT_WAIT_SECONDS:
            raise self.error("model.busy", f"It asks me to wait {_span(wait_seconds)}")
        await asyncio.sleep(wait_seconds)
        message = self._client.build_request(
            **{"method": "POST", **request}, url=f"{self._url}/{route}"
        )
        response = await self._client.send(message, stream=True)
        if response.is_success:
            return response
        try:
            said = self.explanation(await anext(response.aiter_bytes(_MOST_ERROR_BYTES), b""))
        finally:
            await response.aclose()
        if response.status_code in (429, 503) and (seconds := _retry_after(response)) is not None:
            self._not_before = time.monotonic() + seconds
            if tries > 1:
                return await self._send(route, request, tries - 1)
        refusal = RefusedError(self._why(response, said))
        refusal.status, refusal.said = response.status_code, said
        raise refusal

    def _why(self, response: httpx.Response, said: str) -> Problem:
        status = response.status_code
        answered = f"{self._host} answered {status}. {said}".strip()
        if status == 401 or (status == 403 and "model" not in said.lower()):
            # Servers quote parts of a wrong key, so their words are left out.
            if status == 401 or not said or _ABOUT_THE_KEY.search(said):
                return self._problem("key_refused", "key", "model.key_refused", "Check {}.")
            key = "model.refused"
        elif status == 403:
            return self._problem("model_refused", "model", "model.not_open", "Check {}.", answered)
        elif status == 402:
            key = "model.no_credit"
        elif status == 429:
            key, answered = "model.busy", f"Try again in a moment. {answered}"
        elif status == 404 or response.is_redirect:
            more = answered if "/v1" in self._url else f"Most addresses end in /v1. {answered}"
            return self._problem("not_found", "url and model", "model.not_found", "Check {}.", more)
        elif _TOO_LONG.search(said):
            key, answered = "model.too_long", f"Ask it in fewer words. {answered}"
        else:
            key = "model.failed"
        return Problem(f"{trouble_with(self._kind, key)} {answered}", "server_failed")

    def _problem(self, code: str, setting: str, key: str, advice: str, more: str = "") -> Problem:
        """`advice` has {} where the setting is named, as in the file or as in the page."""
        names = (f"{setting} under [{self._kind}]", f"its {setting.replace('url', 'address')}")
        opening = trouble_with(self._kind, key)
        text, reason = (f"{opening} {advice.format(name)} {more}".strip() for name in names)
        return Problem(text, code, f"{self._kind}.{setting.split()[0]}", reason)


def _retry_after(response: httpx.Response) -> float | None:
    """The header holds a number of seconds, or a date."""
    value = response.headers.get("retry-after", "")
    with suppress(ValueError, OverflowError):
        if re.fullmatch(r"[\d.]+", value):
            return min(float(value), _LONGEST_WAIT_SECONDS)
        return min(parsedate_to_datetime(value).timestamp() - time.time(), _LONGEST_WAIT_SECONDS)
    return None


def _span(seconds: float) -> str:
    return f"{math.ceil(seconds / 60)} minutes" if seconds > 90 else f"{math.ceil(seconds)} seconds"
