"""The models on this machine, which any number of robots borrow."""

import asyncio
from collections.abc import Callable, Coroutine
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mochiface.async_loop import OneAtATime
from mochiface.core.model.errors import MochifaceError
from mochiface.models.catalog import KINDS, Model, find_model, trouble_with
from mochiface.models.local import LocalSlot
from mochiface.models.slots import FAILED, UNAVAILABLE, ModelSlot
from mochiface.problems import Problem


def is_installed(kind: str) -> bool:
    """Whether this machine has the libraries to run a model of that kind."""
    return all(find_spec(each) for each in (*KINDS[kind].libraries, "psutil", "filelock"))


class ModelPool:
    """A model is loaded once, and put away when the last robot gives it back.

    Its methods are for the asyncio loop. `styling` is where all the robots' voices are reshaped.
    """

    def __init__(self) -> None:
        self.styling = OneAtATime()
        self._slots: dict[Model, LocalSlot] = {}
        self._users: set[object] = set()
        self._is_free = asyncio.Event()
        self._is_free.set()
        self._spare_jobs: set[asyncio.Task[None]] = set()

    def borrow(self, kind: str, name: str, home: Path, on_change: Callable[[], None]) -> ModelSlot:
        """Reads only the disk. A path may be relative to `home`."""
        if not is_installed(kind):
            way_out = f", or set url under [{kind}] in settings.toml" if KINDS[kind].server else ""
            problem = f"{trouble_with(kind, 'model.none')} Install the voice extra{way_out}."
            return ModelSlot(kind, name, UNAVAILABLE, Problem(problem, "needs_extra", kind=kind))
        try:
            source = find_model(kind, name, home)
        except MochifaceError as error:
            return ModelSlot(kind, name, FAILED, str(error))
        if source not in self._slots:
            self._slots[source] = LocalSlot(source, self.taken_bytes)
        self._slots[source].watchers.append(on_change)
        return self._slots[source]

    def give_back(self, slot: ModelSlot, on_change: Callable[[], None]) -> None:
        if on_change in slot.watchers:
            slot.watchers.remove(on_change)
        if not slot.watchers:
            slot.close()
            self._slots = {source: each for source, each in self._slots.items() if each is not slot}

    def taken_bytes(self) -> int:
        return sum(slot.memory_bytes for slot in self._slots.values())

    def set_in_use(self, user: object, is_in_use: bool) -> None:
        """Says whether someone is waiting for an answer from `user`, which may be any object."""
        (self._users.add if is_in_use else self._users.discard)(user)
        (self._is_free.clear if self._users else self._is_free.set)()
        for job in self._spare_jobs if self._users else ():
            job.cancel()

    async def in_spare_time(self, job: Callable[[], Coroutine[Any, Any, None]]) -> bool:
        """Runs a job while no robot is in use. False if it had to give way before its end."""
        while self._users:
            await self._is_free.wait()
        task = asyncio.create_task(job())
        self._spare_jobs.add(task)
        try:
            await asyncio.wait([task])
        finally:
            self._spare_jobs.discard(task)
            task.cancel()
        return not task.cancelled() and task.result() is None
