"""Words that keep a request from being meant here and now, and which its skill would pass over.

They are a time ("mute in ten minutes") or a condition ("if it rains").
"""

import re
from dataclasses import dataclass, replace

from mochiface.skills.declaration import Request, Skill
from mochiface.skills.heard import is_question, words_of
from mochiface.skills.joined_requests import first_request_in, takes_any_words
from mochiface.skills.matcher import Matcher, is_refusal
from mochiface.skills.spoken_times import DURATION
from mochiface.skills.timers.setting_words import WHEN_IT_RINGS

CONDITION, LATER, SPAN = "condition", "later", "span"
REFUSALS = {CONDITION: "unable_condition", LATER: "unable_later"}

# Built-in skills, by whether what they change lasts, passes, or has a time or words of its own.
_LASTING = re.compile(r"volume(?:_mute|_unmute)?|mode|timer_pause")
_PASSING = re.compile(r"sleep|stop|perform(?:_look)?")
_SETTING = re.compile(r"timer|alarm")
_EDITING = re.compile(r"\w+_(?:cancel|change|resume|rename)")
_WITH_WORDS = re.compile(r"reminder|memory(?:_forget|_name)?")

_LENGTH = (
    rf"(?:{DURATION}|(?:\S+ ){{1,4}}(?:second|minute|min|hour|day|week)s?)(?: time| from now)?"
)
_DAY = r"tomorrow|tonight|(?:on |next |this )?(?:mon|tues|wednes|thurs|fri|satur|sun)days?"
_PART_OF_DAY = r"(?:morning|afternoon|evening|night)s?"
_CLOCK = (
    r"at (?:[\d:. ]+ (?:[ap]m|oclock)|\d+(?::\d+)?|noon|midnight|"
    r"(?:half|(?:a )?quarter|\d+) (?:past|to) \d+)"
)
_TIME = (
    rf"(?:in|after) (?:{_LENGTH}|a (?:bit|while))|{_CLOCK}|later(?: on)?|"
    r"(?:after|before) (?:breakfast|lunch|dinner)|"
    rf"(?:at \d+ )?(?:{_DAY}|(?:in the|at) {_PART_OF_DAY})|"
    rf"(?:every|each) (?:{_LENGTH}|minute|hour|day|{_PART_OF_DAY})"
)
_WHEN = rf"(?:{_TIME})(?: (?:{_TIME}|{_PART_OF_DAY})){{0,2}}"
_IF = (
    r"(?:only )?if|unless|whenever|as soon as|(?:every|next) time|"
    r"(?:when|once|after) (?:i (?:say|leave|get|come|go|am)|(?:the|my) (?:\w+ )?(?:timer|alarm))"
)
_FORMS = (
    (CONDITION, re.compile(rf"(?P<first>{WHEN_IT_RINGS}) (?P<rest>.+)")),
    (CONDITION, re.compile(rf"(?P<first>(?:{_IF})\b.*)")),
    (CONDITION, re.compile(rf"(?P<rest>.+?)(?: but)? (?P<last>(?:{_IF})\b.*)")),
    (LATER, re.compile(rf"(?P<first>{_WHEN}) (?P<rest>.+)")),
    (SPAN, re.compile(rf"(?P<rest>.+?) (?P<last>for (?:{_LENGTH}|tonight)|(?:until|till) .+)")),
    (LATER, re.compile(rf"(?P<rest>.+?) (?P<last>{_WHEN})")),
)
# An "if" that is only polite or means "whether", and a "when" that only says what a timer does.
_IDLE_IF = re.compile(
    r"\bif (?:you (?:can|could|would|will|like|want|please|dont mind|wouldnt mind)|youd|possible|"
    r"(?:thats|its|that is|it is) (?:ok|okay|alright|all right|possible|not too much))\b|"
    r"\b(?:see|check|ask|know|wonder(?:ing)?|mind|as|even|be \w+|(?:love|like|appreciate) it) if\b|"
    r"\b(?:know|tell me|(?:remind|wake) me(?: up)?|ring|beep) when\b"
)
_IF_THERE_IS_ONE = re.compile(r"if (?:there|i have|ive|you have|its (?:still )?(?:on|set|running))")
# The time belongs to a reason, as in "turn it down, I have a call in five minutes".
_REASON = re.compile(r" (?:i|im|ive|ill|we|were|because|theres|(?:see|to|catch) you)\b")
# "I am going to sleep in ten minutes" asks for nothing.
_STATEMENT = re.compile(r"(?:im|ill|were|(?:i|we) (?:am|are|will|have|usually|always)) ")


@dataclass(frozen=True)
class Qualifier:
    """`words` are its own, and `rest` is the request without them, or "" if that is not known."""

    kind: str
    words: str
    rest: str
    is_first: bool


def qualifier_in(text: str, words: str) -> Qualifier | None:
    """`words` are those of the text, less any politeness. A question has no qualifier."""
    if is_question(words) and not re.match(_IF, words):
        return None
    for kind, form in _FORMS:
        found = form.fullmatch(words)
        if not found or (kind == CONDITION and _IDLE_IF.search(words)):
            continue
        parts = found.groupdict()
        own = parts.get("first") or parts["last"]
        # Only a comma shows where a condition that comes first ends.
        rest = parts.get("rest") or text.lower().partition(own.split()[0])[2].partition(",")[2]
        if kind == CONDITION or not _REASON.search(rest):
            return Qualifier(kind, own, first_request_in(rest), "first" in parts)
    return None


def qualified(request: Request | None, matcher: Matcher) -> Request | None:
    """What to do with words that were matched to `request`, so that nothing is done out of turn.

    That is the request, perhaps with a caveat, or a refusal, or None if they ask for nothing.
    """
    skills, qualifier = matcher.skills, qualifier_in(matcher.text, matcher.words)
    action = request if request and acts(skills[request.skill]) else None
    if not qualifier or (action and _takes(skills[action.skill], action, qualifier)):
        return request
    is_condition = qualifier.kind == CONDITION
    if request and not (action or is_condition or is_refusal(skills[request.skill])):
        return request
    # With its qualifier, "dance for ten seconds" looks like a timer.
    bare = matcher.of(qualifier.rest).by_form(None)
    if bare and (acts if is_condition else is_instant)(skills[bare.skill]):
        action = bare
    if action and is_instant(skill := skills[action.skill]):
        return _for_instant_skill(action, skill, qualifier)
    return _on_condition(action, qualifier) if action and is_condition else request


def _for_instant_skill(request: Request, skill: Skill, qualifier: Qualifier) -> Request | None:
    if _STATEMENT.match(qualifier.rest) and qualifier.kind != CONDITION:
        return None
    if qualifier.kind != SPAN:
        return Request(REFUSALS[qualifier.kind])
    if skill.is_built_in and skill.name == "sleep":
        return replace(request, caveat="unable.sleep_span")
    is_switch = not skill.is_built_in and bool in skill.parameters.types.values()
    is_lasting = is_switch or _LASTING.fullmatch(skill.name)
    return replace(request, caveat="unable.span") if is_lasting else request


def _on_condition(request: Request, qualifier: Qualifier) -> Request:
    if request.skill.endswith("_cancel") and _IF_THERE_IS_ONE.match(qualifier.words):
        return request
    # An alarm that rings for nothing does less harm than one that was never set.
    if _SETTING.fullmatch(request.skill) and not qualifier.is_first:
        return replace(request, caveat="unable.condition_left_out")
    return Request(REFUSALS[CONDITION])


def is_instant(skill: Skill) -> bool:
    """Whether it acts as soon as it is run, with no time of its own."""
    return not skill.is_built_in or any(each.fullmatch(skill.name) for each in (_LASTING, _PASSING))


def acts(skill: Skill) -> bool:
    """Whether it changes something, as against only answering."""
    groups = (_SETTING, _EDITING, _WITH_WORDS)
    return is_instant(skill) or any(each.fullmatch(skill.name) for each in groups)


def _takes(skill: Skill, request: Request, qualifier: Qualifier) -> bool:
    """Whether the skill deals with such words itself."""
    # "At 50" may be a level.
    has_number = any(type(each) in (int, float) for each in request.arguments.values())
    if has_number and re.fullmatch(r"at \d+", qualifier.words):
        return True
    if skill.name == "volume_mute":
        return qualifier.kind == SPAN
    if skill.name == "reminder" and re.fullmatch(WHEN_IT_RINGS, qualifier.words):
        return " timer " in qualifier.words or not qualifier.is_first
    if skill.is_built_in:
        return bool(_WITH_WORDS.fullmatch(skill.name)) and not qualifier.is_first
    choices = (each for each in request.arguments.values() if isinstance(each, str))
    shown = (qualifier_in(each, words_of(each)) for each in skill.examples)
    return (
        takes_any_words(skill)
        or not {*skill.parameters.types, *choices}.isdisjoint(qualifier.words.split())
        or any(each and each.kind == qualifier.kind for each in shown)
    )
