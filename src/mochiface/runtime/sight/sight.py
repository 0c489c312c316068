"""Turns what all of a robot's cameras see into `face_seen`, `face_at` and `face_lost`."""

import threading
from collections.abc import Callable

from PIL import Image

from mochiface.bodies.body import Post
from mochiface.core.model.chance import Chance

from .tracker import Person, Place, Tracker

_PICTURE_MS = 48  # The least time between looks, for each person in view.
_LOYAL_MS = 1500  # How long the one who is followed may be hidden before another takes over.
_BETWEEN_GLANCES_MS, _GLANCE_MS = (6000, 12_000), (900, 1600)
_FOLLOWING_MS, _WAITING_MS = 70, 250


class Sight:
    """Any thread may use it. `on_change` hears when a camera opens or closes."""

    def __init__(
        self, post: Post, now_ms: Callable[[], int], seed: int, on_change: Callable[[], None]
    ) -> None:
        self.now_ms = now_ms
        self._post, self._on_change = post, on_change
        self._chance = Chance(seed, "glances")
        self._lock = threading.Lock()
        self._people: dict[View, list[Person]] = {}
        self._followed: Person | None = None
        self._other: Person | None = None
        self._glance_ms = self._glance_end_ms = 0

    @property
    def is_camera_open(self) -> bool:
        return bool(self._people)

    def open(self) -> "View":
        """Adds a camera. Raises MochifaceError without the `camera` extra."""
        view = View(self)
        with self._lock:
            self._people[view] = []
        self._on_change()
        return view

    def close(self, view: "View") -> None:
        with self._lock:
            self._people.pop(view, None)
            self._choose(self.now_ms())
        self._on_change()

    def report(self, view: "View", people: list[Person], now_ms: int) -> None:
        """Takes the people whom a camera knows of after its latest picture."""
        with self._lock:
            if view not in self._people:
                return
            self._people[view] = people
            self._choose(now_ms)
            if self._followed not in people:
                return
            others = [each for each in people if each.is_visible and each is not self._followed]
            if other := self._glanced_at(others, now_ms):
                self._post("face_at", x=other.place[0], y=other.place[1], glance=True)
            elif self._followed.is_visible:
                self._post("face_at", x=self._followed.place[0], y=self._followed.place[1])

    def _choose(self, now_ms: int) -> None:
        people, before = [each for some in self._people.values() for each in some], self._followed
        if before in people and now_ms < before.seen_ms + _LOYAL_MS:
            return
        self._followed = max(people, key=lambda each: (each.seen_ms, each.face.size), default=None)
        if bool(before) != bool(self._followed):
            self._post("face_lost" if before else "face_seen")

    def _glanced_at(self, others: list[Person], now_ms: int) -> Person | None:
        if now_ms < self._glance_end_ms:
            return self._other if self._other in others else None
        if not self._glance_ms:
            self._glance_ms = now_ms + self._chance.between(*_BETWEEN_GLANCES_MS)
        if not others or now_ms < self._glance_ms:
            return None
        self._other, self._glance_ms = self._chance.pick(others), 0
        self._glance_end_ms = now_ms + self._chance.between(*_GLANCE_MS)
        return self._other


class View:
    """One open camera. Its pictures must come from one thread at a time, which does the work."""

    def __init__(self, sight: Sight) -> None:
        self._sight, self._tracker = sight, Tracker()
        self._next_ms = 0

    def offer(self, image: Image.Image) -> None:
        """Takes a picture from a stream, and skips those that come too fast."""
        if not isinstance(image, Image.Image):
            raise TypeError(f"see takes a Pillow image, not a {type(image).__name__}")
        if self._sight.now_ms() >= self._next_ms:
            self._look(image, insists=False)

    def examine(self, image: Image.Image) -> list[Place]:
        """Takes a picture whose sender waits to hear where the faces are."""
        self._look(image, insists=True)
        return [person.place for person in self._tracker.visible]

    def wait_ms(self) -> int:
        """How long a sender who chooses its own pace should wait before the next picture."""
        if visible := self._tracker.visible:
            return _FOLLOWING_MS * len(visible)
        least_ms = _FOLLOWING_MS if self._tracker.people else _WAITING_MS
        return max(self._tracker.search_wait_ms(self._sight.now_ms()), least_ms)

    def close(self) -> None:
        self._sight.close(self)

    def _look(self, image: Image.Image, *, insists: bool) -> None:
        tracker, now_ms = self._tracker, self._sight.now_ms()
        tracker.see(image, now_ms, insists=insists)
        rest_ms = (
            _PICTURE_MS * len(tracker.visible) if tracker.people else tracker.search_wait_ms(now_ms)
        )
        self._next_ms = now_ms + max(rest_ms, _PICTURE_MS)
        self._sight.report(self, [each for each in tracker.people if each.is_sure], now_ms)
