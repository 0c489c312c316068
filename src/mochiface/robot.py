"""What a program holds: a running character, its bodies and its server."""

import atexit
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, overload

from mochiface.bodies.body import Body
from mochiface.bridges.home_assistant.link import HomeAssistantLink
from mochiface.callback_thread import CallbackThread
from mochiface.callbacks import Callbacks
from mochiface.controls import Controls
from mochiface.core.model.errors import MochifaceError
from mochiface.packs.home import home_folder
from mochiface.runtime.catalog import BROWSER, make_body
from mochiface.runtime.runtime import Runtime
from mochiface.runtime.settings import Settings
from mochiface.shared import Shared
from mochiface.voice.conversation import Conversation

if TYPE_CHECKING:
    from mochiface.voice.brain import Brain

Bodies = str | Body | Sequence[str | Body]
F = TypeVar("F", bound=Callable[..., Any])

_HEAD_START_SECONDS = 1  # The page gets its first frame before the models take the processor.


class Robot(Controls):
    """A living character. Every method is safe to call from any thread.

    `body` is a name, a body object or a list of them. The page is served for the `browser` body
    or with `serve=True`, at `url`. With no `port` it takes 6624, or any other if that is busy.
    With `https` it serves a certificate of its own making.
    `home` is the folder of its settings and modes, if not the usual one.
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
        home: str | Path | None = None,
        _shared: Shared | None = None,
    ) -> None:
        self.url: str | None = None
        self._closed = threading.Event()
        self._close_lock = threading.RLock()
        self._closers = ExitStack()
        folder = home_folder(home)
        wanted = list(body) if isinstance(body, list | tuple) else [body]

        with ExitStack() as closers:
            closers.callback(self._closed.set)
            shared = _shared or closers.enter_context(closing(Shared()))
            runtime = self._runtime = Runtime(folder, mode, seed, shared.tasks)
            closers.callback(runtime.close)
            super().__init__(runtime.loop, Callbacks(runtime.loop.post))
            bodies = [named_body(b, runtime.settings, folder) for b in wanted if b != BROWSER]
            calls = CallbackThread(runtime, self._callbacks, on_exit=self.close)
            closers.callback(calls.close)
            own_brain = shared.make_brain(runtime, download) if brain else None
            if own_brain:
                closers.callback(own_brain.close)
            conversation = Conversation(runtime, own_brain, calls.let_program_answer)
            self._conversation, server = conversation, None
            home_assistant = self._home_assistant = HomeAssistantLink(conversation, host)
            if serve or (serve is None and BROWSER in wanted):
                from mochiface.server.hosting import Server

                server = Server(conversation, home_assistant, host, port, https)
                closers.callback(server.close)
                self.url, runtime.bodies.is_reachable = server.link, True
            # Whoever is waiting for an answer is told, before the server hangs up.
            closers.callback(conversation.close)
            if record is not None:
                runtime.record(Path(record))
            runtime.settings_store.remembers = remember
            runtime.start(bodies)
            closers.enter_context(closing(home_assistant)).start()
            if server:
                server.start(open_page=open_page and BROWSER in wanted)
            if own_brain:
                from mochiface.bridges.mcp.tool_servers import ToolServers

                tool_servers = ToolServers(runtime, own_brain.skills.sources)
                closers.enter_context(closing(tool_servers)).start()
                own_brain.start(_HEAD_START_SECONDS if server else 0)
            self._closers = closers.pop_all()
        atexit.register(self.close)

    @property
    def brain(self) -> "Brain | None":
        """With `brain=True`: `status`, `agree`, `listen`, `understand` and `answer`."""
        return self._conversation.brain

    @property
    def is_closed(self) -> bool:
        return self._closed.is_set()

    def attach(self, body: str | Body) -> None:
        """Adds a body, by name or as an object, while the robot runs."""
        runtime = self._runtime
        if body == BROWSER:
            raise MochifaceError("The page cannot be attached later. Start with serve=True.")
        runtime.bodies.attach(named_body(body, runtime.settings, runtime.home))

    def detach(self, body: str | Body) -> None:
        """Closes a body and lets go of it. Give what it was attached as."""
        self._runtime.bodies.detach(body)

    @overload
    def skill(self, function: F, /) -> F: ...

    @overload
    def skill(self, /, *, examples: Sequence[str] = ()) -> Callable[[F], F]: ...

    def skill(self, function: Any = None, /, *, examples: Sequence[str] = ()) -> Any:
        """Makes a typed function a skill. What it returns is said aloud.

        With `examples` of how to ask for it, it needs no language model. A capable one gets it as a
        tool, with the docstring as its description.
        """
        if (brain := self.brain) is None:
            raise MochifaceError("Skills need the brain. Start with Robot(brain=True).")

        def add(function: F) -> F:
            brain.skills.add(function, examples)
            return function

        return add if function is None else add(function)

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
            self._runtime.loop.without_lock(self._closers.close)
        atexit.unregister(self.close)


def named_body(body: object, settings: Settings, home: Path) -> tuple[str, Body]:
    if isinstance(body, str):
        return body, make_body(body, settings, home)
    if not isinstance(body, Body):
        raise MochifaceError(
            f"A {type(body).__name__} is not a body. Give a name, an object with open(post) and "
            "close(), or a luma device wrapped in mochiface.bodies.Oled or Lcd."
        )
    return type(body).__name__, body
