"""Finds where one request ends and another begins, as in "set a timer and turn it up"."""

import re
from dataclasses import replace
from itertools import islice

from mochiface.skills.declaration import Request, Skill
from mochiface.skills.heard import words_of
from mochiface.skills.values import bare_type

_MOST_TRIED = 3
_KIND = r"(?:timer|alarm|reminder)"
_ANOTHER = r"(?:(?:a new|another) one|another|one)(?= for | at )"
# Only a whole request counts, so "an hour and a half" and "on Monday and Friday" stay together.
_BEGINNING = (
    r"(?:what|how|who|when|where|which)(?:['’]?s)?|is|are|will it|do (?:i|you|an?)|tell me|if|"
    r"set|start|cancel|delete|pause|resume|stop (?:the|my)|wake me|remind me|remember|forget|"
    r"turn|switch|make|mute|unmute|be|go (?:to sleep|back)|good ?night|flip|toss|roll|pick|"
    rf"convert|dance|look|play|an? (?:[\w-]+ ){{0,2}}{_KIND}|{_ANOTHER}"
)
# These add to the request before them, as do "and start it" and "and tell me when it is done".
_ADDITION = (
    r"(?:set|start|make) (?:it|that|them)\b|make sure|turn it o(?:n|ff)\b|"
    r"(?:tell|remind|wake) me (?:up )?(?:when|then|if)\b|when (?:it|that)"
)
_JOIN = re.compile(
    r"(?:[,.?!]? (?:and(?: then| also)?|then),?|,(?= .* and )|"
    r"(?<=\bgood night),|(?<=\bgoodnight),) "
    rf"(?=(?:please |(?:can|could|will|would) you )*(?!{_ADDITION})(?:{_BEGINNING})\b)",
    re.IGNORECASE,
)
_WHOLE_QUESTION = re.compile(
    r"(?:tell me (?:an?|another)|(?:what|who|where|which)s?) (?!.*\b(?:i|you|we|to|if|when)\b)"
)


def splits_of(text: str) -> list[tuple[str, str]]:
    """Each way to read the text as one request and the rest, with the shortest request first."""
    joins = islice(_JOIN.finditer(text), _MOST_TRIED)
    return [_with_noun(text[: join.start()], text[join.end() :]) for join in joins]


def first_request_in(text: str) -> str:
    return next((first for first, _ in splits_of(text)), text)


def _with_noun(first: str, rest: str) -> tuple[str, str]:
    """After "cancel my alarm", "set one for 8" is "set an alarm for 8"."""
    if kind := re.search(_KIND, first, re.IGNORECASE):
        wish = "set an alarm" if kind[0].lower() == "alarm" else f"set a {kind[0].lower()}"
        rest = re.sub(rf"^(?:set |start )?{_ANOTHER}", wish, rest, flags=re.IGNORECASE)
    return first, rest


def followed_by(request: Request, words: str) -> Request:
    return replace(request, then=" and ".join(filter(None, (request.then, words))))


def takes_any_words(skill: Skill) -> bool:
    """Whether it is a user's skill with a place for text, which may hold an "and" of its own."""
    return not skill.is_built_in and str in map(bare_type, skill.parameters.types.values())


def may_go_on(request: Request, skill: Skill, first: str, rest: str) -> bool:
    """Whether the rest may belong to it, as in "remind me to go home and set the table"."""
    if skill.family == "reminder" and re.match(r"(?:wake|remind|tell) me\b", rest, re.IGNORECASE):
        return False
    if skill.family == "weather":
        return bool(re.match(r"(?:is|will) it\b", rest, re.IGNORECASE))
    label = request.arguments.get("label")
    is_in_label = bool(label) and first.lower().endswith(str(label).lower())
    return is_in_label or not {"text", "options"}.isdisjoint(skill.parameters.types)


def are_unrelated(first: str, rest: str) -> bool:
    """True of "tell me a joke and set a timer", but not of "how do I log in and set a timer"."""
    return bool(_WHOLE_QUESTION.match(words_of(first))) and len(rest.split()) > 2
