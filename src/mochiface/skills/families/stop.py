"""Ending the conversation, and whatever was being said or asked."""

from mochiface.skills.declaration import Result, skill

_HALT = r"(?:stop|cancel|abort|halt|quit|cease|scrap|scratch|drop|disregard|ignore|forget|discard)"
_WHAT = (
    r"(?:it|that|this|everything|talking|speaking|listening|(?:right )?there|about (?:it|that)|"
    r"(?:what|whatever) (?:youre|you are|you were) doing|what i (?:just )?(?:said|asked)|"
    r"(?:that|this|the|my)(?: last| previous| current)? (?:command|request|question|action|task|1))"
)


@skill(
    examples=["stop"],
    patterns=[
        r"(?:(?:stop|cancel|wait) )*(?:stop|cancel|abort|halt|quit|cease|end|pause|scrap|undo)",
        rf"{_HALT} {_WHAT}(?: then)?",
        rf"never ?mind(?: that| it| then)?(?: {_HALT}(?: {_WHAT})?)?",
        r"(?:be |keep )?(?:quiet|silent)(?: (?:im|i am|for a) .+)?",
        r"silence|shut up|zip it|shush|hush|shh+",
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
    is_tool=False,
)
def stop() -> Result:
    """Says nothing, which ends the turn, and then ends any other sound."""
    return Result(afterwards=("cancel", {}))
