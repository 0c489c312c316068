"""The routes for talking to the robot, and for setting up its brain."""

import asyncio
import io
import time
from contextlib import closing
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from mochiface.audio.wav import SAMPLE_RATE, wav_bytes
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.rules import FLAG, text
from mochiface.runtime.runtime import Runtime
from mochiface.server.requests import JsonBody, TheRuntime, send, takes

if TYPE_CHECKING:
    from mochiface.brain.brain import Brain

router = APIRouter(prefix="/api")

LIMITS = {"/api/brain/hear": 10_000_000}
_MOST_SECONDS = 30
_SAMPLE_TEXT = text(300)
_AUDIO = {"content": {"audio/*": {"schema": {"type": "string", "format": "binary"}}}}


async def _brain(runtime: TheRuntime) -> "Brain":
    if runtime.brain is None:
        raise HTTPException(409, "This robot runs without its brain.")
    return runtime.brain


TheBrain = Annotated[Any, Depends(_brain)]


def brain_status(runtime: Runtime) -> dict[str, Any]:
    return {"on": True, **runtime.brain.status()} if runtime.brain else {"on": False}


def _words(runtime: Runtime, body: dict[str, Any]) -> str:
    if (words := runtime.event("ask", body).fields.get("text")) is None:
        raise MochifaceError('Give the question, as in {"text": "How are you?"}.')
    return str(words)


async def _ask(runtime: Runtime, fields: dict[str, Any]) -> dict[str, Any]:
    return asdict(await asyncio.wrap_future(runtime.questions.ask(runtime.event("ask", fields))))


@router.post("/ask", openapi_extra=takes({"text": "How are you?"}))
async def ask(runtime: TheRuntime, body: JsonBody) -> dict[str, Any]:
    """Asks a question, which the robot answers aloud. Gives the `reply`, or the `problem`."""
    _words(runtime, body)
    return await _ask(runtime, body)


@router.get("/brain")
async def get_brain(runtime: TheRuntime) -> dict[str, Any]:
    """The consent that it waits for, each model's progress, and whether the microphone is open."""
    return brain_status(runtime)


@router.post("/brain/consent")
def give_consent(runtime: TheRuntime, brain: TheBrain) -> dict[str, Any]:
    """Says yes to the downloads that the status names, and retries models that failed."""
    brain.agree()
    return brain_status(runtime)


@router.put("/brain/listening", openapi_extra=takes({"on": True}))
def put_listening(runtime: TheRuntime, _: TheBrain, body: JsonBody) -> dict[str, Any]:
    """Opens or closes the microphone of the machine that the robot runs on."""
    FLAG.check("on", body.get("on"))
    runtime.listen(body["on"])
    return brain_status(runtime)


@router.post("/brain/answer", openapi_extra=takes({"text": "How are you?"}))
def answer(runtime: TheRuntime, brain: TheBrain, body: JsonBody) -> dict[str, Any]:
    """The sentences that answer a text, each with its feeling. Nothing is spoken."""
    return {"sentences": [asdict(sentence) for sentence in brain.answer(_words(runtime, body))]}


@router.post("/brain/hear", openapi_extra={"requestBody": _AUDIO})
async def hear(runtime: TheRuntime, brain: TheBrain, request: Request) -> dict[str, Any]:
    """Asks the question in a recording of up to 30 s. Gives what was `heard`, and as /ask does."""
    pcm = await asyncio.to_thread(_decode, await request.body())
    # An activity joins the session that the page's own wake word opened, and the brain keeps out.
    held = await send(runtime, "activity", {"state": "thinking"})
    stamps = {"session": held.session, "entry": held.entry}
    problem = f"The robot cannot answer now: {held.reason}."
    if held.accepted:
        try:
            if heard := await asyncio.to_thread(brain.transcribe, pcm):
                return {"heard": heard, **await _ask(runtime, {"text": heard, **stamps})}
            problem = "I did not hear a question."
        except MochifaceError as error:
            problem = str(error)
        runtime.post("failed", reason=problem, **stamps)
    return {"heard": "", "reply": "", "problem": problem, "session": held.session}


@router.post("/brain/test/llm")
def try_model(brain: TheBrain) -> dict[str, Any]:
    """Greets the language model. Gives its `reply` and the `seconds` taken, or what is wrong."""
    began = time.monotonic()
    return {"reply": brain.try_model(), "seconds": round(time.monotonic() - began, 2)}


@router.post("/brain/test/voice", response_class=Response, openapi_extra=takes({"text": "Hello."}))
def try_voice(brain: TheBrain, body: JsonBody) -> Response:
    """A WAV file of the current voice, for the page to play. The robot stays silent."""
    words = body.get("text", "Hello. This is my voice.")
    _SAMPLE_TEXT.check("text", words)
    return Response(wav_bytes(brain.try_voice(words)), media_type="audio/wav")


def _decode(data: bytes) -> bytes:
    from mochiface.audio.decode import decode_stream
    from mochiface.audio.levels import to_pcm

    pcm = b""
    with closing(decode_stream(io.BytesIO(data), len(data), "The recording")) as blocks:
        for block in blocks:
            pcm += to_pcm(block)
            if len(pcm) > 2 * SAMPLE_RATE * _MOST_SECONDS:
                raise MochifaceError(f"A question may last up to {_MOST_SECONDS} seconds.")
    return pcm
