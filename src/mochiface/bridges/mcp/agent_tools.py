"""What an agent may do with a robot. Nothing here reads settings, files or the user's memory."""

import asyncio
import copy
import json
from collections import deque
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import Field

from mochiface.core.model.errors import MochifaceError
from mochiface.models.protocols import Tool
from mochiface.packs.documents import Spec, validated
from mochiface.packs.names import unknown
from mochiface.paint.images import Painter, encode_png
from mochiface.paint.sizes import parse_size
from mochiface.skills.declaration import Request, Skill

if TYPE_CHECKING:
    from mochiface.voice.conversation import Conversation

# A new family is closed to agents until it is named here. `memory` and `repeat` would give away
# what the user has told the robot, and `volume` and `about` change settings.
OPEN_FAMILIES = (
    *("timer", "alarm", "reminder", "calculate", "convert", "time", "date", "weather", "chance"),
    *("perform", "sleep"),
)
_MOST_OWN_TEXTS = 64


class AgentTools:
    """One robot's tools. It is for the asyncio loop."""

    def __init__(self, conversation: "Conversation") -> None:
        self.conversation, self.runtime = conversation, conversation.runtime
        self.own_texts: deque[str] = deque(maxlen=_MOST_OWN_TEXTS)

    def tools(self) -> list[Tool]:
        return described(self._skills().values())

    async def call(self, name: str, arguments: dict[str, Any]) -> str | bytes:
        """Gives words or a PNG picture. A failure is a `MochifaceError`."""
        if name in ACTIONS:
            return await validated(ACTIONS[name], arguments).run(self)
        skills, brain = self._skills(), self.conversation.brain
        if not brain or name not in skills:
            raise unknown("tool", name, [*ACTIONS, *skills])
        skills[name].parameters.checked(arguments)
        result = await brain.skills.run_apart(Request(name, arguments))
        if result.is_question:
            raise MochifaceError(f"Nothing was done. Call it again with the answer: {result.text}")
        if result.afterwards:
            await self.send(*result.afterwards)
        return result.text

    async def send(self, event: str, fields: dict[str, Any]) -> None:
        checked = self.runtime.event(event, fields)
        if text := checked.fields.get("text"):
            self.own_texts.append(" ".join(text.split()))
        if not (outcome := await self.runtime.send(checked)).accepted:
            raise MochifaceError(f"The robot did not do that: {outcome.reason}.")

    def _skills(self) -> dict[str, Skill]:
        brain = self.conversation.brain
        return open_skills(brain.skills.context.skills.values() if brain else ())


class Action(Spec):
    """A tool that needs no brain. Its fields are the arguments, and its docstring the help."""

    is_read_only: ClassVar[bool] = False

    async def run(self, robot: AgentTools) -> str | bytes:
        raise NotImplementedError


class Say(Action):
    """Has the robot say a sentence or two aloud. `feeling` is an expression, such as happy."""

    text: str
    feeling: str | None = None

    async def run(self, robot: AgentTools) -> str:
        await robot.send("say", dict(self))
        return "The robot has the words, and says them in their turn."


class Express(Action):
    """Shows an expression for a moment, such as happy or surprised. `status` names them all."""

    name: str
    seconds: float | None = None

    async def run(self, robot: AgentTools) -> str:
        await robot.send("express", dict(self))
        return "Done."


class Show(Action):
    """Puts a note of a few words beside the face, until `hide` or for `seconds`.

    The same `id` updates it. `progress` is from 0 to 1. The face reacts to `status`, and waiting
    calls for the user's attention.
    """

    text: str = ""
    id: str | None = None
    icon: str | None = None
    progress: float | None = None
    status: Literal["working", "waiting", "done", "failed"] | None = None
    seconds: float | None = None

    async def run(self, robot: AgentTools) -> str:
        await robot.send("show", dict(self))
        return "Done."


class Hide(Action):
    """Takes the note with that `id` off the face."""

    id: str | None = None

    async def run(self, robot: AgentTools) -> str:
        outcome = await robot.runtime.send(robot.runtime.event("hide", dict(self)))
        return "Done." if outcome.accepted else f"Nothing changed: {outcome.reason}."


class SetMode(Action):
    """Switches the robot to another mode, which is a personality. `status` names them."""

    name: str

    async def run(self, robot: AgentTools) -> str:
        await robot.send("mode", dict(self))
        return "Done."


class Status(Action):
    """The robot's state and mode, whether it can hear, and its modes, expressions and icons."""

    is_read_only = True

    async def run(self, robot: AgentTools) -> str:
        now, brain = robot.runtime.snapshot(), robot.conversation.brain
        library, can_hear = now.packs.library, bool(brain and brain.status()["microphone_open"])
        names = {kind: sorted(getattr(library, kind)) for kind in ("modes", "expressions", "icons")}
        return json.dumps({"state": now.state, "mode": now.mode.name, "can_hear": can_hear} | names)


class Picture(Action):
    """A picture of the face as it is now. Notes and captions that are not yours are left out."""

    is_read_only = True
    size: str = "256x128"
    color: bool = True

    async def run(self, robot: AgentTools) -> bytes:
        own_texts = set(robot.own_texts)

        def paint() -> bytes:
            frame = copy.copy(robot.runtime.loop.frame())
            # A caption may be something that the user has asked the robot to recall.
            if frame.note and frame.note.text and frame.note.text not in own_texts:
                frame.note = None
            return encode_png(Painter(parse_size(self.size), color=self.color).image(frame))

        return await asyncio.to_thread(paint)


class AskUser(Action):
    """Asks the user a short question aloud, and gives their spoken answer.

    It fails if the user has not turned the microphone on. They have `seconds` to begin.
    """

    question: str
    seconds: Annotated[float, Field(ge=1, le=120)] = 30

    async def run(self, robot: AgentTools) -> str:
        if not (answer := await robot.conversation.ask_aloud(self.question, self.seconds)):
            raise MochifaceError("The user did not answer.")
        return answer


ACTIONS: dict[str, type[Action]] = {
    "say": Say,
    "express": Express,
    "show": Show,
    "hide": Hide,
    "set_mode": SetMode,
    "status": Status,
    "picture": Picture,
    "ask_user": AskUser,
}


def open_skills(skills: Iterable[Skill]) -> dict[str, Skill]:
    return {
        each.name: each
        for each in skills
        if each.is_tool and each.name not in ACTIONS
        if not each.is_built_in or each.family in OPEN_FAMILIES
    }


def described(skills: Iterable[Skill]) -> list[Tool]:
    """The actions, and then these skills."""
    schemas = {name: action.model_json_schema() for name, action in ACTIONS.items()}
    actions = [Tool(name, schema.pop("description"), schema) for name, schema in schemas.items()]
    return actions + [Tool(each.name, each.description, each.parameters.schema) for each in skills]
