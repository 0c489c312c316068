"""Alarms, which ring at a time of day. Stopping and snoozing serve timers and reminders too."""

import re
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.heard import Heard
from mochiface.skills.silence_words import SILENCE
from mochiface.skills.spoken_times import DURATION, say_duration
from mochiface.skills.timers import actions
from mochiface.skills.timers.actions import (
    AddDays,
    AddSeconds,
    Day,
    InSeconds,
    Label,
    OnlyNext,
    Repeat,
    Time,
    Which,
)
from mochiface.skills.timers.changing import change
from mochiface.skills.timers.changing_words import CHANGE, WAKE_OTHERWISE, read_change
from mochiface.skills.timers.day_ranges import is_repeat_with_end
from mochiface.skills.timers.entries import WEEKDAYS, Entry, Kind, new_id
from mochiface.skills.timers.managing_words import (
    END,
    ERASE,
    OTHER_ALARMS,
    RESUME,
    managing,
    read_cancel,
    read_list,
    read_resume,
)
from mochiface.skills.timers.phrases import say_when, short_name
from mochiface.skills.timers.reminder_words import REMIND
from mochiface.skills.timers.ringer import missed_words
from mochiface.skills.timers.ringing_words import (
    RINGER,
    read_missed,
    read_snooze,
    read_stop,
)
from mochiface.skills.timers.service import Timers
from mochiface.skills.timers.setting_words import (
    ALARM,
    FROM_NOW_ON,
    REMINDER,
    TIMER,
    WAKE,
    answer_about_time,
    local_now,
    read_named,
    read_unnamed,
    when_arguments,
)
from mochiface.skills.timers.when import find_parts

SNOOZE_SECONDS = 600

_ABOUT = rf".*\b{ALARM}\b.*"
_SLEEP_NO_LATER = r"(?:dont|do not) let (?:me|us) sleep (?:in )?(?:past|after|beyond|later than)"
_GOT_IT = (
    r"(?:stop|cancel|dismiss|off|enough|thats enough|(?:be )?quiet|silence|shut up|shush|hush|ok|"
    r"okay|alright|all right|thanks|thank you|got it|done|i know|i heard(?: you)?|yes|yeah|"
    r"(?:im|i am) (?:up|awake|coming|on it)|good morning)"
)


@skill(
    patterns=[
        rf"{_GOT_IT}(?: {_GOT_IT})*|(?:{END}|cancel) (?:it|that|this)|make it stop",
        rf"(?:{END}|cancel) (?P<named>.*\b{RINGER})|(?:turn|switch|shut) (?:it|that) off",
        rf"(?:(?:turn|switch|shut) )?(?P<named>.*\b{RINGER}) (?:off|stop)",
    ],
    read=read_stop,
)
def alarm_stop(context: Context) -> Result:
    """Silences the timer, alarm or reminder that is ringing now. One that repeats stays set."""
    timers = context.service(Timers)
    ringing = timers.ringing()
    has_rung = timers.just_stopped() or timers.missed.entries(timers.now())
    timers.stop(ringing or timers.just_stopped())
    key = "stopped" if ringing else "stopped_already" if has_rung else "not_ringing"
    return Result(context.say(f"alarm.{key}"), note="")


@skill(
    examples=["snooze"],
    patterns=[
        r"(?:(?:hit|press|i want to) (?:the )?)?snooze(?: .+)?",
        r"(?:(?:give me|i need|let me sleep(?: for)?) )?(?=another|"
        rf".*\bmore\b){DURATION}(?: more)?",
        rf"(?:remind|ask|tell|wake) me(?: up)?(?: again)? (?:later|in {DURATION})|not yet|later",
        rf"(?:{SILENCE}) for {DURATION}",
    ],
    needs=r"\bsnooz",
    read=read_snooze,
)
def alarm_snooze(
    context: Context,
    seconds: Annotated[int | None, Field(description="Until it rings again")] = SNOOZE_SECONDS,
) -> Result:
    """Silences what is ringing or has just rung, and has it ring again a little later."""
    timers = context.service(Timers)
    now, ringing = timers.now(), timers.ringing()
    entries = ringing or timers.just_stopped() or timers.missed.entries(now)[-1:]
    if not entries:
        return Result(context.say("alarm.not_ringing"), "confused")
    if seconds is None:
        return Result(context.say("timer.how_long"), "curious", asks="seconds")
    countdown = actions.countdown(context, seconds, now)
    again = [Entry(id=new_id(), kind=e.kind, label=e.label, countdown=countdown) for e in entries]
    timers.change(lambda standing: [*standing, *again])
    timers.stop(ringing, is_snoozed=True)
    result = Result(context.say("alarm.snoozed", duration=say_duration(seconds)), "sleepy")
    return result if again[1:] else timers.mention(again[0], result)


@skill(
    patterns=[
        rf"what (?:did|have) i miss(?:ed)?|(?:did|have) i miss(?:ed)? (?:anything|.*{RINGER})"
    ],
    read=read_missed,
    is_tool=False,
)
def alarm_missed(context: Context) -> Result:
    """Says what the note of missed timers, alarms and reminders stands for, and takes it off."""
    timers = context.service(Timers)
    now = timers.now()
    said = [missed_words(context, each, now) for each in timers.missed.entries(now)]
    timers.missed.clear()
    return Result(" ".join(said) or context.say("alarm.none_missed"))


def _read_other_repeat(heard: Heard, context: Context) -> Arguments | None:
    if re.match(rf"{ERASE}|{END}|what|how|do|is", heard.words):
        return None
    kinds: tuple[Kind, ...] = ("alarm", "reminder")
    if any(read_cancel(heard, context, kind) is not None for kind in kinds):
        return None
    if any(part.kind == "other_repeat" for part in find_parts(heard.words)):
        return {}
    return {"has_end": True} if is_repeat_with_end(heard.words) else None


@skill(
    patterns=[rf".*\b(?:{ALARM}|{TIMER}|{REMINDER}|{REMIND}|wake me)\b.*"],
    read=_read_other_repeat,
    is_tool=False,
)
def alarm_interval(context: Context, has_end: bool = False) -> Result:
    """Says that nothing repeats by the hour or the month, or stops repeating, and sets nothing."""
    return Result(context.say("alarm.repeat_end" if has_end else "alarm.other_repeat"), "sad")


@skill(patterns=[RESUME], read=managing("alarm", read_resume))
def alarm_resume(context: Context, which: Which = "") -> Result:
    """Lets an alarm that repeats ring again on the days that it was to skip."""
    return actions.resume(context, "alarm", which)


@skill(
    examples=["cancel my alarm"],
    patterns=[_ABOUT, rf"{ERASE} (?:it|that)|.*\b(?:dont|not|stop|to|neednt) wak.+"],
    needs=rf"\b(?:{ALARM}|wak\w+)\b",
    read=managing("alarm", read_cancel),
)
def alarm_cancel(context: Context, which: Which = "", only_next: OnlyNext = False) -> Result:
    """Cancels an alarm, or all of them. If it is not clear which, the user is asked."""
    return actions.cancel(context, "alarm", which, only_next)


@skill(
    examples=["move my alarm to half past seven"],
    patterns=[
        _ABOUT,
        rf"(?:sorry )?(?:{CHANGE}|add|i meant?|i said|not|call|name|rename) .+",
        r"[ap] ?m|in the \w+|at night",
        WAKE_OTHERWISE,
    ],
    needs=rf"\b{ALARM}\b",
    read=managing("alarm", read_change),
)
def alarm_change(
    context: Context,
    which: Which = "",
    time: Time = None,
    day: Day = None,
    repeat: Repeat = (),
    in_seconds: InSeconds = None,
    add_seconds: AddSeconds = None,
    label: Label = "",
    add_days: AddDays = (),
    only_next: OnlyNext = False,
) -> Result:
    """Moves or renames an alarm that is already set. Give only what is to change."""
    return change(
        context,
        "alarm",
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


def _read_new(heard: Heard, context: Context) -> Arguments | None:
    if heard.asked:
        return answer_about_time(heard, context, is_for_waking=True)
    words, is_from_now_on = re.subn(FROM_NOW_ON, "", heard.words)
    words = re.sub(_SLEEP_NO_LATER, "wake me at", words)
    heard, now = replace(heard, words=words), local_now(context)
    is_doubtful = re.search(
        rf"\b(?:{ERASE}|{END}|dont(?! (?:let me|oversleep))|(?:how|what\w*)"
        r"(?! about)|did|when is)\b",
        words,
    )
    if re.search(f"{OTHER_ALARMS}|{REMIND}|{REMINDER}", words) or (
        is_doubtful and not heard.is_pattern
    ):
        return None
    found = read_unnamed(heard, WAKE, now)
    if found and not (found[0] or re.search(r"\bwake (?:me|us)\b", words)):
        return None
    if not found and re.search(TIMER, words):
        # A timer for a time of day is an alarm.
        found = read_named(heard, TIMER, now)
        found = (
            found
            if found and found[0].clock and re.search(r"until|till| at |[ap]m|clock", words)
            else None
        )
    elif not found:
        found = read_named(heard, rf"(?:wake ?up )?{ALARM}", now)
    if found is None:
        return None
    when, label = found
    if is_from_now_on and when.clock and not (when.day or when.repeat):
        when = replace(when, repeat=WEEKDAYS)
    if when.clock and "morning" in label.lower():
        when = replace(when, clock=when.clock.within("am"))
    if when.clock and when.clock.at.hour >= 4 and re.search(WAKE, words):
        is_a_nap = now.hour >= 12 and 0 < when.clock.choices[-1].hour - now.hour <= 2
        is_a_nap = (
            is_a_nap and now.hour < 17 and "wake me" in words and not (when.day or when.repeat)
        )
        when = replace(when, clock=when.clock.within("pm" if is_a_nap else "am"))
    return when_arguments(when, now, is_for_waking=True) | ({"label": label} if label else {})


@skill(
    examples=["wake me at seven on weekdays"],
    patterns=[rf".*\b(?:{ALARM}|{WAKE}|{TIMER}|{_SLEEP_NO_LATER})\b.*"],
    needs=rf"\b(?:{ALARM}|wake|woken|awake|rouse|up (?:at|by)|out(?: of|ta) bed)\b",
    read=_read_new,
)
def alarm(
    context: Context,
    time: Time = None,
    day: Day = None,
    repeat: Repeat = (),
    in_seconds: InSeconds = None,
    label: Label = "",
) -> Result:
    """Sets a new alarm for a time of day. With no time, the user is asked for one."""
    entry = actions.timed(context, "alarm", label, time, day, repeat, in_seconds)
    if isinstance(entry, Result):
        return entry
    timers, entry = context.service(Timers), actions.add(context, entry)
    now = timers.now()
    text = context.say("alarm.set", name=short_name(entry), when=say_when(entry, now))
    return timers.mention(entry, Result(text))


@skill(
    examples=["when is my alarm"],
    patterns=[
        r"(?:what\w*|which|when\w*|is|are|do i|did|have i|any|how (?:many|long)|list|show|check|"
        rf"tell me|read)\b(?!.*\b(?:is an {ALARM}$|work|should|mean|best|can you|do you|invent\w*))"
        rf".*\b{ALARM}\b.*",
        r"(?:my )?alarms|(?:what time|when) (?:are you|will you|am i)"
        r" (?:waking|wake|getting) .*up.*",
    ],
    needs=rf"\b(?:{ALARM}|wak\w+ me)\b",
    read=managing("alarm", read_list),
)
def alarm_list(context: Context, which: Which = "") -> Result:
    """Says which alarms are set."""
    return actions.listing(context, "alarm", which)
