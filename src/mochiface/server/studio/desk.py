"""What the editors' routes share, and the news that keeps open pages in step."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

from fastapi import Depends, Request

from mochiface.core.model.effects import Outcome
from mochiface.runtime.stage import Stage
from mochiface.server.live import Audience
from mochiface.server.studio.easel import Easel
from mochiface.server.studio.fitting import Fitting
from mochiface.server.studio.scratch import Scratch

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect


class Desk:
    """`revision` changes whenever the files do, and `run` whenever the robot starts."""

    def __init__(self, stage: Stage, audience: Audience) -> None:
        self.stage, self.home, self._audience = stage, stage.home, audience
        self.run = self.revision = secrets.token_hex(4)
        self.fitting = Fitting(stage)
        self.easel = Easel()
        self.scratch = Scratch()
        stage.keeper.on_files.append(self._files_changed)
        stage.keeper.on_settings.append(lambda *_: self.announce("settings"))
        stage.loop.listen(self._hear)
        stage.on_close(self.easel.close)
        stage.on_close(self.scratch.close)

    def announce(self, what: str) -> None:
        self._audience.tell({"type": "changed", "what": what})

    @contextmanager
    def changing(self) -> Iterator[None]:
        """One change to the home folder at a time. The robot is up to date before and after."""
        with self.stage.keeper.lock:
            self.stage.keeper.check()
            try:
                yield
            finally:
                self.stage.keeper.check()

    def _files_changed(self) -> None:
        self.revision = secrets.token_hex(4)
        self.announce("library")

    def _hear(self, effect: "Effect") -> None:
        if isinstance(effect, Outcome) and effect.event.name == "settings":
            self.announce("settings")


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


TheDesk = Annotated[Desk, Depends(_desk)]
