"""Holds back reasoning that has no opening tag, and so can only be told for sure by its end.

Waiting for that end would delay every reply. So a reply is held only if its model has done this
lately, or if it begins as reasoning does. What is held is said after all if no end comes.
"""

import re
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from mochiface.models.protocols import LanguageModel
from mochiface.voice.sentences import Splitter

_OPENS_AS_REASONING = re.compile(
    r"(?:(?:ok(?:ay)?|alright|hmm+|first|so|well),? )*(?:(?:the )?user(?:'s| is| has| just|"
    r" [a-z]+(?:s|ed)\b| said|:)|we need to (?:answer|respond|reply|produce|output)|"
    r"thinking process|(?-i:analysis[A-Z]))|"
    r"(?:okay|alright), (?:so I need|let['’]s (?:see|tackle|break)|let me (?:think|try to figure))",
    re.IGNORECASE,
)
# A model is trusted again after this many replies in a row with no such reasoning.
_PLAIN_REPLIES = 3
_replies_to_hold: WeakKeyDictionary[LanguageModel, int] = WeakKeyDictionary()


class ReplySplitter(Splitter):
    """Cuts one reply of `model` into sentences. Call `finish` if the reply comes to its end."""

    def __init__(self, model: LanguageModel, eager: bool, language: str) -> None:
        super().__init__(eager, language)
        self._model, self._starts_eager = model, eager
        self._is_holding = bool(_replies_to_hold.get(model))
        self._is_decided = model.is_embedded
        self._held: list[str] = []

    def feed(self, piece: str) -> Iterator[str]:
        # The whole piece is read first, since the end of the reasoning may be in it.
        for sentence in super().feed(piece):
            if not self._is_decided:
                self._is_decided = True
                self._is_holding |= bool(_OPENS_AS_REASONING.match(sentence))
            self._held.append(sentence)
        if not self._is_holding:
            held, self._held = self._held, []
            yield from held

    def finish(self) -> list[str]:
        """The rest of the reply."""
        if self._is_holding and _replies_to_hold.get(self._model):
            _replies_to_hold[self._model] -= 1
        return [*self._held, self.flush()]

    def _on_lone_closer(self) -> None:
        super()._on_lone_closer()
        _replies_to_hold[self._model] = _PLAIN_REPLIES
        self._held, self._is_holding, self._is_decided = [], False, True
        self._eager = self._starts_eager
