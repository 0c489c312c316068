"""Reminders, which ring and then say the user's words."""

import re
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.free_text import said_back
from mochiface.skills.heard import Heard
from mochiface.skills.spoken_times import DURATION
from mochiface.skills.timers import actions
from mochiface.skills.timers.actions import (
    AddDays,
    AddSeconds,
    Day,
    InSeconds,
    OnlyNext,
    Repeat,
    Time,
    Which,
)
from mochiface.skills.timers.changing import change
from mochiface.skills.timers.changing_words import CHANGE, read_change
from mochiface.skills.timers.choosing import choose
from mochiface.skills.timers.managing_words import (
    END,
    ERASE,
    NOUNS,
    RESUME,
    managing,
    of_kind,
    read_cancel,
    read_list,
    read_resume,
)
from mochiface.skills.timers.phrases import say_when
from mochiface.skills.timers.reminder_words import PROMPT, REMIND, read_reminder
from mochiface.skills.timers.service import Timers
from mochiface.skills.timers.setting_words import (
    REMINDER,
    WHEN_IT_RINGS,
    answer_about_time,
    local_now,
    when_arguments,
)

_ABOUT = rf".*\b{REMINDER}\b.*"
# "Remind me how to boil an egg" asks a question.
_NOT_A_REQUEST = (
    r"\bremind me (?:again )?(?:of |about )?(?:what|whats|how|where|who|why|"
    r"which|when (?!i |its ))|"
    rf"^(?:you|that|this|it) remind|^(?:{ERASE}|{END}|what\w*|did|do i|have i|"
    r"how|is|are|any)\b(?! about)"
)


def _read_at_end_of_timer(heard: Heard, context: Context, at: re.Match[str]) -> Arguments | None:
    """It is set for the time that the timer has left. With no such timer, the time is asked for."""
    words = " ".join(heard.words.replace(at[0], "").split())
    words = re.sub(rf"^{PROMPT} to ", "remind me to ", words)
    arguments = _read_new(replace(heard, words=words), context)
    if not arguments:
        return None
    now, running = context.service(Timers).now(), of_kind(context, "timer")
    timers = choose(running, at["ringer"], now).entries
    if {*arguments} != {"text"} or len(timers) != 1 or timers[0].is_paused:
        return arguments
    return arguments | {"in_seconds": max(1, round(timers[0].left(now) or 0))}


def _read_new(heard: Heard, context: Context) -> Arguments | None:
    now = local_now(context)
    at = re.search(rf"\b{WHEN_IT_RINGS}\b", heard.words)
    has_length = re.search(DURATION, heard.words)
    if at and at["ringer"].endswith("timer") and not (heard.asked or has_length):
        return _read_at_end_of_timer(heard, context, at)
    if heard.asked == "time":
        return answer_about_time(heard, context, is_for_waking=False)
    if heard.asked:
        if re.search(REMIND, heard.words) is None:
            is_led = re.match(r"(?:to|that|about|of) ", heard.words)
            heard = replace(heard, words=f"remind me {'' if is_led else 'to '}{heard.words}")
    elif re.search(_NOT_A_REQUEST, heard.words):
        return None
    if (found := read_reminder(heard, now)) is None:
        return None
    when, text = found
    if heard.asked and when and ({"time", "in_seconds"} & heard.known.keys()):
        return {"text": heard.text}
    return ({"text": text} if text else {}) | when_arguments(when, now)


@skill(patterns=[RESUME], read=managing("reminder", read_resume))
def reminder_resume(context: Context, which: Which = "") -> Result:
    """Lets a reminder that repeats ring again on the days that it was to skip."""
    return actions.resume(context, "reminder", which)


@skill(
    examples=["cancel my reminder"],
    patterns=[_ABOUT, rf"{ERASE} (?:it|that)|.*\b(?:dont|not|stop|to|neednt) remind.+"],
    needs=r"\bremind",
    read=managing("reminder", read_cancel),
)
def reminder_cancel(context: Context, which: Which = "", only_next: OnlyNext = False) -> Result:
    """Cancels a reminder, or all of them. If it is not clear which, the user is asked."""
    return actions.cancel(context, "reminder", which, only_next)


@skill(
    examples=["move my reminder to six"],
    patterns=[
        _ABOUT,
        rf"(?:sorry )?(?:{CHANGE}|add|i meant?|i said|not) .+",
        r"[ap] ?m|in the \w+|at night",
    ],
    needs=rf"\b{REMINDER}\b",
    read=managing("reminder", read_change),
)
def reminder_change(
    context: Context,
    which: Which = "",
    time: Time = None,
    day: Day = None,
    repeat: Repeat = (),
    in_seconds: InSeconds = None,
    add_seconds: AddSeconds = None,
    label: Annotated[str, Field(description="New words for it to say")] = "",
    add_days: AddDays = (),
    only_next: OnlyNext = False,
) -> Result:
    """Moves or rewords a reminder that is already set. Give only what is to change."""
    return change(
        context,
        "reminder",
        which,
        time,
        day,
        repeat,
        in_seconds,
        add_seconds,
        label,
        add_days,
        only_next,
    )


@skill(
    examples=["remind me to water the plants at six"],
    patterns=[rf".*\b(?:{REMIND}|{PROMPT}|{REMINDER})\b.*"],
    needs=rf"\b(?:remind\w*|remember|forget\w*|{PROMPT})\b",
    read=_read_new,
    asks={"text": "reminder.what"},
)
def reminder(
    context: Context,
    text: Annotated[str, Field(description='In the user\'s own words, as "call my sister"')],
    time: Time = None,
    day: Day = None,
    repeat: Repeat = (),
    in_seconds: InSeconds = None,
) -> Result:
    """Sets a new reminder, which rings and says its text. With no time, the user is asked."""
    if not actions.checked_label(context, text):
        return Result(context.say("reminder.what"), "curious", asks="text")
    entry = actions.timed(context, "reminder", text, time, day, repeat, in_seconds)
    if isinstance(entry, Result):
        return entry
    timers, entry = context.service(Timers), actions.add(context, entry)
    when = say_when(entry, timers.now(), "at")
    return timers.mention(
        entry, Result(context.say("reminder.set", text=said_back(entry.label), when=when))
    )


@skill(
    examples=["what are my reminders"],
    patterns=[
        r"(?:what\w*|which|when\w*|is|are|do i|did|have i|any|how (?:many|long)|list|show|check|"
        rf"tell me|read|go through|give me (?:my|all))\b(?!.*\bis a {REMINDER}$).*\b{REMINDER}\b.*",
        r"(?:my )?reminders(?: list)?",
        r"when (?:do i (?:need|have) to|am i (?:meant|supposed) to|should i) (?P<task>.+)",
        r"what (?:did i (?:ask|tell|want)|are|were|am i|was i)\b.*\b(?:remind me|reminded)\b.*",
    ],
    needs=r"\b(?:remind\w*|remember|forget\w*|in mind)\b",
    read=managing("reminder", read_list),
)
def reminder_list(context: Context, which: Which = "") -> Result:
    """Says which reminders are set."""
    return actions.listing(context, "reminder", which)


def _read_upcoming(heard: Heard, context: Context) -> Arguments | None:
    """With nothing set here, a tool may still know of a calendar."""
    return {} if "set" in heard.words.split() or context.service(Timers).known_entries() else None


@skill(
    patterns=[
        r"(?:what (?:have i got|do i have)|whats|what is|(?:do i have |have i got |is there |is )?"
        r"anything) (?:coming up|planned|scheduled|next|set|(?<=got )on)(?: for)?"
        r"(?: (?:today|tonight|later|tomorrow|(?:the|this|tomorrow) (?:morning|\w+noon|evening)))?"
    ],
    read=_read_upcoming,
    is_tool=False,
)
def reminder_upcoming(context: Context) -> Result:
    """Says which timers, alarms and reminders are set."""
    has = {each.kind for each in context.service(Timers).entries()}
    kinds = [kind for kind in NOUNS if kind in has or not has]
    return Result(" ".join(actions.listing(context, kind, "").text for kind in kinds))
