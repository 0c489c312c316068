"""The small motions that make a face look alive. Each adds to a pose and knows no other.

A layer's `apply` sets its offsets for a time and returns when they next change. Layers keep
their own schedules, so how often they are asked makes no difference to what they do.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.animations import BEAT_MS
from ..model.frames import FULL_GAZE
from ..model.numbers import HALF, NEVER, ONE, TURN, ease, ease_in, sine

if TYPE_CHECKING:
    from ..model.chance import Chance
    from .layout import Offsets

USUAL_GAZE = (6, 3)
BREATH_MS = 4000

_DART_MS = 100
_CLOSE_MS, _SHUT_MS, _OPEN_MS = 60, 35, 110
_BLINK_MS = _CLOSE_MS + _SHUT_MS + _OPEN_MS
_BREATH_STEP_MS = 125
WOBBLE_MS = 320
_HANDOVER_MS = 100
_SYLLABLE_MS = 100
_LEVELS = 6  # The mouth opens in steps of about two pixels.
# For a mouth that moves by itself.
_OPENINGS = b"\5\2\4\1\5\3\0\4\2\5\0\3\1\6\2\4\1\4\0\0"
_SHAPES = (0, 1, -1, 0, -1, 1, 0, -1, 1, 0)


class Gaze:
    """Saccades: the eyes rest for 1 to 2.25 s, then dart along an arc, squashed on the way."""

    def __init__(self, chance: Chance, now_ms: int) -> None:
        self._chance = chance
        self._reach = (0, 0)
        self._pace = ONE
        self._from = self._to = (0, 0)
        self._dart_ms = now_ms - _DART_MS
        self._next_ms = NEVER
        self.held_until_ms = now_ms

    def roam(self, reach: tuple[int, int], pace: int, now_ms: int) -> None:
        self._catch_up(now_ms)
        was, self._reach, self._pace = self._reach, reach, pace
        if now_ms < self.held_until_ms or reach == was:
            return
        if abs(self._to[0]) > reach[0] * ONE or abs(self._to[1]) > reach[1] * ONE:
            self._dart((0, 0), now_ms)
        # A wider range shows itself soon, since it is the point of the expression.
        self._next_ms = now_ms + (250 if reach[0] > USUAL_GAZE[0] else self._rest_ms())

    def hold(self, x: int, y: int, now_ms: int, until_ms: int) -> None:
        """Looks towards x, y, each from -ONE to ONE, and stays there."""
        self._catch_up(now_ms)
        self._dart((x * FULL_GAZE[0], y * FULL_GAZE[1]), now_ms)
        self.held_until_ms = self._next_ms = until_ms

    def release(self, now_ms: int) -> None:
        if now_ms < self.held_until_ms:
            self.held_until_ms = self._next_ms = now_ms

    def apply(self, offsets: Offsets, now_ms: int) -> int:
        if now_ms >= self._next_ms:
            self._catch_up(now_ms)
        # The pupils are there at once, and the eyes follow.
        x, y = offsets.aim = self._to
        into_ms = now_ms - self._dart_ms
        if into_ms >= _DART_MS:
            offsets.gaze_x, offsets.gaze_y = x, y
            return self._next_ms
        across, down = x - self._from[0], y - self._from[1]
        left = ONE - ease(into_ms * ONE // _DART_MS)
        arc = sine(into_ms * (TURN // 2) // _DART_MS)
        offsets.gaze_x = x - (across * left >> 8)
        offsets.gaze_y = max(y - (down * left >> 8) - (abs(across) * arc >> 11), -7 * ONE)
        offsets.squash += min(abs(across) + abs(down), 12 * ONE) * arc // (20 * ONE)
        return now_ms

    def _catch_up(self, now_ms: int) -> None:
        while now_ms >= self._next_ms:
            at_ms = self._next_ms
            across, down = self._reach
            target = (0, 0)
            if (across or down) and (self._to == target or not self._chance.percent(35)):
                target = (self._spot(across), self._spot(down))
            self._dart(target, at_ms)
            self._next_ms = at_ms + self._rest_ms() if across or down else NEVER

    def _spot(self, reach: int) -> int:
        return self._chance.pick((-reach, -(reach // 2), 0, reach // 2, reach)) * ONE

    def _rest_ms(self) -> int:
        return self._chance.between(1000, 2250) * ONE // self._pace

    def _dart(self, target: tuple[int, int], at_ms: int) -> None:
        # A dart under way is steered, not restarted, or a stream of targets would freeze it.
        if target != self._to and at_ms - self._dart_ms >= _DART_MS:
            self._from, self._dart_ms = self._to, at_ms
        self._to = target


class Blinks:
    """A quick close and a slower opening every 3 to 7 s, now and then twice running."""

    def __init__(self, chance: Chance) -> None:
        self._chance = chance
        self._pace = 0
        self._start_ms = NEVER

    def set_pace(self, pace: int, now_ms: int) -> None:
        self._catch_up(now_ms)
        was, self._pace = self._pace, pace
        if now_ms < self._start_ms and pace != was:
            if pace and was:
                self._start_ms = now_ms + (self._start_ms - now_ms) * was // pace
            else:
                self._start_ms = self._following(now_ms, 0)

    def blink(self, now_ms: int) -> None:
        self._catch_up(now_ms)
        self._start_ms = min(self._start_ms, now_ms)

    def apply(self, offsets: Offsets, now_ms: int) -> int:
        if now_ms >= self._start_ms:
            self._catch_up(now_ms)
        if now_ms < self._start_ms:
            offsets.blink = 0
            return self._start_ms
        into_ms = now_ms - self._start_ms
        if into_ms < _CLOSE_MS:
            offsets.blink = ease(into_ms * ONE // _CLOSE_MS)
        else:
            offsets.blink = ease_in(min((_BLINK_MS - into_ms) * ONE // _OPEN_MS, ONE))
        return now_ms

    def _catch_up(self, now_ms: int) -> None:
        while now_ms >= self._start_ms + _BLINK_MS:
            self._start_ms = self._following(self._start_ms + _BLINK_MS, 12)

    def _following(self, after_ms: int, double_percent: int) -> int:
        if not self._pace:
            return NEVER
        if self._chance.percent(double_percent):
            return after_ms + 70
        return after_ms + self._chance.between(3000, 7000) * ONE // self._pace


class Voice:
    """The mouth's share of speech: it follows the levels it is given, or moves by itself.

    As in a drawn film, the mouth has a few positions, and keeps each long enough to be seen.
    """

    def __init__(self) -> None:
        self._talking = False
        self._changed_ms = self._sound_ms = -NEVER
        # The latest sound shows from `_sound_ms`, and the one before it until then.
        self._sound: tuple[int, int] | None = None
        self._before = (0, 0)

    def set_talking(self, talking: bool, now_ms: int) -> None:
        if talking != self._talking:
            self._talking, self._changed_ms = talking, now_ms
        if talking:
            self._sound, self._sound_ms = None, -NEVER

    def hear(self, level: float, shape: float, now_ms: int, beat_ms: int) -> int:
        """Returns when the mouth will move, which is by the next beat. One fell at `beat_ms`."""
        if not self._talking and now_ms - self._changed_ms >= _HANDOVER_MS:
            return NEVER
        # The odd constants keep a board's single precision on the same side of each step.
        opening = int(level * _LEVELS + 0.501) * ONE // _LEVELS
        sound = opening, opening and (shape > 0.335) - (shape < -0.335)
        if sound == self._sound:
            return NEVER
        # A mouth that snaps open or shut, as for a "p", must not wait.
        if self._sound is None or abs(opening - self._sound[0]) >= HALF:
            self._sound_ms = now_ms
        elif now_ms >= self._sound_ms:
            self._before, self._sound_ms = self._sound, now_ms + (beat_ms - now_ms) % BEAT_MS
        self._sound = sound
        return self._sound_ms

    def apply(self, offsets: Offsets, now_ms: int) -> int:
        since_ms = now_ms - self._changed_ms
        taken = ONE if since_ms >= _HANDOVER_MS else since_ms * ONE // _HANDOVER_MS
        offsets.talk = taken if self._talking else ONE - taken
        if not (self._talking or offsets.talk):
            return NEVER
        due_ms = NEVER
        if self._sound is None:
            beat = now_ms // _SYLLABLE_MS
            opening = _OPENINGS[beat % len(_OPENINGS)] * ONE // _LEVELS
            offsets.sound = opening, opening and _SHAPES[beat // 2 % len(_SHAPES)]
            due_ms = (beat + 1) * _SYLLABLE_MS
        elif now_ms < self._sound_ms:
            offsets.sound, due_ms = self._before, self._sound_ms
        else:
            offsets.sound = self._sound
        return now_ms if taken < ONE else due_ms


def wobble(offsets: Offsets, since_ms: int, now_ms: int, is_coarse: bool) -> int:
    """The jelly's answer to a quick change of look: a squash, a stretch, and rest."""
    into_ms = now_ms - since_ms
    if into_ms >= WOBBLE_MS:
        return NEVER
    due_ms = now_ms
    if is_coarse and into_ms >= 2 * BEAT_MS:  # By now it moves about a pixel in a beat.
        into_ms -= into_ms % BEAT_MS
        due_ms = since_ms + min(into_ms + BEAT_MS, WOBBLE_MS)
    left = ONE - into_ms * ONE // WOBBLE_MS
    offsets.squash += sine(into_ms * TURN // WOBBLE_MS) * left * 100 >> 16
    return due_ms


def breath(depth: int, now_ms: int) -> int:
    return depth * sine(now_ms % BREATH_MS * TURN // BREATH_MS) >> 8


class Breath:
    """The breath in whole pixels. It is worked out again only when it is due to change."""

    def __init__(self) -> None:
        self.shift = self._depth = self._from_ms = self._next_ms = 0

    def apply(self, offsets: Offsets, depth: int, now_ms: int) -> int:
        if not depth:
            return NEVER
        if depth != self._depth or not self._from_ms <= now_ms < self._next_ms:
            self.shift, self._from_ms = _whole_breath(depth, now_ms), now_ms
            # A depth that is itself changing is not worth looking ahead for.
            is_steady = depth == self._depth
            self._next_ms = _next_breath_ms(depth, self.shift, now_ms) if is_steady else now_ms
            self._depth = depth
        offsets.shift_y = self.shift
        return self._next_ms


def _whole_breath(depth: int, now_ms: int) -> int:
    """Whole pixels make most frames of a resting face the same frame."""
    return breath(depth, now_ms - now_ms % _BREATH_STEP_MS) + HALF & -ONE


def _next_breath_ms(depth: int, current: int, now_ms: int) -> int:
    """When `_whole_breath` next changes from `current`."""
    # Counted from now, since a board's `range` cannot hold the time after a few weeks.
    for ahead_ms in range(_BREATH_STEP_MS - now_ms % _BREATH_STEP_MS, BREATH_MS, _BREATH_STEP_MS):
        if _whole_breath(depth, now_ms + ahead_ms) != current:
            return now_ms + ahead_ms
    return NEVER


def drift(offsets: Offsets, amount: int, now_ms: int) -> int:
    """Sweeps a resting face evenly over the screen, so that no pixel of an OLED wears."""
    second = now_ms // 1000
    offsets.shift_x += (abs(second % 172 - 86) - 43) * 10 * amount // 43 + HALF & -ONE
    offsets.shift_y += (abs(second % 122 - 61) - 30) * 9 * amount // 31 + HALF & -ONE
    return (second + 1) * 1000
