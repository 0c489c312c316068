"""Names of things, and what to say when one is wrong.

A name is letters, digits and symbols of any script, in lower case, with `_` and `-`. Of ASCII it
holds nothing else, so it is always safe as one part of a path. `asName` in the page does the same.
"""

import re
import unicodedata
import zlib
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from functools import cached_property

from mochiface.core.model.errors import MochifaceError
from mochiface.problems import Problem

MAX_NAME = 64
# Most disks allow a file's name 255 bytes, and an ending must fit too.
_MAX_NAME_BYTES = 200
_LETTER = r"a-z0-9\x80-\U0010ffff"
_NAME = re.compile(rf"[{_LETTER}_-]+")
_GAP = re.compile(rf"[^{_LETTER}-]+")
_ASCII_NAME = re.compile(r"_*[a-z0-9-][a-z0-9_-]*")


def name_from_file(stem: str) -> str:
    """The name that a file stands for: `Purr 2` is `purr_2`. Empty if it is all punctuation."""
    return shortened(spelled_as_name(stem))


def spelled_as_name(text: str) -> str:
    """As `name_from_file`, at any length."""
    if not text.isascii():
        text = "".join(map(_kept, unicodedata.normalize("NFKC", text)))
    # Turkish İ gains a second dot in lower case.
    text = unicodedata.normalize("NFC", re.sub("i\u0307+", "i", text.lower()))
    return text if _NAME.fullmatch(text) else _GAP.sub("_", text).strip("_")


def _kept(letter: str) -> str:
    """Nothing for punctuation beyond ASCII, and for what cannot be seen."""
    category = unicodedata.category(letter)
    if category == "Cs":
        # A byte of a file's name that is not UTF-8. Braille has a sign for each of the 256.
        return chr(0x2800 + ord(letter) % 256)
    is_unseen = category[0] == "Z" or category in ("Cc", "Cf") or letter in "\ufe0e\ufe0f"
    return letter if letter.isascii() or not (is_unseen or category[0] == "P") else ""


def shortened(name: str, ending: str = "") -> str:
    """As much of a name as fits before an ASCII `ending`, with that ending."""
    start = name[: MAX_NAME - len(ending)].encode()[: _MAX_NAME_BYTES - len(ending)]
    return start.decode(errors="ignore") + ending


def checked_name(name: str, kind: str) -> str:
    """The name with its accents joined to their letters. Refuses what is not a name."""
    composed = unicodedata.normalize("NFC", name[: 8 * MAX_NAME])
    nearest = name_from_file(composed)
    if not composed or composed != nearest:
        raise MochifaceError(
            f"{name[:MAX_NAME]!r} cannot be the name of a {kind}: use up to {MAX_NAME} lower-case "
            f"letters of any script, digits, _ and -, as in {nearest or 'my_' + kind!r}."
        )
    return composed


def ascii_name(name: str) -> str:
    """A name for places that take only ASCII, such as C source: `né` is `nU00E9`."""
    spelled = "".join(c if c.isascii() else f"U{ord(c):04X}" for c in name)
    if len(spelled) <= MAX_NAME:
        return spelled
    return shortened(spelled, f"_{zlib.crc32(name.encode()):08X}")


class NameIndex:
    """Finds which of the `known` names a reference means. Each may be a NAME or a SET/NAME.

    A reference may have its accents typed apart from their letters. It may also be what is left of
    a name in ASCII, as `cafe` for `café` and `bjrn` for `bjørn`: 0.1.0 stored names that way.
    """

    def __init__(self, known: Collection[str]) -> None:
        self._known = known

    @cached_property
    def _by_ascii(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in sorted(name for name in self._known if not name.isascii()):
            names.setdefault(_ascii_remains(name), []).append(name)
        return names

    @property
    def is_all_ascii(self) -> bool:
        return not self._by_ascii

    def matches(self, reference: str) -> list[str]:
        """The one name that is spelled so, or else all that it could be short for."""
        name = unicodedata.normalize("NFC", reference)
        if name in self._known:
            return [name]
        return [
            known
            for known in self._by_ascii.get(_ascii_remains(name), ())
            if all(map(_can_stand_for, name.split("/"), known.split("/")))
        ]

    def find(self, reference: str) -> str | None:
        """None unless it can mean only one."""
        matches = self.matches(reference)
        return matches[0] if len(matches) == 1 else None


def _can_stand_for(part: str, known: str) -> bool:
    return part == known or bool(_ASCII_NAME.fullmatch(part) and not known.isascii())


def _ascii_remains(name: str) -> str:
    return unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().replace("_", "")


def unknown(kind: str, name: str, known: Iterable[str]) -> MochifaceError:
    """An error that suggests the nearest known name, or lists some if none is near."""
    names = sorted(known)
    name = name[: 3 * MAX_NAME]
    if near := get_close_matches(name.lower(), names, n=1, cutoff=0.55):
        advice = f"Did you mean {near[0]!r}?"
    elif names:
        advice = f"Choose from: {', '.join(names[:40])}{', ...' if names[40:] else '.'}"
    else:
        advice = "There are none."
    return MochifaceError(Problem(f"Unknown {kind} {name!r}. {advice}", "unknown", kind=kind))
