"""Whether the brain can think, speak and hear. It downloads nothing and opens no microphone."""

import asyncio
from collections.abc import Iterator
from contextlib import aclosing, suppress

from mochiface.audio.wav import SAMPLE_RATE
from mochiface.bodies.microphone import input_name
from mochiface.core.model.errors import MochifaceError
from mochiface.doctor.setup import Setup
from mochiface.findings import Finding, fault, ok, text_and_fix, warning
from mochiface.models.catalog import HEARING, LLM, VOICE, size_text, title_of
from mochiface.models.pool import ModelPool, is_installed
from mochiface.models.protocols import OutOfTokensError
from mochiface.models.robot_models import RobotModels
from mochiface.models.settings import NAME
from mochiface.models.slots import CONSENT, FAILED, LOADING, OFF, READY, WAITING, ModelSlot
from mochiface.runtime.settings import Settings
from mochiface.voice.speech_detector import speech_detector
from mochiface.voice.wake_word import WakeWord

_MICROPHONE = "microphone"


def check_models(setup: Setup) -> Iterator[Finding]:
    # They are never started, so they read the disk and load nothing.
    models = RobotModels(ModelPool(), setup.home, agreed=False, on_change=lambda: None)
    models.configure(setup.settings)
    for slot in models.slots.values():
        on_a_server = slot.state == READY
        yield (_check_server if on_a_server else _check_model)(slot, setup.settings)


def check_microphone(setup: Setup) -> Iterator[Finding]:
    hearing = setup.settings.hearing
    if not hearing.listen:
        return
    try:
        speech_detector()
        WakeWord(hearing.wake_model, setup.home)
        yield ok(_MICROPHONE, f"It listens with {input_name(hearing.device)}.")
        if hearing.wake_word == NAME and not is_installed(HEARING):
            fix = 'Install the voice extra, or set wake_word = "hey_jarvis" under [hearing].'
            yield fault(_MICROPHONE, "Waking to its name needs a recogniser on this machine.", fix)
    except MochifaceError as error:
        text, fix = text_and_fix(error)
        yield fault(_MICROPHONE, text, fix or "Or set listen = false under [hearing].")


def _check_model(slot: ModelSlot, settings: Settings) -> Finding:
    kind, name = slot.kind, slot.name
    if slot.state == OFF and not getattr(settings, kind).model:
        return ok(kind, "There is no voice for this language, so replies are captions.")
    if slot.state == OFF and slot.problem:
        return ok(kind, f"No {title_of(kind)} is needed while Home Assistant answers.")
    if slot.state == OFF:
        return ok(kind, f"The {title_of(kind)} is turned off in the settings.")
    if slot.state == LOADING:
        memory = size_text(slot.memory_bytes)
        return ok(kind, f"{name} is here, and the {memory} of memory that it needs can be spared.")
    if slot.state == WAITING:
        return ok(kind, f"`mochiface run` will finish getting {name} ready.")
    if slot.state == CONSENT:
        size = f" ({size_text(slot.total_bytes)})" if slot.total_bytes else ""
        return ok(kind, f"`mochiface run` will ask to download {name}{size}.")
    text, fix = text_and_fix(slot.problem)
    if slot.state == FAILED and not fix:
        fix = f"Correct model under [{kind}] in settings.toml."
    # Doing without a default model is no fault, since the user has not asked for it.
    return (fault if getattr(settings, kind).model else warning)(kind, text, fix)


def _check_server(slot: ModelSlot, settings: Settings) -> Finding:
    try:
        asyncio.run(_try_server(slot, settings))
    except MochifaceError as error:
        text, fix = text_and_fix(error)
        return fault(slot.kind, text, fix or f"Check [{slot.kind}] in settings.toml.")
    return ok(slot.kind, f"The server answers: {slot.name}.")


async def _try_server(slot: ModelSlot, settings: Settings) -> None:
    """Only a real request shows that the address, the model and the key are all right."""
    model = await slot.model()
    if slot.kind == LLM:
        with suppress(OutOfTokensError):
            async with aclosing(model.reply([{"role": "user", "content": "Say hello."}])) as pieces:
                await anext(pieces, None)
    elif slot.kind == VOICE:
        await model.synthesise("Hello.")
    else:
        await model.transcribe(bytes(SAMPLE_RATE), settings.language)
