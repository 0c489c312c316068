"""Timers, alarms and reminders as they are stored, and when each falls due."""

import secrets
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AwareDatetime, Field, NaiveDatetime, model_validator

from mochiface.packs.documents import Spec

MOST_ENTRIES = 50
MOST_LABEL = 200
MOST_SECONDS = 7 * 86400
MOST_SKIPPED = 30
MOST_YEARS = 5

Kind = Literal["timer", "alarm", "reminder"]
Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)
_Seconds = Annotated[float, Field(ge=0, le=MOST_SECONDS)]


@dataclass(frozen=True)
class Now:
    """One reading of the clocks.

    `wall` is seconds since 1970, and is to be believed only if `is_known`. `uptime` never jumps,
    goes on through a suspend, and means something only within one `boot` of the machine.
    """

    wall: float
    is_known: bool
    uptime: float
    boot: str

    @property
    def local(self) -> datetime:
        return datetime.fromtimestamp(self.wall)

    def after(self, seconds: float) -> datetime | None:
        return datetime.fromtimestamp(self.wall + seconds, UTC) if self.is_known else None


class Countdown(Spec):
    """A length of time. It goes by `ends_uptime` during its `boot`, and by `ends` in a later one.

    `ends` is None if the time was not known. While it is paused, only `paused_left` counts.
    """

    seconds: Annotated[_Seconds, Field(ge=1)]
    boot: Annotated[str, Field(max_length=64)]
    ends_uptime: Annotated[float, Field(ge=0, le=1e10)]
    ends: AwareDatetime | None = None
    paused_left: _Seconds | None = None

    @classmethod
    def start(cls, seconds: float, now: Now, left: float | None = None) -> Self:
        left = seconds if left is None else left
        ends_uptime = now.uptime + left
        return cls(seconds=seconds, boot=now.boot, ends_uptime=ends_uptime, ends=now.after(left))


class Entry(Spec):
    """It has a `countdown`, or is for the local time `at`, whatever the time zone is by then.

    If it is to `repeat`, `at` is its next time, and it stays silent on the days in `skip`.
    """

    id: Annotated[str, Field(pattern="^[0-9a-f]{8}$")]
    kind: Kind
    label: Annotated[str, Field(max_length=MOST_LABEL)] = ""
    countdown: Countdown | None = None
    at: NaiveDatetime | None = None
    repeat: tuple[Weekday, ...] = ()
    skip: Annotated[tuple[date, ...], Field(max_length=MOST_SKIPPED)] = ()

    @model_validator(mode="after")
    def _has_one_time(self) -> Self:
        if (self.countdown is None) == (self.at is None):
            raise ValueError("Give either countdown or at")
        if self.at and self.kind == "timer":
            raise ValueError("A timer needs a countdown")
        if self.repeat and not self.at:
            raise ValueError("Only one that has at can repeat")
        moment = self.at or (self.countdown and self.countdown.ends)
        if moment and not 2000 <= moment.year < 3000:
            raise ValueError(f"The year {moment.year} cannot be right")
        return self

    @property
    def key(self) -> tuple[str, object]:
        """Tells one falling due from the next."""
        return self.id, self.countdown.ends_uptime if self.countdown else self.at

    @property
    def is_paused(self) -> bool:
        return bool(self.countdown and self.countdown.paused_left is not None)

    def but(self, **changes: Any) -> "Entry":
        return Entry(**dict(self) | changes)

    def is_lost(self, now: Now) -> bool:
        """Whether it was begun while the time was unknown, and the machine has restarted since."""
        own = self.countdown
        return bool(own and own.boot != now.boot and own.ends is None and not self.is_paused)

    def left(self, now: Now) -> float | None:
        """Seconds until it is due, or minus those since. None if that takes the unknown time."""
        own = self.countdown
        if own and own.paused_left is not None:
            return own.paused_left
        if own and own.boot == now.boot:
            return own.ends_uptime - now.uptime
        moment = own.ends if own else self.at
        if moment is None:
            return 0
        # A time that summer time skips comes an hour later, and one that it doubles comes first.
        return moment.timestamp() - now.wall if now.is_known else None

    def is_due(self, now: Now) -> bool:
        left = self.left(now)
        return left is not None and left <= 0 and not self.is_paused

    def due(self, now: Now) -> datetime:
        """In local time, with its offset. It is a guess while the time is unknown."""
        left = self.left(now)
        moment = self.at or (self.countdown.ends if self.countdown and left is None else None)
        seconds = moment.timestamp() if moment else now.wall + (left or 0)
        return datetime.fromtimestamp(round(seconds)).astimezone()

    def next_after(self, moment: datetime) -> "Entry | None":
        """Its next time after `moment`, or None if it does not repeat."""
        if not (self.at and self.repeat):
            return None
        times = times_after(moment, self.at.time(), self.repeat)
        at = next(each for each in times if each.date() not in self.skip)
        return self.but(at=at, skip=[day for day in self.skip if day >= moment.date()])

    def on_days(self, days: Collection[Weekday], now: Now) -> "Entry":
        """The same, but repeating on `days`, which are not to be empty."""
        repeat = [each for each in WEEKDAYS if each in days]
        entry = self.but(repeat=repeat, skip=[day for day in self.skip if weekday_of(day) in days])
        return entry.next_after(now.local) or entry

    def corrected(self, now: Now) -> "Entry":
        """What is stored, put right after the clock has been changed."""
        own, left = self.countdown, self.left(now)
        if not now.is_known or left is None or self.is_paused:
            return self
        if own and own.boot == now.boot:
            if own.ends is None or abs(own.ends.timestamp() - now.wall - left) > 2:
                return self.but(countdown=own.model_copy(update={"ends": now.after(left)}))
        elif self.repeat and left > 8 * 86400:
            # It last rang while the clock was far ahead.
            return self.next_after(now.local) or self
        return self


class TimersFile(Spec):
    timers: Annotated[tuple[Entry, ...], Field(max_length=MOST_ENTRIES)] = ()

    @model_validator(mode="after")
    def _has_distinct_ids(self) -> Self:
        if len({entry.id for entry in self.timers}) < len(self.timers):
            raise ValueError("Two timers have the same id")
        return self


def new_id() -> str:
    return secrets.token_hex(4)


def weekday_of(day: date) -> Weekday:
    return WEEKDAYS[day.weekday()]


def times_after(moment: datetime, at: time, days: tuple[Weekday, ...] = ()) -> Iterator[datetime]:
    """Each later time at which the clock shows `at`, on one of `days` or on any."""
    for ahead in count():
        each = datetime.combine(moment.date() + timedelta(ahead), at)
        if each.timestamp() > moment.timestamp() and (not days or weekday_of(each) in days):
            yield each
