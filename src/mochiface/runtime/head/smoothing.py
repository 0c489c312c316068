"""Takes a head towards its target with bounded speed and acceleration."""

import math
from collections.abc import Iterator

from mochiface.packs.gestures import Position

STEP_SECONDS = 1 / 30
CENTRE = (0.0, 0.0)
# In each, 1 is the way from the centre to a limit.
MOST_SPEED = 2.5
MOST_ACCELERATION = 16.0

_BRAKING = 0.45 * MOST_ACCELERATION  # What is left over is what the gentle ending may need.
_ENDING_RATE = 10.0  # The last stretch shrinks by this factor of itself each second.
_ARRIVED = 0.002


def travel_ms(distance: float) -> int:
    """A little longer than it takes to go that far and all but stop."""
    return round(450 + 1000 * distance / MOST_SPEED)


class Smoother:
    """One head's position, which starts at the centre and never passes -1 or 1.

    Every step is of the same length, so a step that comes late slows the head, and is no jump.
    """

    def __init__(self) -> None:
        self.position: Position = CENTRE
        self._speeds = (0.0, 0.0)

    def step(self, target: Position) -> bool:
        """Moves on by `STEP_SECONDS`. False if it is at rest on the target already."""
        if self.position == target and not any(self._speeds):
            return False
        (pan, pan_speed), (tilt, tilt_speed) = map(_step, self.position, self._speeds, target)
        self.position, self._speeds = (pan, tilt), (pan_speed, tilt_speed)
        return True

    def halt(self) -> None:
        """The head has failed, so it will start again from a standstill."""
        self._speeds = (0.0, 0.0)

    def way_home(self) -> Iterator[Position]:
        """The steps back to the centre."""
        while self.step(CENTRE):
            yield self.position


def _step(place: float, speed: float, target: float) -> tuple[float, float]:
    distance = abs(target - place)
    if distance < _ARRIVED and abs(speed) < 2 * _ENDING_RATE * _ARRIVED:
        return target, (target - place) / STEP_SECONDS
    # Never faster than it could stop from, so it overshoots no target and so no limit.
    wanted = min(MOST_SPEED, math.sqrt(2 * _BRAKING * distance), _ENDING_RATE * distance)
    change = math.copysign(wanted, target - place) - speed
    speed += math.copysign(min(abs(change), MOST_ACCELERATION * STEP_SECONDS), change)
    return place + speed * STEP_SECONDS, speed
