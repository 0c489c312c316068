"""The places where one file names another, and the spelling of those names."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any

from mochiface.packs.modes import SENSE_EVENTS
from mochiface.packs.names import NameIndex

# The kind of thing that each field names. `*` is every value of an object, and `KEYS` every key.
# A list stands for each of its items.
_MARKS = {"marks.glyph": "glyph"}
_ANIMATION = {**_MARKS, "gesture": "gesture"}
_FIELDS: dict[str, dict[str, str]] = {
    "expression": _ANIMATION,
    "card": _MARKS,
    "scene": _ANIMATION,
    "preset": {"favourites": "scene"},
    "theme": {
        "states.*.expression": "expression",
        "states.*.sound": "sound",
        "images.KEYS": "expression",
    },
    "mode": {
        **_MARKS,
        "preset": "preset",
        "theme": "theme",
        "sounds": "set",
        "fallback_sounds": "set",
        "idle.scenes": "scene",
        "speech.KEYS": "expression",
        "speech.*": "sound",
        "reactions.*.expression": "expression",
        "reactions.*.scene": "scene",
        "reactions.*.gesture": "gesture",
        "reactions.*.sound": "sound",
    },
}
_SPEECH_KEYS = ("default", "name")


def names_in(kind: str, content: dict[str, Any], wanted: str) -> set[str]:
    """The things of the `wanted` kind that a file's content names."""
    names: set[str] = set()

    def note(name: str) -> str:
        names.add(name)
        return name

    for field, target in _FIELDS.get(kind, {}).items():
        if target == wanted:
            _replaced(content, field.split("."), note)
    return names


class References:
    """Spells the names in a file as the things that they mean are spelled. See `NameIndex`.

    A name that could mean several sounds means them all, as it did in 0.1.0. `groups` has those.
    """

    def __init__(self, sounds: Collection[str]) -> None:
        self.groups: dict[str, list[str]] = {}
        self.indexes = {
            "sound": NameIndex({*sounds}),
            "set": NameIndex({sound.partition("/")[0] for sound in sounds}),
            "sound of any set": NameIndex({sound.partition("/")[2] for sound in sounds}),
        }

    def learn(self, kind: str, names: Collection[str]) -> None:
        self.indexes[kind] = NameIndex(names)

    @property
    def can_differ(self) -> bool:
        return not all(index.is_all_ascii for index in self.indexes.values())

    def respelled(self, kind: str, content: dict[str, Any]) -> dict[str, Any]:
        """A copy of a file's content, valid or not. A name that means nothing stays as it is."""
        result = content
        for field, target in _FIELDS.get(kind, {}).items():
            spell = partial(self._spelled, target, result.get("sounds"))
            result = _replaced(result, field.split("."), spell)
        if kind == "mode" and result.get("reactions") is None and result.get("sounds"):
            result = result | self._reactions_by_name(result["sounds"])
        return result

    def _reactions_by_name(self, own_set: Any) -> dict[str, Any]:
        """A set's sounds that are named after senses, if any is not spelled just so."""
        sounds = {
            sense: self._sound(sense, own_set)
            for sense in SENSE_EVENTS
            if self.indexes["sound"].matches(f"{own_set}/{sense}")
        }
        if all(sense == sound for sense, sound in sounds.items()):
            return {}
        return {"reactions": {sense: {"sound": sound} for sense, sound in sounds.items()}}

    def _spelled(self, kind: str, own_set: Any, name: str) -> str:
        if kind == "sound":
            return self._sound(name, own_set)
        return name if kind == "expression" and name in _SPEECH_KEYS else self._first(kind, name)

    def _first(self, kind: str, name: str) -> str:
        matches = self.indexes[kind].matches(name)
        if kind == "sound" and matches[1:]:
            self.groups[name] = matches
            return name
        return next(iter(matches), name)

    def _sound(self, name: str, own_set: Any) -> str:
        if "/" in name:
            return self._first("sound", name)
        if not isinstance(own_set, str):
            return self._first("sound of any set", name)
        return self._first("sound", f"{own_set}/{name}").removeprefix(f"{own_set}/")


def sounds_in(kind: str, content: dict[str, Any]) -> set[str]:
    """The sounds that a file's content names, each as it is written: NAME or SET/NAME."""
    found: dict[str, str] = {}
    _with_sounds(kind, content, lambda name: found.setdefault(name, name))
    return set(found)


def with_sounds_moved(
    kind: str, content: dict[str, Any], moved: Mapping[str, str]
) -> dict[str, Any]:
    """A copy of a file's content, in which each SET/NAME that has moved has its new name."""
    return _with_sounds(kind, content, lambda name: moved.get(name, name))


def _with_sounds(kind: str, content: dict[str, Any], spell: Callable[[str], str]) -> dict[str, Any]:
    for field, target in _FIELDS.get(kind, {}).items():
        if target == "sound":
            content = _replaced(content, field.split("."), spell)
    return content


def _replaced(value: Any, steps: Sequence[str], spell: Callable[[str], str]) -> Any:
    if isinstance(value, list):
        return [item if isinstance(item, list) else _replaced(item, steps, spell) for item in value]
    if not steps:
        return spell(value) if isinstance(value, str) else value
    if not isinstance(value, Mapping):
        return value
    if steps[0] == "KEYS":
        return {spell(key): item for key, item in value.items()}
    return {
        key: _replaced(item, steps[1:], spell) if steps[0] in (key, "*") else item
        for key, item in value.items()
    }
