"""Cuts streamed text into sentences as soon as each is whole.

It goes a character at a time, so it makes no difference where the stream happened to be cut.
"""

import re
from collections.abc import Iterable, Iterator

from mochiface.packs.languages import ENGLISH, language_for

_REASONING_TAGS = ("think", "thinking", "thought", "reasoning", "reflection", "seed:think")
# What is passed over, up to the mark that ends it: reasoning, tool calls and code.
_HIDDEN = {f"<{tag}>": f"</{tag}>" for tag in (*_REASONING_TAGS, "tool_call")} | {
    "```": "```",
    "[think]": "[/think]",
    "◁think▷": "◁/think▷",
    "<|channel>": "<channel|>",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|start_thinking|>": "<|end_thinking|>",
    # Of gpt-oss's channels, only the final one is for the user.
    "<|channel|>": "final<|message|>",
    "<|start|>": "final<|message|>",
}
_OPENERS = tuple(_HIDDEN)
# The last is gpt-oss's too, from a server that strips the special tokens.
_CLOSERS = (*_HIDDEN.values(), "assistantfinal")
_LONGEST_MARK = max(map(len, _OPENERS + _CLOSERS))

_CLOSING = "\"'”’“»)\\]*_"
_INITIALS = re.compile(r"(?:(?<![\w'’°])[^\W\d_]|\b[^\W\d_]\.[^\W\d_]|\bPh\.D)$")
_LAST_WORD = re.compile(r"(?:^|[\s(\"“*])([^\s(\"“*]+)$")
_CLAUSE = re.compile(r"(?:[^\W\d][,;:،]|[—–])\s$")
_NO_CLAUSE = re.compile(r"(?:&#?\w+;|\d ?[—–])\s$")
_OPEN_ASIDE = re.compile(
    r"\[[^\]]{0,60}$|[(\uff08][^)\uff09]{0,60}$|(?<![*\w])\*[^\W\d][^*]{0,60}$"
)
# These need no space after them: Chinese and Japanese, Indic, Arabic, Urdu, Armenian, Ethiopic,
# Burmese and Khmer.
_OTHER_STOPS = "。\uff01\uff1f।॥؟\u06d4\u0589።፧။។"
_AFTER_OTHER_STOPS = _OTHER_STOPS + '」』”’"\uff09)'
_CLAUSE_ENDS = ",;:—–،、\uff0c"
_FIRST_CLAUSE_WORDS = 3
_CONJUNCTION = re.compile(r"(?:\S+\s+){4,}(?=(?:because|but|which|that|when|while|where)\s$)")
_LONG = 240
_TOO_LONG = 600


class Splitter:
    """An `eager` one cuts the first sentence at a clause, so that the voice starts sooner."""

    def __init__(self, eager: bool = False, language: str = ENGLISH) -> None:
        self._eager, self._language = eager, language_for(language)
        self._end = re.compile(rf"([.!?{self._language.stops}]+)[{_CLOSING}]*\s$")
        self._text = ""
        self._list_number = 0
        self._closer = self._passed = ""
        self._may_be_whole = False

    def feed(self, piece: str) -> Iterator[str]:
        for character in piece:
            if self._closer:
                self._passed = (self._passed + character.lower())[-_LONGEST_MARK:]
                if self._passed.endswith(self._closer):
                    self._closer = self._passed = ""
                continue
            if self._may_be_whole and self._begins_another(character):
                yield self._take()
            self._text += character
            self._look_for_hidden()
            if self._is_whole(character) and self._text.strip():
                yield self._take()
            elif self._eager and character == " " and (clause := self._take_clause()):
                self._eager = False
                yield clause

    def flush(self) -> str:
        """Whatever is left."""
        text, self._text, self._may_be_whole = self._text.strip(), "", False
        return text

    def _take(self) -> str:
        self._eager = False
        return self.flush()

    def _take_clause(self) -> str:
        text = self._text.lstrip()
        clause = None if _OPEN_ASIDE.search(text) else _CONJUNCTION.match(text)
        if clause:
            self._text = text[clause.end() :]
        return clause[0].strip() if clause else ""

    def _look_for_hidden(self) -> None:
        tail = self._text[-_LONGEST_MARK:].lower()
        if tail.endswith(_OPENERS):
            opener = next(filter(tail.endswith, _OPENERS))
            self._text, self._closer = self._text[: -len(opener)] + " ", _HIDDEN[opener]
        elif tail.endswith(_CLOSERS):
            self._on_lone_closer()

    def _on_lone_closer(self) -> None:
        """The server's template opened it, so all before this was reasoning."""
        self.flush()

    def _numbers_an_item(self, text: str) -> bool:
        """A list counts from 1. Any other number with a stop after it is an answer."""
        if text.strip() not in ("1", str(self._list_number + 1)):
            return False
        self._list_number = int(text)
        return True

    def _begins_another(self, character: str) -> bool:
        """Settles an end that was in doubt, by the character that follows it."""
        is_after_space = self._text[-1].isspace()
        if character.isspace() if is_after_space else character in _AFTER_OTHER_STOPS:
            return False
        self._may_be_whole = False
        return not (is_after_space and (character.isdigit() or character.islower()))

    def _is_whole(self, last: str) -> bool:
        text = self._text
        if last == "\n" or len(text) >= _TOO_LONG:
            return True
        if not (last.isspace() or last in _OTHER_STOPS) or _OPEN_ASIDE.search(text):
            return False
        if last in _OTHER_STOPS:
            self._may_be_whole = True
            return False
        if end := self._end.search(text):
            if end[1] == ".":
                return self._is_full_stop(text[: end.start()])
            return end[1].strip(".") != ""
        if _CLAUSE.search(text) and not _NO_CLAUSE.search(text):
            if self._eager:
                return len(text.split()) >= _FIRST_CLAUSE_WORDS
            return len(text) > _LONG // 2
        return len(text) >= _LONG

    def _is_full_stop(self, before: str) -> bool:
        """Whether the dot after this text surely ends a sentence."""
        language = self._language
        word = found[1] if (found := _LAST_WORD.search(before)) else ""
        if word.lower() in language.titles.split() or self._numbers_an_item(before):
            return False
        if language.has_dotted_ordinals and word.isdigit() and len(word) <= 2:
            return False
        if initials := _INITIALS.search(before):
            is_initial = initials[0].isupper() and word != "I"
            if is_initial or "." in initials[0] or (word.islower() and language.code != ENGLISH):
                return False
        # "No." by itself is an answer, which should not have to wait.
        if word.lower() in language.short_forms.split() and before.strip() != "No":
            self._may_be_whole = True
        return not self._may_be_whole


def is_unfinished(text: str) -> bool:
    """Whether this part is only a clause, and its sentence goes on in the next."""
    return text[-1].isalnum() or text[-1] in _CLAUSE_ENDS


def split(pieces: Iterable[str], eager: bool = False, language: str = ENGLISH) -> Iterator[str]:
    """If `pieces` raises, the unfinished sentence is left out."""
    splitter = Splitter(eager, language)
    for piece in pieces:
        yield from splitter.feed(piece)
    if rest := splitter.flush():
        yield rest
