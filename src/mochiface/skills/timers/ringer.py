"""Rings for what has fallen due: a note, then rounds of a sound, words and a silent gap."""

from dataclasses import dataclass
from typing import Any

from mochiface.core.model.events import ERROR, IN_CONVERSATION, Event
from mochiface.core.model.sounds import RING_SET
from mochiface.packs.wordings import phrase
from mochiface.runtime.snapshot import Snapshot
from mochiface.skills.context import Context
from mochiface.skills.free_text import said_back
from mochiface.skills.spoken_times import say_clock
from mochiface.skills.timers.entries import Entry, Now
from mochiface.skills.timers.phrases import MOST_SAID, face_name, say_due, short_name

GIVE_UP_SECONDS = {"timer": 120, "alarm": 300, "reminder": 60}
# "Stop" is heard best in a gap, and only there where the echo cannot be cancelled.
GAP_SECONDS = 3.0
LATE_SECONDS = 60
# A follow-up question starts a moment after the robot has stopped talking.
_SETTLE_SECONDS = 1.0
# A robot that has just started needs a moment before it has a voice and a speaker.
_MISSED_DELAY_SECONDS = 4
_PATIENCE_SECONDS = 30
_LONGEST_SOUND_SECONDS = 10
_WORDS_EVERY_SECONDS = 25
_MOST_SHOWN = 120
ICONS = {"timer": "timer", "alarm": "alarm", "reminder": "bell"}


@dataclass
class Ring:
    """One that `is_late` is announced as missed, once. The times are uptimes."""

    entry: Entry
    seen: Now
    is_late: bool
    first_sounded: float | None = None
    last_said: float | None = None

    @property
    def note_id(self) -> str:
        return f"ringing-{self.entry.id}"


class Ringer:
    """It has no thread and no clock: call `update` several times a second while there are `rings`.

    It only posts events, stamped so that none lands in a conversation that has just begun.
    `own_cancel` is the last that it posted to cut its own sound.
    """

    def __init__(self, context: Context) -> None:
        self.rings: list[Ring] = []
        self.own_cancel: Event | None = None
        self._context, self._runtime = context, context.runtime
        self._busy_at = self._round_at = float("-inf")
        self._sounding_in: int | None = None  # The entry into a state in which our sound began.

    def add(self, entry: Entry, now: Now) -> None:
        is_late = entry.is_lost(now) or (entry.left(now) or 0) < -LATE_SECONDS
        ring = Ring(entry, now, is_late)
        self.rings.append(ring)
        if not is_late:
            text, icon = face_name(entry, now), ICONS[entry.kind]
            if entry.kind == "timer" and not entry.label:
                text = phrase("note.time_is_up")
            self._runtime.post("show", id=ring.note_id, text=text, icon=icon, status="waiting")

    def remove(self, ring: Ring) -> None:
        self.rings.remove(ring)
        if not ring.is_late:
            self._runtime.post("hide", id=ring.note_id)
        if not self.rings:
            self._cut_sound()
            self._sounding_in, self._round_at = None, float("-inf")

    def note_activity(self, uptime: float) -> None:
        """The state has changed, so a conversation may be about to go on."""
        self._busy_at = uptime

    def update(self, now: Now) -> list[Ring]:
        """Takes the next step, and gives the rings that nobody answered and that are now over."""
        snapshot = self._runtime.snapshot()
        if snapshot.state in IN_CONVERSATION or snapshot.has_more_to_say:
            self._busy_at = now.uptime
            self._while_busy(snapshot, now)
            return []
        if self._sounding_in is not None:
            if self._sounding_in == snapshot.entry:
                self._speak(snapshot, now)
            self._sounding_in, self._busy_at = None, now.uptime
            return []
        if over := [ring for ring in self.rings if self._is_over(ring, now)]:
            return over
        if all(
            r.is_late and now.uptime < r.seen.uptime + _MISSED_DELAY_SECONDS for r in self.rings
        ):
            return []
        is_new = any(ring.first_sounded is None for ring in self.rings)
        if now.uptime - self._busy_at >= (_SETTLE_SECONDS if is_new else GAP_SECONDS):
            self._sound(snapshot, now)
        return []

    def _while_busy(self, snapshot: Snapshot, now: Now) -> None:
        if self._sounding_in == snapshot.entry and snapshot.state not in IN_CONVERSATION:
            if now.uptime - self._round_at > _LONGEST_SOUND_SECONDS:
                self._cut_sound()
        elif self.rings:
            # A program can hold a state for hours. The sound alone does not end its conversation.
            waited = now.uptime - max(self._round_at, self.rings[0].seen.uptime)
            if waited >= _PATIENCE_SECONDS and self._is_wanted(now):
                self._sound(snapshot, now)
                self._sounding_in = None

    def _is_wanted(self, now: Now) -> bool:
        return any(not (ring.is_late or self._is_over(ring, now)) for ring in self.rings)

    def _is_over(self, ring: Ring, now: Now) -> bool:
        if ring.is_late or ring.first_sounded is None or ring.last_said is None:
            return ring.is_late and ring.last_said is not None
        return now.uptime - ring.first_sounded >= GIVE_UP_SECONDS[ring.entry.kind]

    def _sound(self, snapshot: Snapshot, now: Now) -> None:
        kinds = [ring.entry.kind for ring in self.rings if not ring.is_late] or ["reminder"]
        own = snapshot.mode.full_sound_name("ring", snapshot.packs.library.sounds)
        name = own if own in snapshot.packs.library.sounds else f"{RING_SET}/{kinds[-1]}"
        self._runtime.post("play", name=name, entry=snapshot.entry)
        self._sounding_in, self._round_at = snapshot.entry, now.uptime
        for ring in self.rings:
            if ring.first_sounded is None:
                ring.first_sounded = now.uptime

    def _speak(self, snapshot: Snapshot, now: Now) -> None:
        rings = [ring for ring in self.rings if self._has_words_due(ring, now)][:MOST_SAID]
        for ring in rings:
            ring.last_said = now.uptime
        if rings and snapshot.state != ERROR:
            if self._runtime.settings.is_english:
                text = " ".join(self.words(ring, now) for ring in rings)
            else:
                text = self._labels(rings, now)
            if text:
                self._runtime.post("say", text=text, entry=snapshot.entry)

    def _labels(self, rings: list[Ring], now: Now) -> str:
        """Another language's voice says only the user's own words. What was missed is shown."""
        for ring in rings:
            if ring.is_late:
                text, icon = self.words(ring, now)[:_MOST_SHOWN], ICONS[ring.entry.kind]
                self._runtime.post("show", id=ring.note_id, text=text, icon=icon, seconds=60)
        return ". ".join(
            ring.entry.label for ring in rings if ring.entry.label and not ring.is_late
        )

    def _has_words_due(self, ring: Ring, now: Now) -> bool:
        if ring.last_said is None:
            return True
        is_time = now.uptime - ring.last_said >= _WORDS_EVERY_SECONDS
        return is_time and bool(ring.entry.label) and not ring.is_late

    def words(self, ring: Ring, now: Now) -> str:
        entry = ring.entry
        if ring.is_late:
            return missed_words(self._context, entry, now)
        facts: dict[str, Any] = {"name": short_name(entry), "text": said_back(entry.label)}
        if entry.kind == "alarm" and now.is_known:
            key = "alarm.ringing_labelled" if entry.label else "alarm.ringing"
            return self._context.say(key, time=say_clock(now.local.time()), **facts)
        key = "reminder.ringing" if entry.kind == "reminder" else "timer.ringing"
        return self._context.say(key, **facts)

    def _cut_sound(self) -> None:
        snapshot = self._runtime.snapshot()
        is_ours = self._sounding_in == snapshot.entry and snapshot.state not in IN_CONVERSATION
        if is_ours and snapshot.has_more_to_say:
            self.own_cancel = self._runtime.event("cancel", {"entry": snapshot.entry})
            self._runtime.loop.post(self.own_cancel)


def missed_words(context: Context, entry: Entry, now: Now) -> str:
    if entry.is_lost(now):
        return context.say("timer.lost", name=short_name(entry))
    if now.is_known:
        return context.say("timer.missed", name=short_name(entry), when=say_due(entry, now))
    return context.say("timer.missed_untimed", name=short_name(entry))
