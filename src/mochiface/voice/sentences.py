"""Cuts streamed text into sentences as soon as each is whole.

It goes a character at a time, so it makes no difference where the stream happened to be cut.
"""

import re
from collections.abc import Iterable, Iterator

# What is passed over, up to the mark that ends it: reasoning, tool calls and code.
_HIDDEN = {
    f"<{tag}>": f"</{tag}>"
    for tag in ("think", "thinking", "thought", "reasoning", "reflection", "tool_call")
} | {"```": "```", "[think]": "[/think]"}
_LONGEST_MARK = max(len(mark) for mark in _HIDDEN.values())

_END = re.compile(r"([.!?]+)[\"'”’)\]*_]*\s$")
_SHORT_FORM = re.compile(
    r"(?:(?<![\w'’])(?:(?i:mr|mrs|ms|dr|prof|st|mt|sr|jr|vs|approx|capt|lt|sgt|inc|ltd)|[A-HJ-Z])"
    r"|\b[a-zA-Z]\.[a-zA-Z]|\bPh\.D)$"
)
_CLAUSE = re.compile(r"(?:[^\W\d][,;:]|[—–])\s$")
_OPEN_ASIDE = re.compile(r"\[[^\]]{0,60}$|\([^)]{0,60}$|(?<![*\w])\*[^\W\d][^*]{0,60}$")
_FULL_WIDTH_ENDS = "。\N{FULLWIDTH EXCLAMATION MARK}\N{FULLWIDTH QUESTION MARK}"
_FIRST_CLAUSE_WORDS = 3
_CONJUNCTION = re.compile(r"(?:\S+\s+){4,}(?=(?:because|but|which|that|when|while|where)\s$)")
_LONG = 240
_TOO_LONG = 600


class Splitter:
    """An `eager` one cuts the first sentence at a clause, so that the voice starts sooner."""

    def __init__(self, eager: bool = False) -> None:
        self._eager = eager
        self._text = ""
        self._list_number = 0
        self._closer = self._passed = ""

    def feed(self, piece: str) -> Iterator[str]:
        for character in piece:
            if self._closer:
                self._passed = (self._passed + character.lower())[-_LONGEST_MARK:]
                if self._passed.endswith(self._closer):
                    self._closer = self._passed = ""
                continue
            self._text += character
            if character in ">`]":
                self._look_for_hidden()
            if self._is_whole(character) and (sentence := self.flush()):
                self._eager = False
                yield sentence
            elif self._eager and character == " " and (clause := self._take_clause()):
                self._eager = False
                yield clause

    def flush(self) -> str:
        """Whatever is left."""
        text, self._text = self._text.strip(), ""
        return text

    def _take_clause(self) -> str:
        text = self._text.lstrip()
        clause = None if _OPEN_ASIDE.search(text) else _CONJUNCTION.match(text)
        if clause:
            self._text = text[clause.end() :]
        return clause[0].strip() if clause else ""

    def _look_for_hidden(self) -> None:
        tail = self._text[-_LONGEST_MARK:].lower()
        for opener, closer in _HIDDEN.items():
            if tail.endswith(opener):
                self._text, self._closer = self._text[: -len(opener)] + " ", closer
                return
            if tail.endswith(closer):
                # The server's template opened it, so all before this was reasoning.
                self._text = ""
                return

    def _numbers_an_item(self, text: str) -> bool:
        """A list counts from 1. Any other number with a stop after it is an answer."""
        if text.strip() not in ("1", str(self._list_number + 1)):
            return False
        self._list_number = int(text)
        return True

    def _is_whole(self, last: str) -> bool:
        text = self._text
        if last == "\n" or last in _FULL_WIDTH_ENDS or len(text) >= _TOO_LONG:
            return True
        if not last.isspace() or _OPEN_ASIDE.search(text):
            return False
        if end := _END.search(text):
            before = text[: end.start()]
            if end[1] == ".":
                return not (_SHORT_FORM.search(before) or self._numbers_an_item(before))
            return end[1].strip(".") != ""
        if _CLAUSE.search(text):
            if self._eager:
                return len(text.split()) >= _FIRST_CLAUSE_WORDS
            return len(text) > _LONG // 2
        return len(text) >= _LONG


def is_unfinished(text: str) -> bool:
    """Whether this part is only a clause, and its sentence goes on in the next."""
    return text[-1].isalnum() or text[-1] in ",;:—–"


def split(pieces: Iterable[str], eager: bool = False) -> Iterator[str]:
    """If `pieces` raises, the unfinished sentence is left out."""
    splitter = Splitter(eager)
    for piece in pieces:
        yield from splitter.feed(piece)
    if rest := splitter.flush():
        yield rest
