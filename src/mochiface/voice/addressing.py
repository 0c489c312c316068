"""Whether some recognised words call the robot by its name, which may be misspelt."""

import re

from mochiface.models.name_sounds import count_syllables, is_near, plain_word, sounds_like

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
# A recogniser may write "a" for "hey".
_GREETINGS = re.compile(r"hey|hay|a|hi|hello|ok|okay|oh|so|um|uh|yo|good|morning|evening")
_MOST_GREETINGS = 2
# How a request begins. Without one, or a comma, the name is only being talked about.
_REQUEST = re.compile(
    r"(?:what|whats|whos?|hows?|wheres?|when|why|which|tell|set|stop|start|turn|give|show|say|be|"
    r"make|play|remind|remember|wake|cancel|look|go|dance|flip|roll|snooze|"
    r"(?:can|could|would|will|do|did|are|have) (?:you|i|we)|(?:is|does|was|will) (?:it|there))\b"
)
_REMARK = re.compile(
    r"(?:i|im|ive|ill|my|we|were|you|youre|your|its|thats|thanks?|good|hello|hi|hey|well done)\b"
)
_MOST_STOP_WORDS = 4
_OTHER_STOP = re.compile(r"\b(?:dont|not|cant|wont|bus|to|a) st\w+$")


def hints(name: str, language: str) -> tuple[str, str]:
    """Words that lead a recogniser to hear the name: readily, and then only if it is clear."""
    if language != "en":
        return f"{name}, {name}.", f"{name}."
    # If it ended with the name alone, any short sound would be heard as that.
    return f"{name}, hello. Hey {name}. {name}, are you there?", f"The robot is called {name}."


def count_words(text: str) -> int:
    return len(_words(text))


def begins_with(text: str, name: str) -> bool:
    return _words(text)[:1] == _words(name)


def is_nearly(text: str, name: str) -> bool:
    """Whether it is a long name but for one sound. Too many words are that near a short one."""
    return count_syllables(name) > 1 and is_near("".join(_words(text)), "".join(_words(name)))


def is_request(text: str) -> bool:
    return bool(_REQUEST.match(" ".join(_words(text))))


def is_remark(text: str) -> bool:
    """Whether it begins as something that one tells a companion does."""
    return bool(_REMARK.match(" ".join(_words(text))))


def request_in(text: str) -> str | None:
    """The request, after at most a greeting and a name that came out as anything."""
    rests = [text[word.start() :] for word in _WORD.finditer(text)][:3]
    return next((rest[0].upper() + rest[1:] for rest in rests if is_request(rest)), None)


def after_name(text: str, name: str) -> str | None:
    """What was said to the robot: "" for its name alone, and None if it was not called.

    The name must begin the text, perhaps after a greeting, or end it after a comma.
    """
    wanted, found = "".join(_words(name)), list(_WORD.finditer(text))
    words = [plain_word(each[0]) for each in found]
    if not wanted:
        return None
    # A recogniser may split a name in two, or join two into one.
    lengths = range(len(_words(name)) + 1, 0, -1)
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
