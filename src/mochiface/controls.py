"""The verbs that `Robot` and `Simulation` share. Each is an event underneath."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from mochiface.callbacks import Callbacks, answering, reason_for
from mochiface.core.model.effects import Outcome
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import LISTENING, TALKING, THINKING
from mochiface.packs.events import make_event
from mochiface.runtime.loop import Stepper
from mochiface.voice.recorded_say import Audio, RecordedSay
from mochiface.voice.turn import Turn, wait_until_said, waiting_turn

if TYPE_CHECKING:
    from PIL.Image import Image

BLOCK_SECONDS = 600


class Controls(ABC):
    def __init__(self, loop: Stepper, callbacks: Callbacks) -> None:
        self._loop, self._callbacks = loop, callbacks
        self._this_thread = threading.local()

    @abstractmethod
    def close(self) -> None:
        """Stops at once, and leaves every body dark. It can be called twice."""

    def send(self, event: str, /, **fields: Any) -> Outcome:
        """Sends any event, and returns once it has been handled.

        A misspelt event or a bad value raises `MochifaceError`. An event that comes at the wrong
        moment does not: its outcome is not `accepted`, and gives the `reason`.
        """
        return self._loop.deliver(make_event(self._loop.engine.packs, event, fields))

    @property
    def state(self) -> str:
        return self._loop.snapshot().state

    @property
    def mode(self) -> str:
        return self._loop.snapshot().mode.name

    @mode.setter
    def mode(self, name: str) -> None:
        self.send("mode", name=name)

    def express(self, name: str, seconds: float | None = None) -> Outcome:
        """Shows an expression, by name or emoji, for two seconds unless told otherwise."""
        return self.send("express", name=name, seconds=seconds)

    def look_at(self, x: float, y: float, seconds: float | None = None) -> Outcome:
        """From -1, -1 at the viewer's top left to 1, 1 at the bottom right."""
        return self.send("look_at", x=x, y=y, seconds=seconds)

    def say(
        self, text: str, feeling: str | None = None, wait: bool = False, audio: Audio | None = None
    ) -> Outcome:
        """Speaks now, or when the conversation under way has ended.

        `audio` is your own speech for the text: the path of a sound file, or its bytes.
        """
        turn = getattr(self._this_thread, "turn", None)
        if wait and turn and not turn.cancelled:
            raise MochifaceError(
                "This say would wait for the end of the `with` block that it is in. Move it after "
                "the block, or give a thinking block its reply with reply.say()."
            )
        if wait and (turn := waiting_turn.get()) and turn.holds(self._loop):
            raise MochifaceError(
                "A skill cannot wait for a say, which comes after its own answer. Leave out wait, "
                "or return the words."
            )
        event = make_event(self._loop.engine.packs, "say", {"text": text, "feeling": feeling})
        outcome = self._loop.deliver(event if audio is None else RecordedSay(event, audio))
        if wait:
            wait_until_said(self._loop, outcome.event)
        return outcome

    def ask(self, text: str) -> Outcome:
        """Puts a question to the robot, as though it had been typed."""
        return self.send("ask", text=text)

    def play(self, sound: str, volume: float | None = None) -> Outcome:
        """Plays "NAME" from the mode's set, "SET/NAME" or "SET/NAME/TAKE"."""
        return self.send("play", name=sound, volume=volume)

    def show(
        self,
        text: str = "",
        id: str | None = None,
        icon: str | None = None,
        progress: float | None = None,
        status: str | None = None,
        seconds: float | None = None,
    ) -> Outcome:
        """Puts a note on the face, in place of the one with that `id`, until it is hidden.

        `progress` runs from 0 to 1. `status` is "working", "waiting", "done" or "failed".
        """
        return self.send(
            "show", text=text, id=id, icon=icon, progress=progress, status=status, seconds=seconds
        )

    def hide(self, id: str | None = None) -> Outcome:
        """Takes a note off the face. With no `id`, it is the one that was given none."""
        return self.send("hide", id=id)

    def fault(self, name: str) -> Outcome:
        return self.send("fault", name=name)

    def recover(self, name: str) -> Outcome:
        return self.send("recovered", name=name)

    def on(self, name: str, callback: Callable[..., object]) -> None:
        """Calls back on an accepted event, on entering a state, or on "gesture".

        A callback that needs an argument gets the gesture's name, or else an object with `event`,
        `state`, `session` and the event's fields. Callbacks run one at a time, in order.
        """
        self._callbacks.add(name, callback)

    def image(self, size: tuple[int, int] = (128, 64), color: bool = False) -> "Image":
        from mochiface.paint.images import Painter

        return Painter(size, color=color).image(self._loop.frame())

    def listening(self, seconds: float = BLOCK_SECONDS) -> AbstractContextManager[Turn]:
        return self._holding(LISTENING, seconds)

    def thinking(self, seconds: float = BLOCK_SECONDS) -> AbstractContextManager[Turn]:
        """Thinks until the block replies or ends, or `seconds` have passed."""
        return self._holding(THINKING, seconds)

    def talking(self, seconds: float = BLOCK_SECONDS) -> AbstractContextManager[Turn]:
        """For a program that plays its own audio. With no levels, the mouth moves by itself."""
        return self._holding(TALKING, seconds)

    @contextmanager
    def _holding(self, state: str, seconds: float) -> Iterator[Turn]:
        opening = self.send("activity", state=state, seconds=seconds, **answering.get() or {})
        if opening.accepted:
            answering.set(None)
        turn = self._this_thread.turn = Turn(self._loop, opening)
        try:
            yield turn
        except BaseException as error:
            if not turn.cancelled:
                turn.send("failed", reason=reason_for(error))
            raise
        if not turn.cancelled:
            turn.send("activity", state="idle")

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, _: BaseException | None, __: TracebackType | None
    ) -> None:
        try:
            if kind is None:
                self._loop.wait_until(lambda: not self._loop.snapshot().has_more_to_say)
        finally:
            self.close()
