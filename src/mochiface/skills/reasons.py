"""A request that comes with its reason, as in "I am off tomorrow, so turn off my alarm"."""

import re
from collections.abc import Iterator
from itertools import islice

from mochiface.skills.declaration import Request
from mochiface.skills.heard import words_of
from mochiface.skills.matcher import Matcher
from mochiface.skills.qualifiers import acts, is_instant
from mochiface.skills.remarks import AFTER_REASON, CLAUSE_END, OWNER, STATEMENT
from mochiface.skills.timers.reason_times import days_meant, half_meant, has_when
from mochiface.skills.timers.setting_words import ALARM, REMINDER, TIMER
from mochiface.skills.timers.when import find_parts, is_all_when

_MOST_TRIED = 4
# Speech is often written down with no comma.
_BEFORE_VERB = re.compile(
    r"(?<!\bto)(?<!\bi)(?<!\bwe)(?<!\byou)(?<!n't)(?<!n’t)(?<!dont)(?<!\bnot)(?<!\band) "
    r"(?=(?:please |(?:can|could) you )?(?:set|wake|cancel|delete|skip|turn|move|push|don\W?t)\b)",
    re.IGNORECASE,
)
_BEFORE_REASON = re.compile(rf"(?P<because>,? because )|,? (?:since|as) |{CLAUSE_END}", re.I)
_REPORTED_SPEECH = re.compile(r"\b(?:said|says?|tells?|told|ask\w*|shout\w*|yell\w*|goes)\b")
# Such words are a question, a condition or a request of their own.
_NO_REASON = re.compile(
    r"^(?:what|how|is|when|once|after|before|while)s?\b|"
    rf"\b(?:if|unless|wake (?:me|us)|remind|remember|{TIMER}|{ALARM}|{REMINDER})\b"
)
_AFTERTHOUGHT = re.compile(r"\b(?:meant?|said|should be|instead|rather|too|also|another)\b")
# What follows a request must be a sentence. In "wake me at 6, the kids at 7" it is not.
_SENTENCE = re.compile(
    r"(?:(?:i|we|it|he|she|they|there)(?:m|ve|re|s|ll)?|\w+(?:day|row)(?:s| is)|"
    rf"{OWNER} (?:\w+ ){{1,2}}(?:are|were|have|\w+s|\w+ed)) "
)
_ABOUT_SPEAKER = re.compile(r"(?:im|were|ive got|weve got|(?:i|we) (?:am|have)) ")
_THANKS = re.compile(r"(?:,? (?:please|thanks|thank you))?\W{0,3}$", re.IGNORECASE)
_SETTING = ("timer", "alarm")
_ON_NO_DAY = re.compile(r"timer(?:_cancel|_change)?|alarm_resume")
_TAKES_REASON = re.compile(rf"alarm|(?:alarm|reminder)_(?:cancel|change)|{_ON_NO_DAY.pattern}")


def request_after_reason(matcher: Matcher) -> Request | None:
    """That of "the baby is asleep, be quieter". In "the TV is loud, turn it down" there is none."""
    reason, *rest = AFTER_REASON.split(matcher.unaddressed, maxsplit=1)
    found = STATEMENT.fullmatch(words := words_of(reason))
    is_about_speaker = _ABOUT_SPEAKER.match(words) and not _NO_REASON.search(words)
    if not rest or (found["robot"] if found else not is_about_speaker):
        return None
    asking = matcher.of(rest[0])
    if _REPORTED_SPEECH.search(words) or re.search(r"(?<!keep )\b(?:it|them)\b", asking.words):
        return None
    request = asking.by_form(None)
    is_wanted = acts if found else is_instant
    return request if request and is_wanted(matcher.skills[request.skill]) else None


def without_timed_reason(matcher: Matcher) -> Matcher:
    """Leaves out a reason that has a time of its own, and gives its day to the request.

    "My flight is at 9 on Friday, so wake me at 6" becomes "wake me at 6 on Friday".
    """
    for reason_text, text in _readings(matcher.unaddressed):
        if not _is_timed_reason(reason := matcher.of(reason_text)):
            continue
        times = _times_in(asking := matcher.of(text))
        # The comma of "a 1 hour, 15 minute timer" ends no reason.
        request = asking.by_form(None) if times <= _times_in(matcher) else None
        skill = request.skill if request else ""
        if not _TAKES_REASON.fullmatch(skill) or (skill in _SETTING and not times):
            continue
        whole = matcher.by_form(None)
        if whole and not matcher.skills[whole.skill].is_built_in:
            break
        if _ON_NO_DAY.fullmatch(skill):
            return asking
        half = half_meant(reason.words, asking.words)
        days = days_meant(reason.words, asking.words, is_new=skill == "alarm")
        return matcher.of(" ".join(filter(None, (_THANKS.sub("", text, 1), half, days))))
    return matcher


def _readings(text: str) -> Iterator[tuple[str, str]]:
    """Each way to read the text as a reason and a request."""
    for joint in (AFTER_REASON, _BEFORE_VERB):
        for found in islice(joint.finditer(text), _MOST_TRIED):
            yield text[: found.start()], text[found.end() :]
    for found in islice(_BEFORE_REASON.finditer(text), _MOST_TRIED):
        words = words_of(reason := text[found.end() :])
        if found["because"] or (_SENTENCE.match(words) and not _AFTERTHOUGHT.search(words)):
            yield reason, text[: found.start()]


def _times_in(matcher: Matcher) -> set[str]:
    return {part.words for part in find_parts(matcher.words)}


def _is_timed_reason(reason: Matcher) -> bool:
    words = reason.words
    if not has_when(words) or is_all_when(words) or _NO_REASON.search(words):
        return False
    request = reason.by_form(None)
    return not (request and acts(reason.skills[request.skill]))
