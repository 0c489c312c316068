"""The routes for talking to the robot, and for setting up its brain."""

import asyncio
import time
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import Field

from mochiface.audio.wav import wav_bytes
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import Event
from mochiface.core.model.rules import FLAG
from mochiface.packs.documents import Spec, parse_object, validated
from mochiface.packs.fields import Name
from mochiface.packs.names import unknown
from mochiface.packs.voices import VoiceSpec
from mochiface.runtime.runtime import Runtime
from mochiface.server.requests import JsonBody, TheBrain, TheConversation, TheRuntime, report, takes
from mochiface.voice.exchange import Exchange
from mochiface.voice.recorded_say import RecordedSay

if TYPE_CHECKING:
    from mochiface.voice.brain import Brain

router = APIRouter(prefix="/api")

LIMITS = {"/api/brain/hear": 10_000_000, "/api/say": 30_000_000}
_MOST_SECONDS = 30
_TRIAL = {"text": "Hello.", "voice": {"pitch": -4, "effect": "room"}}
_AUDIO = {"content": {"audio/*": {"schema": {"type": "string", "format": "binary"}}}}


class _VoiceTrial(Spec):
    text: Annotated[str, Field(min_length=1, max_length=300)] | None = None
    mode: Name | None = None
    voice: VoiceSpec | None = None


def brain_status(brain: "Brain | None") -> dict[str, Any]:
    return {"on": True, **brain.status()} if brain else {"on": False}


def _question(runtime: Runtime, body: dict[str, Any]) -> Event:
    if "text" not in (event := runtime.event("ask", body)).fields:
        raise MochifaceError('Give the question, as in {"text": "How are you?"}.')
    return event


async def _answer(exchange: Exchange, *more: str) -> dict[str, Any]:
    answer = await asyncio.wrap_future(exchange.answer)
    return {name: getattr(answer, name) for name in (*more, "reply", "problem", "skill", "session")}


@router.post("/ask", openapi_extra=takes({"text": "How are you?"}))
async def ask(conversation: TheConversation, body: JsonBody) -> dict[str, Any]:
    """Asks a question, which the robot answers aloud. Gives the `reply`, or the `problem`."""
    return await _answer(conversation.ask(_question(conversation.runtime, body)))


@router.post("/say", openapi_extra={"requestBody": _AUDIO})
async def say(
    runtime: TheRuntime, request: Request, text: str = "", feeling: str | None = None
) -> dict[str, Any]:
    """Says `text` with lip sync. The body is your own speech for it, as a sound file."""
    event = runtime.event("say", {"text": text or None, "feeling": feeling})
    with_sound = await asyncio.to_thread(RecordedSay, event, await request.body())
    return report(await runtime.send(with_sound))


@router.get("/brain")
async def get_brain(conversation: TheConversation) -> dict[str, Any]:
    """The consent that it waits for, each model's progress, and whether the microphone is open."""
    return brain_status(conversation.brain)


@router.post("/brain/consent")
async def give_consent(brain: TheBrain, request: Request) -> dict[str, Any]:
    """Says yes to the downloads that the status names, and retries models that failed.

    The body may name a `choice`, and for "server" its `url`, `model` and `key`.
    """
    body = parse_object(await request.body() or "{}")
    for field in body.keys() - {"choice", "url", "model", "key"}:
        raise unknown("field", field, ("choice", "url", "model", "key"))
    brain.agree(body.pop("choice", None), **body)
    return brain_status(brain)


@router.delete("/brain/consent")
async def stop_downloads(brain: TheBrain) -> dict[str, Any]:
    """Stops the downloads, and asks again. What has come so far is kept."""
    brain.stop_downloads()
    return brain_status(brain)


@router.put("/brain/listening", openapi_extra=takes({"on": True}))
def put_listening(runtime: TheRuntime, brain: TheBrain, body: JsonBody) -> dict[str, Any]:
    """Opens or closes the microphone of the machine that the robot runs on."""
    FLAG.check("on", body.get("on"))
    brain.listen(body["on"])
    runtime.settings_store.flush()
    return brain_status(brain)


@router.post("/brain/understand", openapi_extra=takes({"text": "Set a timer for ten minutes."}))
async def understand(runtime: TheRuntime, brain: TheBrain, body: JsonBody) -> dict[str, Any]:
    """The `skill` that a text asks for, or null, and its `arguments`. Nothing is done."""
    request = await brain.skills.understand(_question(runtime, body).fields["text"])
    if not request:
        return {"skill": None, "arguments": {}}
    return {"skill": request.skill, "arguments": request.arguments}


@router.post("/brain/answer", openapi_extra=takes({"text": "How are you?"}))
def answer(runtime: TheRuntime, brain: TheBrain, body: JsonBody) -> dict[str, Any]:
    """The sentences that answer a text, each with its feeling. Nothing is spoken."""
    sentences = brain.answer(_question(runtime, body).fields["text"])
    return {"sentences": [{"text": each.text, "feeling": each.feeling} for each in sentences]}


@router.post("/brain/hear", openapi_extra={"requestBody": _AUDIO})
async def hear(conversation: TheConversation, _: TheBrain, request: Request) -> dict[str, Any]:
    """Asks the question in a recording of up to 30 s. Gives what was `heard`, and as /ask does."""
    samples = await asyncio.to_thread(_decode, await request.body())
    return await _answer(conversation.ask_spoken(samples), "heard")


@router.post("/brain/test/llm")
async def try_model(brain: TheBrain) -> dict[str, Any]:
    """Greets the language model. Gives its `reply` and the `seconds` taken, or what is wrong."""
    began = time.monotonic()
    return {"reply": await brain.try_model(), "seconds": round(time.monotonic() - began, 2)}


@router.post("/brain/test/voice", response_class=Response, openapi_extra=takes(_TRIAL))
async def try_voice(runtime: TheRuntime, brain: TheBrain, body: JsonBody) -> Response:
    """A WAV file of the current voice, a `mode`'s, or an unsaved `voice`. The robot is silent."""
    trial = validated(_VoiceTrial, body)
    # Any language's voice can count.
    words = trial.text or (
        "Hello. This is my voice." if runtime.settings.is_english else "1, 2, 3."
    )
    if voice := trial.voice or (trial.mode and brain.voice_of(trial.mode)):
        samples = await brain.try_voice(words, voice)
    else:
        samples = await brain.synthesise(words)
        runtime.warnings.clear("voice")
    return Response(wav_bytes(samples), media_type="audio/wav")


def _decode(file: bytes) -> bytes:
    from mochiface.audio.decode import decode_bytes
    from mochiface.audio.levels import to_pcm

    return to_pcm(decode_bytes(file, "The recording", _MOST_SECONDS))
