"""The table of what Home Assistant is offered: the entities and the actions."""

import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from aioesphomeapi import api_pb2 as api

from mochiface.bridges.home_assistant.frames import Message
from mochiface.core.model.events import EVENTS, SENSES
from mochiface.runtime.snapshot import Snapshot

EXPRESSION_SECONDS = 5
NOTE = "home-assistant"
# A list of names has to fit in one frame.
_MOST_OPTION_BYTES = 60_000
_NEUTRAL = "neutral"

# An event and its fields.
Request = tuple[str, dict[str, Any]]


def key_of(name: str) -> int:
    """The number that stands for an entity or an action in messages."""
    return zlib.crc32(name.encode())


@dataclass(frozen=True)
class Entity:
    """`kind` is ESPHome's word for it. `write` turns a value from Home Assistant into an event."""

    name: str
    kind: str
    details: Callable[[Snapshot], dict[str, Any]]
    read: Callable[[Snapshot], object] | None = None
    write: Callable[[Any], Request] | None = None

    @property
    def key(self) -> int:
        return key_of(self.name)

    def description(self, now: Snapshot) -> Message:
        kind = getattr(api, f"ListEntities{self.kind}Response")
        return kind(object_id=self.name, key=self.key, name=self.name.title(), **self.details(now))

    def state(self, value: object) -> Message:
        return getattr(api, f"{self.kind}StateResponse")(key=self.key, state=value)


@dataclass(frozen=True)
class Action:
    """Each of its `arguments` is a text. Home Assistant has no optional ones."""

    name: str
    arguments: tuple[str, ...]
    request: Callable[..., Request]

    def description(self) -> Message:
        return api.ListEntitiesServicesResponse(
            name=self.name,
            key=key_of(self.name),
            args=[{"name": name, "type": api.SERVICE_ARG_TYPE_STRING} for name in self.arguments],
            supports_response=api.SUPPORTS_RESPONSE_STATUS,
        )


def _options(names: Iterable[str]) -> list[str]:
    size = 0
    return [n for n in sorted(names) if (size := size + len(n.encode()) + 3) <= _MOST_OPTION_BYTES]


def _expression(now: Snapshot) -> str:
    return now.showing if now.showing in now.packs.library.expressions else _NEUTRAL


# The microphone is a setting of the brain's, and not an event, so `Entities` deals with it.
MICROPHONE = Entity("microphone", "Switch", lambda _: {"icon": "mdi:microphone"})
SENSE_NAMES = [name for name, (group, _, _) in EVENTS.items() if group == SENSES]
SENSE = Entity("sense", "Event", lambda _: {"icon": "mdi:gesture-tap", "event_types": SENSE_NAMES})
_PERCENT = {"min_value": 0, "max_value": 100, "step": 1, "unit_of_measurement": "%"}

ENTITIES = (
    Entity(
        "mode",
        "Select",
        lambda now: {"icon": "mdi:drama-masks", "options": _options(now.packs.library.modes)},
        lambda now: now.mode.name,
        lambda name: ("mode", {"name": name}),
    ),
    Entity(
        "expression",
        "Select",
        lambda now: {"icon": "mdi:emoticon", "options": _options(now.packs.library.expressions)},
        _expression,
        lambda name: ("express", {"name": name, "seconds": EXPRESSION_SECONDS}),
    ),
    Entity(
        "volume",
        "Number",
        lambda _: {"icon": "mdi:volume-high", "mode": api.NUMBER_MODE_SLIDER, **_PERCENT},
        lambda now: round(100 * now.settings["volume"]),
        lambda percent: ("settings", {"volume": round(percent / 100, 2)}),
    ),
    Entity(
        "mute",
        "Switch",
        lambda _: {"icon": "mdi:volume-off"},
        lambda now: now.settings["mute"],
        lambda is_on: ("settings", {"mute": is_on}),
    ),
    MICROPHONE,
    Entity("state", "TextSensor", lambda _: {"icon": "mdi:robot"}, lambda now: now.state),
    Entity(
        "presence",
        "BinarySensor",
        lambda _: {"device_class": "occupancy"},
        lambda now: now.sees_someone,
    ),
    SENSE,
)

ACTIONS = (
    Action("say", ("text",), lambda text: ("say", {"text": text})),
    Action("show", ("text",), lambda text: ("show", {"id": NOTE, "text": text})),
    Action("hide", (), lambda: ("hide", {"id": NOTE})),
    Action("play", ("sound",), lambda sound: ("play", {"name": sound})),
)
