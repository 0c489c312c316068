"""Whether some recognised words call the robot by its name, which may be misspelt."""

import re
from itertools import takewhile

from mochiface.models.name_sounds import is_near, plain_word, sounds_like

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
# A recogniser may write "a" for "hey".
_GREETINGS = re.compile(r"hey|hay|a|hi|hello|ok|okay|oh|so|um|uh|yo|good|morning|evening")
_MOST_GREETINGS = _MOST_GARBLED_WORDS = 2
# How a request begins. Without one, or a comma, the name is only being talked about.
_REQUEST = re.compile(
    r"(?:what|whats|whos?|hows?|wheres?|when|why|which|tell|set|stop|start|turn|give|show|say|be|"
    r"make|play|remind|remember|wake|cancel|look|go|dance|flip|roll|snooze|"
    r"(?:can|could|would|will|do|did|are|have) (?:you|i|we)|(?:is|does|was|will) (?:it|there))\b"
)
_REMARK = re.compile(
    r"(?:i|im|ive|ill|my|we|were|you|youre|your|its|thats|thanks?|good|hello|hi|hey|well done)\b"
)
_NEGATIONS = frozenset(("dont", "not", "never", "cant", "wont"))
_MOST_STOP_WORDS = 4
_OTHER_STOP = re.compile(rf"\b(?:{'|'.join(_NEGATIONS)}|bus|to|a) st\w+$")


def hints(name: str, language: str) -> tuple[str, str]:
    """Words that lead a recogniser to hear the name: readily, and then only if it is clear."""
    if language != "en":
        return f"{name}, {name}.", f"{name}."
    # If it ended with the name alone, any short sound would be heard as that.
    return f"{name}, hello. Hey {name}. {name}, are you there?", f"The robot is called {name}."


def is_request(text: str) -> bool:
    return bool(_REQUEST.match(" ".join(_words(text))))


def is_remark(text: str) -> bool:
    """Whether it begins as something that one tells a companion does."""
    return bool(_REMARK.match(" ".join(_words(text))))


def after_garbled_name(text: str, name: str) -> str | None:
    """As `after_name`, for a text in which the name came out as anything, or not at all."""
    words, starts = _words(text), [each.start() for each in _WORD.finditer(text)]
    greetings = len(list(takewhile(_GREETINGS.fullmatch, words)))
    for count, start in enumerate(starts[: _MOST_GARBLED_WORDS + 1]):
        # In "Mochi can dance" and "don't dance", more than a name comes before the verb.
        is_one_name = count <= greetings + 1 or text[:start].endswith(", ")
        if is_one_name and _NEGATIONS.isdisjoint(words[:count]) and is_request(text[start:]):
            return text[start].upper() + text[start + 1 :]
    return "" if len(words) <= _MOST_GARBLED_WORDS and not is_part_of(name, text) else None


def before_name(text: str, name: str, words: str) -> str:
    """What comes before the name, or would, in a text that says `words` to the robot."""
    before, comma, last = text.rpartition(",")
    if words and comma and _words(last) == _words(name) and _words(before) == _words(words):
        return before + comma
    others = _words(text)[: len(_words(text)) - len(_words(words))]
    # The last of them stands for the name, even if it came out as "hey".
    return " ".join(takewhile(_GREETINGS.fullmatch, others[:-1])).capitalize()


def after_name(text: str, name: str) -> str | None:
    """What was said to the robot: "" for its name alone, and None if it was not called.

    The name must begin the text, perhaps after a greeting, or end it after a comma.
    """
    wanted, found = "".join(_words(name)), list(_WORD.finditer(text))
    words = [plain_word(each[0]) for each in found]
    if not wanted:
        return None
    # A recogniser may split a name in two, or join two into one. The longest comes last, since
    # "Mochi, I" also sounds like Mochi.
    count = len(_words(name))
    lengths = [*range(count, 0, -1), count + 1]
    for start in range(min(_MOST_GREETINGS + 1, len(words))):
        for end in (start + length for length in lengths if start + length <= len(words)):
            heard, rest = "".join(words[start:end]), text[found[end - 1].end() :]
            is_set_off = words[:start] not in ([], ["a"], ["so"]) or not re.match(r" *\w", rest)
            is_alike = heard == wanted or sounds_like(heard, wanted)
            is_close = is_alike or is_near(heard, wanted)
            if (is_alike and is_set_off) or (is_close and is_request(rest)):
                rest = text[found[end].start() :] if words[end:] else ""
                again = after_name(rest, name)
                return rest[:1].upper() + rest[1:] if again is None else again
        if not _GREETINGS.fullmatch(words[start]):
            break
    before, comma, last = text.rpartition(",")
    is_called = comma and "".join(_words(last)) == wanted
    return before + ("?" if last.endswith("?") else ".") if is_called else None


def ends_in_stop(text: str, is_over_sound: bool) -> bool:
    """Whether it is "stop", after at most a name that came out as anything.

    Over the robot's own sound its last consonant is often lost.
    """
    words = " ".join(_words(text))
    if words.count(" ") >= _MOST_STOP_WORDS or _OTHER_STOP.search(words):
        return False
    return bool(re.search(r"st(?:op|art?|ore|orp)$" if is_over_sound else r"\bstop$", words))


def may_be_stop(text: str) -> bool:
    """Whether it has the sound of a name and "stop", as "Hipster" and "get the stuff" have."""
    words = " ".join(_words(text))
    is_short = words.count(" ") < _MOST_STOP_WORDS - 1
    return (is_short and "st" in words[1:]) or bool(re.search(r"\bst[aou]\w{1,2}$", words))


def is_garbled_call(text: str, name: str) -> bool:
    """Whether it is the name and a little more, as "Pip and style" or "Pipster" for "Pip, stop"."""
    words, wanted = _words(text), _words(name)
    has_name = words[: len(wanted)] == wanted or "".join(words).startswith("".join(wanted) + "st")
    return bool(wanted) and has_name and len(words) <= len(wanted) + 2


def has_beginning_of(text: str, name: str) -> bool:
    """Whether any word begins much as the name does, as "Jervis" and "Jarv" do for Jarvis."""
    start = plain_word(name)[:4]
    return any(is_near(word[:4], start) for word in _words(text))


def is_part_of(text: str, whole: str) -> bool:
    return f" {' '.join(_words(text))} " in f" {' '.join(_words(whole))} "


def _words(text: str) -> list[str]:
    return [plain_word(word) for word in _WORD.findall(text)]
