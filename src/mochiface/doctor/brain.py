"""Whether the brain can think, speak and hear. It downloads nothing and opens no microphone."""

from collections.abc import Iterator
from contextlib import closing, suppress

from mochiface.audio.wav import SAMPLE_RATE
from mochiface.brain.chat import Chat, OutOfTokens
from mochiface.brain.ears import WakeWord, speech_detector
from mochiface.brain.faculties import Faculties
from mochiface.brain.faculty import CONSENT, FAILED, LOADING, OFF, READY, TITLES, WAITING, Faculty
from mochiface.brain.feeds import Stop
from mochiface.brain.microphone import input_name
from mochiface.brain.models.catalog import LLM, VOICE, size_text
from mochiface.core.model.errors import MochifaceError
from mochiface.doctor.setup import Setup
from mochiface.findings import Finding, fault, ok, text_and_fix, warning
from mochiface.runtime.settings import Settings

_MICROPHONE = "microphone"


def check_faculties(setup: Setup) -> Iterator[Finding]:
    # They are never started, so they read the disk and load nothing.
    faculties = Faculties(setup.home, agreed=False, on_change=lambda: None)
    faculties.configure(setup.settings, None)
    for faculty in faculties.all():
        on_a_server = faculty.state == READY
        yield (_check_server if on_a_server else _check_model)(faculty, setup.settings)


def check_ears(setup: Setup) -> Iterator[Finding]:
    hearing = setup.settings.hearing
    if not hearing.listen:
        return
    try:
        speech_detector()
        WakeWord(hearing.wake_word, setup.home)
        yield ok(_MICROPHONE, f"It listens with {input_name(hearing.device)}.")
    except MochifaceError as error:
        text, fix = text_and_fix(error)
        yield fault(_MICROPHONE, text, fix or "Or set listen = false under [hearing].")


def _check_model(faculty: Faculty, settings: Settings) -> Finding:
    kind, name = faculty.kind, faculty.name
    if faculty.state == OFF:
        return ok(kind, f"The {TITLES[kind]} is turned off in the settings.")
    if faculty.state == LOADING:
        memory = size_text(faculty.memory_bytes)
        return ok(kind, f"{name} is here, and the {memory} of memory that it needs can be spared.")
    if faculty.state == WAITING:
        return ok(kind, f"`mochiface run` will finish getting {name} ready.")
    if faculty.state == CONSENT:
        size = f" ({size_text(faculty.total_bytes)})" if faculty.total_bytes else ""
        return ok(kind, f"`mochiface run` will ask to download {name}{size}.")
    text, fix = text_and_fix(faculty.problem)
    if faculty.state == FAILED and not fix:
        fix = f"Correct model under [{kind}] in settings.toml."
    # Doing without a default model is no fault, since the user has not asked for it.
    return (fault if getattr(settings, kind).model else warning)(kind, text, fix)


def _check_server(faculty: Faculty, settings: Settings) -> Finding:
    try:
        _try_server(faculty.kind, settings)
    except MochifaceError as error:
        text, fix = text_and_fix(error)
        return fault(faculty.kind, text, fix or f"Check [{faculty.kind}] in settings.toml.")
    return ok(faculty.kind, f"The server answers: {faculty.name}.")


def _try_server(kind: str, settings: Settings) -> None:
    """Only a real request shows that the address, the model and the key are all right."""
    llm, voice, hearing = settings.llm, settings.voice, settings.hearing
    if kind == LLM:
        chat = Chat(llm.url, llm.model, llm.key.get_secret_value(), llm.timeout_seconds)
        greeting = [{"role": "user", "content": "Say hello."}]
        with suppress(OutOfTokens), closing(chat.stream(greeting, Stop())) as pieces:
            next(pieces, None)
        return
    from mochiface.brain.wyoming import WyomingRecogniser, WyomingVoice

    if kind == VOICE:
        WyomingVoice(voice.url, voice.model).synthesise("Hello.", Stop())
    else:
        silence = bytes(SAMPLE_RATE)
        WyomingRecogniser(hearing.url, hearing.model).transcribe(silence, hearing.language, Stop())
