"""The body: it turns pan and tilt into angles, and lets the servos go slack at rest."""

import math
import threading
import time

from mochiface.bodies.body import Post

from .servos import Servos, connect
from .settings import AXES, HeadSettings, Span

SLACK_SECONDS = 0.7  # Long enough for a slow servo to arrive.
_ARRIVAL_SECONDS = 0.15
_ADJUST_DEGREES_PER_SECOND = 50
_ADJUST_STEP_SECONDS = 0.02


class ServoHead:
    """A pan and a tilt servo. It sends no pulse until it is first moved.

    A servo cannot say where it is, so it is taken to be where the last run left it: at the centre.
    """

    def __init__(self, settings: HeadSettings) -> None:
        self._settings = settings
        self._spans = [settings.span(axis) for axis in AXES]
        self._position = (0.0, 0.0)
        self._servos: Servos | None = None
        self._held: dict[int, float] = {}
        self._moved_at = -math.inf
        self._changed = threading.Condition()
        self._adjusting = threading.Lock()
        self._failure: Exception | None = None

    def open(self, post: Post) -> None:
        self._servos, self._failure = connect(self._settings), None
        if self._settings.slack:
            threading.Thread(
                target=self._slacken, args=[self._servos], name="mochiface servos", daemon=True
            ).start()

    def move(self, pan: float, tilt: float) -> None:
        with self._changed:
            self._position = pan, tilt
            self._send()

    def adjust(self, settings: HeadSettings) -> None:
        """Takes up other limits, centres and directions. It returns once it has eased to them."""
        with self._adjusting:
            old, new = self._spans, [settings.span(axis) for axis in AXES]
            degrees = max(map(math.dist, old, new))
            steps = math.ceil(degrees / _ADJUST_DEGREES_PER_SECOND / _ADJUST_STEP_SECONDS)
            for step in range(1, steps + 1):
                share = (1 - math.cos(math.pi * step / steps)) / 2
                with self._changed:
                    self._spans = [_between(*each, share) for each in zip(old, new, strict=True)]
                    self._send()
                time.sleep(_ADJUST_STEP_SECONDS)
            self._spans = new

    def check(self) -> None:
        with self._changed:
            if self._failure:
                raise self._failure
            if self._servos:
                self._servos.check()

    def close(self) -> None:
        time.sleep(max(self._moved_at + _ARRIVAL_SECONDS - time.monotonic(), 0))
        with self._changed:
            servos, self._servos = self._servos, None
            self._changed.notify_all()
            if servos:
                try:
                    self._release(servos)
                finally:
                    servos.close()

    def _send(self) -> None:
        if not self._servos:
            return
        axes = zip(self._settings.outputs, self._position, self._spans, strict=True)
        for output, place, (first, centre, last) in axes:
            degrees = centre + min(abs(place), 1) * ((last if place > 0 else first) - centre)
            if output is not None and self._held.get(output) != degrees:
                self._servos.turn(output, degrees)
                self._held[output], self._moved_at = degrees, time.monotonic()
                self._changed.notify_all()

    def _slacken(self, servos: Servos) -> None:
        with self._changed:
            while self._servos is servos:
                left = self._moved_at + SLACK_SECONDS - time.monotonic()
                if left > 0 or not self._held:
                    self._changed.wait(left if self._held else None)
                    continue
                try:
                    self._release(servos)
                except Exception as error:
                    self._failure = error

    def _release(self, servos: Servos) -> None:
        held, self._held = self._held, {}
        for output in held:
            servos.turn(output, None)


def _between(old: Span, new: Span, share: float) -> Span:
    first, centre, last = (a + (b - a) * share for a, b in zip(old, new, strict=True))
    return first, centre, last
