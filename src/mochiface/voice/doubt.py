"""Tells when the embedded model is guessing, from the probability that it gave its own words.

Asked for a fact that it lacks, a small model still gives a fluent answer. But the name or number in
it was one choice among many, and that shows. Small talk has no right answer, so it is not judged.
"""

import re
from collections.abc import Sequence
from typing import Any

from mochiface.models.protocols import Token
from mochiface.skills.keywords import keywords

_LEAST_FOR_NAME = 0.42
_LEAST_FOR_WORD = 0.25
_LEAST_FOR_YES = 0.6
# A model is sure of itself about years, about old news, and about names that sound familiar.
_LEAST_FOR_NEWS = 0.8
# These carry the answer. Later plain words are free choices of phrasing.
_JUDGED_WORDS = 3

_WORD = re.compile(r"[^\W_]+")
_SMALL_WORDS = frozenset(
    _WORD.findall(
        """a about also an and are as at be because been but by called can d did do does for from
        had has have he her his i if in into is it its known ll m more most named of on one or our
        re s she so some t than that the their them there these they this those to ve very was we
        were when where which who will with would you your"""
    )
)
_LEAD_IN = re.compile(
    r"^(?:(?:hey|hi|so|and|ok|okay|well|please)\W+)*"
    r"(?:(?:(?:can|could|will|would) you )?(?:please )?(?:tell|remind) me|do you (?:know|remember)|"
    r"i (?:wonder|want to know|would like to know))?\W*"
)
_ASKS = re.compile(
    r"(?:\w+ )?(?:who|whose|what|when|where|which|why|how)\b(?! an? | (?:do|can) (?:i|you) | to )"
    r"\W*\w+\W+\w|how do you (?:say|spell)|spell "
    r"|(?:is|are|was|were|do|does|did|can|has|have)\W+\w+\W+\w"
    r"|about |.* (?:in (?:which|what) \w+|(?:is|are) (?:called|known as))\W*$"
)
# The user's things, past, plans and room are facts too, which it has been told or does not know.
_USERS_OWN = re.compile(
    r"(?:wh(?:at|en|ere|o|ich)\b\S* (?:\w+ )?|how \w+ (?:\w+ )?)?"
    r"(?:(?:did|have) (?:i|we)|do (?:i|we) have(?! to)|was i|were we|"
    r"(?:is|are|was|were|does|did|has) my)\b"
    r"|wh(?:at|en|ere|o|ich)\b\S* (?:\w+ )?(?:my|am i|are we)\b|how do i look"
    r"|(?:did|have|do|can) you (?:seen?|hear|heard|noticed?|smell) (?:that|this|my|any|who|where)"
    r"|(?:did|has|is) (?:any|some)(?:one|body) (?:c[oa]me|been|call|ring|at|there|home|in)"
    r"|(?:wh|how).*\b(?:(?:behind|beside|next to|front of) me|that (?:smell|noise)|i holding)\b"
)
_PERSONAL = re.compile(
    r"(?!how (?:do|would|can) (?:you|i) (?!feel|do\b|like|know|think|look)|who (?:sang|wrote) )"
    r"(?:\w+\W+){0,4}?(?:i|me|my|we|you|your|yourself)\b"
    r"|how(?:'s| is| are| was) (?:it|things|life|everything)|what(?:'s| is) (?:up|new|going on)"
    r"|.*\b(?:joke|riddle|poem|haiku|a story|pretend|imagine|make up|suggest)\b"
)
# What follows such words is seldom to the point.
_REFUSAL = re.compile(
    r"sorry\b.*\b(?:not equipped|ability to|access|can't provide)|not sure|"
    r"\bi (?:do not|don't) (?:know|have (?:any )?(?:information|knowledge|personal))"
)
_NEWS = re.compile(
    r"\b(?:20\d\d|latest|newest|current(?:ly)?|right now|(?:this|last|next) (?:year|week|night)|"
    r"season \w+|episode|com(?:e|es|ing) out|who (?:won|plays|played|sings|sang|voices)|voice of)\b"
)
_WANTS_NAME = re.compile(
    r"who (?!is|was|are|were)|when (?:did|was|were)|what year"
    r"|how (?:many|old|tall|far)|.*population"
)
_YEAR = re.compile(r"[12]\d{3}s?")
_NUMBER_WORDS = frozenset(
    _WORD.findall("two three four five six seven eight nine ten eleven twelve hundred thousand")
)


class Doubt:
    """Judges the answer to one question. Give it each piece, and ask about each sentence.

    A question is held to more than a remark that may be one. `options` are for the model's request.
    `told` is all that the model has heard from the user before.
    """

    def __init__(self, question: str, is_checked: bool = True, told: Sequence[str] = ()) -> None:
        words = _without_lead_in(question)
        is_users_own = bool(_USERS_OWN.match(words))
        self._is_needed = is_checked and (is_users_own or not _PERSONAL.match(words))
        self._cannot_know = is_checked and is_users_own and not _has_been_told(words, told)
        self.is_question = self._is_needed and bool(_ASKS.match(words))
        self.options: dict[str, Any] = {}
        if self._is_needed:
            self.options = {"logprobs": True, "top_logprobs": 1}
        if self.is_question:
            self.options |= {"temperature": 0, "repeat_penalty": 1}
        self._wants_name = bool(_WANTS_NAME.match(words))
        self._least_for_name = _LEAST_FOR_NEWS if _NEWS.search(words) else _LEAST_FOR_NAME
        # The answer to "This or that?" is one of the question's own words.
        self._given = set() if " or " in words else {_stem(w) for w in _WORD.findall(words)}
        self._text, self._chances = "", list[float]()
        self._last_length = 0
        self._is_first = True

    def add(self, piece: str) -> None:
        if not self._is_needed:
            return
        self._text += piece
        self._chances += [piece.probability if isinstance(piece, Token) else 1] * len(piece)
        self._last_length = len(piece)

    def is_guess(self, sentence: str) -> bool:
        if not self._is_needed:
            return False
        if self._cannot_know:
            return True
        chances: dict[str, float] = {}
        for found in _WORD.finditer(self._text):
            chance = min(self._chances[found.start() : found.end()])
            chances[found[0]] = min(chance, chances.get(found[0], 1))
        # The piece that ended this sentence may have begun the next.
        keep = len(self._text) - self._last_length
        self._text, self._chances = self._text[keep:], self._chances[keep:]
        is_answer, self._is_first = self._is_first and self.is_question, False

        words = _WORD.findall(sentence)
        new = [w for w in words if w.lower() not in _SMALL_WORDS and _stem(w) not in self._given]
        names = [w for w in new if _is_name(w)]
        # A first word competes with other ways to begin, so less is asked of it.
        if any(chances.get(w, 1) < self._least_for(w) for w in names if w != words[0]):
            return True
        if _REFUSAL.search(sentence.lower()):
            return True
        if not is_answer:
            return False
        if not new or (self._wants_name and not names):
            return True
        if new[0].lower() in ("yes", "no"):
            return chances.get(new[0], 1) < _LEAST_FOR_YES
        return any(chances.get(word, 1) < _LEAST_FOR_WORD for word in new[:_JUDGED_WORDS])

    def _least_for(self, name: str) -> float:
        return _LEAST_FOR_NEWS if _YEAR.fullmatch(name) else self._least_for_name


def _without_lead_in(text: str) -> str:
    return _LEAD_IN.sub("", text.lower().replace("’", "'"))


def _has_been_told(question: str, told: Sequence[str]) -> bool:
    """Asking about something does not tell of it."""
    statements = (each for each in told if not _USERS_OWN.match(_without_lead_in(each)))
    return any(keywords(question) & keywords(each) for each in statements)


def _is_name(word: str) -> bool:
    """Numbers count too."""
    return word[0].isupper() or word[0].isdigit() or word in _NUMBER_WORDS


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ing|e?d|es?|s)$", "", word.lower())
