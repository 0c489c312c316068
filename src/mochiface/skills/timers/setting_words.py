"""Reads a request for a new timer, alarm or reminder. What is in doubt is left to be asked."""

import re
from dataclasses import replace
from datetime import date, datetime

from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments
from mochiface.skills.free_text import tidy
from mochiface.skills.heard import Heard
from mochiface.skills.spoken_days import WEEKDAYS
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
WHEN_IT_RINGS = (
    r"(?:when|once|after|as soon as) (?P<ringer>(?:the|my) (?:\w+ )?(?:timer|alarm)) "
    r"(?:ends|rings|finishes|goes off|runs out|is (?:up|done|over))"
)
WAKE = r"(?:(?:wake|get) (?:me|us) up|wake (?:me|us)|wake up|be (?:up|awake|woken(?: up)?)|get up)"
FROM_NOW_ON = r"^from now on | from now on$"
OTHER_ZONE = r"(?:utc|gmt|bst|cet|[ecmp][sd]t)"
WANT = (
    r"(?:i (?:need|want|have|would like|will need)|id like|ill need|(?:can|"
    r"could|may) i (?:have|get))"
)
SET = (
    rf"(?:(?:{WANT}|i gotta|ive got|help me|how about)(?: to)? )?"
    r"(?:(?:set|start|create|make|add|put|begin|run|schedule|give|get|do|program|turn on|have)"
    r"(?: me| us)?(?: up| on| in)? )?"
)
ARTICLES = r"(?:(?:an?|another|the|my|1|new|2nd|second|3rd|more|quick|extra|repeating|recurring) )*"
_FILLER = (
    r"\b(?:(?:that |which |so it |and have it )?(?:to |will )?(?:go(?:es|ing)? off|rings?|sounds?|"
    r"repeats?|repeating|lasts?|lasting)|to wake (?:me|us)(?: up)?|for (?:me|us)|set|going|running|"
    r"started|please|as well|too|also|so i (?:can )?(?:wake|get) up)(?!\S)"
)
_CALLED = r"(?:and )?(?:for|to|called|named|labell?ed|titled|(?:call|name|label) it|with the \w+)"
# Words that show "WORDS timer" to be no label, and so no request for a new one.
_NO_LABEL = (
    r"\b(?:what\w*|how\w*|when\w*|which|why|is|are|was|do|does|did|have|any|all|no|not|dont|cancel|"
    r"stop|delete|remove|clear|kill|end|pause|resume|snooze|change|move|reset|restart|extend|list|"
    r"show|check|off|to|on|from|of|the|my|an?|i|you|your|and|add|make|skip|fire|smoke|burglar|"
    r"security|false|paused|stopped)\b"
)
# Such words may correct the time, or say when in a way that we cannot follow.
_DOUBTFUL_LABEL = (
    r"\d|^\W|^(?:a few|some|several|a while)\b|\b(?:or|no|not|actually|sorry|i mean)\b"
)
_ANSWER_FILLER = (
    r"^(?:(?:make it|set it|say|its|it is|i meant|how about|maybe|to|do|"
    r"(?:[a-z]+ ){1,3}(?:said|says|needs|takes)) )+"
)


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
    start = rf"{marks}(?P<verb>{SET}){marks}(?P<new>{ARTICLES}){marks}"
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
            is_name = named and re.search(r"\b(?:call|name|label|title)", rest[: named.start(1)])
            if re.search(rf"\b{noun}" if is_name else rf"\b{noun}|{_DOUBTFUL_LABEL}", label):
                return When(is_unclear=True), ""
            if re.search("repeating|recurring", found["new"]) and not (when.repeat or when.day):
                when = replace(when, repeat=WEEKDAYS)
            return when, tidy(heard.as_typed(label))
    if heard.is_pattern:
        return None
    return (when if _explains_all(frame) else When(is_unclear=True)), ""


def read_unnamed(heard: Heard, verb: str, now: datetime) -> tuple[When, str] | None:
    """The same for "wake me at seven" or "tell me when five minutes are up"."""
    parts = [part for part in find_parts(heard.words) if not _is_in_label(part, heard.words)]
    frame, marks = marked(heard.words, parts), rf"(?: {MARK})*"
    start = rf"(?:{MARK} )*(?:(?:{WANT}|ive got|make sure)(?: to| you| i)? )?"
    found = re.fullmatch(rf"{start}{verb}{marks}(?: for (?:my |the )?([a-z ]+?))?{marks}", frame)
    if found:
        return read_when(parts, now), tidy(heard.as_typed(found[1] or ""))
    return None


def thing_timed(heard: Heard) -> str:
    """What "five minutes for the eggs" or "the rice needs ten minutes" is about, or ""."""
    thing = r"(?:(?:the|my|our) )?+((?!(?:it|that|this|me|us|i|we|you|clock)\b)[a-z]+(?: [a-z]+)??)"
    frame = marked(heard.words, find_parts(heard.words))
    found = re.fullmatch(rf"{MARK} (?:for|on) {thing}|{thing} (?:needs?|takes?) {MARK}", frame)
    return tidy(heard.as_typed(found[1] or found[2])) if found else ""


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
        r"\d|\b(?:before|after|earlier|later|every|except|not|dont|minus|half|quarter|until|past|"
        rf"starting|last|week|month|{OTHER_ZONE})\b|{MARK} (?:\w+ ){{1,2}}time$|\bon my (?!phone)"
    )
    return not re.search(doubt, frame) and not part_of_day(frame)
