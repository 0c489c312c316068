"""Switching between the robot's personalities."""

import re
from itertools import pairwise

from mochiface.core.model.library import DEFAULT_MODE
from mochiface.skills.context import Context, listed
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.heard import Heard, asks_to_end, ending, is_negated, is_question
from mochiface.skills.mode_names import mode_called, mode_described

_SWITCH = r"(?:switch|change|go|swap)(?: back| over)? (?:to|into|the)"
_MODE = r"(?:modes?|personality|persona|character)"
_USUAL = (
    r"(?:be|act like|(?:go |change |switch |turn )?back to(?: being)?) "
    r"(?:yourself|your (?:old|usual|normal|own) self)|"
    r"(?:(?:go |get |change |switch )?back|return) to (?:normal|how you were)|"
    r"(?:change|switch) back"
)
# "Be a dog" and "switch to the gloomy one", but not "go to the dock".
_DESCRIBING = r"^(?:be|become|pretend|turn into)\b.* (?:an?|the) |\bthe (?:\w+ )*1\b"
# Here the words can only be the name of a mode, whether or not there is one.
NAMING_A_MODE = (
    rf"{_SWITCH} (?:the |your )?(?P<mode>.+?) mode",
    r"(?:switch|change|set) (?:the |your )?modes? to (?P<mode>.+?)",
)
_A_ROLE = (
    rf"(?:being|pretending(?: to be)?|(?:acting|talking|speaking) like) .+|pretending|.+ {_MODE}"
)


def _mode_named_in(words: str, context: Context) -> str | None:
    tokens, modes = words.split(), context.runtime.packs.library.modes
    names = (mode_called(each, modes) for each in (*map(" ".join, pairwise(tokens)), *tokens))
    return next(filter(None, names), None)


def _read_leaving(words: str, context: Context) -> Arguments | None:
    """Back to the usual mode, if it is the present one that is to end."""
    present = context.runtime.snapshot().mode.name
    is_unnamed = re.search(rf"(?:this|that) {_MODE}|pretending$", words)
    if not (is_unnamed or _mode_named_in(words, context) == present):
        return None
    return {} if present == DEFAULT_MODE else {"name": DEFAULT_MODE}


def _read_present(heard: Heard, context: Context) -> Arguments | None:
    """Asked to leave a mode that it is not in, it says which it is in."""
    is_leaving = asks_to_end(_A_ROLE, heard)
    return None if is_leaving and not _mode_named_in(heard.words, context) else {}


def _read(heard: Heard, context: Context) -> Arguments | None:
    modes, words = context.runtime.packs.library.modes, heard.words
    is_about_one = is_question(words) and not re.match("can |should ", words)
    if is_negated(words) or is_about_one or re.match("delete|remove|rename|edit", words):
        return None
    if asks_to_end(_A_ROLE, heard):
        return _read_leaving(words, context)
    if re.search(rf"\b(?:{_USUAL})\b", words):
        return {"name": DEFAULT_MODE}
    if heard.is_pattern and not heard.groups:
        return {}
    if heard.groups or heard.asked:
        said = next(iter(heard.groups.values()), words.removesuffix(" mode"))
        name = mode_called(said, modes, is_surely_a_mode="mode" in heard.groups)
        if not name and (heard.asked or re.search(_DESCRIBING, words)):
            name = mode_described(said, modes)
            if not name and re.search(rf"{_SWITCH} the .*\b1\b", words):
                return {}
        if name or heard.groups:
            return {"name": name} if name else None
    if name := _mode_named_in(re.sub(r"\bfrom .+? (?:to|into) ", "", words), context):
        return {"name": name}
    is_open = re.search(
        rf"(?:another|different|other|new|your) {_MODE}$|(?:one|body|1) else", words
    )
    return {} if is_open else None


@skill(
    examples=["be a cat"],
    patterns=[
        _USUAL,
        ending(_A_ROLE),
        r"(?:switch|change|go) from .+ (?:to|into) (?:an? |the )?(?P<name>.+?)(?: mode)?",
        rf"(?:switch|change) (?:the |your )?{_MODE}",
        *NAMING_A_MODE,
        rf"(?:{_SWITCH}|turn(?: back)? (?:to|into)|become|be|pretend (?:to be|youre|you are)|"
        r"(?:act|talk|speak) like) (?:an? |the )?(?P<name>.+?)",
        rf"(?:activate |enter |use |go |turn on )?(?:the |your )?(?P<name>.+?) {_MODE}",
        r"(?:switch )?mode (?P<name>.+?)",
    ],
    read=_read,
    asks={"name": "mode.which"},
)
def mode(context: Context, name: str) -> Result:
    """Switches you to another mode, which is a personality. `mode_list` gives their names."""
    found = mode_called(name, context.runtime.packs.library.modes, is_surely_a_mode=True)
    if not found:
        return Result(context.say("mode.unknown", mode=name), "confused")
    context.send("mode", name=found)
    return Result(context.say("mode.set", mode=found), "happy", note=found)


@skill(
    examples=["what mode are you in"],
    patterns=[
        rf"(?:what|which) {_MODE} (?:are you(?: in| using)?|is this|is it|is on)",
        ending(_A_ROLE),
    ],
    needs=rf"\b{_MODE}\b|pretending|being",
    read=_read_present,
)
def mode_get(context: Context) -> Result:
    """Says which mode you are in."""
    name = context.runtime.snapshot().mode.name
    return Result(context.say("mode.is", mode=name), note=name)


@skill(
    examples=["which modes do you have"],
    patterns=[
        r"(?:what|which) (?:other )?modes (?:do you have|have you got|are there)",
        r"(?:what are|list|tell me) (?:all )?(?:the |your )?modes|who (?:else )?can you be",
    ],
    needs=r"\b(?:modes|personalities|personas|characters|be|into)\b",
)
def mode_list(context: Context) -> Result:
    """Names the modes that you can switch to."""
    modes = sorted(context.runtime.packs.library.modes)
    return Result(context.say("mode.list", modes=listed(modes, "or")))
