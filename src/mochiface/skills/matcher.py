"""Finds the skill that some words ask for: first by their form, and then by their meaning."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from mochiface.skills.context import Context
from mochiface.skills.declaration import Request, Skill
from mochiface.skills.heard import Heard, is_negated, is_question, without_politeness, words_of
from mochiface.skills.meaning import Meaning
from mochiface.skills.values import bare_type

UNABLE = "unable"
# The chance that some skill is wanted, and the least share of that for the one that is chosen.
_SURE = 0.75
_LEAST_CHANCE = 0.15
_VERY_SURE = 0.9
# With this chance, a skill is tried even if the words lack what it `needs`.
_BEYOND_DOUBT = 0.97
_SURE_TO_ASK = 0.8
_SURE_UNABLE = 0.8
# Cosines to an example of a user's skill. "Buy a lamp" is as like "turn on the lamp" as "lights
# off" is, so the lower one counts only when the words also hold the skill's arguments.
_ALIKE = 0.68
_VERY_ALIKE = 0.8
# "Go to bed" is a good answer to "What shall I remind you to do?".
_MAY_BE_ANSWERS = ("sleep", "perform", "mode", "weather", "chance")
_NO_ANSWER = re.compile(r"no|nope|no thanks|nothing|none|neither|i dont know|it doesnt matter")


@dataclass(frozen=True)
class Question:
    """What we have asked the user: `argument`, to complete `request`."""

    request: Request
    argument: str
    until_ms: int


class Matcher:
    """One text, to be tried against a robot's skills. It may block, and changes nothing."""

    def __init__(self, text: str, context: Context) -> None:
        snapshot = context.runtime.snapshot()
        names = (snapshot.settings["name"], snapshot.mode.name)
        self.text, self._context, self.skills = text, context, context.skills
        self._cuts = without_politeness(words_of(text), names)
        # "Mochi" means nothing to the embedding model, and would only blur the rest.
        name = "|".join(map(re.escape, names))
        self.unaddressed = re.sub(
            rf"^(?:(?:hey|ok|okay),? )?(?:{name})[,.!]? |, (?:{name})\W*$", "", text, flags=re.I
        )

    @property
    def words(self) -> str:
        """With no politeness."""
        return self._cuts[0] if self._cuts else ""

    def of(self, text: str) -> "Matcher":
        return Matcher(text, self._context)

    def by_form(self, question: Question | None) -> Request | None:
        """By the user's examples, then by the built-in patterns, or as an answer."""
        skills = self.skills.values()
        request = self._by_example(skills) or self._by_pattern(
            each for each in skills if not is_refusal(each)
        )
        if not question:
            return request
        families = (self.skills[question.request.skill].family, *_MAY_BE_ANSWERS)
        if request and self.skills[request.skill].family not in families:
            return request
        return self._as_answer(question) or request

    def by_meaning(self, meaning: Meaning) -> Request | None:
        """A skill that can do something. There is none if the meaning is in doubt."""
        name = max(meaning.likeness, key=meaning.likeness.__getitem__, default="")
        likeness = meaning.likeness.get(name, 0)
        own = self._read(self.skills[name]) if likeness >= _ALIKE else None
        if own and likeness >= _VERY_ALIKE:
            return own
        if own and (not own.arguments or self.skills[name].parameters.missing(own.arguments)):
            own = None
        return next(filter(None, map(self._read, self._likely(meaning, _SURE))), own)

    def refusal(self, meaning: Meaning) -> Request | None:
        """For what a language model with no tools would only pretend to do."""
        if request := self._by_pattern(filter(is_refusal, self.skills.values())):
            return request
        if meaning.chances.get(UNABLE, 0) >= _SURE_UNABLE:
            return self._read(self.skills[UNABLE])
        return None

    def unclear(self, meaning: Meaning) -> Request | None:
        """For what is surely meant for a skill that could not read it, which asks if it can."""
        if not self._cuts or is_negated(self._cuts[0]):
            return None
        for skill in self._likely(meaning, _VERY_SURE):
            missing = skill.parameters.missing({})
            if missing and missing[0] in skill.asks and meaning.chances[skill.name] >= _SURE_TO_ASK:
                return Request(skill.name)
            if skill.examples:
                return Request("unable_unclear", {"example": skill.examples[0]})
        return None

    def _likely(self, meaning: Meaning, sure: float) -> list[Skill]:
        """Best first. Skills that are alike share the chance, so it is their sum that counts."""
        skills = [
            each
            for each in self.skills.values()
            if each.is_built_in and not is_refusal(each) and each.name in meaning.chances
        ]
        if not self._cuts or sum(meaning.chances[each.name] for each in skills) < sure:
            return []
        return [
            each
            for each in sorted(skills, key=lambda each: -meaning.chances[each.name])
            if meaning.chances[each.name]
            >= (_LEAST_CHANCE if re.search(each.needs, self._cuts[-1]) else _BEYOND_DOUBT)
        ]

    def _read(self, skill: Skill) -> Request | None:
        for words in self._cuts[:1]:
            arguments = skill.arguments_in(Heard(self.text, words), self._context)
            if arguments is not None:
                return Request(skill.name, arguments)
        return None

    def _by_example(self, skills: Iterable[Skill]) -> Request | None:
        for skill in skills:
            if skill.match and (arguments := skill.match(self.text, self._cuts)) is not None:
                return Request(skill.name, arguments)
        return None

    def _by_pattern(self, skills: Iterable[Skill]) -> Request | None:
        for skill in skills:
            for words in self._cuts:
                for found in filter(None, (each.fullmatch(words) for each in skill.compiled)):
                    groups = {name: part for name, part in found.groupdict().items() if part}
                    heard = Heard(self.text, words, groups, is_pattern=True)
                    if (arguments := skill.arguments_in(heard, self._context)) is not None:
                        return Request(skill.name, arguments)
        return None

    def _as_answer(self, question: Question) -> Request | None:
        skill, known = self.skills[question.request.skill], question.request.arguments
        if not self._cuts or is_question(self._cuts[0]):
            return None
        is_a_no = any(map(_NO_ANSWER.fullmatch, self._cuts))
        if is_a_no and bare_type(skill.parameters.types.get(question.argument)) is not bool:
            return Request("stop")
        for words in self._cuts:
            heard = Heard(self.text, words, asked=question.argument, known=known)
            if arguments := skill.arguments_in(heard, self._context):
                return replace(question.request, arguments=known | arguments)
        return None


def is_refusal(skill: Skill) -> bool:
    return skill.is_built_in and skill.family == UNABLE
