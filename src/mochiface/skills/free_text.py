"""The user's own words, such as a reminder: taking them from a request, and saying them back."""

import re

from mochiface.skills.heard import Heard

_TURNED = {
    "i am": "you are",
    "i was": "you were",
    "i wasn't": "you weren't",
    "i'm": "you're",
    "im": "you're",
    "i've": "you've",
    "i'll": "you'll",
    "i'd": "you'd",
    "i": "you",
    "me": "you",
    "my": "your",
    "mine": "yours",
    "myself": "yourself",
    "we": "you",
    "we're": "you're",
    "our": "your",
    "you are": "I am",
    "you were": "I was",
    "you're": "I'm",
    "your": "my",
    "yourself": "myself",
}
# Not the I of "row I" or "I-95", nor the "mine" of "coal mine".
_PRONOUN = (
    r"(?<![\w@./-])(?:i(?= [a-z])(?: am| wasn't| was)?|i'?m|i'(?:ve|ll|d)|me|my(?:self)?|"
    r"(?<=\bis )mine|(?<=\bare )mine|(?<=\bof )mine|we(?:'re)?|our|you(?: are| were|'re|rself|r))"
    r"(?![\w@/-])"
)
_POLITE_END = r"(?:, *(?:thanks|thank you|ok|okay|will you|would you)|,? (?:please|for me))*[ .]*$"


def typed_to_the_end(heard: Heard, part: str) -> str:
    """The end of `heard.words` as it was typed, with the words that were wrongly cut as politeness.

    So "say thank you" and "call Alexa" stay whole, and a password keeps its marks.
    """
    typed = heard.as_typed(part)
    at = heard.text.rfind(typed)
    if at < 0:
        return typed
    before, after = heard.text[:at], heard.text[at + len(typed) :]
    after = re.sub(_POLITE_END, "", after.partition(", ")[0].rstrip("? "), flags=re.IGNORECASE)
    marks = re.split(r"[\s\w:,]", before)[-1]
    return tidy(marks + typed + after)


def tidy(text: str) -> str:
    """One line that UTF-8 can hold, without quotation marks around it."""
    text = "".join(each if each.isprintable() else " " for each in text)
    return re.sub(r"""^["“']([^"“”]*?)\.?["”']$""", r"\1", " ".join(text.split()))


def said_back(text: str) -> str:
    """ "Call my sister" becomes "Call your sister"."""

    def turn(found: re.Match[str]) -> str:
        is_a_name = found[0][0].isupper() and found.start() > 0 and found[0][0] != "I"
        return found[0] if is_a_name else _TURNED.get(found[0].lower(), found[0])

    return re.sub(_PRONOUN, turn, text.replace("’", "'"), flags=re.IGNORECASE).rstrip(".!? ")
