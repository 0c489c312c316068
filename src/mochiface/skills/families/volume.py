"""How loud the robot is."""

import re
from typing import Annotated

from pydantic import Field

from mochiface.core.model.settings import default_settings
from mochiface.packs.wordings import phrase
from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.heard import Heard, ending, is_negated, unless_opposed
from mochiface.skills.silence_words import SILENCE, UNTIL_TOLD, is_long, seconds_of_span, split_span
from mochiface.skills.spoken_numbers import NUMBER, read_number
from mochiface.skills.spoken_times import say_duration
from mochiface.skills.timed_mute import TimedMute
from mochiface.skills.timers.entries import MOST_SECONDS
from mochiface.skills.timers.service import Timers

_STEP = 15
_LEAST = 5
_LEVELS = {
    **dict.fromkeys(("max", "maximum", "full", "highest", "loudest", "all the way up"), 100),
    **dict.fromkeys(("half", "halfway", "medium", "normal"), 50),
    **dict.fromkeys(("min", "minimum", "lowest", "quietest", "all the way down"), 10),
    "high": 80,
    "low": 25,
}
_LEVEL = f"(?:{'|'.join(_LEVELS)})"
_SIGNED = rf"(?:minus |negative |-)?{NUMBER}"
_AMOUNT = rf"(?:{_SIGNED}(?: percent)?)"
_SOUND = r"(?:(?:the |your |my )?(?:speakers? )?(?:volume|sound|audio|voice|speaker)(?: level)?)"
_TURN = rf"(?:(?:turn |put |bring |crank |bump )?{_SOUND}|(?:turn|crank) (?:it|that|yourself))"
_BIT = r"(?:a (?:little bit|tiny bit|bit|little|lot|touch|tad|notch)|much|slightly|some|even)"
_MANNER = rf"(?:(?:speak|talk|be|get|go|make (?:it|{_SOUND})) )?(?:{_BIT} )?"
_BY = (
    rf"(?: {_BIT})?(?: more| than that)?(?: (?:by )?{_AMOUNT}(?: notch(?:es)?| steps?| levels?)?)?"
)
_TOO = r"(?:youre |you are |its |it is |thats )?(?:way |a bit |much |far )?too"
_UP = r"(?:turn up|raise|increase|boost|pump up|crank up)"
_DOWN = r"(?:turn down|lower|decrease|reduce)"
_ABOUT_SOUND = (
    r"volume|loud|quiet|soft|\b(?:sound|audio|voice|speakers?|hear\w* (?:you|what)|to hear|"
    r"cant hear|decibels?|noisy|shout\w*|yell\w*|ears|deaf\w*|(?:speak|it|that|pipe) (?:up|down))\b"
)
_MUTE = r"(?:being )?(?:mute|muted|muting|silent)(?: mode)?"
_AS_POSSIBLE = r"as (?:possible|you can|it (?:goes|can|will))"
_NO_CHANGE = r"(?:is|are|was) |(?!.*\b(?:not|isnt|arent)\b).*\benough\b"
# The earlier level is not kept, so it is asked for.
_AS_BEFORE = r"\bback to (?:how|what|where)\b|\bas before\b"
_TIME = r"[\d:.]+ (?:(?:second|minute|hour)s?|[ap]m|oclock)\b|\d+:\d+"
# Whether the words ask for more. A complaint says the opposite of what it wants, so it is first.
_DIRECTIONS = (
    (r"(?:too|so|very|that|less|not as|bit) (?:loud|noisy|high)(?:ly)?\b|shout|yell|ears", False),
    (r"(?:too|so|very) (?:quiet|soft|low|faint)(?:ly)?\b|\bhear(?:ing)?\b|whispering", True),
    (r"\b(?:down|lower\w*|decrease\w*|reduce\w*|quiet\w*|soft\w*|less|drop)\b", False),
    (r"\b(?:up|raise\w*|increase\w*|loud\w*|higher|boost|more|amplify)\b", True),
)


def _percent_in(words: str) -> float | None:
    """A bare number up to ten is in tenths, as other assistants take it. A fraction is of full."""
    found = re.search(rf"({_SIGNED})( percent)?", words)
    if not found or (value := read_number(found[1])) is None:
        return None
    is_bare = 0 < value <= 10 and not found[2]
    return float(value * (1 if not is_bare else 100 if value < 1 else 10))


def _read(heard: Heard, _: Context) -> Arguments | None:
    words = re.sub(r"(?<=volume )(.*?)\bfrom \d+(?: percent)?", r"\1", heard.words)
    words = re.sub(rf"as (?:loud|high) {_AS_POSSIBLE}", "max", words)
    words = re.sub(rf"as (?:quiet|low|soft)(?:ly)? {_AS_POSSIBLE}", "min", words)
    if is_negated(words) and not re.search(_DIRECTIONS[0][0], words):
        return None
    if re.search(r"\b(?:music|song|tv|television|radio|phone|stereo)\b", words):
        return None
    if re.match(_NO_CHANGE, words):
        return None
    if re.search(_AS_BEFORE, words):
        return {}
    amount = _percent_in(re.sub(_TIME, "", words))
    is_up = next((is_up for sign, is_up in _DIRECTIONS if re.search(sign, words)), None)
    level = re.search(rf"(?<!too )(?<!so )(?<!very )\b{_LEVEL}\b", words)
    if amount is None and level:
        return {"percent": _LEVELS[level[0]]}
    if amount is not None and (is_up is None or re.search(rf"\b(?:to|at) \D*{_AMOUNT}", words)):
        return {"percent": amount}
    if is_up is not None:
        step = _STEP * (2 if re.search(r"\b(?:a lot|much|way)\b", words) else 1)
        return {"change": abs(step if amount is None else amount) * (1 if is_up else -1)}
    return {"percent": -1} if "unclear" in heard.groups else {}


@skill(
    examples=["turn it up"],
    patterns=[
        rf"(?:{_TURN} (?:up|down)|(?:{_UP}|{_DOWN}) {_SOUND}|(?:speak|turn) up){_BY}",
        rf"{_MANNER}(?:louder|quieter|softer|(?:more |less )?(?:quietly|softly|loudly)){_BY}",
        rf"(?:turn|quiet|keep it|pipe) down|{_TOO} (?:quiet|loud)|not so loud",
        r"stop being so (?:loud|quiet)|(?:thats |its |youre )?not (?:loud|quiet) enough",
        r"i (?:cant|cannot|can barely|can hardly) hear you",
        rf"(?:(?:set|change|adjust|{_UP}|{_DOWN}) {_SOUND}|{_TURN})(?: up| down)?(?: to| at)?"
        rf"(?: the| level)? (?:{_AMOUNT}|{_LEVEL})",
        rf"{_LEVEL} volume|(?:set|change|adjust) (?:the |your )?volume",
        r"(?:set|change|turn) (?:the |your )?volume to (?P<unclear>.+)",
    ],
    needs=_ABOUT_SOUND,
    read=_read,
)
def volume(
    context: Context,
    percent: Annotated[float | None, Field(description="The new level, from 0 to 100")] = None,
    change: Annotated[float | None, Field(description="Percent to add; negative lowers")] = None,
) -> Result:
    """Sets how loud you are, or changes it by an amount."""
    now = context.runtime.snapshot().settings["volume"] * 100
    if percent is None:
        if change is None:
            return Result(context.say("volume.how_loud"), "curious", asks="percent")
        percent = max(now + change, min(now, _LEAST))
    if percent < 0:
        return Result(context.say("volume.range"), "confused")
    level = round(min(100, percent))
    context.send("settings", volume=level / 100, mute=False)
    note = phrase("note.volume", percent=level)
    return Result(context.say("volume.set", percent=level), note=note)


@skill(
    examples=["how loud are you"],
    patterns=[
        r"(?:whats|what is) (?:the|your) (?:current )?volume(?: level| set to| at)?",
        r"how loud are you|what volume are you (?:at|on|set to)|are you muted",
        r"how (?:long|much longer) (?:are you|will you be) (?:muted|quiet|silent)(?: for)?",
    ],
    needs=r"(?:your|current|the) volume(?! of)|volume (?:level|are)|\bloud are\b|muted",
)
def volume_get(context: Context) -> Result:
    """Says how loud you are."""
    settings = context.runtime.snapshot().settings
    if settings["mute"]:
        return _muted(context, context.service(TimedMute).seconds_left())
    level = round(settings["volume"] * 100)
    note = phrase("note.volume", percent=level)
    return Result(context.say("volume.is", percent=level), note=note)


def _muted(context: Context, seconds: float | None) -> Result:
    if seconds is None:
        return Result(context.say("volume.muted"))
    length = say_duration(round(seconds) if seconds < 300 else round(seconds / 60) * 60)
    return Result(context.say("volume.muted_for", length=length))


def _audible_level(context: Context) -> dict[str, float]:
    """The setting to change, if any, since at a volume of zero it is silent with no mute."""
    is_silent = not context.runtime.snapshot().settings["volume"]
    return {"volume": default_settings()["volume"]} if is_silent else {}


def _read_mute(heard: Heard, context: Context) -> Arguments | None:
    words, span = split_span(heard.words)
    is_silence = bool(re.fullmatch(f"(?:{SILENCE})(?: for .+)?", words))
    if is_silence and not is_long(span):
        return None  # That is a stop.
    is_to_stay_on = re.search(rf"{_SOUND} (?:back )?on$", words)
    if is_to_stay_on or not (is_silence or unless_opposed(_MUTE)(heard, context) == {}):
        return None
    if not span or re.fullmatch(UNTIL_TOLD, span):
        return {}
    now = context.service(Timers).now()
    return {"seconds": seconds_of_span(span, now.local, now.is_known) or 0}


@skill(
    examples=["mute"],
    patterns=[
        rf"(?:mute(?: yourself| it| {_SOUND})?|(?:turn )?{_SOUND} off|turn off {_SOUND})"
        r"(?: (?:for|until|till|im|i am) .+)?",
        rf"(?:{SILENCE}) (?:for|until|till) .+",
    ],
    needs=r"\b(?:mute\w*|silent|sounds?|noises?|audio|speaker)\b",
    read=_read_mute,
)
def volume_mute(
    context: Context,
    seconds: Annotated[int | None, Field(description="Only if it is for a while")] = None,
) -> Result:
    """Turns off all of your sound."""
    if seconds is None:
        context.send("settings", mute=True)
    elif 0 < seconds <= MOST_SECONDS:
        context.service(TimedMute).begin(seconds)
        if level := _audible_level(context):
            context.runtime.post("settings", **level)
    else:
        return Result(context.say("volume.mute_until_when"), "confused")
    return _muted(context, seconds)


@skill(
    examples=["unmute"],
    # Whisper may hear "unnute".
    patterns=[
        rf"un ?[mn]ute(?: yourself| {_SOUND})?|{_TURN} (?:back )?on|turn on {_SOUND}",
        ending(_MUTE),
        r"you (?:can|may) (?:talk|speak)(?: now| again)*",
    ],
    needs=r"mute|\b(?:sound|audio|voice|speak|talk|speaker)\b",
    read=unless_opposed(_SOUND),
)
def volume_unmute(context: Context) -> Result:
    """Turns your sound back on."""
    context.send("settings", mute=False, **_audible_level(context))
    return Result(context.say("volume.unmuted"), "happy")
