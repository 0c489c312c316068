"""What the three families do alike: set one for a time, list, choose and cancel."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Annotated

from pydantic import Field

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.wordings import phrase
from mochiface.skills.context import Context
from mochiface.skills.declaration import Result
from mochiface.skills.free_text import tidy
from mochiface.skills.spoken_times import CLOCK_TEXT, ClockTime, say_duration
from mochiface.skills.timers.choosing import Choice, choose, in_order
from mochiface.skills.timers.entries import (
    MOST_LABEL,
    MOST_SECONDS,
    MOST_SKIPPED,
    MOST_YEARS,
    WEEKDAYS,
    Countdown,
    Entry,
    Kind,
    Now,
    Weekday,
    new_id,
    times_after,
    weekday_of,
)
from mochiface.skills.timers.phrases import full_name, full_names, say_dates, say_when, short_name
from mochiface.skills.timers.service import Timers

_WHICH = 'The user\'s words for it, such as its label, length or time, or "all". Empty if not said'
_TIME = 'Local 24-hour time, as "07:30". If the user did not say which half: "7:30 am or pm"'
Which = Annotated[str, Field(description=_WHICH, max_length=1000)]
Label = Annotated[str, Field(description='A short name, only if the user gave one, as "pasta"')]
Time = Annotated[str | None, Field(description=_TIME, pattern=CLOCK_TEXT)]
Day = Annotated[date | None, Field(description="YYYY-MM-DD. Leave out for the next such time")]
Repeat = Annotated[tuple[Weekday, ...], Field(description="The days to repeat on, every week")]
InSeconds = Annotated[int | None, Field(description="Seconds from now, in place of a time")]
AddSeconds = Annotated[int | None, Field(description="Seconds later; negative for earlier")]
AddDays = Annotated[tuple[Weekday, ...], Field(description="More days to repeat on")]
OnlyNext = Annotated[bool, Field(description="For one that repeats: only its next time")]


def checked_label(context: Context, label: str) -> str:
    if len(label := tidy(label)) > MOST_LABEL:
        raise MochifaceError(context.say("timer.label_too_long", count=MOST_LABEL))
    return label


def countdown(context: Context, seconds: float, now: Now, left: float | None = None) -> Countdown:
    if not 1 <= seconds <= MOST_SECONDS:
        raise MochifaceError(context.say("timer.range", longest=say_duration(MOST_SECONDS)))
    return Countdown.start(seconds, now, left)


def timed(
    context: Context,
    kind: Kind,
    label: str,
    clock: str | None,
    day: date | None,
    repeat: Sequence[Weekday],
    in_seconds: int | None,
    old: Entry | None = None,
) -> Entry | Result:
    """An entry for that time, or the question that is needed first. It is not saved."""
    now, entry_id = context.service(Timers).now(), old.id if old else new_id()
    label = checked_label(context, label)
    if in_seconds is not None and clock is None and day is None and not repeat:
        return Entry(
            id=entry_id, kind=kind, label=label, countdown=countdown(context, in_seconds, now)
        )
    if not now.is_known:
        raise MochifaceError(context.say("alarm.time_unknown"))
    if clock is None or ":" not in clock or in_seconds is not None:
        key = "reminder.when" if kind == "reminder" and not (day or repeat) else "alarm.what_time"
        return Result(context.say(key), "curious", asks="time")
    if day and day > now.local.date() + timedelta(366 * MOST_YEARS):
        raise MochifaceError(context.say("alarm.too_far", count=MOST_YEARS))

    days = tuple(each for each in WEEKDAYS if each in repeat)
    choices = ClockTime.from_text(clock).choices
    if day and day < now.local.date():
        moments = []
    elif day and not days:
        moments = [datetime.combine(day, each) for each in choices]
        moments = [each for each in moments if each.timestamp() > now.wall]
    else:
        moments = [next(times_after(now.local, each, days)) for each in choices]
    if not moments:
        return Result(context.say("alarm.passed"), "confused", asks="time")
    at = _likeliest(
        moments, kind, is_open=not (day or days), old=old.due(now).time() if old else None
    )
    entry = Entry(id=entry_id, kind=kind, label=label, at=at, repeat=days)
    if day and days:
        skip = [now.local.date() + timedelta(n) for n in range((day - now.local.date()).days)]
        if len(skip) > 7:
            raise MochifaceError(context.say("alarm.other_repeat"))
        entry = entry.but(skip=[each for each in skip if WEEKDAYS[each.weekday()] in days])
        return entry.next_after(now.local) or entry
    return entry


def _likeliest(moments: list[datetime], kind: Kind, is_open: bool, old: time | None) -> datetime:
    """Of a time's two readings. `is_open` if no day was named. The answer says which was taken."""
    if old:
        return min(moments, key=lambda each: abs(each - datetime.combine(each.date(), old)))
    earliest = time(4) if kind == "alarm" else time(7)
    if is_open:
        return min([each for each in moments if kind == "alarm" or each.hour >= 6] or moments)
    return min([each for each in moments if each.time() >= earliest] or moments, key=datetime.time)


def add(context: Context, entry: Entry) -> Entry:
    """Saves it, unless the same is set already. Gives the one that stands."""
    standing = entry

    def edit(entries: list[Entry]) -> list[Entry]:
        nonlocal standing
        standing = next((e for e in entries if entry.at and e.but(id=entry.id) == entry), entry)
        return [*entries, entry] if standing is entry else entries

    context.service(Timers).change(edit)
    return standing


def pick(
    context: Context, kind: Kind, which: str, *, may_be_all: bool = False, to_remove: bool = False
) -> Choice | Result:
    """The entries that are meant, or what to say since that is not clear.

    Words that fit none may have asked for something else, so with `to_remove` the question says
    what a yes would do.
    """
    timers = context.service(Timers)
    now, entries = timers.now(), [each for each in timers.entries() if each.kind == kind]
    if not entries:
        return Result(context.say(f"{kind}.none"), note="")
    choice = choose(entries, which, now)
    if len(choice.entries) == 1 or (choice.entries and choice.is_all and may_be_all):
        return choice
    offered = choice.entries or in_order(entries, now)
    timers.offered = [each.id for each in offered]
    is_for_good = to_remove and not (choice.days and any(each.repeat for each in offered))
    key = "which" if choice.entries else "cancel_other" if is_for_good else "unmatched"
    facts = {} if choice.entries else {"kind": phrase(f"kind.{kind}")}
    text = context.say(f"timer.{key}", names=full_names(offered, now, "or"), **facts)
    return Result(text, "curious", asks="which")


def cancel(context: Context, kind: Kind, which: str, only_next: bool = False) -> Result:
    """One that repeats is only skipped on the days that are named, or loses those weekdays."""
    choice = pick(context, kind, which, may_be_all=True, to_remove=not only_next)
    if isinstance(choice, Result):
        return choice
    timers = context.service(Timers)
    now, kept, skipped, removed = timers.now(), [], [], []
    for entry in choice.entries:
        named = choice.days or ([entry.due(now).date()] if only_next else [])
        days = [day for day in named if weekday_of(day) in entry.repeat]
        if days and choice.is_weekly:
            if left := {*entry.repeat} - {weekday_of(day) for day in days}:
                kept.append(entry.on_days(left, now))
                when = say_when(kept[-1], now)
                skipped.append(context.say("timer.changed", name=short_name(entry), when=when))
            else:
                removed.append(entry)
        elif days:
            kept.append(with_skipped(context, entry, days))
            when = say_dates(days, entry, now)
            skipped.append(context.say("alarm.skipped", name=_usual_name(entry, now), day=when))
        elif named and entry.repeat:
            kept.append(entry)
            skipped.append(context.say("alarm.silent_already", name=_usual_name(entry, now)))
        else:
            removed.append(entry)
    timers.replace(choice.entries, kept)
    names = full_names(removed, now, article="your")
    said = [context.say("timer.cancelled", names=names)] if removed else []
    note = phrase("note.cancelled" if removed else "note.skipped")
    return Result(" ".join(said + skipped), note="" if kept == choice.entries else note)


def resume(context: Context, kind: Kind, which: str) -> Result:
    """Lets them ring again on the days that were to be skipped, or on those that are named."""
    timers = context.service(Timers)
    now = timers.now()
    skipping = [each for each in timers.entries() if each.kind == kind and each.skip]
    whole = [each.but(skip=()).next_after(now.local) or each for each in skipping]
    choice = choose(whole, which, now)
    if not choice.entries:
        return listing(context, kind, "")
    old = [each for each in skipping if each.id in {chosen.id for chosen in choice.entries}]
    new = [e.but(skip=[d for d in e.skip if choice.days and d not in choice.days]) for e in old]
    new = [each.next_after(now.local) or each for each in new]
    timers.replace(old, new)
    return Result(context.say("timer.list", names=full_names(new, now, article="a")), note="")


def _usual_name(entry: Entry, now: Now) -> str:
    return full_name(entry.but(skip=()), now)


def with_skipped(context: Context, entry: Entry, days: Sequence[date]) -> Entry:
    assert entry.at
    if len(skip := sorted({*entry.skip, *days})) > MOST_SKIPPED:
        raise MochifaceError(context.say("alarm.too_many_skipped", count=MOST_SKIPPED))
    skipping = entry.but(skip=skip)
    # The days before its next time stay listed, since `resume` and `change` work that out anew.
    return (skipping.next_after(entry.at - timedelta(seconds=1)) or skipping).but(skip=skip)


def listing(context: Context, kind: Kind, which: str) -> Result:
    timers = context.service(Timers)
    now, entries = timers.now(), [each for each in timers.entries() if each.kind == kind]
    if not entries:
        return Result(context.say(f"{kind}.none"))
    chosen = choose(entries, which, now).entries
    names = full_names(chosen or in_order(entries, now), now, article="a")
    if not chosen:
        return Result(context.say("timer.list_unmatched", kind=phrase(f"kind.{kind}"), names=names))
    text = context.say("timer.list", names=names)
    if chosen[1:]:
        return Result(text)
    if chosen[0].at and 60 <= (left := chosen[0].left(now) or 0) < 86400:
        text += " " + context.say("alarm.rings_in", duration=say_duration(round(left / 60) * 60))
    return timers.mention(chosen[0], Result(text))
