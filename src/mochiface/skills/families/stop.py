"""Ending the conversation, and whatever was being said or asked."""

import re

from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.heard import Heard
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


def _read(heard: Heard, context: Context) -> Arguments | None:
    if heard.words == "cancel everything" and context.service(Timers).known_entries():
        return {"may_mean_timers": True}
    return None if re.search(_ONE_OF_SEVERAL, heard.words) else {}


@skill(
    examples=["stop"],
    patterns=[
        r"(?:(?:stop|cancel|wait) )*(?:stop|cancel|abort|halt|quit|cease|end|pause|scrap|undo)",
        rf"{_HALT} {_WHAT}(?: then)?",
        rf"never ?mind(?: that| it| then)?(?: {_HALT}(?: {_WHAT})?)?",
        r"(?:be |keep |stay )?(?:quiet|silent)(?: (?:im|i am|for a) .+)?",
        r"(?:silence|shut up|zip it|shush|hush|shh+)(?: for (?:a|now)\b.*)?",
        r"(?:turn|switch) (?:it |that )?off",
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
        return Result(context.say("unable.cancel_everything"), "curious")
    return Result(afterwards=("cancel", {}))
