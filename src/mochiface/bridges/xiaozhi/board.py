"""One board's robot: its own name, mode, timers and memory, on the hub's models and library."""

from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mochiface.bridges.xiaozhi.body import BoardBody
from mochiface.core.model.effects import Outcome
from mochiface.core.model.events import STAMPS
from mochiface.runtime.runtime import Runtime
from mochiface.skills.declaration import Request, Result
from mochiface.skills.memories import Memories
from mochiface.skills.timers.service import Timers
from mochiface.skills.tool_sources import ToolSource
from mochiface.voice.brain import Brain
from mochiface.voice.conversation import Conversation

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect

# A board that listens by itself stays in `listening` while it is held, so that is not for ever.
HOLD_SECONDS = 3600
_MOST_LINES = 20
_FIXED = {"hearing.listen": True, "llm.lines": False}


class Board:
    """It runs whether or not the board is connected, so that its timers do.

    `on_effect` is set by the connection. While there is none, its ringing goes to the hub's robot.
    `lines` is the latest of its conversation, which is never written down.
    """

    def __init__(self, folder: Path, hub: Runtime, hub_brain: Brain) -> None:
        self.on_effect: Callable[[Effect], None] | None = None
        self.lines: deque[dict[str, str]] = deque(maxlen=_MOST_LINES)
        self._hub, self._hub_brain = hub, hub_brain
        self._notes_on_hub: set[str] = set()
        self._timer_ids: set[str] = set()
        with ExitStack() as closers:
            runtime = self.runtime = Runtime(folder, None, None, hub.tasks, parent=hub)
            closers.callback(runtime.close)
            runtime.settings_store.change(_FIXED, save=False)
            runtime.settings_store.remembers = runtime.bodies.is_reachable = True
            brain = self.brain = Brain(runtime, hub_brain.models.pool, agreed=False)
            closers.callback(brain.close)
            self.conversation = Conversation(runtime, brain, _no_program)
            closers.callback(self.conversation.close)
            self.timers = brain.skills.context.service(Timers)
            brain.skills.context.service(Memories).on_forget.append(self.lines.clear)
            brain.skills.amend = self._say_where_it_rings
            self.body = BoardBody(self._is_speech)
            runtime.loop.subscribe(self._follow)
            runtime.start([("xiaozhi", self.body)])
            self._timer_ids = {each.id for each in self.timers.known_entries()}
            brain.start()
            closers.callback(self._take_notes_off_hub)
            self.close = closers.pop_all().close

    def borrow_from_hub(self, closers: ExitStack) -> None:
        """Takes the user's own skills and tool servers, as they are now."""
        skills, theirs = self.brain.skills, self._hub_brain.skills
        skills.context.own_skills |= theirs.context.own_skills
        for source in map(_Borrowed, theirs.sources.all):
            skills.sources.add(source)
            closers.callback(skills.sources.remove, source)

    def stop_ringing_on_hub(self) -> None:
        if (self._notes_on_hub or self.timers.is_ringing) and not self.on_effect:
            self.runtime.post("cancel")

    def _is_speech(self) -> bool:
        sound = self.runtime.playback.sound
        return bool(sound and not sound.is_clip)

    def _follow(self, effect: "Effect") -> None:
        """On the board's own loop, so it leaves calling the hub's to the asyncio loop."""
        if on_effect := self.on_effect:
            on_effect(effect)
        if not (isinstance(effect, Outcome) and effect.accepted) or effect.has_waited:
            return
        name, fields = effect.event.name, effect.event.fields
        is_ringing = name in ("play", "say") and not on_effect and self.timers.is_ringing
        is_note = name == "show" and not on_effect and fields.get("progress") is None
        if is_ringing or is_note or (name == "hide" and fields.get("id") in self._notes_on_hub):
            self.runtime.tasks.soon(self._pass_to_hub, name, fields)

    def _pass_to_hub(self, event: str, fields: dict[str, Any]) -> None:
        fields = {name: value for name, value in fields.items() if name not in STAMPS}
        if event in ("show", "hide"):
            (self._notes_on_hub.add if event == "show" else self._notes_on_hub.discard)(
                fields["id"]
            )
            fields["id"] = self._id_on_hub(fields["id"])
        self._hub.post(event, **fields)

    def _id_on_hub(self, note: str) -> str:
        return f"{self.runtime.home.name}-{note}"

    def _take_notes_off_hub(self) -> None:
        for note in self._notes_on_hub.copy():
            self._hub.post("hide", id=self._id_on_hub(note))

    def _say_where_it_rings(self, request: Request, result: Result) -> Result:
        if not request.skill.startswith(("timer", "alarm", "reminder")):
            return result
        entries, now = self.timers.known_entries(), self.timers.now()
        new = [each for each in entries if each.id not in self._timer_ids]
        self._timer_ids = {each.id for each in entries}
        if not new:
            return result
        is_far = (new[0].left(now) or 0) > HOLD_SECONDS
        more = self.brain.skills.context.say(
            "board.rings_on_hub" if is_far else "board.may_ring_on_hub"
        )
        return replace(result, text=f"{result.text} {more}")


class _Borrowed(ToolSource):
    def __init__(self, source: ToolSource) -> None:
        super().__init__(source.name, source.is_trusted)
        self.tools, self._source = source.tools, source

    async def call(self, name: str, arguments: dict[str, Any]) -> str:
        return await self._source.call(name, arguments)


async def _no_program() -> bool:
    return False
