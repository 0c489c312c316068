"""Finds the feeling of a sentence.

A small model ignores a format or picks its labels at random, so a label is used where there is
one, and otherwise the words themselves decide.
"""

import re
from collections.abc import Callable, Sequence

NEUTRAL = "neutral"
# What a larger model is asked to choose from.
LABELS = (
    *("happy", "laughing", "loving", "sad", "worried", "angry", "surprised", "curious"),
    *("confused", "bored", "sleepy", "confident", "embarrassed", NEUTRAL),
)

# The first with the most matches wins, so the particular come before the general.
_WORDS = {
    "laughing": r"(?:ha ?){2,}h?|he ?he|lol|hilarious|funny|laugh\w*|giggl\w*|chuckl\w*",
    "loving": r"love[sd]?|adore|darling|sweetheart|hugs?|cuddl\w*|purr\w*|fond|best friend",
    "sad": r"sad\w*|sorry|unfortunately|alas|miss(?:ed)? you|lonely|miserable|depress\w*|sigh\w*|"
    r"gloom\w*|pointless|hopeless|cry\w*|sob\w*|died|grief|unhappy|disappoint\w*|terrible|awful|"
    r"oh,? no|frown\w*",
    "angry": r"angry|furious|hate|annoy\w*|how dare|outrag\w*|rude|hiss\w*|grr+|stop that",
    "worried": r"worr\w+|afraid|scared|scary|careful|danger\w*|nervous|anxious|uh.oh|warning",
    "surprised": r"wow|whoa|oh my|no way|incredible|unbelievable|astonish\w*|surpris\w*|gasp\w*",
    "embarrassed": r"oops|whoops|embarrass\w*|my mistake|blush\w*|apologi[sz]e",
    "confused": r"confus\w+|puzzl\w+|not sure|no idea|(?:don't|do not) (?:know|understand)|huh",
    "sleepy": r"sleepy|tired|yawn\w*|naps?|good ?night|bedtime|drowsy",
    "bored": r"bor(?:ed|ing)|tedious|dull|meh|shrug\w*",
    "delicious": r"yum\w*|delicious|tasty",
    "winking": r"wink\w*|just kidding",
    "curious": r"curious|i wonder|interesting|fascinat\w*|intrigu\w*|tell me more",
    "confident": r"of course|certainly|obviously|naturally|affirmative|definitely|absolutely",
    "happy": r"happy|glad|(?-i:great)|great(?=[!,.])|wonderful|delight\w*|yay|hooray|hello|hi|"
    r"thanks?|welcome|congratulations|lovely|excit\w+|fantastic|awesome|amazing|fun|enjoy\w*|"
    r"nice|smil\w+|grin(?:s|ning)?|pleas(?:ed|ure)|well done|good (?:morning|job|news)|joy\w*",
}
_NEGATED = re.compile(r"(?:\b(?:not|never|no)|n't)\s+(?:\w+\s+){0,2}$", re.IGNORECASE)
_PLEASANT = ("happy", "loving")

# The expression that a name or an emoji stands for, if this robot has it.
Lookup = Callable[[str], str | None]


def feeling_of(text: str, cues: Sequence[str], lookup: Lookup) -> str | None:
    """None if nothing in the sentence tells. `cues` are its tags, stage directions and emoji."""
    for cue in cues:
        if found := lookup(cue.strip().lower()) or lookup(_by_words(cue) or ""):
            return found
    by_mark = {"?": "curious", "!": "happy"}.get(text.rstrip("\"'”’)")[-1:])
    return lookup(_by_words(text) or by_mark or "")


def _by_words(text: str) -> str | None:
    text = text.replace("’", "'")
    counts = dict.fromkeys(_WORDS, 0)
    for feeling, words in _WORDS.items():
        for found in re.finditer(rf"\b(?:{words})\b", text, re.IGNORECASE):
            if not _NEGATED.search(text[: found.start()]):
                counts[feeling] += 1
            elif feeling in _PLEASANT:
                counts["sad"] += 1
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else None
