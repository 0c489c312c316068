"""Moves heads in step with a hand-driven clock."""

from typing import TYPE_CHECKING

from mochiface.bodies.body import Head
from mochiface.core.model.frames import Frame
from mochiface.runtime.manual_loop import ManualLoop

from .aim import Aim
from .smoothing import Smoother

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect


class SimulatedHeads:
    """Call `step` for each frame. A head that is added starts at the centre, and ends there."""

    def __init__(self, loop: ManualLoop) -> None:
        self._loop, self._aim = loop, Aim(loop.engine)
        self._heads: list[tuple[Head, Smoother]] = []
        self._shown: Frame | None = None

    def add(self, head: Head) -> None:
        self._heads.append((head, smoother := Smoother()))
        head.move(*smoother.position)

    def remove(self, body: object) -> None:
        for head, smoother in self._heads:
            for position in smoother.way_home() if head is body else ():
                head.move(*position)
        self._heads = [each for each in self._heads if each[0] is not body]

    def on_effect(self, effect: "Effect") -> None:
        self._aim.on_effect(effect, self._loop.now_ms)

    def step(self) -> None:
        if (frame := self._loop.frame()) is not self._shown:
            self._shown = frame
            self._aim.on_frame(frame, self._loop.now_ms)
        target = self._aim.target(self._loop.now_ms)
        for head, smoother in self._heads:
            if smoother.step(target):
                head.move(*smoother.position)
