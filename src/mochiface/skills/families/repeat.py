"""Saying the last answer again."""

from mochiface.skills.context import Context
from mochiface.skills.declaration import Result, skill

_THAT = (
    r"(?:that|it|this|yourself|what you (?:just )?(?:said|told me)|"
    r"(?:the|your|that) (?:last |previous )?(?:answer|thing|bit|part|sentence|reply|question))"
)
_AGAIN = r"(?:again|1 more time|once more|once again|over)"


@skill(
    examples=["say that again"],
    patterns=[
        rf"repeat(?: {_THAT})?(?: {_AGAIN})?|(?:say|tell me)(?: {_THAT})? {_AGAIN}",
        r"what (?:did you (?:just )?say|was that)|come again|(?:i beg your )?pardon(?: me)?",
        r"(?:sorry )?(?:say )?what|huh|1 more time|once more",
        rf"(?:sorry )?(?:i )?(?:didnt|did not) (?:quite )?(?:catch|hear|get) (?:{_THAT}|you)",
        r"sorry i didnt hear",
    ],
    needs=(
        r"\b(?:rep\w+|again|more|said|say\w*|hear\w*|catch|miss\w*|pardon|last|restate|reiterate|"
        r"told|was that|over|words)\b"
    ),
    is_tool=False,
)
def repeat(context: Context) -> Result:
    """Says again what was last heard from the robot."""
    return Result(context.last_said or context.say("repeat.nothing"))
