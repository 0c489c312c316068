"""The words that the robot says and shows.

A wording is a sentence with which a skill answers, and a mode may have its own. A phrase is the
same in every mode: a part of a sentence, a note for the face, or the reason for a failure.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import read_object
from mochiface.packs.home import BUILT_IN
from mochiface.packs.names import unknown

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


@cache
def plain_wordings() -> dict[str, list[str]]:
    """By keys such as "timer.set". Each has one sentence, or several that take turns."""
    return _read("wordings.json")


@cache
def phrases() -> dict[str, list[str]]:
    """By keys such as "duration.hour". Each has one form, or a singular and a plural."""
    return _read("phrases.json")


def phrase(key: str, /, *, is_one: bool = False, **facts: object) -> str:
    """The phrase with the facts filled in. Of two forms, it is the plural unless `is_one`."""
    form = phrases()[key][0 if is_one else -1]
    return _PLACEHOLDER.sub(lambda found: str(facts[found[1]]), form)


def wordings_for(key: str, own: Mapping[str, Sequence[str]] | None) -> Sequence[str]:
    return (own or {}).get(key) or plain_wordings()[key]


def filled(wording: str, facts: Mapping[str, object]) -> str:
    """A fact that starts a sentence gets a capital."""

    def fact(found: re.Match[str]) -> str:
        text = str(facts[found[1]])
        is_first = not found.start() or wording.endswith((". ", "! ", "? "), 0, found.start())
        return text[:1].upper() + text[1:] if is_first else text

    return _PLACEHOLDER.sub(fact, wording)


def check_wordings(wordings: Mapping[str, Sequence[str]]) -> None:
    """Each must have the placeholders of the plain one and no others, so that no fact is lost."""
    for key, choices in wordings.items():
        if key not in plain_wordings():
            raise MochifaceError(f"wordings: {unknown('wording', key, plain_wordings())}")
        plain = plain_wordings()[key][0]
        wanted = set(_PLACEHOLDER.findall(plain))
        for text in choices:
            found = set(_PLACEHOLDER.findall(text))
            if extra := sorted(found - wanted):
                problem = f"There is no {{{extra[0]}}} to fill in"
            elif lacking := sorted(wanted - found):
                problem = f"Add {{{lacking[0]}}}"
            elif {"{", "}"} & set(_PLACEHOLDER.sub("", text)):
                problem = "Braces are only for placeholders"
            else:
                continue
            raise MochifaceError(f'wordings.{key}: {problem}. The plain wording is "{plain}"')


def _read(name: str) -> dict[str, list[str]]:
    return {
        f"{group}.{key}": [text] if isinstance(text, str) else text
        for group, own in read_object(BUILT_IN / name).items()
        for key, text in own.items()
    }
