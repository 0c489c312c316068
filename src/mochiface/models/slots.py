"""A slot holds one model, and knows how far that is from being usable."""

import asyncio
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from mochiface.core.model.errors import MochifaceError
from mochiface.models.catalog import HEARING, LLM, VOICE, size_text, trouble_with
from mochiface.models.settings import ServerSettings
from mochiface.problems import Problem

OFF, UNAVAILABLE, CONSENT, FAILED, READY = "off", "unavailable", "consent", "failed", "ready"
WAITING, DOWNLOADING, CONVERTING, LOADING = "waiting", "downloading", "converting", "loading"
BUSY = (WAITING, DOWNLOADING, CONVERTING, LOADING)


class ModelSlot:
    """By itself, a slot whose model cannot be had. Its methods are for the asyncio loop.

    While it `awaits_size`, the user is not yet to be asked about its download.
    """

    def __init__(self, kind: str, name: str, state: str, problem: str = "") -> None:
        self.kind, self.name, self.state, self.problem = kind, name, state, problem
        self.done_bytes = self.memory_bytes = 0
        self.total_bytes: int | None = None
        self.awaits_size = False
        self.watchers: list[Callable[[], None]] = []

    def start(self) -> None:
        """Begins whatever needs no consent."""

    def agree(self) -> None:
        """Says yes to its download, or tries again after a failure."""

    def stop_download(self) -> None:
        """Goes back to asking, if it is being downloaded."""

    def close(self) -> None:
        pass

    async def model(self) -> Any:
        """What implements its kind's protocol. It waits for loading, but not for a download."""
        raise MochifaceError(self.excuse())

    def status(self) -> dict[str, Any]:
        names = ("kind", "name", "state", "problem", "done_bytes", "total_bytes")
        return {name: getattr(self, name) for name in names}

    def excuse(self) -> str:
        if self.state == CONSENT:
            size = f" of {size_text(self.total_bytes)}" if self.total_bytes else ""
            text = (
                f"{trouble_with(self.kind, 'model.none_yet')} It needs a download{size}: "
                "agree to it in the page, or run mochiface with --yes, "
                f"or set url under [{self.kind}] in settings.toml."
            )
            return Problem(text, "needs_download", kind=self.kind)
        if self.state == OFF and not self.problem:
            opening = trouble_with(self.kind, "model.none")
            text = f"{opening} It is turned off under [{self.kind}] in settings.toml."
            return Problem(text, "turned_off", kind=self.kind)
        if self.state in BUSY and not self.problem:
            share = self.state == DOWNLOADING and self.total_bytes
            done = f" {self.done_bytes * 100 // share}% has been downloaded." if share else ""
            reason = trouble_with(self.kind, "model.not_ready")
            return Problem(reason + done, "not_ready", reason=reason, kind=self.kind)
        return self.problem


class ServerSlot(ModelSlot):
    """A model on a server, which counts as ready until it is tried."""

    def __init__(self, kind: str, settings: ServerSettings, mode_voice: str = "") -> None:
        name = f"{settings.model or 'the default'} at {urlsplit(settings.url).netloc}"
        super().__init__(kind, name, READY)
        self._settings, self._mode_voice = settings, mode_voice
        self._client: object = None

    async def model(self) -> Any:
        # Importing the libraries takes a small machine a second or more.
        self._client = self._client or await asyncio.to_thread(self._connect)
        return self._client

    def _connect(self) -> object:
        settings = self._settings
        if settings.url.startswith("tcp:"):
            from mochiface.models.wyoming import WyomingRecogniser, WyomingVoice

            if self.kind == HEARING:
                return WyomingRecogniser(settings)
            return WyomingVoice(settings, self._mode_voice)
        from mochiface.models.openai_audio import OpenAiRecogniser, OpenAiVoice
        from mochiface.models.openai_chat import OpenAiChat

        return {LLM: OpenAiChat, VOICE: OpenAiVoice, HEARING: OpenAiRecogniser}[self.kind](settings)
