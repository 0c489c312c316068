"""Keeps track of the people in one camera's pictures, by their places alone.

A known face gets a close look where it last was. The costly search for others covers only what has
changed, and is rationed. It is handed the time, so the same pictures give the same result.
"""

import math
from dataclasses import dataclass

from PIL import Image

from .changes import Changes, SearchPace
from .detector import FAR, MOST_FACES, NEAR, Detector, Face

Place = tuple[float, float]

GONE_MS = 6000
_TURNED_AWAY_MS = 30_000  # How long movement alone, where a face was, counts as that person.
_PIXELS = 320 * 240
_SURE_VOTES = 6
_DOUBTFUL_MS = 1500
_RECHECK_MS = 1000  # Where nothing moves, a face is taken on trust for this long.
_LEANS = (0, 22, -22)
_WHOLE_SEARCH_MS = 10_000
_LONGEST_GAP_MS, _LONGEST_GAP_WHEN_MISSED_MS = 3500, 700


@dataclass(eq=False)
class Person:
    """`place` is in the directions of `face_at`. `votes` add up over the pictures."""

    face: Face
    place: Place = (0, 0)
    votes: int = 0
    is_visible: bool = False
    seen_ms: int = 0
    moved_ms: int = 0
    checked_ms: int = 0
    misses: int = 0

    @property
    def is_sure(self) -> bool:
        return self.votes >= _SURE_VOTES

    def has_gone(self, now_ms: int) -> bool:
        if not self.is_sure:
            return now_ms >= self.seen_ms + _DOUBTFUL_MS
        return now_ms >= min(self.moved_ms + GONE_MS, self.seen_ms + _TURNED_AWAY_MS)


class Tracker:
    """`people` are those who have not gone, in order of arrival. It keeps no picture."""

    def __init__(self) -> None:
        self.people: list[Person] = []
        self._detector = Detector()
        self._changes = Changes((0, 0))
        self._for_anyone, self._for_others = SearchPace(), SearchPace()
        self._whole_search_ms = 0

    @property
    def visible(self) -> list[Person]:
        return [person for person in self.people if person.is_visible]

    def search_wait_ms(self, now_ms: int) -> int:
        """How long until a change in the picture may be searched."""
        longest_ms = _LONGEST_GAP_WHEN_MISSED_MS if self._is_missed else _LONGEST_GAP_MS
        return self._pace.wait_ms(now_ms, longest_ms)

    def see(self, image: Image.Image, now_ms: int, *, insists: bool = False) -> None:
        """With `insists`, a change is always searched before the answer is that nobody is there."""
        if (size := _working_size(image)) != self._changes.size:
            self._changes = Changes(size)
        self._changes.add(image.resize(size, Image.Resampling.NEAREST).convert("L"))
        if not (self.people or self._changes.has_unsearched or now_ms >= self._whole_search_ms):
            return
        picture = image.convert("L").resize(size, Image.Resampling.BILINEAR, reducing_gap=1)
        were_visible = self.visible
        for person in were_visible:
            person.is_visible = False
        for person in self.people:
            self._look_again(person, person in were_visible, picture, now_ms)
        if not self.search_wait_ms(now_ms) or (insists and not self.visible):
            self._search(picture, now_ms)
        self.people = [each for each in self.people if each.is_visible or not each.has_gone(now_ms)]

    @property
    def _is_missed(self) -> bool:
        return len(self.visible) < len(self.people)

    @property
    def _pace(self) -> SearchPace:
        """People who fidget must not use up the searches that will find them again."""
        return self._for_others if self.people and not self._is_missed else self._for_anyone

    def _look_again(
        self, person: Person, was_visible: bool, picture: Image.Image, now_ms: int
    ) -> None:
        last = person.face
        has_moved = self._changes.touch(last.box)
        if person.is_sure and not has_moved and now_ms < person.checked_ms + _RECHECK_MS:
            if was_visible:
                self._place(person, last, now_ms)
            return
        person.checked_ms = now_ms
        # When most of the picture changes, it is the light or the camera that moved.
        if has_moved and self._changes.share < 0.5:
            person.moved_ms = now_ms
        leans = sorted(_LEANS, key=lambda lean: abs(lean - last.lean))
        for lean in leans if was_visible else [leans[person.misses % len(leans)]]:
            if (face := self._detector.look_near(picture, last, lean)) and self._is_new(face):
                self._place(person, face, now_ms)
                return
        person.misses += 1

    def _search(self, picture: Image.Image, now_ms: int) -> None:
        if box := self._changes.take_unsearched():
            self._pace.count((box[2] - box[0]) * (box[3] - box[1]) / _PIXELS, now_ms)
        if now_ms >= self._whole_search_ms:
            box, self._whole_search_ms = (0, 0, *picture.size), now_ms + _WHOLE_SEARCH_MS
        if not box:
            return
        was_missed = self._is_missed
        self._admit(self._detector.search(picture, box, NEAR), now_ms)
        # Someone who has been found again is not kept waiting for the slower search.
        if self._is_missed or not was_missed:
            self._admit(self._detector.search(picture, box, FAR), now_ms)

    def _admit(self, faces: list[Face], now_ms: int) -> None:
        for face in faces:
            if not self._is_new(face):
                continue
            if missed := [person for person in self.people if not person.is_visible]:
                self._place(min(missed, key=lambda each: each.face.distance(face)), face, now_ms)
            elif len(self.people) < MOST_FACES:
                self.people.append(person := Person(face))
                self._place(person, face, now_ms)

    def _is_new(self, face: Face) -> bool:
        return not any(person.face.overlaps(face) for person in self.visible)

    def _place(self, person: Person, face: Face, now_ms: int) -> None:
        width, height = self._changes.size
        # The camera faces the viewer, so the viewer's right is the picture's left.
        x, y = (min(max(at, -1), 1) for at in (1 - 2 * face.x / width, 2 * face.y / height - 1))
        person.face, person.place, person.is_visible = face, (round(x, 3), round(y, 3)), True
        person.votes += face.votes
        person.seen_ms = person.moved_ms = now_ms


def _working_size(image: Image.Image) -> tuple[int, int]:
    shrink = max(math.sqrt(image.width * image.height / _PIXELS), 1)
    return math.ceil(image.width / shrink), math.ceil(image.height / shrink)
