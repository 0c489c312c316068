"""A model on this machine: its download, its worker process, and starting that again."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from typing import TYPE_CHECKING, Any, Self

from pydantic import SecretStr

from mochiface.async_loop import OneAtATime, reason_for, spawn
from mochiface.core.model.errors import MochifaceError
from mochiface.models import engines, store
from mochiface.models.catalog import KINDS, Model
from mochiface.models.protocols import Message, Tool, ToolCall
from mochiface.models.settings import LlmSettings
from mochiface.models.slots import CONSENT, DOWNLOADING, FAILED, LOADING, READY, WAITING, ModelSlot
from mochiface.packs.wordings import phrase
from mochiface.worker import WorkerProcess

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from mochiface.models.openai_chat import OpenAiChat

# A worker that takes longer than this over a job has frozen. A Raspberry Pi 3 stays within them.
JOB_SECONDS = {"load": 600, "address": 10, "synthesise": 25}
_OTHER_JOB_SECONDS = 60
FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS = 2.0, 120.0
# A slow machine can take this long over a long prompt before the first word.
_FIRST_WORD_SECONDS = 120


class LocalSlot(ModelSlot):
    """It is its own model, for whichever protocol its kind has. Making it reads only the disk.

    `taken_bytes` gives the memory that all the models need, this one included.
    """

    is_local = is_embedded = True
    takes_tools = False

    def __init__(self, source: Model, taken_bytes: Callable[[], int]) -> None:
        super().__init__(source.kind, source.name, LOADING)
        self.worker: WorkerProcess | None = None
        self._source, self._taken_bytes = source, taken_bytes
        self._task: asyncio.Task[None] | None = None
        self._changed, self._stop = asyncio.Event(), threading.Event()
        self._jobs = OneAtATime()
        self._chat: OpenAiChat | None = None
        self._has_worked = self._is_closed = False
        self._look_at_disk()

    def start(self) -> None:
        if self._is_closed or (self._task and not self._task.done()):
            return
        if self.state == READY and self.worker and not self.worker.is_alive:
            self._become(LOADING)
        if self.state in (WAITING, LOADING):
            self._task = spawn(self._load())
        elif self.awaits_size:
            self._task = spawn(self._find_size())

    def agree(self) -> None:
        if self.state == CONSENT:
            self.state, self.awaits_size, self._stop = WAITING, False, threading.Event()
        elif self.state == FAILED:
            self._look_at_disk()
        else:
            return
        if self._task:
            self._task.cancel()
        self._task = None

    def stop_download(self) -> None:
        if self.state in (WAITING, DOWNLOADING) and not self._source.path:
            self._stop.set()
            if self._task:
                self._task.cancel()
            store.take_back_consent(self._source)
            self._become(CONSENT)

    def close(self) -> None:
        self._is_closed = True
        self._stop.set()
        self.watchers.clear()
        self._become(FAILED, "That model has been put away.")
        if self._task:
            self._task.cancel()
        if self.worker:
            self.worker.close()

    async def model(self) -> Self:
        self.start()
        while self.state == LOADING:
            await self._changed.wait()
        if self.state != READY:
            raise MochifaceError(self.excuse())
        return self

    async def transcribe(self, samples: bytes, language: str) -> str:
        return str(await self.call("transcribe", samples, language))

    async def synthesise(self, text: str) -> bytes:
        return bytes(await self.call("synthesise", text))

    async def embed(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        rows: NDArray[np.float32] = await self.call("embed", list(texts))
        return rows

    async def reply(
        self, messages: Sequence[Message], tools: Sequence[Tool] = (), **options: object
    ) -> AsyncGenerator[str | ToolCall, None]:
        # Asking each time also shows whether the worker has frozen.
        url, key = await self.call("address")
        self._chat = self._chat or await asyncio.to_thread(_chat_at, url, key)
        async with aclosing(self._chat.reply(messages, tools, **options)) as pieces:
            async for piece in pieces:
                yield piece

    async def call(self, method: str, *arguments: object) -> Any:
        """Calls a method of the engine, after the calls before it."""

        async def job() -> Any:
            await self.model()
            seconds = JOB_SECONDS.get(method, _OTHER_JOB_SECONDS)
            try:
                return await self._in_worker(seconds, engines.call, method, *arguments)
            finally:
                self.start()

        return await self._jobs.run(job)

    async def _in_worker(self, seconds: float, job: Callable[..., Any], *arguments: object) -> Any:
        worker = self.worker
        assert worker
        try:
            async with asyncio.timeout(seconds):
                return await asyncio.to_thread(worker.run, job, *arguments)
        except TimeoutError:
            worker.close()
            problem = f"It froze for {seconds:g} s, and was stopped."
        except (MochifaceError, OSError) as error:
            problem = str(error)
        raise MochifaceError(f"{phrase('failure.model')} {self.name}: {problem}")

    def _look_at_disk(self) -> None:
        source, self.state, self.problem = self._source, LOADING, ""
        try:
            self._check_memory()
            if not store.ready_file(source):
                self.state = CONSENT if store.needs_consent(source) else WAITING
                self.total_bytes = source.download_bytes
                self.awaits_size = self.state == CONSENT and not source.download_bytes
        except (MochifaceError, OSError) as error:
            self._fail(str(error))

    def _check_memory(self, download_bytes: int | None = None) -> None:
        self.memory_bytes = store.check_memory(self._source, self._others_bytes(), download_bytes)

    def _others_bytes(self) -> int:
        return self._taken_bytes() - self.memory_bytes

    async def _find_size(self) -> None:
        """Asks the hub, so that the question names a size, and is not put if a yes is no use."""
        try:
            self.total_bytes = await asyncio.to_thread(store.download_size, self._source)
            self.awaits_size = False
            self._check_memory(self.total_bytes)
            self._become(CONSENT)
        except Exception as error:
            self._fail(reason_for(error))

    async def _load(self) -> None:
        """It keeps trying while only the network is at fault, or if the model has worked before."""
        kind, seconds = KINDS[self.kind], FIRST_RETRY_SECONDS
        loop = asyncio.get_running_loop()

        def progress(state: str, done_bytes: int, total_bytes: int) -> None:
            loop.call_soon_threadsafe(self._progress, state, done_bytes, total_bytes)

        while True:
            try:
                file = await asyncio.to_thread(
                    store.prepare, self._source, self._others_bytes(), progress, self._stop
                )
                self._check_memory()
                self._become(LOADING)
                self._chat, self.worker = None, engines.start_worker(kind.nice)
                threads = engines.thread_count(kind.spare_cores)
                await self._in_worker(JOB_SECONDS["load"], engines.load, kind.engine, file, threads)
            except store.InterruptedDownloadError as error:
                self._become(DOWNLOADING, f"{phrase('failure.download')} {error} Trying again.")
            except Exception as error:
                self._fail(reason_for(error))
                if not self._has_worked:
                    return None
            else:
                self._has_worked = True
                return self._become(READY)
            await asyncio.sleep(seconds)
            seconds = min(2 * seconds, _LAST_RETRY_SECONDS)

    def _progress(self, state: str, done_bytes: int, total_bytes: int) -> None:
        if self._stop.is_set():
            return
        before, step = self.done_bytes, max(total_bytes // 200, 1)
        if total_bytes:
            self.done_bytes, self.total_bytes = done_bytes, total_bytes
        if (state, "") != (self.state, self.problem) or before // step != done_bytes // step:
            self._become(state)

    def _fail(self, problem: str) -> None:
        self.memory_bytes, self.awaits_size = 0, False
        if self.worker:
            self.worker.close()
        self._become(FAILED, problem)

    def _become(self, state: str, problem: str = "") -> None:
        self.state, self.problem = state, problem
        self._changed.set()
        self._changed.clear()
        for watcher in self.watchers:
            watcher()


def _chat_at(url: str, key: str) -> "OpenAiChat":
    from mochiface.models.openai_chat import OpenAiChat

    return OpenAiChat(LlmSettings(url=url, key=SecretStr(key), timeout_seconds=_FIRST_WORD_SECONDS))
