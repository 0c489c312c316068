"""Finds the mode that was meant, from its name as a recogniser or a typist spells it."""

import re
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher

from mochiface.core.model.modes import Mode
from mochiface.skills.heard import words_of
from mochiface.skills.keywords import keywords

_ALSO_KNOWN_AS = {"canine": "k9", "hal9000": "hal", "r2d2": "astromech"}
# What these mean only where a mode is surely being named.
_AS_A_MODE = {"how": "hal", "normal": "mochi", "default": "mochi", "regular": "mochi"}
_ALIKE = 0.75


def mode_called(heard: str, modes: Iterable[str], is_surely_a_mode: bool = False) -> str | None:
    """A name must sound and look right, so that "be glad" is not glados.

    Where it is surely a mode, either will do, so that "switch to hell mode" is hal.
    """
    names = {_joined(name): name for name in modes}
    heard = _joined(heard)
    known_as = _ALSO_KNOWN_AS | (_AS_A_MODE if is_surely_a_mode else {})
    if exact := names.get(heard) or names.get(known_as.get(heard, "")):
        return exact
    enough = any if is_surely_a_mode else all
    likeness = {name: SequenceMatcher(None, heard, name).ratio() for name in names}
    for name in sorted(names, key=likeness.__getitem__, reverse=True):
        if enough((likeness[name] >= _ALIKE, _consonants(heard) == _consonants(name))):
            return names[name]
    return None


def mode_described(heard: str, modes: Mapping[str, Mode]) -> str | None:
    """The only mode whose description has all the main words of "the gloomy one"."""
    wanted = keywords(heard) - {"1"}
    fitting = [name for name, mode in modes.items() if wanted <= keywords(mode.description)]
    return fitting[0] if wanted and len(fitting) == 1 else None


def _joined(name: str) -> str:
    return words_of(name).replace(" ", "")


def _consonants(name: str) -> str:
    """What a recogniser seldom gets wrong: the first letter, and the sounded consonants."""
    return name[:1] + re.sub(r"(.)\1", r"\1", re.sub(r"[aeiouy]+(?:r(?![aeiouy]))?", "", name[1:]))
