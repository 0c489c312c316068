"""The order in which a text is tried against the skills: whole, in parts, by form, by meaning."""

import asyncio
import re
from dataclasses import dataclass, replace

from mochiface.skills.context import Context
from mochiface.skills.corrections import correction_in, withdrawn_in
from mochiface.skills.declaration import Request
from mochiface.skills.joined_requests import (
    are_unrelated,
    followed_by,
    may_go_on,
    splits_of,
    takes_any_words,
)
from mochiface.skills.matcher import Matcher, Question
from mochiface.skills.meaning import Meaning, Meanings
from mochiface.skills.qualifiers import CONDITION, REFUSALS, SPAN, qualified, qualifier_in
from mochiface.skills.reasons import request_after_reason, without_timed_reason
from mochiface.skills.remarks import unless_only_mentioned
from mochiface.skills.timers.listed_times import first_time_and_rest
from mochiface.skills.timers.setting_words import TIMER

# What these do happens once the robot has spoken, so it can happen to only one of them.
_DONE_LAST = ("perform", "sleep", "stop")
_SETTING = ("timer", "alarm", "reminder")
_WHEN = ("seconds", "in_seconds", "time")


@dataclass(frozen=True)
class Understanding:
    """It changes nothing. The last two fields are as in `Skills`."""

    context: Context
    meanings: Meanings | None
    has_capable_model: bool
    has_more_tools: bool

    async def of(self, text: str, question: Question | None) -> Request | None:
        """What would be done first, or None for the language model."""
        said = await self._as_said(text, question)
        if not self.context.runtime.settings.is_english:
            return said
        if (withdrawn := withdrawn_in(text)) and await self._as_said(withdrawn, question):
            return Request("stop")
        if not (correction := correction_in(text)):
            return said
        first, meant = [await self._as_said(each, question) for each in correction]
        # Otherwise the "no" or "sorry" is more likely a part of one request.
        skills = self.context.skills
        is_same_kind = first and meant and skills[first.skill].family == skills[meant.skill].family
        return meant if is_same_kind else said

    async def _as_said(self, text: str, question: Question | None) -> Request | None:
        whole = await self._of_one(text, question)
        skill = self.context.skills[whole.skill] if whole else None
        if not self.context.runtime.settings.is_english or (skill and takes_any_words(skill)):
            return whole
        if whole and whole.skill in REFUSALS.values():
            # A condition or a time that comes first holds for all that follows.
            matcher = await asyncio.to_thread(Matcher, text, self.context)
            qualifier = qualifier_in(text, matcher.words)
            if qualifier and qualifier.is_first:
                return whole
        if (not whole or _lacks_time(whole)) and (request := await self._first_of_list(text)):
            return request
        splits = splits_of(text)
        for first, rest in splits:
            if request := await self._of_one(first, question):
                return await self._first_of_two(request, first, rest) or whole
            if are_unrelated(first, rest) and (request := await self._of_one(rest)):
                return followed_by(request, first)
        # The first part may be for one of the model's tools, and the model has the skills too.
        return None if splits and self.has_more_tools else whole

    async def _first_of_list(self, text: str) -> Request | None:
        """None unless each of its times makes the same request, but for when."""
        if not (both := await asyncio.to_thread(first_time_and_rest, text)):
            return None
        first, second = [await self._as_said(each, None) for each in both]
        if not (first and second) or _lacks_time(first) or _lacks_time(second):
            return None
        is_alike = first.skill == second.skill in _SETTING and all(
            first.arguments.get(name) == second.arguments.get(name) for name in ("label", "text")
        )
        is_list = is_alike and first.arguments != second.arguments
        return replace(first, then=both[1]) if is_list else None

    async def _first_of_two(self, request: Request, first: str, rest: str) -> Request | None:
        """None if the words are better taken as one request."""
        skill = self.context.skills[request.skill]
        if skill.family not in _DONE_LAST:
            return None if may_go_on(request, skill, first, rest) else followed_by(request, rest)
        other = await self._of_one(rest)
        if skill.family == "stop":
            return other
        if not other:
            return followed_by(request, rest)
        is_last_too = self.context.skills[other.skill].family in _DONE_LAST
        return request if is_last_too else followed_by(other, first)

    async def _of_one(self, text: str, question: Question | None = None) -> Request | None:
        matcher = await asyncio.to_thread(Matcher, text, self.context)
        if not self.context.runtime.settings.is_english:
            return await asyncio.to_thread(self._in_other_language, matcher, question)
        matcher = await asyncio.to_thread(without_timed_reason, matcher)
        if not (request := await asyncio.to_thread(matcher.by_form, question)):
            meaning = Meaning()
            if self.meanings:
                meaning = await self.meanings.of(matcher.unaddressed, matcher.skills.values())
            request = await asyncio.to_thread(self._by_meaning, matcher, meaning)
        request = await asyncio.to_thread(qualified, request, matcher)
        request = unless_only_mentioned(request, matcher)
        # A capable model may be able to check the condition.
        is_for_model = request and request.skill == REFUSALS[CONDITION] and self.has_capable_model
        return None if is_for_model else request

    def _in_other_language(self, matcher: Matcher, question: Question | None) -> Request | None:
        """The built-in skills answer in English, so a model that can translate calls them."""
        if not self.has_capable_model:
            return matcher.by_form(question)
        request = matcher.by_form(None)
        is_ours = request and matcher.skills[request.skill].is_built_in and request.skill != "stop"
        return None if is_ours else request

    def _by_meaning(self, matcher: Matcher, meaning: Meaning) -> Request | None:
        if _is_other_work_for_a_while(matcher):
            meaning = replace(meaning, chances={**meaning.chances, "timer": 0})
        if request := request_after_reason(matcher) or matcher.by_meaning(meaning):
            return request
        if self.has_more_tools:
            return None
        request = matcher.refusal(meaning)
        return request if request or self.has_capable_model else matcher.unclear(meaning)


def _is_other_work_for_a_while(matcher: Matcher) -> bool:
    """With its length, "turn on the fan for ten minutes" looks like a timer."""
    qualifier = qualifier_in(matcher.text, matcher.words)
    is_span = qualifier and qualifier.kind == SPAN and not re.search(TIMER, matcher.words)
    return bool(is_span and matcher.refusal(Meaning()))


def _lacks_time(request: Request) -> bool:
    when = (request.arguments.get(name) for name in _WHEN)
    return request.skill in _SETTING and all(each in (None, "am", "pm") for each in when)
