"""Finds the skill that some words ask for."""

from dataclasses import dataclass

from mochiface.skills.context import Context
from mochiface.skills.declaration import Request
from mochiface.skills.heard import Heard, without_politeness, words_of

# Longer texts are left to the language model, which also bounds the work of the patterns.
MOST_CHARACTERS = 400


@dataclass(frozen=True)
class Question:
    """What we have asked the user: `argument`, to complete `request`."""

    request: Request
    argument: str
    text: str
    until_ms: int


class Matcher:
    """One text, to be tried against a robot's skills. Its methods may block."""

    def __init__(self, text: str, context: Context) -> None:
        snapshot = context.runtime.snapshot()
        names = (snapshot.settings["name"], snapshot.mode.name)
        self._text, self._context = text, context
        self.cuts = without_politeness(words_of(text), names)

    def by_pattern(self) -> Request | None:
        for skill in self._context.skills.values():
            for words in self.cuts:
                for found in filter(None, (each.fullmatch(words) for each in skill.compiled)):
                    groups = {name: part for name, part in found.groupdict().items() if part}
                    heard = Heard(self._text, words, groups, is_pattern=True)
                    if (arguments := skill.arguments_in(heard, self._context)) is not None:
                        return Request(skill.name, arguments)
        return None

    def as_answer(self, question: Question) -> Request | None:
        name, known = question.request.skill, question.request.arguments
        for words in self.cuts:
            heard = Heard(self._text, words, asked=question.argument, known=known)
            arguments = self._context.skills[name].arguments_in(heard, self._context)
            if arguments:
                return Request(name, known | arguments)
        return None
