"""Showing an expression, a scene, a glance or a gesture on request."""

import re
from functools import lru_cache
from typing import Literal

from mochiface.bodies.body import Gestures
from mochiface.packs.library import LoadedPacks
from mochiface.skills.context import Context, listed
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.heard import Heard, is_negated, words_of

_EXPRESSION_SECONDS = 4
_SCENE_SECONDS = 6
_LOOK_SECONDS = 3
_BLINK = "blink"
# These stand for a state, so to show one would mislead. A model may still ask for one by name.
_NOT_TRICKS = ("asleep", "error", "listening", "look", "talking")
# The words that people use for what is built in. Anything is also known by its own name.
_ALSO_CALLED = {
    "angry": "mad|cross|grumpy|furious|annoyed|scary|mean",
    "confused": "puzzled",
    "crying": "cry|weep|sob",
    "cool": "sunglasses|shades",
    "delicious": "hungry|yummy",
    "embarrassed": "blush|shy",
    "happy": "smile|smiley|grin|excited|cheerful",
    "kissy": "kiss",
    "laughing": "laugh|giggle",
    "loving": "love|heart|hearts|cute",
    "sad": "frown|unhappy|pout",
    "shocked": "gasp",
    "silly": "tongue|goofy",
    "sleepy": "tired",
    "thinking": "thoughtful",
    "winking": "wink",
    "worried": "scared|afraid|nervous|frightened",
    "bounce": "jump|hop",
    "dance": "dancing|boogie|moves?|groove",
    "jelly": "wobble|wiggle|jiggle",
    "peekaboo": "peek a boo",
    "tilt_head": "(?:tilt|cock) your head",
    "raise_lift": "(?:raise|lift) your (?:lift|arms?)",
    "roll_cube": "roll (?:the|your) cube",
    "seek_cube": "(?:find|seek) (?:the|your) cube",
    "nod": "nod your head",
    "shake": "shake your head",
    "perk_up": "(?:lift|raise) your head|chin up",
    "droop": "(?:hang|lower|droop) your head",
}
_DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1), "ahead": (0, 0)}
_ANYTHING = (
    r"(?:do|show me|perform) (?:an?|another|some) (?:little )?tricks?|(?:make|pull) a face|"
    r"do something(?: fun| funny| cute| cool)?|show off"
)
_FACE = r"(?:face|faces|eyes|expression|look|scene|animation|gesture|trick)"


def _gestures(packs: LoadedPacks) -> set[str]:
    """The head's, and any other that a mode asks for, since a body does not list its own."""
    options = (each for mode in packs.library.modes.values() for each in mode.reactions.values())
    asked = {each.gesture for reactions in options for each in reactions if each.gesture}
    return asked.union(packs.gestures)


@lru_cache(maxsize=4)
def _ways_to_say(names: frozenset[str]) -> list[tuple[re.Pattern[str], str]]:
    """Own names come first, so that a user's "smile" is not "happy", and the longest of those."""
    ways = [(re.escape(words_of(name)), name) for name in sorted(names)]
    ways.sort(key=lambda way: -len(way[0]))
    ways += [(words, name) for name, words in _ALSO_CALLED.items()]
    ways += [(_superlative(words), name) for words, name in ways]
    return [(re.compile(rf"\b(?:{words})\b"), name) for words, name in ways if words]


def _superlative(ways: str) -> str:
    """Near enough: "sad" gives "saddest" and "grumpy" "grumpiest", among words that no one says."""
    stems = (re.sub("e$", "", re.sub("y$", "i", way)) for way in ways.split("|") if way.isalpha())
    return "|".join(f"{stem}{stem[-1]}?est" for stem in stems if stem)


def _called(words: str, context: Context, is_whole: bool) -> str | None:
    packs = context.runtime.packs
    names = {*packs.library.expressions, *packs.library.scenes, *_gestures(packs), _BLINK}
    for way, name in _ways_to_say(frozenset(names.difference(_NOT_TRICKS))):
        if (way.fullmatch if is_whole else way.search)(words):
            return name
    return None


def _read(heard: Heard, context: Context) -> Arguments | None:
    if re.search(r"\b(?:dont|not|stop|never|why)\b", heard.words):
        return None
    if heard.is_pattern and not heard.groups:
        return {}
    is_whole = heard.is_pattern and "face" not in heard.groups
    name = _called(heard.groups.get("name", heard.words), context, is_whole)
    # Said alone, "cool" or "funny" is a remark, while "dance" or "smile" is a request.
    is_remark = name in context.runtime.packs.library.expressions and not re.fullmatch(
        r"smile|grin|frown|pout|wink|cry|laugh|giggle|blush|gasp|hiccup|kiss|slow blink",
        heard.groups.get("name", ""),
    )
    if name and not (is_remark and heard.words == heard.groups.get("name")):
        return {"name": name}
    if "face" in heard.groups:
        return {"name": heard.groups["name"]}
    return {} if not heard.is_pattern and re.search(r"\btricks?\b", heard.words) else None


@skill(
    examples=["look left"],
    patterns=[
        r"(?:look|glance|turn your eyes)(?: over)?(?: to)?(?: the| your| my)? "
        r"(?:left|right|up|down|(?:straight )?ahead|at me(?: when .+)?|here|there)"
    ],
    needs=r"\b(?:look|glance|eyes|gaze|peer|stare)\b",
    read=lambda heard, _: _read_direction(heard.words),
)
def perform_look(
    context: Context, direction: Literal["left", "right", "up", "down", "ahead"]
) -> Result:
    """Turns your eyes. Left and right are as the user sees them."""
    x, y = _DIRECTIONS[direction]
    event = ("look_at", {"x": x, "y": y, "seconds": _LOOK_SECONDS})
    return Result(context.say("perform.look"), note="", afterwards=event)


def _read_direction(words: str) -> Arguments | None:
    if is_negated(words):
        return None
    if re.search(r"look (?:over )?there$", words):
        return {}
    if re.search(r"\bat me\b|\b(?:here|ahead|forwards?)$", words):
        return {"direction": "ahead"}
    # "Look up a word" is no glance.
    found = re.search(r"\b(left|right|up|down)(?:wards?)?(?: side| there| a bit| at .+)?$", words)
    return {"direction": found[1]} if found and not re.search(r"look \w+ up$", words) else None


@skill(
    examples=["dance"],
    patterns=[
        _ANYTHING,
        r"(?P<name>\w+(?: \w+){0,3})",
        r"(?:make|pull|do|show|give|put on)(?: me| us)? (?:an?|your|the) "
        r"(?P<name>\w+(?: \w+){0,2}) (?P<face>face|expression)",
        r"(?:(?:look|act|be|get|do|play|perform|show|give|blow|pretend (?:to be|to|youre|you are))"
        r"(?: me| us)?(?: an?| your| the| some)?(?: little| big| best| really| very| quick)? )?"
        rf"(?P<name>.+?)(?: {_FACE})?(?: (?:at|for|with) (?:me|us)| a bit| a little)?",
    ],
    read=_read,
)
def perform(context: Context, name: str = "") -> Result:
    """Shows an expression, scene or gesture, such as angry, winking or dance. With no name, any."""
    library = context.runtime.packs.library
    if not name:
        name = context.random.choice(sorted(library.scenes))
    elif name not in {*library.scenes, *library.expressions}:
        found = _called(words_of(name), context, is_whole=False)
        if not found:
            some = context.random.sample(sorted(set(library.expressions) - set(_NOT_TRICKS)), 3)
            text = context.say("perform.unknown", name=name, others=listed(some, "or"))
            return Result(text, "confused")
        name = found
    if name in library.scenes:
        # Whole turns of a short loop, so that it can be seen.
        cycle = library.scenes[name].cycle_ms / 1000 or _SCENE_SECONDS
        fields = {"name": name, "seconds": cycle * max(1, _SCENE_SECONDS // cycle)}
        return Result(context.say("perform.scene"), note="", afterwards=("scene", fields))
    if name in library.expressions:
        fields = {"name": name, "seconds": _EXPRESSION_SECONDS}
        return Result(context.say("perform.face"), name, note="", afterwards=("express", fields))
    if name == _BLINK:
        return Result(context.say("perform.face"), note="", afterwards=("blink", {}))
    bodies = context.runtime.bodies
    if bodies.has_head and name in context.runtime.packs.gestures:
        return Result(context.say("perform.face"), note="", afterwards=("gesture", {"name": name}))
    if not any(isinstance(each.body, Gestures) and each.is_open for each in bodies.runners):
        return Result(context.say("perform.no_body"), "embarrassed")
    return Result(context.say("perform.gesture"), note="", afterwards=("gesture", {"name": name}))
