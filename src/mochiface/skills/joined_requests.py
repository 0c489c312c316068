"""Finds where one request ends and another begins, as in "set a timer and turn it up"."""

import re
from dataclasses import replace
from itertools import islice

from mochiface.skills.declaration import Request, Skill
from mochiface.skills.values import bare_type

_MOST_TRIED = 3
# Only a whole request counts, so "an hour and a half" and "on Monday and Friday" stay together.
_BEGINNING = (
    r"(?:what|how|who|when|where|which)(?:['’]?s)?|is|are|will it|do (?:i|you|an?)|tell me|"
    r"set|start|cancel|delete|pause|resume|stop (?:the|my)|wake me|remind me|remember|forget|"
    r"turn|switch|make|mute|unmute|be|go (?:to sleep|back)|good ?night|flip|toss|roll|pick|"
    r"convert|dance|look|play|an? (?:[\w-]+ ){0,2}(?:timer|alarm|reminder)"
)
# These add to the request before them, as do "and start it" and "and tell me when it is done".
_ADDITION = (
    r"(?:set|start|make) (?:it|that|them)\b|make sure|turn it o(?:n|ff)\b|"
    r"(?:tell|remind|wake) me (?:up )?(?:when|then|if)\b|when (?:it|that)"
)
_JOIN = re.compile(
    r"(?:[,.?!]? (?:and(?: then| also)?|then),?|,(?= .* and )) "
    rf"(?=(?:please |(?:can|could|will|would) you )*(?!{_ADDITION})(?:{_BEGINNING})\b)",
    re.IGNORECASE,
)


def splits_of(text: str) -> list[tuple[str, str]]:
    """Each way to read the text as one request and the rest, with the shortest request first."""
    joins = islice(_JOIN.finditer(text), _MOST_TRIED)
    return [(text[: join.start()], text[join.end() :]) for join in joins]


def followed_by(request: Request, words: str) -> Request:
    return replace(request, then=" and ".join(filter(None, (request.then, words))))


def takes_any_words(skill: Skill) -> bool:
    """Whether it is a user's skill with a place for text, which may hold an "and" of its own."""
    return not skill.is_built_in and str in map(bare_type, skill.parameters.types.values())


def may_go_on(words: str, request: Request, skill: Skill) -> bool:
    """Whether what follows may belong to it, as in "remind me to go home and set the table"."""
    label = request.arguments.get("label")
    is_in_label = bool(label) and words.lower().endswith(str(label).lower())
    return is_in_label or not {"text", "options"}.isdisjoint(skill.parameters.types)
