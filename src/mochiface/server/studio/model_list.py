"""The route that lists the models to choose from, on a server or on this machine."""

from typing import Any, Literal

from fastapi import APIRouter

from mochiface.core.model.errors import MochifaceError
from mochiface.models.catalog import KINDS, LLM
from mochiface.models.choices import settings_for
from mochiface.models.settings import ServerSettings
from mochiface.packs.documents import Spec, parse_object, validated
from mochiface.server.requests import JsonBody, TheRuntime, takes
from mochiface.server.studio.settings import is_same_server

router = APIRouter()

_MOST_BYTES, _MOST_MODELS = 5_000_000, 1000


class _Wish(Spec):
    kind: Literal["llm", "voice", "hearing"]
    url: str = ""
    key: str | None = None


@router.post("/settings/models", openapi_extra=takes({"kind": "llm", "url": "http://pc:11434/v1"}))
async def list_models(runtime: TheRuntime, body: JsonBody) -> list[str]:
    """Asks the server at `url` for its models. The stored key goes only to its own server."""
    from mochiface.models.openai_server import OpenAiServer

    wish = validated(_Wish, body)
    saved: ServerSettings = getattr(runtime.settings, wish.kind)
    key: Any = saved.key if wish.key is None and is_same_server(wish.url, saved.url) else wish.key
    settings = validated(type(saved), {"url": wish.url, "key": key or ""}, wish.kind)
    if not settings.url:
        larger = [settings_for("larger")["llm.model"]] if wish.kind == LLM else []
        return [KINDS[wish.kind].default, *larger]
    if settings.url.startswith("tcp:"):
        raise MochifaceError("A Wyoming server chooses its own model.")
    server = OpenAiServer(wish.kind, settings)
    answer = await server.fetch("models", _MOST_BYTES, method="GET")
    try:
        models = parse_object(answer, _MOST_BYTES)["data"] or ()
        return sorted({str(model["id"])[:200] for model in models})[:_MOST_MODELS]
    except (MochifaceError, LookupError, TypeError):
        raise server.nonsense() from None
