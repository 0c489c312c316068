"""Keeps Home Assistant's entities in step with the robot, and carries out its actions."""

import asyncio
from typing import TYPE_CHECKING

from aioesphomeapi import api_pb2 as api

from mochiface.bridges.home_assistant.catalog import (
    ACTIONS,
    ENTITIES,
    MICROPHONE,
    SENSE,
    Request,
    key_of,
)
from mochiface.bridges.home_assistant.connection import Connection
from mochiface.bridges.home_assistant.frames import Message
from mochiface.core.model.effects import Outcome
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import IN_CONVERSATION, SENSES
from mochiface.runtime.snapshot import Snapshot
from mochiface.runtime.warnings import log
from mochiface.voice.conversation import Conversation

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect

# No event marks the end of an expression, or a new file.
_LOOK_SECONDS = 1
_FREQUENT_EVENTS = ("audio_level", "look_at", "face_at", "show")
_ENTITY_WITH = {each.key: each for each in ENTITIES}
_ACTION_WITH = {key_of(each.name): each for each in ACTIONS}
_WARNING = "home assistant microphone"
_REFUSAL = "Home Assistant asked to open the microphone, and may not. You can allow it in Settings."


class Entities:
    """It is for the asyncio loop, and does nothing while nobody is subscribed."""

    def __init__(self, conversation: Conversation) -> None:
        self._runtime, self._brain = conversation.runtime, conversation.brain
        # What each client was last told: the states by key, and what the robot has to offer.
        self._states: dict[Connection, dict[int, object]] = {}
        self._offers: dict[Connection, object] = {}
        self._next_look: asyncio.TimerHandle | None = None
        self._runtime.loop.subscribe(self._on_effect)
        self._runtime.settings_store.subscribe(lambda *_: self._runtime.tasks.soon(self._update))

    async def handle(self, connection: Connection, message: Message) -> None:
        match message:
            case api.ListEntitiesRequest():
                now = self._runtime.snapshot()
                self._offers[connection] = _offer(now)
                connection.send(*(each.description(now) for each in ENTITIES))
                connection.send(*(each.description() for each in ACTIONS))
                connection.send(api.ListEntitiesDoneResponse())
            case api.SubscribeStatesRequest():
                self._states[connection] = {}
                self._update()
            case api.SelectCommandRequest() | api.NumberCommandRequest():
                await self._command(connection, message)
            case api.SwitchCommandRequest():
                await self._command(connection, message)
            case api.ExecuteServiceRequest():
                problem = await self._act(message)
                if message.call_id:
                    result = {"success": not problem, "error_message": problem}
                    connection.send(api.ExecuteServiceResponse(call_id=message.call_id, **result))

    def forget(self, connection: Connection) -> None:
        self._states.pop(connection, None)
        self._offers.pop(connection, None)

    async def _command(self, connection: Connection, message: Message) -> None:
        entity = _ENTITY_WITH.get(message.key)
        if not entity or type(message).__name__ != f"{entity.kind}CommandRequest":
            return
        if entity is MICROPHONE:
            self._switch_microphone(message.state)
        elif entity.write and (problem := await self._send(entity.write(message.state))):
            log.warning("Home Assistant could not set the %s. %s", entity.name, problem)
        # The state is sent even if it is the same, so that a refused switch flips back.
        self._states.get(connection, {}).pop(entity.key, None)
        self._update()

    def _switch_microphone(self, is_on: bool) -> None:
        settings = self._runtime.settings
        if not self._brain or is_on == self._is_microphone_on():
            return
        if is_on and not settings.home_assistant.may_open_microphone:
            self._runtime.warnings.warn(_WARNING, _REFUSAL)
        else:
            self._brain.listen(is_on)

    def _is_microphone_on(self) -> bool:
        return bool(self._brain and self._runtime.settings.hearing.listen)

    async def _act(self, message: Message) -> str:
        action = _ACTION_WITH.get(message.key)
        if not action or len(message.args) != len(action.arguments):
            return "The robot has no such action."
        return await self._send(action.request(*(each.string_ for each in message.args)))

    async def _send(self, request: Request) -> str:
        """Why the event was not taken, if it was not."""
        try:
            outcome = await self._runtime.send(self._runtime.event(*request))
        except MochifaceError as error:
            return str(error)
        return "" if outcome.accepted else f"The robot did not do it: {outcome.reason}."

    def _on_effect(self, effect: "Effect") -> None:
        if not (self._states and isinstance(effect, Outcome) and effect.accepted):
            return
        if effect.event.name not in _FREQUENT_EVENTS:
            self._runtime.tasks.soon(self._follow, effect)

    def _follow(self, outcome: Outcome) -> None:
        self._update()
        if outcome.event.group == SENSES:
            for connection in self._states:
                connection.send(api.EventResponse(key=SENSE.key, event_type=outcome.event.name))

    def _update(self) -> None:
        settings = self._runtime.settings
        if settings.hearing.listen or settings.home_assistant.may_open_microphone:
            self._runtime.warnings.clear(_WARNING)
        if self._next_look:
            self._next_look.cancel()
        if not self._states:
            return
        self._next_look = asyncio.get_running_loop().call_later(_LOOK_SECONDS, self._update)
        now = self._runtime.snapshot()
        values = {each.key: each.read(now) for each in ENTITIES if each.read}
        values[MICROPHONE.key] = self._is_microphone_on()
        for connection, told in self._states.items():
            news = [key for key in values if key not in told or told[key] != values[key]]
            connection.send(*(_ENTITY_WITH[key].state(values[key]) for key in news))
            told.update(values)
        if now.state not in IN_CONVERSATION:
            # Home Assistant reads the lists only as it connects, which it does again by itself.
            for connection in [each for each, old in self._offers.items() if old != _offer(now)]:
                connection.close()


def _offer(now: Snapshot) -> object:
    return now.settings["name"], set(now.packs.library.modes), set(now.packs.library.expressions)
