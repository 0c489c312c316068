"""Checks events at the edge, against the names that exist, before the core sees them."""

from numbers import Real
from typing import Any
from unicodedata import normalize

from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import EVENTS, STAMPS, Event, checked_event, rule_for
from mochiface.packs.library import LoadedPacks
from mochiface.packs.names import NameIndex, unknown

_LEVEL_RULES = {**EVENTS["audio_level"][1], **EVENTS["audio_level"][2], **STAMPS}
_NAMING = frozenset(
    ("express", "scene", "mode", "play", "show", "settings", "say", "reply_ready", "sentence")
)


def make_event(packs: LoadedPacks, name: object, fields: dict[str, Any]) -> Event:
    """An event that the character can act on, or an error that suggests what was meant."""
    # Levels come thick and fast, and most are plain numbers that need no tidying.
    if name == "audio_level" and "level" in fields:
        for field in fields:
            if field not in _LEVEL_RULES or not _LEVEL_RULES[field].allows(fields[field]):
                break
        else:
            return Event("audio_level", fields.copy())
    event = spelled_event(name, fields)
    if event.name in _NAMING:
        _resolve_names(packs, event)
    return event


def spelled_event(name: object, fields: dict[str, Any]) -> Event:
    """Checks all but the names of expressions, modes and the like."""
    if not isinstance(name, str):
        raise MochifaceError('Name the event, as in {"event": "wake_word"}.')
    if name not in EVENTS:
        raise unknown("event", name, EVENTS)
    for field, value in fields.items():
        if rule_for(name, field) is None:
            _, required, optional = EVENTS[name]
            raise unknown(f"{name} field", field, [*required, *optional, *STAMPS])
        if isinstance(value, str) and not value.isascii():
            # Half of a surrogate pair can come in as JSON, and could never go out as UTF-8.
            value = value.encode(errors="replace").decode()
            # macOS gives an accent apart from its letter, and text is drawn a letter at a time.
            fields = fields | {field: normalize("NFC", value) if field == "text" else value}
        elif not isinstance(value, int | float | str) and isinstance(value, Real):
            # A face tracker or a level meter gives NumPy's numbers.
            fields = fields | {field: float(value)}
    return checked_event(name, fields)


def expression_name(packs: LoadedPacks, name: str) -> str:
    found = packs.expression_called(name)
    if found is None:
        raise unknown("expression", name, packs.library.expressions)
    return found


def _resolve_names(packs: LoadedPacks, event: Event) -> None:
    library, fields = packs.library, event.fields
    if "feeling" in fields:
        fields["feeling"] = expression_name(packs, fields["feeling"])
    elif event.name == "express":
        fields["name"] = expression_name(packs, fields["name"])
    elif event.name == "scene":
        if fields["name"] not in {*library.scenes, *library.cards.keys() - {"picture"}}:
            fields["name"] = _found(packs, "scene", fields["name"])
    elif "icon" in fields and fields["icon"] not in library.icons:
        raise unknown("icon", fields["icon"], library.icons)
    elif event.name == "mode":
        fields["name"] = packs.require_mode(fields["name"])
    elif event.name == "settings" and fields.get("theme"):
        fields["theme"] = _found(packs, "theme", fields["theme"])
    elif event.name == "play":
        # A name without its set belongs to whichever mode is on when the event is handled.
        known = {*library.sounds, *(sound.partition("/")[2] for sound in library.sounds)}
        sound = packs.find("sound", fields["name"].rpartition("/")[0])
        known.update(f"{take.sound}/{take.name}" for take in library.sounds.get(sound or "", ()))
        if (found := NameIndex(known).find(fields["name"])) is None:
            raise unknown("sound", fields["name"], known)
        fields["name"] = found


def _found(packs: LoadedPacks, kind: str, name: str) -> str:
    if (found := packs.find(kind, name)) is None:
        raise unknown(kind, name, packs.entries[kind])
    return found
