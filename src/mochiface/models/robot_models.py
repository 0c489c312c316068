"""The models that one robot uses, kept in step with its settings and its mode."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mochiface.async_loop import CLOSED
from mochiface.core.model.errors import MochifaceError
from mochiface.models.catalog import (
    HEARING,
    KINDS,
    LLM,
    UNDERSTANDING,
    VOICE,
    size_text,
    trouble_with,
)
from mochiface.models.choices import choices
from mochiface.models.local import LocalSlot
from mochiface.models.pool import ModelPool, is_installed
from mochiface.models.protocols import LanguageModel, SpeechToText, TextEmbedder, TextToSpeech
from mochiface.models.settings import NAME, NONE, BrainSettings, ServerSettings
from mochiface.models.slots import CONSENT, FAILED, LOADING, OFF, READY, ModelSlot, ServerSlot
from mochiface.packs.languages import language_for, language_of_voice

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MODE_VOICE = "mode voice"
# Beside a hearing server, this listens for the name, so that other talk is never sent there.
NAME_HEARING = "name hearing"
_UNNEEDED = "(not needed)"

# A kind, the name of a model or of a mode's voice, and the settings of a server.
_Wanted = tuple[str, str, ServerSettings | None]


class RobotModels:
    """Nothing is loaded before `start` or a first use, and nothing is fetched before `agree`.

    With `agreed`, whatever the settings and modes name is fetched without asking. Any thread may
    read `slots` and `consent`. The rest is for the asyncio loop.
    """

    def __init__(
        self, pool: ModelPool, home: Path, agreed: bool, on_change: Callable[[], None]
    ) -> None:
        self.pool = pool
        self.slots: dict[str, ModelSlot] = {}
        self._home, self._agreed, self._on_change = home, agreed, on_change
        self._wanted: dict[str, _Wanted] = {}
        self._is_started = self._is_open_choice = False

    def configure(self, settings: BrainSettings, mode_voice: str | None = None) -> None:
        """Replaces only what has changed."""
        is_chosen = settings.llm.url or settings.llm.model or settings.home_assistant.is_answering
        self._is_open_choice = not is_chosen
        self._choose(_wanted(settings, mode_voice or ""))

    def start(self) -> None:
        self._is_started = True
        for slot in self.slots.values():
            slot.start()

    def agree(self) -> None:
        """Says yes to the downloads that are being asked about, and retries what has failed."""
        for slot in self.slots.values():
            slot.agree()
        self._choose(self._wanted)

    def stop_downloads(self) -> None:
        """Takes back the yes for what is still being fetched. What has come so far is kept."""
        self._agreed = False
        for slot in self.slots.values():
            slot.stop_download()

    def close(self) -> None:
        self._choose({})

    def consent(self) -> dict[str, Any] | None:
        """The one question to put to the user, or None if there is nothing to ask just now."""
        waiting = [slot for slot in self.slots.values() if slot.state == CONSENT]
        if not waiting or any(slot.awaits_size for slot in waiting):
            return None
        total = sum(slot.total_bytes or 0 for slot in waiting)
        names = ", ".join(
            f"{slot.name} ({size_text(slot.total_bytes) if slot.total_bytes else 'size not known'})"
            for slot in waiting
        )
        size = size_text(total) if all(slot.total_bytes for slot in waiting) else "models"
        return {
            "question": f"Download {size} from huggingface.co, to run on this machine: {names}?",
            "bytes": total,
            "choices": choices(self.slots, self.pool.taken_bytes()) if self._is_open_choice else [],
            "models": [{"name": slot.name, "bytes": slot.total_bytes} for slot in waiting],
        }

    def can(self, purpose: str) -> bool:
        """Whether that model is ready, or will be in a few seconds."""
        return purpose in self.slots and self.slots[purpose].state in (READY, LOADING)

    async def language_model(self) -> LanguageModel:
        model: LanguageModel = await self._model(LLM)
        return model

    async def synthesise(self, text: str) -> bytes:
        """Samples in the user's voice, else in the mode's once it is there, else in the default."""
        purpose = MODE_VOICE if self.can(MODE_VOICE) else VOICE
        slot = self.slots.get(purpose)
        try:
            voice: TextToSpeech = await self._model(purpose)
            return await voice.synthesise(text)
        except MochifaceError:
            if self.slots.get(purpose) is slot:
                raise
        # The voice was changed in mid-sentence.
        return await self.synthesise(text)

    async def try_voice(self, text: str, settings: BrainSettings, mode_voice: str) -> bytes:
        """Samples as a mode that names this voice would have them. Nothing is downloaded."""
        wanted = _wanted(settings, mode_voice)
        slot = self._slot(*wanted.get(MODE_VOICE, wanted[VOICE]))
        try:
            if slot.state == CONSENT and MODE_VOICE in wanted:
                raise MochifaceError(
                    f"The voice {slot.name} has not been downloaded. Switch to a mode that has "
                    "it, and agree to the download."
                )
            voice: TextToSpeech = await slot.model()
            return await voice.synthesise(text)
        finally:
            self.pool.give_back(slot, self._on_change)

    async def transcribe(self, samples: bytes, language: str) -> str:
        recogniser: SpeechToText = await self._model(HEARING)
        return await recogniser.transcribe(samples, language)

    @property
    def can_spot_name(self) -> bool:
        slot = self.slots.get(NAME_HEARING) or self.slots.get(HEARING)
        return isinstance(slot, LocalSlot) and slot.state == READY

    async def transcribe_here(self, samples: bytes, language: str, hint: str) -> str:
        """The words, from a model on this machine that favours those in `hint`."""
        slot = await self._name_recogniser()
        return str(await slot.call("transcribe", samples, language, hint))

    async def chance_of_name(
        self, samples: bytes, language: str, hint: str, before: str, name: str
    ) -> float:
        """How likely that same model finds it that the word after `before` is the `name`."""
        slot = await self._name_recogniser()
        return float(await slot.call("chance_of_name", samples, language, hint, before, name))

    async def embed(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        """It does not wait for the model to load, since skills can do without."""
        if (slot := self.slots.get(UNDERSTANDING)) and slot.state != READY:
            raise MochifaceError(slot.excuse())
        embedder: TextEmbedder = await self._model(UNDERSTANDING)
        return await embedder.embed(texts)

    async def _name_recogniser(self) -> LocalSlot:
        slot = await self._model(NAME_HEARING if NAME_HEARING in self.slots else HEARING)
        if not isinstance(slot, LocalSlot):
            raise MochifaceError("I cannot hear my name. That needs the voice extra.")
        return slot

    async def _model(self, purpose: str) -> Any:
        if purpose not in self.slots:
            raise MochifaceError(CLOSED)
        self.start()
        return await self.slots[purpose].model()

    def _choose(self, wanted: dict[str, _Wanted]) -> None:
        # A name that meant nothing is looked up again, since its file may have come since.
        kept = {
            key: slot
            for key, slot in self.slots.items()
            if wanted.get(key) == self._wanted[key] and (slot.watchers or slot.state != FAILED)
        }
        for purpose in self.slots.keys() - kept.keys():
            self.pool.give_back(self.slots[purpose], self._on_change)
        self.slots = {key: kept.get(key) or self._slot(*wanted[key]) for key in wanted}
        self._wanted = wanted
        for slot in self.slots.values():
            if self._agreed and slot.state == CONSENT:
                slot.agree()
        if self._is_started:
            self.start()
        self._on_change()

    def _slot(self, kind: str, name: str, server: ServerSettings | None) -> ModelSlot:
        if server:
            return ServerSlot(kind, server, name)
        if name == _UNNEEDED:
            why = trouble_with(kind, "model.none_of_own")
            return ModelSlot(kind, NONE, OFF, f"{why} To have one, name it in Settings.")
        if name == NONE:
            return ModelSlot(kind, name, OFF)
        return self.pool.borrow(kind, name, self._home, self._on_change)


def _wanted(settings: BrainSettings, mode_voice: str) -> dict[str, _Wanted]:
    wanted: dict[str, _Wanted] = {}
    usual_voice, is_english = language_for(settings.language).voice or NONE, settings.is_english
    if not is_english and language_of_voice(mode_voice) not in (None, settings.language):
        mode_voice = ""
    # A server's own default voice is taken to be English.
    server_voice = mode_voice or ("" if is_english or usual_voice == NONE else usual_voice)
    for kind in KINDS:
        section = getattr(settings, kind)
        if isinstance(section, ServerSettings) and section.url:
            wanted[kind] = (kind, server_voice if kind == VOICE else "", section)
        else:
            default = usual_voice if kind == VOICE else KINDS[kind].default
            wanted[kind] = (kind, section.model or default, None)
    if mode_voice not in ("", usual_voice) and not (settings.voice.url or settings.voice.model):
        wanted[MODE_VOICE] = (VOICE, mode_voice, None)
    hearing = settings.hearing
    if hearing.url and hearing.listen and hearing.wakes_to_name and is_installed(HEARING):
        wanted[NAME_HEARING] = (HEARING, KINDS[HEARING].default, None)
    return _named_only(wanted, settings) if settings.home_assistant.is_answering else wanted


def _named_only(wanted: dict[str, _Wanted], settings: BrainSettings) -> dict[str, _Wanted]:
    """What the settings ask for in so many words, with none of the defaults."""
    kept = {kind for kind in KINDS if wanted[kind][2] or getattr(settings, kind).model}
    if settings.hearing.wake_word == NAME:
        kept |= {HEARING, NAME_HEARING}
    unneeded: dict[str, _Wanted] = {kind: (kind, _UNNEEDED, None) for kind in KINDS}
    return unneeded | {purpose: wanted[purpose] for purpose in wanted if purpose in kept}
