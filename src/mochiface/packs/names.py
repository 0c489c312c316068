"""Names of things, and what to say when one is wrong."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from mochiface.core.model.errors import MochifaceError

MAX_NAME = 64
_NAME = re.compile(rf"[a-z0-9_-]{{1,{MAX_NAME}}}")


def name_from_file(stem: str) -> str:
    """The name that a file stands for: `Purr 2` is `purr_2`. Empty if no letter of it is usable."""
    plain = unicodedata.normalize("NFKD", stem).encode("ascii", "ignore").decode().lower()
    if _NAME.fullmatch(plain):
        return plain
    return re.sub(r"[^a-z0-9-]+", "_", plain).strip("_")[:MAX_NAME]


def checked_name(name: str, kind: str) -> str:
    """Refuses a name that is not safe as one part of a path."""
    if not _NAME.fullmatch(name):
        raise MochifaceError(
            f"{name[:MAX_NAME]!r} cannot be the name of a {kind}: use up to {MAX_NAME} of "
            f"a-z, 0-9, _ and -, as in {name_from_file(name) or 'my_' + kind!r}."
        )
    return name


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
    return MochifaceError(f"Unknown {kind} {name!r}. {advice}")
