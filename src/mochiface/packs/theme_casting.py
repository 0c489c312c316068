"""Decides which clip plays which expression, from the names of its file and folders."""

import json
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from .home import BUILT_IN
from .theme_clips import Clip, words

NEUTRAL = "neutral"

# Words that say nothing of the face, so that the folder around them is asked instead.
_FILLER = frozenset(
    {"frame", "frames", "img", "image", "images", "anim", "animation", "gif", "gifs", "png", "pngs"}
    | {"webp", "emoji", "face", "eyes", "out", "export", "sequence"}
)


@dataclass(frozen=True)
class Casting:
    """`named` has the clip whose name asks for each expression; `neutral` is the last resort.

    `recognised` also has the clips that lost their expression to a better name.
    """

    named: dict[str, Clip]
    neutral: Clip
    recognised: dict[Clip, str]


@cache
def fallbacks() -> dict[str, list[str]]:
    """Every expression, with those that may stand in for it, nearest first."""
    return {name: entry["fallbacks"] for name, entry in _synonyms().items()}


def cast(clips: list[Clip]) -> Casting:
    """There must be at least one clip."""
    stems = {clip: words(clip.files[0].stem) for clip in clips}
    # In `cool_cat_happy` and `cool_cat_sad`, only the last word is about the face.
    shared = set.intersection(*(set(stem) for stem in stems.values()))
    if any(set(stem) == shared for stem in stems.values()):
        shared = set()
    neighbours = Counter(clip.files[0].parent for clip in clips)

    bids = []
    for order, clip in enumerate(clips):
        first = clip.files[0]
        stem = [word for word in stems[clip] if word not in shared]
        found = _meaning(stem)
        if not found and (_FILLER.issuperset(stem) or neighbours[first.parent] == 1):
            folders = (words(folder) for folder in reversed(first.parent.parts))
            found = _meaning(next((name for name in folders if not _FILLER.issuperset(name)), []))
        if found:
            rank, expression = found
            bids.append(((rank, _is_still(clip), len(first.stem), order), expression, clip))

    named: dict[str, Clip] = {}
    for _, expression, clip in sorted(bids, key=lambda bid: bid[0]):
        named.setdefault(expression, clip)
    recognised = {clip: expression for _, expression, clip in bids}
    nameless = [clip for clip in clips if clip not in recognised]
    return Casting(named, _neutral(named, nameless), recognised)


def _neutral(named: dict[str, Clip], nameless: list[Clip]) -> Clip:
    """A still without a name comes last, since it is often a preview or a logo."""
    choices = [named[name] for name in (NEUTRAL, *fallbacks()[NEUTRAL]) if name in named]
    choices += [clip for clip in nameless if not _is_still(clip)]
    choices += [named[name] for name in fallbacks() if name in named]
    return (choices + nameless)[0]


def _is_still(clip: Clip) -> bool:
    """A guess from the name alone, which is enough to break a tie."""
    return len(clip.files) == 1 and clip.files[0].suffix.lower() not in (".gif", ".apng", ".webp")


def _meaning(name: list[str]) -> tuple[tuple[int, int], str] | None:
    """The expression that these words ask for, after a rank that is lower for a surer match."""
    telling = [word for word in name if word not in _FILLER]
    attempts = (["".join(name), "".join(telling)], [a + b for a, b in pairwise(name)], telling)
    for looseness, spellings in enumerate(attempts):
        if known := [_vocabulary()[word] for word in spellings if word in _vocabulary()]:
            distance, expression = min(known, key=lambda entry: entry[0] > 0)
            return (looseness, distance), expression
    return None


@cache
def _vocabulary() -> dict[str, tuple[int, str]]:
    """Each known word, with its place among its expression's words and that expression."""
    return {
        word.replace("_", ""): (distance, name)
        for name, entry in _synonyms().items()
        for distance, word in enumerate((name, *entry["synonyms"]))
    }


@cache
def _synonyms() -> dict[str, dict[str, list[str]]]:
    table: dict[str, dict[str, list[str]]] = json.loads((BUILT_IN / "synonyms.json").read_bytes())
    return table
