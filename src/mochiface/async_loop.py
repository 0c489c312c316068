"""The asyncio loop that conversations, models and servers share, on a thread of its own."""

import asyncio
import atexit
import logging
import threading
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

from mochiface.core.model.errors import MochifaceError

P = ParamSpec("P")
T = TypeVar("T")

log = logging.getLogger("mochiface")

CLOSED = "The robot has been closed."
_CLOSE_SECONDS = 2
_EXIT_SECONDS = 3
_CALL_THREAD = "mochiface call"
# asyncio holds its tasks only weakly.
_running: set[asyncio.Task[Any]] = set()


class AsyncLoop:
    """Any thread may use it. Blocking work goes through `asyncio.to_thread`."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(_DaemonThreads())
        self._thread = threading.Thread(target=self._run, name="mochiface async", daemon=True)
        self._is_closed = False
        # What is submitted after the loop has been told to stop would be waited for for ever.
        self._lock = threading.RLock()
        self._thread.start()

    def soon(self, function: Callable[..., object], *arguments: object) -> None:
        """Has a function called on the loop, in order. After `close` it does nothing."""
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(function, *arguments)

    def submit(self, coroutine: Coroutine[Any, Any, T]) -> Future[T]:
        with self._lock:
            if self._is_closed:
                coroutine.close()
                raise MochifaceError(CLOSED)
            return asyncio.run_coroutine_threadsafe(coroutine, self._loop)

    def run(self, coroutine: Coroutine[Any, Any, T]) -> T:
        """Waits for a coroutine's result, on any thread but the loop's own."""
        try:
            return self.submit(coroutine).result()
        except CancelledError:
            raise MochifaceError(CLOSED) from None

    def call(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Calls a quick function on the loop, and waits for its result."""

        async def call() -> T:
            return function(*args, **kwargs)

        if threading.current_thread() is self._thread:
            return function(*args, **kwargs)
        return self.run(call())

    def close(self) -> None:
        """Cancels every task."""
        with self._lock:
            self._is_closed = True
        self.soon(self._loop.stop)
        self._thread.join(_CLOSE_SECONDS + 1)

    def _run(self) -> None:
        loop = self._loop
        loop.run_forever()
        for task in (tasks := asyncio.all_tasks(loop)):
            task.cancel()
        if tasks:
            loop.run_until_complete(asyncio.wait(tasks, timeout=_CLOSE_SECONDS))
        loop.run_until_complete(loop.shutdown_asyncgens())
        loop.close()


class _DaemonThreads(ThreadPoolExecutor):
    """A new thread for each call, so that one which hangs holds up no other call."""

    def submit(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        result: Future[T] = Future()
        result.set_running_or_notify_cancel()

        def work() -> None:
            try:
                result.set_result(function(*args, **kwargs))
            except (SystemExit, StopIteration) as error:
                # asyncio cannot pass these on.
                result.set_exception(RuntimeError(f"It raised {type(error).__name__}"))
            except BaseException as error:
                result.set_exception(error)

        threading.Thread(target=work, name=_CALL_THREAD, daemon=True).start()
        return result


@atexit.register
def _let_calls_finish() -> None:
    """Libraries such as OpenSSL free their memory at exit, which crashes a call still inside them.

    This runs after the robots have been closed. A call that hangs is left behind.
    """
    deadline = time.monotonic() + _EXIT_SECONDS
    for thread in threading.enumerate():
        if thread.name == _CALL_THREAD and thread.is_alive():
            thread.join(max(0, deadline - time.monotonic()))


def spawn(coroutine: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    """Starts a task that runs on whether or not anything holds it."""
    task = asyncio.create_task(coroutine)
    _running.add(task)
    task.add_done_callback(_running.discard)
    return task


class OneAtATime:
    """Runs jobs in order. One that has begun runs to its end, even if its caller is cancelled.

    A thread cannot be cancelled, so this is how a device or a process is kept to one job.
    """

    def __init__(self) -> None:
        self._lock, self._unhurried = asyncio.Lock(), asyncio.Lock()

    async def run_unhurried(self, job: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """As `run`, but no ordinary job has to wait for more than one of these."""
        async with self._unhurried:
            return await self.run(job)

    async def run(self, job: Callable[[], Coroutine[Any, Any, T]]) -> T:
        await self._lock.acquire()
        task = spawn(job())
        task.add_done_callback(self._release)
        await asyncio.wait([task])
        return task.result()

    def _release(self, task: asyncio.Task[Any]) -> None:
        self._lock.release()
        if not task.cancelled():
            task.exception()  # If its caller has gone, nobody needs to hear of a failure.


def reason_for(error: Exception) -> str:
    """Words for a failure. One that nobody foresaw is logged, and shown only by its type."""
    if isinstance(error, MochifaceError):
        return str(error)
    log.error("A part of the brain failed.", exc_info=error)
    return f"Something went wrong in my head. It was a {type(error).__name__}."
