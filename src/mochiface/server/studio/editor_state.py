"""What the editors' routes share, and the messages that keep open pages up to date."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

from fastapi import Depends, Request

from mochiface.core.model.effects import Outcome
from mochiface.runtime.runtime import Runtime
from mochiface.server.live import LiveClients
from mochiface.server.studio.preview_renderer import PreviewRenderer
from mochiface.server.studio.transfers import Transfers
from mochiface.server.studio.unsaved_looks import UnsavedLooks

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect


class EditorState:
    """One robot's unsaved looks, previews and uploads, for every page that edits it.

    `revision` changes whenever the files do, and `run` whenever the robot starts.
    """

    def __init__(self, runtime: Runtime, clients: LiveClients) -> None:
        self.runtime, self.home, self._clients = runtime, runtime.home, clients
        self.run = self.revision = secrets.token_hex(4)
        self.unsaved = UnsavedLooks(runtime)
        self.previews = PreviewRenderer(self.unsaved)
        self.transfers = Transfers()
        runtime.watcher.on_files.append(self._files_changed)
        runtime.settings_store.subscribe(lambda *_: self.announce("settings"))
        runtime.loop.subscribe(self._on_effect)
        runtime.on_close(self.previews.close)
        runtime.on_close(self.transfers.close)

    def announce(self, what: str) -> None:
        """Tells open pages to fetch "library", "looks" or "settings" again."""
        self._clients.tell({"type": "changed", "what": what})

    @contextmanager
    def changing(self) -> Iterator[None]:
        """One change to the home folder at a time. The robot is up to date before and after."""
        with self.runtime.watcher.lock:
            self.runtime.watcher.check()
            try:
                yield
            finally:
                self.runtime.watcher.check()

    def _files_changed(self) -> None:
        self.revision = secrets.token_hex(4)
        self.announce("library")

    def _on_effect(self, effect: "Effect") -> None:
        if isinstance(effect, Outcome) and effect.event.name == "settings":
            self.announce("settings")


async def _editor(request: Request) -> EditorState:
    editor: EditorState = request.app.state.editor
    return editor


TheEditor = Annotated[EditorState, Depends(_editor)]
