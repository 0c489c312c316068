"""What the presses of a pad or a button mean. Times are in seconds, and are handed in."""

from abc import ABC, abstractmethod
from math import inf

from .body import Post

_RUB_GAP_SECONDS = 0.4
_RUB_CONTACTS = 3
_STROKE_AGAIN_SECONDS = 2.0
_RENEW_SECONDS = 1.0
# Just over the level that counts as speech, and so keeps the robot listening.
_HELD_LEVEL = 0.11


class Contact(ABC):
    """A debounced switch. Call `change` on each edge, and `advance` when the time is `due`.

    The first edge counts at once. Those in the next `bounce_seconds` count only for where they
    leave the contact.
    """

    def __init__(self, post: Post, bounce_seconds: float) -> None:
        self._post = post
        self._bounce_seconds = bounce_seconds
        self._level = self._is_down = False
        self._steady_at = -inf
        self._held_at = inf

    @property
    def due(self) -> float:
        return min(self._held_at, inf if self._level == self._is_down else self._steady_at)

    def change(self, is_down: bool, now: float) -> None:
        self.advance(now)
        self._level = is_down
        if now >= self._steady_at:
            self._follow(now)

    def advance(self, now: float) -> None:
        while (due := self.due) <= now:
            if due == self._held_at:
                self._held_at = now + self._hold(due)
            else:
                self._follow(due)

    def _follow(self, now: float) -> None:
        if self._level == self._is_down:
            return
        self._is_down, self._steady_at = self._level, now + self._bounce_seconds
        if self._is_down:
            self._held_at = now + self._press(now)
        else:
            self._held_at = inf
            self._release(now)

    @abstractmethod
    def _press(self, now: float) -> float:
        """Returns how long it is until this counts as a hold."""

    @abstractmethod
    def _hold(self, now: float) -> float:
        """Returns how long it is until it counts again."""

    @abstractmethod
    def _release(self, now: float) -> None: ...


class Touch(Contact):
    """A tap is `touched`. A hand that rests, or rubs to and fro, is `stroked`, again and again."""

    def __init__(self, post: Post, bounce_seconds: float, stroke_seconds: float) -> None:
        super().__init__(post, bounce_seconds)
        self._stroke_seconds = stroke_seconds
        self._released_at = self._stroked_at = -inf
        self._contacts = 0
        self._is_stroking = False

    def _press(self, now: float) -> float:
        if now - self._released_at > _RUB_GAP_SECONDS:
            self._contacts, self._is_stroking, self._stroked_at = 0, False, -inf
        self._contacts += 1
        if self._contacts >= _RUB_CONTACTS:
            self.stroke(now)
        return self._stroke_seconds

    def _hold(self, now: float) -> float:
        self.stroke(now)
        return _STROKE_AGAIN_SECONDS

    def _release(self, now: float) -> None:
        self._released_at = now
        if not self._is_stroking:
            self._post("touched")

    def stroke(self, now: float) -> None:
        """Counts this contact as a stroke, as when a finger on a screen is seen to move."""
        self._is_stroking = True
        if now >= self._stroked_at + _STROKE_AGAIN_SECONDS:
            self._stroked_at = now
            self._post("stroked")


class PushToTalk(Contact):
    """The robot listens for as long as this is held."""

    def _press(self, now: float) -> float:
        self._post("wake_word")
        return _RENEW_SECONDS

    def _hold(self, now: float) -> float:
        self._post("audio_level", level=_HELD_LEVEL)
        return _RENEW_SECONDS

    def _release(self, now: float) -> None:
        self._post("speech_end")
