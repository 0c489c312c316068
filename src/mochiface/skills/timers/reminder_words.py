"""Reads a request for a new reminder: which of its words say when, and which are to be said."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from mochiface.skills.free_text import tidy, typed_to_the_end
from mochiface.skills.heard import Heard
from mochiface.skills.timers.setting_words import ARTICLES, OTHER_ZONE, REMINDER, SET, WANT
from mochiface.skills.timers.when import (
    MARK,
    Part,
    When,
    find_parts,
    is_all_when,
    marked,
    read_when,
)

REMIND = (
    r"(?:remind (?:me|us)|(?:dont|do not) (?:let me )?forget(?= to)|(?:help me )?remember(?= to)|"
    r"(?:dont|do not) let me forget|make sure i (?:remember|dont forget)|be reminded|"
    r"help me not(?: to)? forget|(?:dont want to|must not|mustnt) forget|need reminding)"
)
# These ask for a reminder only if a time and something to do come with them.
PROMPT = r"(?:(?:tell|notify|alert|nudge|prompt|ping) me|give me a nudge|jog my memory)"
# Where a reminder's words may begin, and what is left of one that cannot lose its time.
_TEXT_LEAD = r"(?:to|that says|saying|that|about|of|for|called|so i|i (?:need|have) to)"
# What follows a time and makes it another: "at 5 New York time", "an hour before".
_ANOTHER_TIME = (
    rf"(?:before|after|ahead|earlier|prior|when|if|once|{OTHER_ZONE}|"
    r"(?!its? |my time)(?:\w+ ){1,2}time to)\b"
)
_NO_TEXT = r"(?:do )?(?:something|this|that|it|a thing|stuff|something else|a task)"


def read_reminder(heard: Heard, now: datetime) -> tuple[When, str] | None:
    """Only the parts at its edges say when, so "at 5 to book a table for 8" keeps its 8."""
    words = heard.words
    if added := re.fullmatch(
        r"(?:add|put) (.+) (?:to|on|in) (?:my|the) (?:list of )?reminders?(?: list)?(.*)", words
    ):
        return read_reminder(replace(heard, words=f"remind me{added[2]} to {added[1]}"), now)
    found = re.search(rf"\b(?:{REMIND}|{REMINDER})(?: again)?(?!\S)", words)
    if not found and (prompt := re.search(rf"\b{PROMPT}(?= )", words)):
        words = f"{words[: prompt.start()]}remind me{words[prompt.end() :]}"
        read = read_reminder(replace(heard, words=words), now)
        leads = "to" if prompt[0] == "tell me" else "to|about"
        frame = marked(words, find_parts(words))
        is_a_task = re.search(rf"remind me(?: {MARK})* (?:{leads}) ", frame)
        return read if read and (not heard.is_pattern or (is_a_task and all(read))) else None
    if not found:
        return None if heard.is_pattern else (When(), "")
    parts = list(find_parts(words))
    head = [part for part in parts if part.end < found.start()]
    opening = marked(words[: found.start()], head)
    if opening == "i " and found[0].startswith(
        ("remember", "dont forget", "do not forget", "remind")
    ):
        return None
    if not re.fullmatch(
        rf"(?:{MARK} )*{SET}{ARTICLES}(?:{MARK} )*|{WANT} to |i |(?:how|what) about an? ", opening
    ):
        return _read_reversed(heard, found, now)
    is_bare_noun = re.fullmatch(r"(?:the |my )?", opening) and found[0] == "reminders"
    if is_bare_noun:
        return None

    at = found.end() + 1
    while True:
        if skipped := re.match(r"(?:for me|set|made|please|up|on my phone|and)(?: |$)", words[at:]):
            at += skipped.end()
        elif part := next((p for p in parts if p.start == at and _ends_head(p, words)), None):
            head.append(part)
            at = part.end + 1
        else:
            break
    lead = re.match(rf"(?:{_TEXT_LEAD}(?: |$)|remind me )*", words[at:])
    assert lead
    if not lead[0] and re.match(_ANOTHER_TIME, words[at:]):
        # We cannot tell when that is. The words that follow "to" may still be kept.
        _, _, text = words[at:].partition(" to ")
        return When(is_unclear=True), text and typed_to_the_end(heard, text)
    at += lead.end()
    tail = _tail([part for part in parts if part.start >= at], head, words, lead[0])
    end = tail[0].start - 1 if tail else len(words)
    if re.search(r"\b(?:is|are|was|starts|opens|closes|leaves)$", words[at:end]):
        # "That my flight is at six" says when the flight is, and not when to be reminded.
        tail, end = [], len(words)
    if re.search(r"\bon \d+[/.]\d\S*$", words[at:end]):
        return When(is_unclear=True), _text(heard, words[at:end].rpartition(" on ")[0], False)
    return read_when(head + tail, now), _text(heard, words[at:end], end == len(words))


def _read_reversed(heard: Heard, verb: re.Match[str], now: datetime) -> tuple[When, str] | None:
    """ "I have to call the bank, remind me at three"."""
    before, after = heard.words[: verb.start()].strip(), heard.words[verb.end() :].strip()
    task = re.fullmatch(
        r"(?:i (?:need|have|want|must|should)(?: got)?(?: to)?|.+ (?:told me|asked me|said) to) "
        r"(.+?)(?: so| please)*",
        before,
    )
    if task and verb[0] == "remind me" and (not after or is_all_when(after)):
        return read_when(find_parts(after), now), _text(heard, task[1], False)
    if heard.is_pattern or re.search(r"\b(?:thank\w*|define|meaning|spell)\b", before):
        return None
    return read_reminder(replace(heard, words=heard.words[verb.start() :]), now)


def _text(heard: Heard, words: str, is_at_end: bool) -> str:
    if not words or re.fullmatch(_NO_TEXT, words):
        return ""
    return typed_to_the_end(heard, words) if is_at_end else tidy(heard.as_typed(words))


def _ends_head(part: Part, words: str) -> bool:
    """Whether a part just after "remind me" says when. In "about 3 things" it does not."""
    is_led = part.lead.partition(" ")[0] not in ("about", "of", "")
    goes_on = re.match(
        rf"$| (?:{_TEXT_LEAD}|at|on|in|tomorrow|today|before|after|ahead|early)\b",
        words[part.end :],
    )
    return bool(is_led or goes_on or part.kind in ("day", "repeat")) and part.lead != "of"


def _tail(parts: Sequence[Part], head: Sequence[Part], words: str, lead: str) -> list[Part]:
    """The parts that end a reminder's words and add to what the `head` has said."""
    tail: list[Part] = []
    taken = {_role(part) for part in head}
    # In "at 6 to say that we leave on Friday", Friday is a part of what is to be said.
    has_clause = lead.startswith("that") or re.search(
        r" that (?:i|we|he|she|they|it|the|my) ", words
    )
    if "time" in taken and (has_clause or any(p.kind == "length" for p in head)):
        return tail
    end = len(words)
    for part in reversed(parts):
        first = part.lead.partition(" ")[0]
        is_when = {
            "length": first in ("in", "after", "within") or part.words.endswith(("from", "now")),
            "bare_clock": first in ("at", "by", "around"),
            "clock": first in ("at", "by", "around", ""),
            "repeat": first != "for",
            "day": first != "for",
        }.get(part.kind, True)
        if part.end != end or not is_when or _role(part) in taken:
            break
        tail.insert(0, part)
        taken.add(_role(part))
        end = part.start - 1
    if re.search(r"\b(?:before|after|until|or|and|between|not|from)$", words[:end]):
        return []
    return tail


def _role(part: Part) -> str:
    if part.kind in ("clock", "bare_clock", "length"):
        return "time"
    return "day" if part.kind in ("day", "repeat") else part.kind
