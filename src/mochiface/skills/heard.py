"""A request as patterns see it: plain lower-case words, without the politeness around them."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

from mochiface.skills.spoken_numbers import in_figures

_TOKEN = re.compile(
    r"""
    \b[ap]\.m\b\.?
    | \d+(?:st|nd|rd|th)\b
    | (?<=\d)x(?=\d)
    | (?:(?<![\w)%])[-−–])?(?:\d+|(?<![\w.])\.\d+)(?:[.,:/]\d+)*
    | [^\W\d_][^\W_]*(?:['’][^\W\d_]+)*
    | (?<![^\W\d])[-−–](?![^\W\d])
    | [+*/^×÷=°%$€£()]
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NAMES = ("robot", "jarvis", "nabu", "mycroft", "alexa", "vector", "buddy", "ai")
_OPENING = (
    r"oi|yo|eh|sorry|right|thanks|thank you|"
    r"hey|hi|hello|ok|okay|please|kindly|now|just|um|uh|er|oh|so|and|no|well|actually|alright|"
    r"all right|excuse me|lets|quick|quickly|go ahead and|(?:can|could|would|will) (?:you|u)|"
    r"(?:i want|i need|id like|i would like) (?:for )?you to|you (?:need to|should|can|may)"
)
_CLOSING = (
    r"please|(?<!from )now|right now|(?<!is )starting (?:right |from )?now|thanks|thank you|"
    r"for me|again|ok|okay|will you|would you|if you (?:can|could|would(?: be so kind)?|dont mind)|"
    r"if possible"
)
_MOST_POLITE_WORDS = 10
# Words with which people ask for any fact, and which change none.
ASKING_WORDS = (
    r"may|might|could|would|please|kindly|inform|advise|provide|share|state|learn|hear|see|let|"
    r"wonder(?:ing)?|curious|mind|happen|possible|able|trying|wanted|needed|wish|love|appreciate|"
    r"figure|find|sure|whether|really|just|exactly|precise(?:ly)?|actual(?:ly)?|correct|proper|"
    r"currently|which|at|getting|going|gonna|should|know|telling|told|knowing|question|so|then|u"
)
_QUESTION = re.compile(
    r"(?!(?:how|what) about )(?:(?:what|how|who|when|where|which|why)s?|is|are|was|were|does|did|"
    r"has|(?:do|have|can|should) (?:i|you|we)|tell me) "
)


@dataclass(frozen=True)
class Heard:
    """`text` is as it came. `words` is what `words_of` makes of it, less any politeness.

    `groups` has the named groups that a pattern filled. `is_pattern` is False for a match by
    meaning. When the words answer a question, `asked` names the argument that was asked for, and
    `known` has the arguments so far.
    """

    text: str
    words: str
    groups: Mapping[str, str] = field(default_factory=dict)
    is_pattern: bool = False
    asked: str | None = None
    known: Mapping[str, Any] = field(default_factory=dict)

    def as_typed(self, part: str) -> str:
        """A run of `words` as it stands in `text`, with its capitals and marks."""
        tokens = list(_TOKEN.finditer(self.text))
        words = words_of(self.text)
        at = f" {words} ".rfind(f" {part} ")
        if at < 0 or not part:
            return part
        first = words.count(" ", 0, at)
        last = first + part.count(" ")
        # Numbers were put into figures, so one word may stand for several tokens.
        spans: list[tuple[int, int]] = []
        plain = [_plain(token[0]) for token in tokens]
        for _, a, a_end, b, b_end in SequenceMatcher(
            None, plain, words.split(), False
        ).get_opcodes():
            if a_end - a == b_end - b:
                spans += [(each, each) for each in range(a, a_end)]
            else:
                spans += [(min(a, len(tokens) - 1), max(a_end - 1, 0))] * (b_end - b)
        return self.text[tokens[spans[first][0]].start() : tokens[spans[last][1]].end()]


def words_of(text: str) -> str:
    """In lower case, with numbers in figures, and no marks but those of sums and numbers.

    "Don't wake me at seven p.m., Jo-Jo: 5% of $2.50!" is "dont wake me at 7 pm jo jo 5 percent of
    $ 2.50".
    """
    words = " ".join(_plain(token) for token in _TOKEN.findall(text))
    return in_figures(words.replace("per cent", "percent"))


def _plain(token: str) -> str:
    token = re.sub("[−–]", "-", re.sub("['’]", "", token.lower()))
    return "percent" if token == "%" else token.replace(".", "") if token[0] in "ap" else token


def is_question(words: str) -> bool:
    """Whether they ask to be told something. Spoken words may come with no question mark."""
    return bool(_QUESTION.match(words))


def is_negated(words: str) -> bool:
    """Whether they ask for something not to be done, which to an embedding is much the same."""
    return bool(re.match(r"(?:i )?(?:dont|do not|never(?! mind)|no need to) ", words))


def ending(thing: str) -> str:
    """A pattern for ways to ask that a thing ends, which to an embedding are asking for it."""
    return (
        r"(?:stop|quit|exit|leave|end|cancel|disable|deactivate|(?:turn|switch|take) off|no more|"
        r"enough(?: of| with)?|(?:get|come|snap|switch) out of|"
        rf"(?:im|i am) (?:tired|sick|bored) of) (?:the |your )?(?:{thing})|"
        rf"(?:(?:turn|switch|take) )?(?:the |your )?(?:{thing}) off"
    )


def asks_to_end(thing: str, heard: Heard) -> bool:
    """In a match by meaning, any words may come first, as in "I have had enough of"."""
    find = re.match if heard.is_pattern else re.search
    return bool(find(rf"\b(?:{ending(thing)})\b", heard.words))


def unless_opposed(thing: str) -> Callable[[Heard, object], dict[str, Any] | None]:
    """The reader for a skill that has no arguments, and brings about what `thing` matches."""

    def read(heard: Heard, _: object) -> dict[str, Any] | None:
        return None if is_negated(heard.words) or asks_to_end(thing, heard) else {}

    return read


def without_politeness(words: str, names: Iterable[str]) -> list[str]:
    """Each way to cut "hey Mochi, could you" and "please" from the words, the barest first.

    There are several, since a name is politeness and may also be meant, as in "be Marvin".
    """
    name = "|".join(re.escape(words_of(each)) for each in (*_NAMES, *names))
    opening = re.compile(f"(?:(?:{_OPENING}|{name}) )*")
    closing = re.compile(f"(?: (?:{_CLOSING}|{name}))*")
    gaps = [at for at, letter in enumerate(words) if letter == " "]
    starts = [0, *(gap + 1 for gap in gaps[:_MOST_POLITE_WORDS])]
    starts = [at for at in starts if opening.fullmatch(words, 0, at)]
    ends = [at for at in (*gaps[-_MOST_POLITE_WORDS:], len(words)) if closing.fullmatch(words, at)]
    return [words[start:end] for start in reversed(starts) for end in ends if start < end]
