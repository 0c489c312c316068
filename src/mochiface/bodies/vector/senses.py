"""Turns what he reports into events. Times are in seconds, and are handed in.

Touch, handling and docking are not events of his. They are edges in a state that he sends about
16 times a second, and that flickers.
"""

from math import inf

from mochiface.bodies.body import Post
from mochiface.bodies.contacts import Touch

CARRYING, PICKED_UP, FALLING, CALM = 0x2, 0x8, 0x20, 0x400
ON_CHARGER, CLIFF, HELD = 0x1000, 0x4000, 0x10000

_STROKE_SECONDS = 0.6
_FACE_CONFIRM_SECONDS = 2.0
# He looks away often, and reports a face only while he looks at it.
_FACE_GONE_SECONDS = 15.0
_TAP_GAP_SECONDS = 1.0
_MOVE_GAP_SECONDS = 3.0
_LOW_BATTERY, _FULL_BATTERY = 1, 3


class Debounced:
    """A flag that follows a reading once that has lasted for long enough."""

    def __init__(self, rise_seconds: float, fall_seconds: float) -> None:
        self.value = False
        self._seconds = {True: rise_seconds, False: fall_seconds}
        self._differs_since = inf

    def changes(self, reading: bool, now: float) -> bool:
        self._differs_since = inf if reading == self.value else min(self._differs_since, now)
        if now - self._differs_since < self._seconds[reading]:
            return False
        self.value, self._differs_since = reading, inf
        return True


class Senses:
    """Posts his senses' events. It outlives a connection, so reconnecting repeats none."""

    def __init__(self, post: Post) -> None:
        self.status = 0
        self._post = post
        # Docking is known before being put down, and being lifted before undocking. So a mode
        # can tell his charger from the desk in both.
        self._docked, self._lifted = Debounced(0.3, 1.0), Debounced(0.2, 0.6)
        self._in_view = self._battery_told = False
        self._face_at = self._tapped_at = self._moved_at = -inf
        self._low_readings = 0
        self._forget_touch()

    @property
    def is_docked(self) -> bool:
        return bool(self.status & ON_CHARGER) or self._docked.value

    @property
    def is_asleep(self) -> bool:
        return bool(self.status & CALM)

    @property
    def is_resting(self) -> bool:
        return self.is_docked or self.is_asleep

    @property
    def can_move(self) -> bool:
        return not (self.is_resting or self.status & (PICKED_UP | HELD | FALLING | CLIFF))

    def state(self, status: int, is_touched: bool, now: float) -> None:
        self.status = status
        if self._docked.changes(bool(status & ON_CHARGER), now):
            self._post("docked" if self._docked.value else "undocked")
        if self._lifted.changes(bool(status & (PICKED_UP | HELD)), now):
            self._post("picked_up" if self._lifted.value else "put_down")
        if self._touched.changes(is_touched, now):
            self._touch.change(is_touched, now)
        self._touch.advance(now)
        if now - self._face_at > _FACE_GONE_SECONDS:
            self._lose_face()
        if status & CARRYING:
            self.handles_cube(now)

    def face(self, now: float) -> None:
        """Counts a sighting of a face. It takes two, since one may be a pattern on the wall."""
        if not self._in_view and now - self._face_at <= _FACE_CONFIRM_SECONDS:
            self._in_view = True
            self._post("face_seen")
        self._face_at = now

    def cube_tapped(self, now: float) -> None:
        if now - self._tapped_at > _TAP_GAP_SECONDS:
            self._post("cube_tapped")
        # A tap also shifts it.
        self._tapped_at = self._moved_at = max(now, self._tapped_at)

    def cube_moved(self, now: float) -> None:
        if now - self._moved_at > _MOVE_GAP_SECONDS:
            self._post("cube_moved")
        self._moved_at = now

    def handles_cube(self, now: float) -> None:
        """Ignores the cube while he handles it, so that one roll does not set off the next."""
        self._tapped_at = self._moved_at = now

    def battery(self, level: int, is_charging: bool) -> None:
        """Posts `battery_low` once a charge. It takes two readings, as his motors cause dips."""
        is_low = level == _LOW_BATTERY and not is_charging
        self._low_readings = self._low_readings + 1 if is_low else 0
        if is_charging or level == _FULL_BATTERY:
            self._battery_told = False
        elif self._low_readings >= 2 and not self._battery_told:
            self._battery_told = True
            self._post("battery_low")

    def disconnected(self) -> None:
        self._lose_face()
        self._forget_touch()

    def _lose_face(self) -> None:
        if self._in_view:
            self._in_view = False
            self._post("face_lost")

    def _forget_touch(self) -> None:
        self._touched, self._touch = Debounced(0.05, 0.1), Touch(self._post, 0, _STROKE_SECONDS)
