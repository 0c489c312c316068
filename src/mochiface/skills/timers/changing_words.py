"""Reads a request to change a timer, an alarm or a reminder: its time, its length or its name."""

import re
from dataclasses import replace

from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments
from mochiface.skills.free_text import typed_to_the_end
from mochiface.skills.heard import Heard
from mochiface.skills.spoken_times import DURATION, read_duration
from mochiface.skills.timers.entries import Kind
from mochiface.skills.timers.managing_words import ASKING, IT, NOUNS, ONCE, WISH, of_kind, which_in
from mochiface.skills.timers.service import Timers
from mochiface.skills.timers.setting_words import (
    FROM_NOW_ON,
    answered_when,
    local_now,
    when_arguments,
)
from mochiface.skills.timers.when import DAY_LIST, find_parts, is_all_when, read_repeat, read_when

CHANGE = (
    r"(?:change|postpone|delay|move|shift|reschedule|update|switch|edit|adjust|"
    r"reset|push|put|make|set|bring)"
)
WAKE_OTHERWISE = r"(?=.*\b(?:only|instead|from now on)\b).*\bwake me .+"
Readings = list[tuple[str, Arguments]]


def read_change(heard: Heard, context: Context, kind: Kind) -> Arguments | None:
    if kind != "timer" and (once := re.search(ONCE, heard.words)):
        arguments = read_change(replace(heard, words=heard.words[: once.start()]), context, kind)
        return None if arguments is None else arguments | {"only_next": True}
    words = _with_instead_last(re.sub(f"^{WISH}", "", heard.words))
    if re.search(ASKING, words) or words.startswith(("dont", "do not")):
        return None
    words = re.sub(
        r"^(.+?) (?:should|needs to|has to|must) be (?!\w+ed\b)", r"change \1 to ", words
    )
    words = re.sub(r"\b(another|an extra) (?=minute\b|hour\b)", r"\1 1 ", words)
    if kind == "alarm" and re.fullmatch(WAKE_OTHERWISE, words):
        words = _as_change_of_alarm(words, context)
    words = re.sub(FROM_NOW_ON, "", words)
    words = re.sub(r" (?:just|only)(?= for | on | tomorrow| today| tonight)| only$", "", words)
    words = re.sub(r"^have (?=my .* repeat )", "make ", words)
    words = re.sub(r"^i want (?=(?:the|my) .* (?:later|earlier)$)", "move ", words)
    for read in (_read_renaming, _read_more_days, _read_shift, _read_new_time):
        for target, change in read(replace(heard, words=words), context, kind):
            which = which_in(target, context, kind)
            if (
                which is None
                and kind == "timer"
                and (change.get("add_seconds") or "seconds" in change)
            ):
                is_unnamed = re.fullmatch(rf"|{IT}|me|us", target) and of_kind(context, kind)
                which = {} if is_unnamed else None
            if which is not None:
                return which | change
    return None


def _with_instead_last(words: str) -> str:
    """The day of "at 9 instead of 7 on Friday" belongs to the new time too."""
    before, instead, after = words.partition(" instead")
    last = next(reversed(find_parts(after)), None)
    if not last or last.kind not in ("day", "repeat") or last.end < len(after):
        return words
    replaced = after[: last.start].rstrip()
    # In "on Saturday instead of 7 on Friday", Friday is what is replaced.
    if replaced == " of" or any(part.kind in ("day", "repeat") for part in find_parts(before)):
        return words
    return f"{before} {after[last.start :]}{instead}{replaced}"


def _as_change_of_alarm(words: str, context: Context) -> str:
    """For "wake me at 8 instead" and the like. With no alarm to change, they ask for a new one."""
    alarms, wake = of_kind(context, "alarm"), r"(?:only )?wake me(?: up)?(?: only)?"
    forms = [
        rf"{wake} (?P<new>(?:on|at) {DAY_LIST})(?<=s)(?: only)?",
        rf"{wake} (?P<new>.+) instead.*",
    ]
    if any(each.repeat for each in alarms) and re.search(FROM_NOW_ON, words):
        forms.append(rf"{wake} (?P<new>.+)")
    plain = re.sub(FROM_NOW_ON, "", words)
    found = next(filter(None, (re.fullmatch(form, plain) for form in forms)), None)
    if not (alarms and found and is_all_when(found["new"])):
        return words
    # A time for other days, such as the weekend, is an alarm of its own.
    when = read_when(find_parts(found["new"]), local_now(context))
    if (
        when.clock
        and when.repeat
        and all({*each.repeat}.isdisjoint(when.repeat) for each in alarms)
    ):
        return words
    return f"change my alarm to {found['new']}"


def _read_renaming(heard: Heard, _: Context, kind: Kind) -> Readings:
    noun = NOUNS[kind]
    found = re.fullmatch(
        rf"(?:rename|name|call|label) (.*?\b{noun}|{IT})(?: to| as)? (?!off\b)(.+)", heard.words
    )
    return [(found[1], {"label": typed_to_the_end(heard, found[2])})] if found else []


def _read_more_days(heard: Heard, _: Context, kind: Kind) -> Readings:
    days = rf"(?:on |at |for |every )?(?:the )?(?P<days>{DAY_LIST})"
    ring = r"(?:ring|repeat|go off)"
    forms = (
        rf"(?:add|include) {days} (?:to|in|on) (?P<target>.+)",
        rf"(?:make|have|let) (?P<target>.+?) (?:{ring} )?{days} (?:too|as well|also)",
        rf"(?:make|have|let) (?P<target>.+?) also {ring} {days}",
    )
    found = next(filter(None, (re.fullmatch(form, heard.words) for form in forms)), None)
    if not found or kind == "timer" or re.match(r"an(?:other)?\b|a\b", found["target"]):
        return []
    return [(found["target"], {"add_days": read_repeat(found["days"])})]


def _read_shift(heard: Heard, _: Context, kind: Kind) -> Readings:
    """ "Add five minutes", "move it an hour earlier". Some take "forward" for earlier, some not."""
    length, target = rf"(?:another |an extra )?(?P<length>{DURATION})", r"(?P<target>.+?)"
    forms = (
        (1, rf"(?:add|put on|tack on) {length}(?: more)?(?: (?:on ?to|to|on) {target})?"),
        (1, rf"put (?=another|.*more){length}(?: more)? on(?: {target})?"),
        (1, rf"(?:give {target} |i need )?(?=another|.*\b(?:more|extra)\b){length}(?: more)?"),
        (1, rf"(?=another|.*\b(?:more|extra)\b){length}(?: more)? (?:on|for) {target}"),
        (
            1,
            r"(?:extend|increase|delay|postpone|lengthen|push back)"
            rf" {target}(?: by| for)? {length}",
        ),
        (1, rf"(?:push|move|put|set) {target} (?:back|later)(?: by)? {length}"),
        (1, rf"{CHANGE} {target}(?: by| for| to)? {length} (?:later|longer)"),
        (-1, rf"(?:take|knock|remove|subtract|cut) {length} (?:off of|off|from)(?: {target})?"),
        (-1, rf"(?:take off|subtract) {length}(?: from {target})?"),
        (-1, rf"(?:shorten|reduce|decrease|cut) {target} by {length}"),
        (-1, rf"(?:bring|move) {target} earlier(?: by)? {length}"),
        (-1, rf"{CHANGE} {target}(?: by| for| to)? {length} (?:earlier|shorter|sooner)"),
    )
    if not any(part.kind == "length" for part in find_parts(heard.words)):
        found = re.fullmatch(
            r"(?:extend|add (?:some |more )*time to|postpone|delay) (.+)", heard.words
        )
        return [(found[1], {"add_seconds": 0})] if found and " to " not in found[1] else []
    # A day at the end tells which of its times is meant.
    words, last = heard.words, find_parts(heard.words)[-1]
    is_day = last.kind in ("day", "repeat") and last.end == len(words)
    day = words[last.start - 1 :] if is_day and last.start else ""
    for sign, form in forms:
        if found := re.fullmatch(form, words[: last.start - 1] if day else words):
            seconds = read_duration(found["length"])
            return [((found["target"] or "") + day, {"add_seconds": sign * (seconds or 0)})]
    return []


def _read_new_time(heard: Heard, context: Context, kind: Kind) -> Readings:
    words = re.sub(r" instead(?: of .*)?$", "", heard.words)
    if found := re.fullmatch(r"(?:restart|reset|start) (.+?)(?: over| from the \w+)?", words):
        is_restart = not words.startswith("start") or re.search(r" over$| from the \w+$", words)
        is_again = heard.text.lower().rstrip(".!? ").endswith("again") and "the" in found[1]
        has_new_length = re.search(r" (?:to|for) \S*\d", found[1])
        if kind == "timer" and (is_restart or is_again) and not has_new_length:
            return [(found[1], {"restart": True})]
    if found := re.fullmatch(
        r"(?:sorry )?(?:i meant?|i said|make (?:it|that)|not .+ but) (.+)", words
    ):
        words = f"change it to {found[1]}"
    elif re.fullmatch(r"[ap] ?m|in the (?:morning|afternoon|evening)|at night", words):
        words = f"change it to {words}"
    found = re.fullmatch(rf"({CHANGE}|restart)(?: the time (?:of|on|for))? (.+)", words)
    if not found:
        return []
    # "Set my alarm for 7" asks for a new one, and so does "make an alarm".
    is_weak = found[1] in ("set", "put", "make") and not re.search(r" instead\b", heard.words)
    if found[1] == "make" and (
        bare := re.fullmatch(rf"((?:the|my) .*?{NOUNS[kind]}) (.+)", found[2])
    ):
        new = bare[2].removeprefix("repeat ")
        return [(bare[1], _new_time(replace(heard, words=new), context, kind))]
    for at in re.finditer(
        r" (?:(?:back |forward |up |down )?(?:to|for|until) |(?=repeat |go off ))", found[2]
    ):
        target, new = found[2][: at.start()], found[2][at.end() :]
        new = re.sub(r"^(?:(?:repeat|go off|ring|be) )+", "", new)
        # In "to 8 until Friday", Friday is not the new time.
        if (is_weak and not re.fullmatch(IT, target)) or re.search(
            r" to \d\S*(?: [ap]m)?$", target
        ):
            continue
        if change := _new_time(replace(heard, words=new), context, kind):
            return [(target, change)]
    if is_weak:
        return []
    # Whatever else was said about the time is asked for again.
    noun = re.search(rf".*?\b{NOUNS[kind]}\b", found[2])
    return [(noun[0], {})] if noun else []


def _new_time(heard: Heard, context: Context, kind: Kind) -> Arguments:
    when = answered_when(heard, context)
    if kind == "timer":
        seconds = when.seconds if when.seconds is not None else _in_its_unit(heard.words, context)
        return {} if seconds is None else {"seconds": seconds}
    return when_arguments(when, local_now(context), is_for_waking=kind == "alarm")


def _in_its_unit(words: str, context: Context) -> int | None:
    """ "Make that ten" means minutes, if the timer just spoken of is one of whole minutes."""
    timer = context.service(Timers).just_mentioned()
    if not (words.isdecimal() and timer and timer.countdown):
        return None
    count, length = int(words), timer.countdown.seconds
    if length < 60:
        return count
    return count * 60 if length < 3600 and length % 60 == 0 else None
