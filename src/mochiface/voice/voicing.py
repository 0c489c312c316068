"""What is done to a sentence just before it is synthesised, and to its sound just after."""

import asyncio

from mochiface.async_loop import OneAtATime
from mochiface.packs.languages import ENGLISH, language_of_voice
from mochiface.packs.voices import VoiceSpec
from mochiface.runtime.settings import Settings


def for_voice(text: str, voice: VoiceSpec, settings: Settings) -> str:
    """A Wyoming server's voice is mostly Piper too, and needs the respelling that ours has."""
    language = language_of_voice(settings.voice.model or voice.name or "") or ENGLISH
    if not (settings.voice.url.startswith("tcp:") and settings.is_english and language == ENGLISH):
        return text
    from mochiface.models.pronunciation import respelled

    return respelled(text)


async def in_style(
    samples: bytes, voice: VoiceSpec, settings: Settings, jobs: OneAtATime, is_first: bool
) -> bytes:
    """A reply's first sentence gives way to others' later ones, which would leave a gap if late."""
    if not (samples and voice.changes_sound and settings.voice.styled):
        return samples
    from mochiface.voice.styling import styled

    run = jobs.run_unhurried if is_first else jobs.run
    return await run(lambda: asyncio.to_thread(styled, samples, voice))
