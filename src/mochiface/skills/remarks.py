"""Tells a request from talk that only sounds like one, such as "they turned the volume up"."""

import re

from mochiface.skills.declaration import Request, Skill
from mochiface.skills.heard import words_of
from mochiface.skills.joined_requests import first_request_in, takes_any_words
from mochiface.skills.matcher import Matcher
from mochiface.skills.qualifiers import acts, is_instant
from mochiface.skills.timers.when import is_all_when

_WONDERING = re.compile(
    r"(?:what (?:(?:happens|would happen|will happen|would you do) (?:if|when)|if)|"
    r"why(?! dont| not)|should (?:i|we)|did (?:i|you)|how come) "
)
_HOW_TO = re.compile(r"how (?:(?:do|can|would|should) (?:i|you|we)|to) ")

OWNER = r"(?:my|our|his|her|their|the|this|that|these|those)"
_SUBJECT = (
    r"(?:i|we|"
    rf"(?P<robot>it|that|this|{OWNER} (?:\w+ )?(?:volume|sound|audio|noise|voice|speaker|speech|"
    r"beep\w*|ring\w*|alarm|timer|reminder|robot|answer|mode|face)s?)|"
    rf"he|she|they|some(?:one|body)|every(?:one|body)|{OWNER} \w+(?: \w+)??)"
)
# "I wanted an alarm" is a request. So is "I set a timer", which is how "Mochi, set" is misheard.
_WISHED = r"(?:need|needed|wanted|asked|decided|wished|hoped|wondered|requested|ordered)\b"
_PAST = (
    rf"(?:(?!{_WISHED})\w\w+ed|woke|got up|went|rang|took|slept|was|were|been|quit|told me|threw|"
    r"fell|(?<!^i )set)"
)
STATEMENT = re.compile(
    rf"\b(?:{_SUBJECT}|its(?= been)|ive)(?: (?:already|just|finally|also|have|has|had))* "
    rf"(?:(?P<past>{_PAST})|is|are)"
    r"(?: (?:an?|the|my|his|her|their) (?:\w+ )?(?:timer|alarm))?(?P<rest> .+)"
)
# A statement may go on to ask for something, with or without a mark before it.
_WISH = re.compile(
    r"\b(?:your?|youre|want\w*|need\w*|like|hop\w+|wonder\w+|tomorrow|timer|alarm|lets|"
    r"(?<!to )(?:set|start|make|give|wake|remind|cancel|stop|turn|be|keep|speak|talk|mute|unmute|"
    r"shush|hush|switch|go|do|roll|flip|toss|pick|choose))\b"
)
CLAUSE_END = r"(?:[,;!?]|(?<!\.m)\.) (?!and |but |because )"
AFTER_REASON = re.compile(f"{CLAUSE_END}| so ")

# Someone else's words, told as a story. "My wife says turn it down" passes on a request.
_REPORTING = (
    rf"(?:then )?(?:(?:{OWNER}|an?|some)(?: (?!i |we |you )\w+){{1,4}}?|(?!(?:i|we)(?:ve)? )\w+) "
    r"(?:(?:just|once|also|\w+ly) )?(?:said|shouted|yelled|wrote|told|(?:would|used to) say|"
    r"(?:always|often) (?:says|tells)|(?:keeps?|kept|was|were) (?:saying|shouting|yelling|telling))"
)
_DICTATING = r"(?:.* you(?: to)? )?(?:(?:repeat|say) after me|say the (?:words?|phrase)|pronounce)"
_QUOTING = re.compile(
    rf"(?:(?P<reporting>{_REPORTING})|(?P<dictating>{_DICTATING})|say) (?P<quote>.+)"
)
# Such a quote is about the robot, or is an amount or a step that the speaker is to follow.
_PASSED_ON = r"you|\d|(?:me |us )?to set "
# Their words are often someone else's: "dad said to water the plants, remind me at six".
_KEEPING_WORDS = ("reminder", "memory")


def unless_only_mentioned(request: Request | None, matcher: Matcher) -> Request | None:
    """A question about a request ("how do I mute you?"), a remark or a quote is no request."""
    if not request or _is_quoted(matcher, skill := matcher.skills[request.skill]):
        return None
    if not skill.is_built_in:
        return request
    if skill.name != "stop" and _HOW_TO.match(matcher.words):
        if skill.name == "unable_unclear":
            return Request("about_asking", request.arguments)
        if acts(skill) and skill.examples:
            return Request("about_asking", {"example": skill.examples[0]})
    is_wondering = acts(skill) and _WONDERING.match(matcher.words)
    return None if is_wondering or _is_remark(matcher, skill) else request


def _is_quoted(matcher: Matcher, skill: Skill) -> bool:
    """Whether the request is one that someone else made, or that the robot is only to say."""
    found = _QUOTING.fullmatch(matcher.words)
    if not found or skill.name in _KEEPING_WORDS or takes_any_words(skill):
        return False
    if not skill.is_built_in and matcher.by_form(None):
        return False
    if found["dictating"]:
        return True
    quote = found["quote"]
    if not acts(skill) or re.match(_PASSED_ON, quote) or is_all_when(quote):
        return False
    if found["reporting"]:
        # In "the doctor said rest, so cancel my alarm" the quote ends before the request.
        last_clause = matcher.of(AFTER_REASON.split(matcher.unaddressed)[-1])
        return len(last_clause.words) >= len(quote)
    # Neither "say, set a timer" nor "say when ten minutes are up" quotes anything.
    quoted = matcher.of(first_request_in(quote)).by_form(None)
    return bool(quoted) and not re.search(r"\bsay,", matcher.text, re.IGNORECASE)


def _has_other_clause(matcher: Matcher) -> bool:
    """Whether a part of the words is no statement, as in "I started the rice, ten minutes"."""
    meant = set(matcher.words.split())
    clauses = map(words_of, re.split(CLAUSE_END, matcher.text))
    # A clause with none of those words is only politeness.
    return any(meant.intersection(each.split()) and not STATEMENT.search(each) for each in clauses)


def _is_remark(matcher: Matcher, skill: Skill) -> bool:
    found = STATEMENT.fullmatch(matcher.words)
    if not found or _WISH.search(found["rest"]) or _has_other_clause(matcher):
        return False
    if skill.name in ("timer", "alarm"):
        return bool(found["past"])
    # "That was too loud" does ask for something.
    if found["robot"]:
        return False
    if is_instant(skill) or skill.name in ("unable_later", "unable_unclear"):
        return True
    return bool(found["past"]) and skill.family == "chance"
