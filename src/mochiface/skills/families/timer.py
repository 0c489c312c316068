"""Timers, which count down a length of time."""

import re
from typing import Annotated

from pydantic import Field

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.wordings import phrase
from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.heard import Heard
from mochiface.skills.spoken_times import say_duration
from mochiface.skills.timers import actions
from mochiface.skills.timers.actions import AddSeconds, Label, Which
from mochiface.skills.timers.changing_words import read_change
from mochiface.skills.timers.choosing import as_which, choose
from mochiface.skills.timers.entries import Entry, Now, new_id
from mochiface.skills.timers.managing_words import (
    END,
    ERASE,
    managing,
    read_cancel,
    read_list,
    read_verb,
)
from mochiface.skills.timers.phrases import MOST_SAID, digits_left, say_left, short_name
from mochiface.skills.timers.service import Timers
from mochiface.skills.timers.setting_words import (
    TIMER,
    answered_when,
    local_now,
    read_named,
    read_unnamed,
    thing_timed,
)
from mochiface.skills.timers.when import When

_ABOUT = rf".*\b{TIMER}\b.*"
_ALERT = r"(?:tell|alert|notify|ping|buzz|beep|warn|call) (?:me|us)|let (?:me|us) know|ring|beep"
_TIME_ME = (
    rf"(?:time(?: me| it| this| us)?|count ?down(?: from)?|count|"
    r"give me(?= @ (?:on the clock|for))|"
    rf"(?:{_ALERT})(?: when| once)?(?: its been| it has been)?|(?:put|set|start)(?= @ on the))"
    r"(?: @ (?:(?:is|are) (?:up|over|done)|(?:has|have) (?:passed|gone by|elapsed)|on the \w+))?"
)
_NOT_NEW = rf"\b(?:{ERASE}|{END}|dont|how(?! about))\b|^add (?!an?\b)"
# Such words say what a timer is for, so their "stop" or "don't" is not about it.
_PURPOSE = r" (?:so (?:that )?(?:i|we) (?:can |dont |wont )?|when to )\w+"
_PAUSE = r"pause|hold|freeze|suspend|put(?=.* on (?:hold|pause))"
_RESUME = r"resume|un ?pause|continue|unfreeze|carry on with"


def _read_new(heard: Heard, context: Context) -> Arguments | None:
    if heard.asked:
        seconds = answered_when(heard, context).seconds
        return None if seconds is None else {"seconds": seconds}
    now = local_now(context)
    found = read_unnamed(heard, _TIME_ME, now)
    if not (found and found[0].seconds):
        if not heard.is_pattern and re.search(_NOT_NEW, re.sub(_PURPOSE, "", heard.words)):
            return None
        found = read_named(heard, TIMER, now)
    if found is None:
        return None
    when, label = found
    if not (label or heard.is_pattern):
        label = thing_timed(heard)
    arguments: Arguments = {"label": label} if label else {}
    return arguments | ({"seconds": when.seconds} if when == When(when.seconds) and when else {})


@skill(
    examples=["cancel the timer"],
    patterns=[_ABOUT, rf"(?:{ERASE}|{END}) .+"],
    needs=rf"\b{TIMER}\b",
    read=managing("timer", read_cancel),
)
def timer_cancel(context: Context, which: Which = "") -> Result:
    """Cancels a timer, or all of them. If it is not clear which, the user is asked."""
    return actions.cancel(context, "timer", which)


@skill(
    examples=["pause the timer"],
    patterns=[rf"(?:{_PAUSE}) .+|pause"],
    needs=rf"\b{TIMER}\b",
    read=managing("timer", read_verb(_PAUSE)),
)
def timer_pause(context: Context, which: Which = "") -> Result:
    """Holds a timer where it is, until it is resumed."""
    return _hold(context, which, is_paused=True)


@skill(
    examples=["resume the timer"],
    patterns=[rf"(?:{_RESUME}) .+|resume|un ?pause|continue"],
    needs=rf"\b{TIMER}\b",
    read=managing("timer", read_verb(_RESUME)),
)
def timer_resume(context: Context, which: Which = "") -> Result:
    """Lets a paused timer run on."""
    return _hold(context, which, is_paused=False)


@skill(
    examples=["add five minutes to the timer"],
    patterns=[
        _ABOUT,
        r".*\b(?:more|another|extra|add|off|subtract|longer|shorter|extend)\b.*",
        r"(?:sorry )?(?:make|change|set|i meant?|i said|not|call|name|rename|restart) .+",
    ],
    needs=rf"\b{TIMER}\b",
    read=managing("timer", read_change),
)
def timer_change(
    context: Context,
    which: Which = "",
    add_seconds: AddSeconds = None,
    seconds: Annotated[int | None, Field(description="A new length, counted from now")] = None,
    restart: Annotated[bool, Field(description="Start its whole length again")] = False,
    label: Annotated[str, Field(description="A new name")] = "",
) -> Result:
    """Adds time to a running timer or takes some off, restarts it or renames it."""
    if seconds and not any(each.kind == "timer" for each in context.service(Timers).entries()):
        return _start(context, seconds, label)
    choice = actions.pick(context, "timer", which)
    if isinstance(choice, Result):
        return choice
    timers, old = context.service(Timers), choice.entries[0]
    now, own = timers.now(), old.countdown
    assert own
    new = old.but(label=actions.checked_label(context, label) or old.label)
    if add_seconds:
        left = max(0, _left(context, old, now)) + add_seconds
        if left < 1:
            raise MochifaceError(_status(context, old, now))
        own = actions.countdown(context, max(left, own.seconds + add_seconds), now, left)
        new = new.but(
            countdown=own.model_copy(update={"paused_left": left}) if old.is_paused else own
        )
    elif seconds is not None or restart:
        length = own.seconds if seconds is None else seconds
        new = new.but(countdown=actions.countdown(context, length, now))
    elif add_seconds == 0 and not label:
        return Result(context.say("timer.how_much_more"), "curious", asks="add_seconds")
    elif not label:
        return Result(context.say("timer.how_long"), "curious", asks="seconds")
    timers.replace([old], [new])
    return timers.mention(new, Result(_status(context, new, now), note=""))


@skill(
    examples=["set a timer for ten minutes"],
    patterns=[_ABOUT, r".*\b(?:seconds?|secs?|minutes?|mins?|hours?|hrs?)\b.*"],
    needs=rf"\b(?:{TIMER}|seconds?|minutes?|mins?|hours?|(?:to|me|you) time)\b",
    read=_read_new,
    asks={"seconds": "timer.how_long"},
)
def timer(
    context: Context,
    seconds: Annotated[int, Field(description="Its whole length. Never guess it")],
    label: Label = "",
) -> Result:
    """Starts a new countdown timer, which shows on your face and rings when it ends."""
    return _start(context, seconds, label)


def _start(context: Context, seconds: int, label: str) -> Result:
    timers, label = context.service(Timers), actions.checked_label(context, label)
    countdown = actions.countdown(context, seconds, timers.now())
    entry = actions.add(context, Entry(id=new_id(), kind="timer", label=label, countdown=countdown))
    name = short_name(entry) if label else phrase("kind.timer")
    text = context.say("timer.set", name=name, duration=say_duration(seconds))
    return timers.mention(entry, Result(text, note=""))


_ON = r"(?: (?:on|for|until|till|before) (?P<about>.+?)(?: (?:is|are) (?:done|ready|up))?)?"


@skill(
    examples=["how long is left"],
    patterns=[
        rf"(?:how (?:long|much|many|is|are)|hows|what\w*|which|when\w*|is|are|do i|did|have i|any|"
        rf"list|show|check|tell me|read|time (?:left|remaining))\b(?!.*\b(?:an? {TIMER}$|work|"
        rf"should|mean|best|can you|do you|do i (?!have))).*\b{TIMER}\b.*",
        rf"(?:remind me|let me know) when (?:the|my) (?:\w+ )?{TIMER} (?:goes off|\w+s|is \w+)",
        rf"(?:do i have|is there|have i got|did (?:i|you) (?:set|start)) an? {TIMER}",
        rf"(?:(?:the|my) )?(?:timers|{TIMER} (?:status|check|left))",
        r"(?P<unnamed>how (?:long|much longer|much time|much|many minutes)s?|(?:whats the )?time)"
        rf"(?: (?:is|are|is there|do i have|have i got))? (?:left|remaining|to go){_ON}",
        rf"(?P<unnamed>how (?:long|much longer|much more time)){_ON}",
        r"(?P<unnamed>how (?:long|much longer|much (?:more )?time)) (?:has|have|does|do) "
        r"(?:i|we|(?P<about>.+?)) (?:got|have|need)(?: left| to go)?",
        r"(?P<unnamed>when) (?:will|is|are) (?P<about>.+?) (?:be )?(?:done|ready)",
        r"(?P<unnamed>is|are) (?P<about>.+?) (?:done|ready)(?: yet)?",
        r"(?P<unnamed>hows|how is|how are) (?P<about>.+?) (?:doing|going|coming along)",
    ],
    needs=rf"\b{TIMER}\b",
    read=managing("timer", read_list),
)
def timer_left(context: Context, which: Which = "") -> Result:
    """Says which timers are running, and how long each has left."""
    timers = context.service(Timers)
    now, entries = timers.now(), [each for each in timers.entries() if each.kind == "timer"]
    if not entries:
        return Result(context.say("timer.none"))
    entries = choose(entries, which, now).entries or entries
    said = [_status(context, each, now) for each in entries[:MOST_SAID]]
    if entries[MOST_SAID:]:
        said.append(context.say("timer.more", count=len(entries) - MOST_SAID))
    if entries[1:]:
        return Result(" ".join(said), note="")
    note = digits_left(max(0, entries[0].left(now) or 0))
    return timers.mention(entries[0], Result(said[0], note=note))


def _status(context: Context, entry: Entry, now: Now) -> str:
    left, name = entry.left(now), short_name(entry)
    if left is None:
        return context.say("timer.left_unknown", name=name)
    if entry.is_due(now):
        return context.say("timer.ringing", name=name)
    key = "timer.paused" if entry.is_paused else "timer.left"
    return context.say(key, name=name, left=say_left(left))


def _left(context: Context, entry: Entry, now: Now) -> float:
    if (left := entry.left(now)) is None:
        raise MochifaceError(_status(context, entry, now))
    return left


def _hold(context: Context, which: str, is_paused: bool) -> Result:
    timers = context.service(Timers)
    others = [e for e in timers.entries() if e.kind == "timer" and e.is_paused != is_paused]
    choice = actions.pick(context, "timer", which or as_which(others), may_be_all=True)
    if isinstance(choice, Result):
        return choice
    now, new = timers.now(), []
    for entry in choice.entries:
        assert entry.countdown
        if (left := _left(context, entry, now)) > 0:
            own = actions.countdown(context, entry.countdown.seconds, now, left)
            entry = entry.but(
                countdown=own.model_copy(update={"paused_left": left if is_paused else None})
            )
        new.append(entry)
    timers.replace(choice.entries, new)
    return Result(" ".join(_status(context, each, now) for each in new[:MOST_SAID]), note="")
