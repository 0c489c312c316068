"""Turns the device on and off as the settings say. While it is off, nothing more is imported."""

import asyncio
from concurrent.futures import wait
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from mochiface.async_loop import reason_for
from mochiface.bridges.home_assistant.identity import Identity, ensure_identity, files_of
from mochiface.core.model.errors import MochifaceError
from mochiface.packs.wordings import phrase
from mochiface.voice.audio_stream import AudioStream
from mochiface.voice.conversation import Conversation
from mochiface.voice.turn import Turn

if TYPE_CHECKING:
    from mochiface.bridges.home_assistant.device import Device

RETRY_SECONDS = 5.0
_CLOSE_SECONDS = 3
_WARNING = "home assistant"


class HomeAssistantLink:
    """One robot's link. `host` is the address that it listens on. Any thread may use it."""

    def __init__(self, conversation: Conversation, host: str) -> None:
        self.device: Device | None = None
        self._conversation, self._runtime, self._host = conversation, conversation.runtime, host
        self._serving: asyncio.Task[None] | None = None
        self._served: tuple[Identity, int] | None = None
        self._updating = asyncio.Lock()
        self._problem = ""
        self._is_closed = self._is_watching = False

    def start(self) -> None:
        self._runtime.settings_store.subscribe(lambda *_: self.refresh())
        self.refresh()

    def refresh(self) -> None:
        """Soon takes up the settings and the key, if they have changed."""
        settings = self._runtime.settings.home_assistant
        if settings.is_answering or self._conversation.hear == self._hear:
            self._conversation.hear = self._hear if settings.is_answering else None
        if settings.enabled or self._is_watching:
            with suppress(MochifaceError):
                self._runtime.tasks.submit(self._update())

    def status(self) -> dict[str, Any]:
        """All that a page needs to show. It holds no key."""
        device, settings = self.device, self._runtime.settings.home_assistant
        return {
            "enabled": settings.enabled,
            "host": self._host,
            "port": device and device.port,
            "name": self._served and self._served[0].name,
            "connected": bool(device and device.is_connected),
            "problem": self._problem or None,
        }

    def close(self) -> None:
        self._is_closed = True
        if self._is_watching or self._updating.locked():
            wait([self._runtime.tasks.submit(self._update())], _CLOSE_SECONDS)
        if self.device:
            self.device.satellite.timers.close()

    async def _hear(self, frames: AudioStream, turn: Turn) -> None:
        if not self.device:
            raise MochifaceError(phrase("home_assistant.not_connected"))
        await self.device.satellite.hear(frames, turn)

    async def _update(self) -> None:
        async with self._updating:
            runtime, wanted, problem = self._runtime, None, ""
            settings = runtime.settings.home_assistant
            is_on = settings.enabled and not self._is_closed
            try:
                if is_on:
                    wanted = await asyncio.to_thread(self._prepare), settings.port
            except Exception as error:
                problem = reason_for(error)
            if wanted and wanted == self._served:
                return
            if self._serving:
                self._serving.cancel()
                await asyncio.wait([self._serving])
            if self.device and not is_on:
                self.device.close()
            self._served = wanted = None if self._is_closed else wanted
            self._serving = asyncio.create_task(self._serve(*wanted)) if wanted else None
            self._warn(problem)

    def _prepare(self) -> Identity:
        """The slow part of turning on, away from the loop."""
        from mochiface.bridges.home_assistant.device import Device

        runtime = self._runtime
        if not self._is_watching:
            self._is_watching = True
            for path in files_of(runtime.home):
                runtime.watcher.watch(path, self.refresh)
        self.device = self.device or Device(self._conversation)
        return ensure_identity(runtime.home)

    async def _serve(self, identity: Identity, port: int) -> None:
        assert self.device
        while True:
            try:
                await self.device.serve(identity, self._host, port, lambda: self._warn(""))
            except Exception as error:
                self._warn(reason_for(error))
            await asyncio.sleep(RETRY_SECONDS)

    def _warn(self, problem: str) -> None:
        self._problem = problem
        self._runtime.warnings.warn(_WARNING, *filter(None, [problem]))
