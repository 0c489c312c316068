"""What a program holds: a running character, its bodies and its server."""

import atexit
import queue
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from mochiface.bodies.body import Body
from mochiface.controls import Controls
from mochiface.core.model.effects import Outcome
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import Event
from mochiface.core.model.frames import Frame
from mochiface.packs.home import home_folder
from mochiface.runtime.catalog import BROWSER, make_body
from mochiface.runtime.runtime import Runtime
from mochiface.runtime.settings import Settings
from mochiface.runtime.warnings import log

if TYPE_CHECKING:
    from mochiface.brain.brain import Brain
    from mochiface.core.model.effects import Effect

Bodies = str | Body | Sequence[str | Body]

_MOST_CALLS_WAITING = 1000
_HEAD_START_SECONDS = 1  # The page gets its first frame before the models take the processor.


class Robot(Controls):
    """A living character. Every method is safe to call from any thread.

    `body` is a name, a body object or a list of them. The page is served for the `browser` body
    or with `serve=True`, at `url`. With no `port` it takes 6624, or any other if that is busy.
    With `https` it serves a certificate of its own making.
    `record` writes a script of the run, and `remember` saves changes of mode and settings.

    With `brain` it listens, thinks and speaks. It fetches models only after a yes: `download`
    gives one in advance, and otherwise the page asks.
    """

    def __init__(
        self,
        mode: str | None = None,
        body: Bodies = BROWSER,
        seed: int | None = None,
        *,
        brain: bool = False,
        download: bool = False,
        serve: bool | None = None,
        host: str = "127.0.0.1",
        port: int | None = None,
        https: bool = False,
        open_page: bool = True,
        record: str | Path | None = None,
        remember: bool = False,
    ) -> None:
        runtime = self._runtime = Runtime(home_folder(), mode, seed)
        super().__init__(runtime.loop.engine, runtime.loop.post)
        self.url: str | None = None
        self._calls: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._closed = threading.Event()
        self._close_lock = threading.RLock()
        wanted = list(body) if isinstance(body, list | tuple) else [body]
        bodies = [
            named_body(each, runtime.settings, runtime.home) for each in wanted if each != BROWSER
        ]

        with ExitStack() as closers:
            closers.callback(self._closed.set)
            closers.callback(self._calls.put, None)
            closers.callback(runtime.close)
            if brain:
                runtime.add_brain(download)
            server = None
            if serve or (serve is None and BROWSER in wanted):
                from mochiface.server.hosting import Server

                server = Server(runtime, host, port, https)
                closers.callback(server.close)
                # Whoever is waiting for an answer is told, before the server hangs up.
                closers.callback(runtime.questions.close)
                self.url, runtime.reachable = server.link, True
            if record is not None:
                runtime.record(Path(record))
            runtime.settings_store.remembers = remember
            runtime.loop.subscribe(self._queue_calls)
            runtime.start(bodies)
            threading.Thread(
                target=self._make_calls, name="mochiface callbacks", daemon=True
            ).start()
            if server:
                server.start(open_page=open_page and BROWSER in wanted)
            if runtime.brain:
                runtime.brain.start(_HEAD_START_SECONDS if server else 0)
            self._closers = closers.pop_all()
        atexit.register(self.close)

    @property
    def brain(self) -> "Brain | None":
        """With `brain=True`: its `status()`, `agree()`, `listen(on)` and `answer(text)`."""
        return self._runtime.brain

    def wait(self, seconds: float | None = None) -> None:
        """Lets the robot run until it is closed, or for `seconds`."""
        if seconds is not None:
            self._closed.wait(seconds)
            return
        # Waking now and then lets Ctrl-C through on Windows.
        while not self._closed.wait(1):
            pass

    def close(self) -> None:
        with self._close_lock:
            self._closers.close()
        atexit.unregister(self.close)

    def _deliver(self, event: Event) -> Outcome:
        return self._runtime.loop.send(event).result()

    def _frame(self) -> Frame:
        return self._runtime.loop.frame()

    def _wait_until(self, ready: Callable[[], bool]) -> None:
        self._runtime.loop.wait_until(ready)

    def _queue_calls(self, effect: "Effect") -> None:
        for call in self._callbacks.calls(effect):
            if self._calls.qsize() < _MOST_CALLS_WAITING:
                self._calls.put(call)
            else:
                self._runtime.warnings.warn(
                    "callbacks", "A callback is stuck. Later ones are lost."
                )

    def _make_calls(self) -> None:
        while (call := self._calls.get()) and not self._closed.is_set():
            try:
                call()
            except SystemExit:
                log.warning("A callback asked to exit, so the robot is closing.")
                self.close()
            except BaseException:  # such as asyncio's CancelledError
                log.exception("A callback failed.")
            self._runtime.warnings.clear("callbacks")


def named_body(body: object, settings: Settings, home: Path) -> tuple[str, Body]:
    if isinstance(body, str):
        return body, make_body(body, settings, home)
    if not isinstance(body, Body):
        raise MochifaceError(
            f"A {type(body).__name__} is not a body. Give a name, an object with open(post) and "
            "close(), or a luma device wrapped in mochiface.bodies.Oled or Lcd."
        )
    return type(body).__name__, body
