"""Reads a request for a new timer, alarm or reminder. What is in doubt is left to be asked."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime

from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments
from mochiface.skills.free_text import tidy, typed_to_the_end
from mochiface.skills.heard import Heard
from mochiface.skills.spoken_times import ClockTime, part_of_day
from mochiface.skills.timers.when import (
    MARK,
    Part,
    When,
    find_parts,
    is_all_when,
    marked,
    read_when,
    settled,
)

TIMER = r"(?:timers?|count ?downs?)"
ALARM = r"(?:alarm clocks?|alarms?|wake ?up calls?)"
REMINDER = r"(?:reminders?)"
WAKE = r"(?:(?:wake|get) (?:me|us) up|wake (?:me|us)|wake up|be (?:up|awake|woken(?: up)?)|get up)"
REMIND = (
    r"(?:remind (?:me|us)|(?:dont|do not) (?:let me )?forget(?= to)|(?:help me )?remember(?= to)|"
    r"(?:dont|do not) let me forget|make sure i (?:remember|dont forget)|be reminded)"
)
_WANT = (
    r"(?:i (?:need|want|have|would like|will need)|id like|ill need|(?:can|"
    r"could|may) i (?:have|get))"
)
_SET = (
    rf"(?:(?:{_WANT}|i gotta|ive got|help me)(?: to)? )?"
    r"(?:(?:set|start|create|make|add|put|begin|run|schedule|give|get|do|program|turn on|have)"
    r"(?: me| us)?(?: up| on| in)? )?"
)
_NEW = r"(?:(?:an?|another|the|my|1|new|2nd|second|3rd|more|quick|extra|repeating|recurring) )*"
_FILLER = (
    r"\b(?:(?:that |which |so it |and have it )?(?:to |will )?(?:go(?:es|ing)? off|rings?|sounds?|"
    r"repeats?|repeating|lasts?|lasting)|to wake (?:me|us)(?: up)?|for (?:me|us)|set|going|running|"
    r"started|starting|please|as well|too|also|so i (?:can )?(?:wake|get) up)(?!\S)"
)
_CALLED = (
    r"(?:and )?(?:for|to|called|named|labell?ed|titled|(?:call|name|label) it|with the \w+|on)"
)
# Words that show "WORDS timer" to be no label, and so no request for a new one.
_NO_LABEL = (
    r"\b(?:what\w*|how\w*|when\w*|which|why|is|are|was|do|does|did|have|any|all|no|not|dont|cancel|"
    r"stop|delete|remove|clear|kill|end|pause|resume|snooze|change|move|reset|restart|extend|list|"
    r"show|check|off|to|on|from|of|the|my|an?|i|you|your|and|add|make|skip|fire|smoke|burglar|"
    r"security|false)\b"
)
# Where a reminder's words may begin, and what is left of one that cannot lose its time.
_TEXT_LEAD = r"(?:to|that says|saying|that|about|of|for|called|so i|i (?:need|have) to)"
_NO_TEXT = r"(?:do )?(?:something|this|that|it|a thing|stuff|something else|a task)"
_ANSWER_FILLER = r"^(?:(?:make it|set it|say|its|it is|i said|i meant|how about|maybe|to|do) )+"


def local_now(context: Context) -> datetime:
    return datetime.fromtimestamp(context.clock())


def when_arguments(when: When, now: datetime, *, is_for_waking: bool = False) -> Arguments:
    when = settled(when, now, is_for_waking)
    half = when.period and ("am" if when.period == "am" else "pm")
    arguments = {
        "in_seconds": when.seconds,
        "time": str(when.clock) if when.clock else half,
        "day": when.day and when.day.isoformat(),
        "repeat": list(when.repeat) or None,
    }
    return {name: value for name, value in arguments.items() if value is not None}


def answered_when(heard: Heard, context: Context) -> When:
    """An answer that says only when, as "seven thirty" does."""
    words = re.sub(_ANSWER_FILLER, "", heard.words)
    words = re.sub(r"^(?:the )?(morning|afternoon|evening)$", r"in the \1", words)
    if words in ("am", "pm"):
        return When(period=words)
    return read_when(find_parts(words), local_now(context)) if is_all_when(words) else When()


def answer_about_time(heard: Heard, context: Context, *, is_for_waking: bool) -> Arguments:
    when, known, now = answered_when(heard, context), heard.known, local_now(context)
    if when.seconds is not None:
        return {"in_seconds": when.seconds, "time": None, "day": None, "repeat": []}
    if when.clock and known.get("time") in ("am", "pm"):
        is_late = known["time"] == "pm" and when.clock.at.hour == 0 and not is_for_waking
        when = replace(when, clock=when.clock if is_late else when.clock.within(known["time"]))
    elif not when.clock and ":" in (known.get("time") or "") and (when.day or when.period):
        when = replace(when, clock=ClockTime.from_text(known["time"]).within(when.period))
    if not when.day and known.get("day") and when.period == "night":
        when = replace(when, day=date.fromisoformat(known["day"]), day_words="night")
    arguments = when_arguments(when, now, is_for_waking=is_for_waking)
    return arguments and {"in_seconds": None} | arguments


def read_named(heard: Heard, noun: str, now: datetime) -> tuple[When, str] | None:
    """The time and the label in "set a pasta timer for ten minutes", if that is what was said."""
    words = re.sub(r"\b(morning|evening) (?=alarm)", r"in the \1 ", heard.words)
    parts = [part for part in find_parts(words) if not _is_in_label(part, words)]
    when, marks = read_when(parts, now), rf"(?:{MARK} )*"
    frame = re.sub(rf"{MARK} (?:and|or|then) (?:\w+ ){{0,3}}?(?={MARK})", "", marked(words, parts))
    start = rf"{marks}(?P<verb>{_SET}){marks}(?P<new>{_NEW}){marks}"
    found = re.fullmatch(
        rf"{start}(?P<label>(?:[a-z]+ ){{0,3}}?){marks}{noun}(?P<rest>(?: .*)?)", frame
    )
    if found and not re.search(_NO_LABEL, found["label"]):
        is_request = found["verb"] or (parts and not re.match("the |my ", found["new"]))
        rest = " ".join(re.sub(_FILLER, "", found["rest"]).split())
        rest = re.sub(rf"(?:(?:\b(?:to|on|at|for|and) )?{MARK} ?)+", f"{MARK} ", rest).strip()
        named = re.fullmatch(rf"{marks}{_CALLED} (?:the |my )?([^{MARK}]+?)(?: {MARK})?", rest)
        is_whole = named or rest in ("", MARK, "for", "on", "up")
        is_bare = not rest and not re.search(r"^(?:the|my) |s$", frame)
        if is_whole and (
            is_request
            or (re.fullmatch(r"(?:new )?(?:\w+ )?", found["new"] + found["label"]) and is_bare)
        ):
            label = named[1] if named else found["label"].strip()
            if re.search(rf"^[\d\W]+$|^(?:a few|some|several|a while|or)\b|\b{noun}", label):
                return When(is_unclear=True), ""
            return when, tidy(heard.as_typed(label))
    if heard.is_pattern:
        return None
    return (when if _explains_all(frame) else When(is_unclear=True)), ""


def read_unnamed(heard: Heard, verb: str, now: datetime) -> tuple[When, str] | None:
    """The same for "wake me at seven" or "tell me when five minutes are up"."""
    parts = [part for part in find_parts(heard.words) if not _is_in_label(part, heard.words)]
    frame, marks = marked(heard.words, parts), rf"(?: {MARK})*"
    start = rf"(?:{MARK} )*(?:(?:{_WANT}|ive got|make sure)(?: to| you| i)? )?"
    found = re.fullmatch(rf"{start}{verb}{marks}(?: for (?:my |the )?([a-z ]+?))?{marks}", frame)
    if found:
        return read_when(parts, now), tidy(heard.as_typed(found[1] or ""))
    return None


def read_reminder(heard: Heard, now: datetime) -> tuple[When, str] | None:
    """Only the parts at its edges say when, so "at 5 to book a table for 8" keeps its 8."""
    words = heard.words
    found = re.search(rf"\b(?:{REMIND}|{REMINDER})(?: again)?(?!\S)", words)
    if not found:
        return None if heard.is_pattern else (When(), "")
    parts = list(find_parts(words))
    head = [part for part in parts if part.end < found.start()]
    opening = marked(words[: found.start()], head)
    if not re.fullmatch(rf"(?:{MARK} )*{_SET}{_NEW}(?:{MARK} )*|{_WANT} to ", opening):
        return _read_reversed(heard, found, now)
    is_bare_noun = re.fullmatch(r"(?:the |my )?", opening) and found[0] == "reminders"
    if is_bare_noun:
        return None

    at = found.end() + 1
    while True:
        if skipped := re.match(r"(?:for me|set|please|up|on my phone|and)(?: |$)", words[at:]):
            at += skipped.end()
        elif part := next((p for p in parts if p.start == at and _ends_head(p, words)), None):
            head.append(part)
            at = part.end + 1
        else:
            break
    lead = re.match(rf"(?:{_TEXT_LEAD}(?: |$)|remind me )*", words[at:])
    assert lead
    if not lead[0] and re.match(r"(?:before|after|ahead|earlier|prior|when|if|once)\b", words[at:]):
        # We cannot tell when that is. The words that follow "to" may still be kept.
        _, _, text = words[at:].partition(" to ")
        return When(is_unclear=True), text and typed_to_the_end(heard, text)
    at += lead.end()
    tail = _tail([part for part in parts if part.start >= at], head, words, lead[0])
    end = tail[0].start - 1 if tail else len(words)
    if re.search(r"\b(?:is|are|was|due|starts|opens|closes)$", words[at:end]):
        end = len(words)
    return read_when(head + tail, now), _text(heard, words[at:end], end == len(words))


def _read_reversed(heard: Heard, verb: re.Match[str], now: datetime) -> tuple[When, str] | None:
    """ "I have to call the bank, remind me at three"."""
    before, after = heard.words[: verb.start()].strip(), heard.words[verb.end() :].strip()
    task = re.fullmatch(
        r"i (?:need|have|want|must|should)(?: got)?(?: to)? (.+?)(?: so| please)*", before
    )
    if task and verb[0] == "remind me" and (not after or is_all_when(after)):
        return read_when(find_parts(after), now), _text(heard, task[1], False)
    if heard.is_pattern:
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
    if "time" in taken and (lead.startswith("that") or any(p.kind == "length" for p in head)):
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


def _is_in_label(part: Part, words: str) -> bool:
    """Whether a number counts something, as in "a timer for 3 eggs", or is part of a name."""
    if part.kind != "bare_clock":
        return False
    before, after = words[: part.start], words[part.end :]
    if not part.lead and re.search(r"\b(?:called|named|it) (?:\w+ )+$", before):
        return True
    goes_on = (
        r" (?:alarm|timer|to|for|and|or|on|in|at|called|named|so|every|this|next|please|wake|set|i)"
    )
    is_followed = any(other.start == part.end + 1 for other in find_parts(words))
    return not (after == "" or is_followed or re.match(goes_on, after)) or after.startswith(" more")


def _explains_all(frame: str) -> bool:
    """Whether nothing is left in the words that could change when is meant."""
    doubt = (
        r"\d|\b(?:before|after|earlier|later|every|except|not|dont|minus|half|quarter|until|past)\b"
    )
    return not re.search(doubt, frame) and not part_of_day(frame)
