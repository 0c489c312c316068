"""The character at one moment. Other threads read this, and never the character itself."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from mochiface.core.character import Character
from mochiface.core.model.events import Event
from mochiface.core.model.modes import Mode
from mochiface.packs.library import LoadedPacks

_SKIES = ("sun", "cloud", "fog", "drizzle", "rain", "snow", "thunder")


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    """What the character does not know of the world is None.

    `fresh_lines` names the topics that have a line waiting. `time` and `temperature` are as its
    face would show them. `cause` is the event that led to this state, and `waiting` are the `say`s
    that have yet to begin. `showing` names what is on the face, and `showing_kind` is
    "expression", "scene" or "card".
    """

    state: str
    session: int
    entry: int
    cause: Event | None
    waiting: tuple[Event, ...]
    faults: tuple[str, ...]
    caption: str
    showing: str
    showing_kind: str
    sees_someone: bool
    notes: tuple[Mapping[str, Any], ...]
    has_more_to_say: bool
    dropped_events: int
    mode: Mode
    packs: LoadedPacks
    settings: Mapping[str, Any]
    fresh_lines: frozenset[str]
    time_of_day_ms: int | None
    is_quiet: bool
    time: str | None
    temperature: str | None
    sky: str | None


def snapshot_of(character: Character, packs: LoadedPacks, now_ms: int) -> Snapshot:
    context, status, world = character.context, character.controller.status, character.world
    values, _ = world.readings(now_ms)
    time_of_day_ms = world.time_of_day_ms(now_ms)
    showing_kind, showing = character.showing()
    return Snapshot(
        state=status.state,
        session=status.session,
        entry=status.entry,
        cause=character.controller.cause,
        waiting=tuple(character.controller.waiting),
        faults=status.faults,
        caption=character.face.caption,
        showing=showing,
        showing_kind=showing_kind,
        sees_someone=world.in_view_since_ms is not None,
        notes=tuple(MappingProxyType(note.fields) for note in character.notes.standing),
        has_more_to_say=character.has_more_to_say,
        dropped_events=character.inbox.dropped,
        mode=context.mode,
        packs=packs,
        settings=MappingProxyType(dict(context.settings)),
        fresh_lines=frozenset(character.chatter.fresh),
        time_of_day_ms=time_of_day_ms,
        is_quiet=world.is_quiet(now_ms),
        time=None if time_of_day_ms is None else f"{values['time']} {values['half']}".strip(),
        temperature=str(values["temperature"]) if now_ms < world.weather_until_ms else None,
        sky=next((sky for sky in _SKIES if context.library.glyphs[sky] is values["sky"]), None),
    )
