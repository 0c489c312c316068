"""Going to sleep, and waking."""

import re

from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.heard import Heard, ending, unless_opposed

_SLEEP = r"(?:sleep(?:ing)?|nap(?:ping)?|dozing|standby)(?: mode)?"
_SPEAKERS_OWN = r"i (?:\w+ )?(?:need|should|could|want|wish|cant|never)\b(?!.*\byou)"


def _read(heard: Heard, context: Context) -> Arguments | None:
    """ "I need more sleep" is not about the robot."""
    return None if re.match(_SPEAKERS_OWN, heard.words) else unless_opposed(_SLEEP)(heard, context)


@skill(
    examples=["go to sleep"],
    patterns=[
        r"(?:go (?:back )?to |(?:its )?time to (?:go to )?|get some )?sleep(?: mode| tight| well)?",
        r"go to bed|(?:its )?(?:time for bed|bed ?time)|good ?night|nighty? night|sweet dreams",
        r"(?:go )?(?:take|have) a (?:little )?(?:nap|rest)",
    ],
    needs=r"\bsleep|\b(?:naps?|bed\w*|rest|doze|night|goodnight|standby|snooze|shut ?eye|eyes)\b",
    read=_read,
)
def sleep(context: Context) -> Result:
    """Puts you to sleep, until someone touches you or talks to you."""
    return Result(context.say("sleep.good_night"), "sleepy", note="", afterwards=("sleep", {}))


@skill(
    examples=["wake up"],
    patterns=[r"wake up|wakey wakey|are you awake", ending(_SLEEP)],
    needs="^(?!.*\\bme\\b).*wake",
    is_tool=False,
)
def sleep_wake(context: Context) -> Result:
    """Being spoken to has already woken the robot, so this only answers."""
    return Result(context.say("sleep.awake"), "happy", note="")
