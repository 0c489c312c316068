"""Ending the conversation, and whatever was being said or asked."""

import re

from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.heard import Heard
from mochiface.skills.silence_words import HUSH, is_long, split_span
from mochiface.skills.timers.managing_words import ERASE
from mochiface.skills.timers.service import Timers

_HALT = r"(?:stop|cancel|abort|halt|quit|cease|scrap|scratch|drop|disregard|ignore|forget|discard)"
_WHAT = (
    r"(?:it|that|this|everything|talking|speaking|listening|(?:right )?there|about (?:it|that)|"
    r"dancing|singing|moving|staring|beeping|"
    r"(?:what|whatever) (?:youre|you are|you were) doing|what i (?:just )?(?:said|asked)|"
    r"(?:that|this|the|my)(?: last| previous| current)? (?:command|request|question|action|task|1))"
)
# "Scrap the egg one" is about a thing, and silence would pass for having done it.
_ONE_OF_SEVERAL = r"\b(?:the|my) (?!last|previous|current)\w+ 1$"
_ERASE_ALL = rf"(?:never ?mind )?(?:{ERASE}|abort|discard) (?:everything|it all|the lot)(?: then)?"


def _read(heard: Heard, context: Context) -> Arguments | None:
    if re.fullmatch(_ERASE_ALL, heard.words) and context.service(Timers).known_entries():
        return {"may_mean_timers": True}
    is_more = "erase" in heard.groups or is_long(split_span(heard.words)[1])
    return None if is_more or re.search(_ONE_OF_SEVERAL, heard.words) else {}


@skill(
    examples=["stop"],
    patterns=[
        r"(?:(?:stop|cancel|wait) )*(?:stop|cancel|abort|halt|quit|cease|end|pause|scrap|undo)",
        rf"{_HALT} {_WHAT}(?: then)?",
        rf"never ?mind(?: that| it| then)?(?: {_HALT}(?: {_WHAT})?)?",
        rf"(?:{HUSH})(?: (?:im|i am) .+| for (?:a|now)\b.*)?",
        r"(?:turn|switch) (?:it |that )?off",
        rf"(?P<erase>{_ERASE_ALL})",
        r"(?:thats |that is )?enough(?: of that| talking)?|(?:thats|that is|that will be) all",
    ],
    needs=(
        r"\b(?:stop\w*|cancel\w*|abort|halt|quit|cease|end|terminate|scra[pt]\w*|drop|disregard|ignore|"
        r"forget|mind|nevermind|quiet|silen\w+|shut|hush|shush|enough|dont|do not|no more|"
        r"no longer|it off|rescind|retract|revoke|nix|"
        r"discard|kill|withdraw|void|negate|dismiss|belay|(?:it|that) back|"
        r"cut|skip|pause|undo|leave|discontinue)\b"
    ),
    read=_read,
    is_tool=False,
)
def stop(context: Context, may_mean_timers: bool = False) -> Result:
    """Says nothing, which ends the turn, and then ends any other sound."""
    if may_mean_timers:
        timers = context.service(Timers)
        timers.stop(timers.ringing())
        return Result(context.say("unable.cancel_everything"), "curious")
    return Result(afterwards=("cancel", {}))
