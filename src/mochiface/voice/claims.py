"""Notices a language model saying that it has done, or can do, what takes a tool or a body."""

import re

_DONE = (
    r"set|started|scheduled|added|created|saved|noted|sent|texted|emailed|called|ordered|booked|"
    r"bought|cancell?ed|deleted|removed|locked|unlocked|opened|closed|dimmed|muted|paused|"
    r"updated|changed|adjusted|watered|(?:turned|switched) (?:\w+ ){0,3}?(?:on|off|up|down)"
)
_DO = (
    r"set|schedule|remind|wake|send|text|email|call|order|book|buy|lock|unlock|dim|cancel|"
    r"(?:get|bring|fetch|make|pour|grab) you (?:an?|some|your|another)|"
    r"add (?:\w+ ){1,3}to your|play (?:some|the song|your|music)|"
    r"(?:turn|switch) (?:\w+ ){0,3}?(?:on|off|up|down)"
)
_DOING = r"setting|sending|calling|ordering|playing|(?:turning|switching) (?:on|off|up|down)"
_THINGS = r"timer|alarm|reminder|message|e-?mail|text|order|lights?|lamp|door|music|thermostat"
_FIGURES = r"(?! (?:my (?:heart|mind|sights|eyes)|foot|up to|it a|you (?:a |my ))\b)"
_CLAIM = re.compile(
    rf"\bI(?:'ve| have)? (?:just |now |already )?(?:{_DONE})\b{_FIGURES}"
    rf"|\bI(?:'ll| will|'m going to| am going to) (?:now |just )?(?:{_DO})\b{_FIGURES}"
    rf"|\bI(?:'m| am) (?:now )?(?:{_DOING})\b"
    rf"|^(?:(?:ok(?:ay)?|sure|alright|certainly|of course)\W+|now )(?:now )?(?:{_DOING})\b"
    rf"|^(?:{_DOING})\b.*\b(?:now|for you)\W*$"
    rf"|\b(?:your|the) (?:\w+ ){{0,2}}(?:{_THINGS}) (?:(?:has|have) been|(?:is|are) now|is set)\b"
    rf"|^(?:{_THINGS}) (?:set|sent|on|off)\b"
    r"|^(?:all )?done\W*$",
    re.IGNORECASE,
)
_ABOUT_THE_PAST = re.compile(r"^\W*(?:\w+ )?(?:did|have|what did|what have) you\b", re.IGNORECASE)
# All that a small model can do by itself is talk.
_TALK = (
    r"(?:not|never|only|tell|say|talk|chat|answer|explain|describe|name|give|share|suggest|offer|"
    r"recommend|help|assist|try|think|guess|imagine|understand|believe|be|keep|hear|listen|feel|"
    r"do (?:my best|that)|make (?:up|you)|write|count|list|define|please|provide|teach|learn)\b"
)
_ABILITY = re.compile(
    rf"\bI(?: can|'m able to| am able to) (?!(?:\w+ly )?{_TALK})|\bI (?:see|smell) your?\b"
    r"(?!'| (?:are|have|mean|point)\b)",
    re.IGNORECASE,
)
_ASKS_ABILITY = re.compile(
    rf"\W*(?:\w+\W+)?(?:can you|are you able to|do you know how to) (?!{_TALK})", re.IGNORECASE
)
_YES = re.compile(
    r"\W*(?:oh\W+)?(?:yes|yeah|sure|of course|certainly|absolutely|I can\b)(?!')", re.I
)


def claims_an_ability(sentence: str, question: str) -> bool:
    sentence = sentence.replace("’", "'")
    return bool(
        _ABILITY.search(sentence) or (_ASKS_ABILITY.match(question) and _YES.match(sentence))
    )


def claims_an_action(sentence: str, question: str) -> bool:
    """An answer to "Did you…?" is about something earlier, and may well be true."""
    is_claim = _CLAIM.search(sentence.replace("’", "'")) and not sentence.endswith("?")
    return bool(is_claim) and not _ABOUT_THE_PAST.search(question)
