"""Runs a program's callbacks one at a time, so that a slow one never holds up the face."""

import asyncio
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from mochiface.callbacks import Callbacks
from mochiface.runtime.runtime import Runtime
from mochiface.runtime.warnings import log

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect

_MOST_CALLS_WAITING = 1000
# How long the brain waits for a program's `ask` callback to take the question over.
PROGRAM_FIRST_SECONDS = 2


class CallbackThread:
    """`on_exit` is called if a callback asks to end the program."""

    def __init__(self, runtime: Runtime, callbacks: Callbacks, on_exit: Callable[[], None]) -> None:
        self._runtime, self._callbacks, self._on_exit = runtime, callbacks, on_exit
        self._calls: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._is_closed = False
        runtime.loop.subscribe(self._on_effect)
        threading.Thread(target=self._run, name="mochiface callbacks", daemon=True).start()

    async def let_program_answer(self) -> bool:
        """Waits a moment for the callbacks so far, if any is for `ask`, and says whether one is."""
        if "ask" not in self._callbacks:
            return False
        done = asyncio.Event()
        self._calls.put(partial(self._runtime.tasks.soon, done.set))
        with suppress(TimeoutError):
            await asyncio.wait_for(done.wait(), PROGRAM_FIRST_SECONDS)
        return True

    def close(self) -> None:
        self._is_closed = True
        self._calls.put(None)

    def _on_effect(self, effect: "Effect") -> None:
        for call in self._callbacks.calls(effect):
            if self._calls.qsize() < _MOST_CALLS_WAITING:
                self._calls.put(call)
            else:
                problem = "A callback is stuck. Later ones are lost."
                self._runtime.warnings.warn("callbacks", problem)

    def _run(self) -> None:
        while (call := self._calls.get()) and not self._is_closed:
            try:
                call()
            except SystemExit:
                log.warning("A callback asked to exit, so the robot is closing.")
                self._on_exit()
            except BaseException:  # such as asyncio's CancelledError
                log.exception("A callback failed.")
            self._runtime.warnings.clear("callbacks")
