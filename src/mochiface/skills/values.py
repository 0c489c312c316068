"""Finds yes or no, numbers and choices in a request, by the types of a skill's parameters."""

import re
from collections.abc import Mapping
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from mochiface.skills.heard import words_of
from mochiface.skills.spoken_numbers import NUMBER, read_number

# What stands in the words where a value was taken out.
TAKEN = "_"
_NUMBER = rf"(?:minus |negative |-)?{NUMBER}"
_YES, _NO = "yes|yeah|yep|sure|true|ok|okay|please", "no|nope|false"
_ON = "on|enable|activate|start|open"
_OFF = "off|out|disable|deactivate|stop|close|shut|kill"
# A parameter that is named for one of these has these opposites, and no others.
_OPPOSITES = {
    "off": (_OFF, _ON),
    "disabled": (_OFF, _ON),
    "open": ("open|up|raise", "close|closed|shut|down|lower"),
    "closed": ("close|closed|shut|down|lower", "open|up|raise"),
    "locked": ("lock|locked", "unlock|unlocked|open"),
    "muted": ("mute|muted|silence", "unmute|unmuted"),
    "paused": ("pause|paused|stop", "unpause|resume|play|continue"),
    "up": ("up|raise", "down|lower"),
}


def bare_type(kind: Any) -> Any:
    """Without `Annotated` and `| None`. A choice of int or float is float."""
    if get_origin(kind) is Annotated:
        return bare_type(get_args(kind)[0])
    if get_origin(kind) in (Union, UnionType):
        kinds = {bare_type(each) for each in get_args(kind)} - {NoneType}
        return float if kinds == {int, float} else kinds.pop() if len(kinds) == 1 else kind
    return kind


def choices_of(kind: Any) -> dict[str, Any]:
    """The values of a Literal or an Enum, by the words for them."""
    if get_origin(kind) is Literal:
        return {words_of(str(value)): value for value in get_args(kind)}
    if isinstance(kind, type) and issubclass(kind, Enum):
        named = {words_of(each.name): each.value for each in kind}
        return named | {
            words_of(each.value): each.value for each in kind if type(each.value) is str
        }
    return {}


def flag_words(name: str) -> tuple[str, str]:
    """Patterns for the words that make a bool of this name true, and false."""
    word = name.lower().rpartition("_")[2]
    for state, opposites in _OPPOSITES.items():
        if word in (state, opposites[0].partition("|")[0]):
            return opposites
    word = re.escape(word)
    return f"{_ON}|{word}", f"(?:no |not |without |un){word}|{_OFF}"


class Values:
    """`texts` names the parameters that take any words, and `unreadable` those of other types."""

    def __init__(self, types: Mapping[str, Any]) -> None:
        kinds = {name: bare_type(kind) for name, kind in types.items()}
        self.flags = [name for name, kind in kinds.items() if kind is bool]
        self.numbers = [name for name, kind in kinds.items() if kind in (int, float)]
        self.texts = [name for name, kind in kinds.items() if kind is str]
        self.choices = {name: found for name, kind in kinds.items() if (found := choices_of(kind))}
        self.unreadable = set(kinds) - {*self.flags, *self.numbers, *self.texts, *self.choices}

    @property
    def pattern(self) -> str:
        """Matches any one value."""
        ways = [re.escape(words) for each in self.choices.values() for words in each]
        ways += [way for name in self.flags for way in flag_words(name)]
        return f"(?:{'|'.join(ways + [_NUMBER] * bool(self.numbers))})"

    def take(self, words: str, asked: str | None = None) -> tuple[dict[str, Any], str]:
        """The values in the words, and the words with `TAKEN` in their places.

        An answer to the question for `asked` goes to that parameter, and may be a yes or a no.
        """
        found: dict[str, Any] = {}

        def taken(name: str, match: re.Match[str], value: object) -> str:
            found[name] = value
            return f"{words[: match.start()]}{TAKEN}{words[match.end() :]}"

        for name in sorted(self.choices, key=lambda name: name != asked):
            ways = "|".join(map(re.escape, sorted(self.choices[name], key=len, reverse=True)))
            if match := _search(ways, words):
                words = taken(name, match, self.choices[name][match[0]])

        # A number beside a parameter's name is that one's. The rest go in order.
        for way in (
            "{number}(?= {name}s?\\b)",
            "(?<={name} ){number}",
            "(?<={name} to ){number}",
            "{number}",
        ):
            for name in sorted(self.numbers, key=lambda name: name != asked):
                label = re.escape(words_of(name))
                label = label.removesuffix("s") if way.endswith("\\b)") else label
                match = _search(way.format(number=_NUMBER, name=label), words)
                if name not in found and match and (value := read_number(match[0])) is not None:
                    words = taken(name, match, int(value) if value % 1 == 0 else float(value))

        for name in sorted(self.flags, key=lambda name: name != asked):
            true, false = flag_words(name)
            if name == asked:
                true, false = f"{true}|{_YES}", f"{false}|{_NO}"
            elif name != self.flags[0]:
                # On and off can speak for only one of them.
                true, false = true.replace(f"{_ON}|", ""), false.replace(f"|{_OFF}", "")
            # False first, since "on" may be a preposition: "turn off the lamp on the desk".
            for way, flag in ((false, False), (true, True)):
                while match := _search(way, words):
                    words = taken(name, match, found.get(name, flag))
        return found, words


def _search(pattern: str, words: str) -> re.Match[str] | None:
    return re.search(rf"(?<!\S)(?:{pattern})(?!\S)", words)
