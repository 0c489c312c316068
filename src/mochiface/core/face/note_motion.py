"""How a note comes, changes and goes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.notes import SCROLL_MS, NoteView
from ..model.numbers import NEVER, ONE, TURN, clamp, ease, sine

if TYPE_CHECKING:
    from ..model.library import Letters
    from ..model.notes import Note

ROOM_MS = 360
_CHANGE_MS = 150  # For one note to leave, and again for the next to come.
_PROGRESS_MS = 200
_SPIN_MS = 1000
_SPIN_STEP_MS = 40
# A text that is read in this time seldom needs to scroll, so it gets one step and not many frames.
_SHORT_MS = 900


class NoteMotion:
    """Told which note is up, it gives the view of it for any later time."""

    def __init__(self, letters: Letters) -> None:
        self._letters = letters
        self._note: Note | None = None
        self._leaving: tuple[Note, int] | None = None
        self._is_open = self._is_swapped = False
        self._moved_ms = self._changed_ms = self._progress_ms = -NEVER
        self._read_from_ms = self._progress_from = 0
        self._seen: tuple[object, ...] = ()
        self._view: NoteView | None = None

    def show(self, note: Note | None, read_from_ms: int, is_swapped: bool, now_ms: int) -> None:
        """Places are swapped only while no note shows."""
        old, opened_ms = self._note, self._opened_ms(now_ms)
        if self._is_open != (note is not None):
            self._is_open = note is not None
            self._moved_ms = now_ms - (opened_ms if note else ROOM_MS - opened_ms)
        if note is None:
            return
        if not (old and opened_ms):
            self._is_swapped, self._changed_ms, self._progress_ms = is_swapped, -NEVER, -NEVER
        elif old.name != note.name:
            if now_ms >= self._changed_ms + _CHANGE_MS:
                self._leaving = old, self._read_ms(old, now_ms)
                self._changed_ms = now_ms
            self._progress_ms = -NEVER
        elif old.progress != note.progress:
            self._progress_from, self._progress_ms = self._progress(old, now_ms), now_ms
        self._note, self._read_from_ms = note, read_from_ms

    def view(self, now_ms: int) -> tuple[NoteView | None, int]:
        """The view, which is the same object until it changes, and when that will next be."""
        note, opened_ms = self._note, self._opened_ms(now_ms)
        if note is None or not (opened_ms or self._is_open):
            return None, NEVER
        room, into_ms = opened_ms * ONE // ROOM_MS, now_ms - self._changed_ms - _CHANGE_MS
        # The face is most of the way there before the note starts to come.
        presence = min(max(2 * room - ONE, 0), min(abs(into_ms), _CHANGE_MS) * ONE // _CHANGE_MS)
        is_moving = into_ms < _CHANGE_MS or room < ONE or not self._is_open
        due_ms = now_ms if is_moving or now_ms < self._progress_ms + _PROGRESS_MS else NEVER

        read_ms = self._read_ms(note, now_ms)
        if into_ms < 0 and self._leaving:
            note, read_ms = self._leaving
        elif read_ms < note.read_ms + SCROLL_MS:
            wait_ms = note.read_ms + SCROLL_MS if note.read_ms <= _SHORT_MS else 0
            due_ms = min(due_ms, max(now_ms, self._read_from_ms + wait_ms))

        arc = None
        if note.progress is not None:
            arc = 0, self._progress(note, now_ms)
        elif note.status == "working":
            angle = (now_ms - now_ms % _SPIN_STEP_MS) % _SPIN_MS * TURN // _SPIN_MS
            arc = angle, TURN // 4 + (sine(angle) >> 2)
            due_ms = min(due_ms, now_ms - now_ms % _SPIN_STEP_MS + _SPIN_STEP_MS)

        seen = note, room, presence, read_ms, arc, self._is_swapped
        if seen != self._seen:
            self._seen, self._view = (
                seen,
                NoteView(
                    text=note.text,
                    letters=self._letters,
                    icon=note.icon,
                    status=note.status,
                    arc=arc,
                    has_bar=note.progress is not None and bool(note.text) and not note.icon,
                    room=ease(room),
                    presence=ease(presence),
                    read_ms=read_ms,
                    is_swapped=self._is_swapped,
                ),
            )
        return self._view, due_ms

    def _opened_ms(self, now_ms: int) -> int:
        moved_ms = min(now_ms - self._moved_ms, ROOM_MS)
        return moved_ms if self._is_open else ROOM_MS - moved_ms

    def _read_ms(self, note: Note, now_ms: int) -> int:
        read_ms, end_ms = now_ms - self._read_from_ms, note.read_ms + SCROLL_MS
        return 0 if note.read_ms <= _SHORT_MS and read_ms < end_ms else clamp(read_ms, 0, end_ms)

    def _progress(self, note: Note, now_ms: int) -> int:
        end, left_ms = note.progress or 0, max(self._progress_ms + _PROGRESS_MS - now_ms, 0)
        return end + (self._progress_from - end) * left_ms // _PROGRESS_MS
