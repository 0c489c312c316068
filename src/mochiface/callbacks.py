"""A user's callbacks: which effect calls which, and what happens when one fails."""

import inspect
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import partial
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from mochiface.core.model.effects import Outcome, Traced
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import EVENTS, LISTENING, STATES, THINKING, Event
from mochiface.packs.names import unknown
from mochiface.packs.wordings import phrase
from mochiface.runtime.warnings import log

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect

# The stamps of the question that the running callback was called to answer. A callback can run
# late, and its answer must not be taken for the answer to a newer question.
answering: ContextVar[dict[str, int] | None] = ContextVar("answering", default=None)


class Happening(SimpleNamespace):
    """What a callback is given: `event`, `state` and `session`, and the event's own fields."""

    def __getitem__(self, field: str) -> Any:
        return vars(self)[field]


class Callbacks:
    def __init__(self, post: Callable[[Event], object]) -> None:
        self._post = post
        self._by_name: dict[str, list[tuple[Callable[..., object], bool]]] = {}

    def __bool__(self) -> bool:
        return bool(self._by_name)

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def add(self, name: str, callback: Callable[..., object]) -> None:
        if name not in (*EVENTS, *STATES, "gesture"):
            raise unknown("event or state", name, [*EVENTS, *STATES, "gesture"])
        if not callable(callback) or inspect.iscoroutinefunction(callback):
            raise MochifaceError(f"The callback for {name} must be an ordinary function.")
        self._by_name.setdefault(name, []).append((callback, _wants_argument(callback, name)))

    def calls(self, effect: "Effect") -> Iterator[Callable[[], None]]:
        """The calls that an effect brings about, ready to be made on any thread."""
        if isinstance(effect, Outcome):
            event, state = effect.event, effect.state
            if effect.reason or effect.has_waited or event.name not in self._by_name:
                return
            name, session, entry = event.name, effect.session, effect.entry
            given: object = Happening(
                **event.fields | {"event": name, "state": state, "session": session}
            )
            opened = name in ("wake_word", "ask", "speech_end")
        elif isinstance(effect, Traced) and effect.record["kind"] == "state":
            name = state = effect.record["name"]
            session, entry = effect.record["session"], effect.entry
            given, opened = Happening(event=None, state=state, session=session), True
        elif isinstance(effect, Traced) and effect.record["kind"] == "gesture":
            name, given, opened = "gesture", effect.record["name"], False
        else:
            return
        waiting = opened and state in (LISTENING, THINKING)
        stamps = {"session": session, "entry": entry} if waiting else None
        for callback, wants_argument in self._by_name.get(name, ()):
            call = partial(callback, given) if wants_argument else callback
            yield partial(self._call, name, call, stamps, waiting and state == THINKING)

    def _call(
        self, name: str, call: Callable[[], object], stamps: dict[str, int] | None, answers: bool
    ) -> None:
        token = answering.set(stamps if answers else None)
        try:
            call()
        except BaseException as error:
            if stamps:
                self._post(Event("failed", {"reason": reason_for(error), **stamps}))
            if not isinstance(error, Exception):
                raise
            log.exception("The callback for %s failed.", name)
        finally:
            answering.reset(token)


def reason_for(error: BaseException) -> str:
    """Only the type is shown on the page, since a message can hold a key."""
    return phrase("failure.in_program", error=type(error).__name__)


def _wants_argument(callback: Callable[..., object], name: str) -> bool:
    """A function that can do without gets none, so that `led.on` and `led.blink` just work."""
    try:
        parameters = inspect.signature(callback).parameters.values()
    except ValueError:
        return True
    required = [
        p
        for p in parameters
        if p.default is p.empty and p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
    ]
    if len(required) > 1:
        raise MochifaceError(f"The callback for {name} must take one argument or none.")
    return bool(required) or any(p.kind == p.VAR_POSITIONAL for p in parameters)
