"""Keeps the language model, the voices and the recogniser in step with the settings."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mochiface.brain.chat import Chat
from mochiface.brain.faculty import (
    CONSENT,
    FAILED,
    LOADING,
    OFF,
    READY,
    WAITING,
    Faculty,
    local_faculty,
)
from mochiface.brain.feeds import Stop
from mochiface.brain.models.catalog import DEFAULTS, HEARING, LLM, VOICE
from mochiface.brain.settings import NONE, BrainSettings
from mochiface.core.model.errors import MochifaceError

MODE_VOICE = "mode voice"
# A slow machine can take this long over a long prompt before the first word.
_EMBEDDED_PATIENCE_SECONDS = 120


class Faculties:
    """Nothing is loaded before `start` or a first use, or fetched before `agree`. Thread-safe.

    With `agreed`, whatever the settings and modes name is fetched without asking.
    """

    def __init__(self, home: Path, agreed: bool, on_change: Callable[[], None]) -> None:
        self._home, self._agreed, self._on_change = home, agreed, on_change
        self._lock = threading.RLock()
        self._settings, self.mode_voice = BrainSettings(), ""
        self._wanted: dict[str, object] = {}
        self._held: dict[str, Faculty] = {}
        self._begun: set[Faculty] = set()
        self._chat: tuple[Faculty, Chat] | None = None
        self._started = self._closed = False

    def configure(self, settings: BrainSettings, mode_voice: str | None) -> None:
        """Replaces only what has changed."""
        llm, voice, hearing = settings.llm, settings.voice, settings.hearing
        wanted: dict[str, Any] = {
            VOICE: (VOICE, voice.url, voice.model),
            LLM: (LLM, llm.url, llm.model, *((llm.key, llm.timeout_seconds) if llm.url else ())),
            HEARING: (HEARING, hearing.url, hearing.model),
        }
        if mode_voice not in (None, "", DEFAULTS[VOICE]) and not (voice.url or voice.model):
            wanted[MODE_VOICE] = (VOICE, "", mode_voice)
        with self._lock:
            if self._closed:
                return
            self._settings, self.mode_voice = settings, mode_voice or ""
            old = [slot for slot in self._held if wanted.get(slot) != self._wanted[slot]]
            for slot in old:
                self._held.pop(slot).close()
            self._wanted = wanted
            for slot in [slot for slot in wanted if slot not in self._held]:
                self._held[slot] = self._plan(*wanted[slot][:3])
            self._advance()
        self._on_change()

    def start(self) -> None:
        with self._lock:
            self._started = True
            self._advance()

    def agree(self) -> None:
        """Says yes to the downloads that are being asked about, and retries what has failed."""
        with self._lock:
            for slot, faculty in self._held.items():
                if faculty.state == CONSENT:
                    faculty.state = WAITING
                    self._begun.discard(faculty)
                elif faculty.state == FAILED:
                    self._renew(slot)
            self._advance()
        self._on_change()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for faculty in self._held.values():
                faculty.close()

    def all(self) -> list[Faculty]:
        # The loop's thread asks too, and must not wait for the lock while a model is put away.
        return list(self._held.copy().values())

    def can(self, kind: str) -> bool:
        """Whether that is ready, or will be in a few seconds."""
        faculty = self._held.get(kind)
        return faculty is not None and faculty.state in (READY, LOADING)

    def chat(self, stop: Stop) -> Chat:
        faculty = self._ready(LLM, stop)
        made = self._chat
        if made is None or made[0] is not faculty:
            if faculty.worker:
                url, key = faculty.worker.call("address")
                chat = Chat(url, "", key, _EMBEDDED_PATIENCE_SECONDS, embedded=True)
            else:
                llm = self._settings.llm
                chat = Chat(llm.url, llm.model, llm.key.get_secret_value(), llm.timeout_seconds)
            made = self._chat = (faculty, chat)
        return made[1]

    def synthesise(self, text: str, stop: Stop) -> bytes:
        """Samples in the user's voice, else in the mode's once it is there, else in the default."""
        faculty = self._ready(MODE_VOICE if self.can(MODE_VOICE) else VOICE, stop)
        if faculty.worker is None:
            from mochiface.brain.wyoming import WyomingVoice

            voice = self._settings.voice
            return WyomingVoice(voice.url, voice.model or self.mode_voice).synthesise(text, stop)
        try:
            return faculty.worker.call("synthesise", text, unless=stop) or b""
        except MochifaceError:
            if self._closed or not faculty.stop.is_set():
                raise
        # The voice was changed in mid-sentence.
        return self.synthesise(text, stop)

    def transcribe(self, pcm: bytes, stop: Stop) -> str:
        worker, hearing = self._ready(HEARING, stop).worker, self._settings.hearing
        if worker:
            return worker.call("transcribe", pcm, hearing.language, unless=stop) or ""
        from mochiface.brain.wyoming import WyomingRecogniser

        return WyomingRecogniser(hearing.url, hearing.model).transcribe(pcm, hearing.language, stop)

    def _ready(self, slot: str, stop: Stop) -> Faculty:
        with self._lock:
            self.start()
            slot = slot if slot in self._held else VOICE
            worker = self._held[slot].worker
            if worker and not worker.is_alive and not self._closed:
                self._renew(slot)
                self._advance()
            faculty = self._held[slot]
        faculty.wait(stop)
        return faculty

    def _renew(self, slot: str) -> None:
        old = self._held[slot]
        old.close()
        old.memory_bytes = 0
        self._held[slot] = self._plan(old.kind, "", old.name)

    def _plan(self, kind: str, url: str, name: str) -> Faculty:
        if url:
            return Faculty(kind, f"{name or 'the default'} at {urlsplit(url).netloc}", READY)
        if name == NONE:
            return Faculty(kind, name, OFF)
        faculty = local_faculty(kind, name or DEFAULTS[kind], self._home, self._taken_bytes())
        if faculty.state == CONSENT and self._agreed:
            faculty.state = WAITING
        return faculty

    def _taken_bytes(self, but: Faculty | None = None) -> int:
        return sum(each.memory_bytes for each in self._held.values() if each is not but)

    def _advance(self) -> None:
        if not self._started or self._closed:
            return
        self._begun.intersection_update(self._held.values())
        for faculty in self._held.values():
            to_size = faculty.state == CONSENT and faculty.awaits_size
            if (to_size or faculty.state in (WAITING, LOADING)) and faculty not in self._begun:
                self._begun.add(faculty)
                job = faculty.find_size if to_size else faculty.load
                arguments = (self._taken_bytes(faculty), self._on_change)
                threading.Thread(
                    target=job, args=arguments, name="mochiface models", daemon=True
                ).start()
