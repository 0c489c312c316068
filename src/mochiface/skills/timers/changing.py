"""Moves or renames an alarm or a reminder: all of it, or only some of the days that it has."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from mochiface.core.model.errors import MochifaceError
from mochiface.skills.context import Context
from mochiface.skills.declaration import Result
from mochiface.skills.spoken_times import say_clock
from mochiface.skills.timers.actions import checked_label, pick, timed, with_skipped
from mochiface.skills.timers.entries import (
    MOST_SECONDS,
    WEEKDAYS,
    Entry,
    Kind,
    Weekday,
    new_id,
    weekday_of,
)
from mochiface.skills.timers.phrases import full_name, say_when, short_name
from mochiface.skills.timers.service import Timers


def change(
    context: Context,
    kind: Kind,
    which: str,
    clock: str | None,
    day: date | None,
    repeat: Sequence[Weekday],
    in_seconds: int | None,
    add_seconds: int | None,
    label: str,
    add_days: Sequence[Weekday],
    only_next: bool,
) -> Result:
    """What is not given stays as it is. A new time for some of its days leaves the other days."""
    choice = pick(context, kind, which)
    if isinstance(choice, Result):
        return choice
    timers = context.service(Timers)
    now, old = timers.now(), choice.entries[0]
    due = old.at or old.due(now).replace(tzinfo=None)
    kept: list[Entry] = []
    base, was = old, due
    if add_days and not old.repeat:
        return Result(context.say("alarm.no_repeat", name=full_name(old, now)), "confused")
    if choice.days[1:] and old.repeat and not choice.is_weekly:
        raise MochifaceError(context.say("alarm.one_day"))
    repeat = [*(repeat or old.repeat), *add_days] if add_days else repeat
    weekly = {*repeat}
    if choice.is_weekly and old.repeat:
        weekly = {weekday_of(each) for each in choice.days} & {*old.repeat}
        if not weekly:
            return Result(context.say("alarm.silent_already", name=full_name(old, now)), note="")
    days_moved = choice.days or ([day] if clock and day and weekday_of(day) in old.repeat else [])
    days_moved = days_moved or ([due.date()] if only_next else [])
    is_once = days_moved or (clock and day) or in_seconds
    if weekly and weekly < {*old.repeat} and (clock or add_seconds):
        kept = [old.on_days({*old.repeat} - weekly, now)]
        base = old.on_days(weekly, now).but(id=new_id())
    elif is_once and old.repeat and not (repeat or label or choice.is_weekly):
        kept = [with_skipped(context, old, days_moved) if days_moved else old]
        due = datetime.combine(days_moved[0], due.time()) if days_moved else due
        base = Entry(id=new_id(), kind=kind, label=old.label, at=due)
    days = repeat or (() if day or in_seconds else base.repeat)

    new: Entry | Result
    if add_seconds and base.countdown:
        in_seconds = round((base.left(now) or 0) + add_seconds)
    elif add_seconds:
        moved = due + timedelta(seconds=max(-MOST_SECONDS, min(MOST_SECONDS, add_seconds)))
        clock, day = f"{moved:%H:%M}", None if days else moved.date()
        days = [WEEKDAYS[(WEEKDAYS.index(d) + (moved.date() - was.date()).days) % 7] for d in days]
    elif clock in ("am", "pm") and (not day or (clock == "pm") == (due.hour >= 12)):
        clock = f"{due.hour % 12 + 12 * (clock == 'pm')}:{due.minute:02}"
    elif clock is None and (day or repeat):
        clock = f"{due:%H:%M}"
    if label and clock is None and in_seconds is None:
        new = old.but(label=checked_label(context, label))
    else:
        # A day that was chosen stays. One that was merely the next such time does not.
        is_day_kept = base is not old or due.timestamp() - now.wall > 86400 or kind == "reminder"
        if clock and not (day or days) and is_day_kept:
            day = due.date()
        new = timed(context, kind, label or old.label, clock, day, days, in_seconds, base)
    if isinstance(new, Result):
        return new
    if new.repeat and old.skip:
        new = new.but(skip=old.skip).on_days(new.repeat, now)
    if repeat and new.due(now).time() == old.due(now).time():
        # Only its days were to change.
        kept = []
    timers.replace([old], [*kept, new])
    text = context.say("timer.changed", name=short_name(new), when=say_when(new, now))
    if kept and (new.repeat or not days_moved):
        text += " " + context.say("alarm.other_days", when=say_when(kept[0], now))
    return timers.mention(new, Result(text, note=say_clock(new.due(now).time())))
