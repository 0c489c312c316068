"""The notes that stand beside the face, and whose turn it is.

A fault's name comes first, then a caption, and then programs' notes, which take turns. A note that
is new, or has a new status, goes first unless the one that is up is more urgent.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from .face.note_motion import ROOM_MS, NoteMotion
from .model import sounds
from .model.events import STATUSES, UNNAMED_NOTE
from .model.library import DEFAULT_MODE
from .model.notes import Note
from .model.numbers import HALF, NEVER, to_ms

if TYPE_CHECKING:
    from .face.face import Face
    from .mind.ambient import Ambient
    from .mind.transitions import Status
    from .mind.world import World
    from .model.context import Context
    from .model.events import Event
    from .sound.queue import SoundQueue

MAX_NOTES = 16
ATTENTION = "attention"  # The sound of a note that is waiting. The default mode's stands in.
_STATUS_ICONS = {"done": "check", "failed": "error", "waiting": "bell"}

_FAULT, _AWAY = -1, -2  # Names of notes. A caption is named by when it starts.

_LEAD_MS = 700  # From when a text is put up until reading starts.
_LINGER_MS = 2600  # From when it has been read until it goes.
_ASKING_MS = 30_000  # A note that starts waiting is the only one shown for so long.
# To spare the screen, the face and the note change places now and then. When there has been no
# news and no company for long, the note is also away for several times as long as it is up.
_SWAP_MS = 300_000
_STALE_MS = 1_800_000
_AWAY_TIMES = 7
_LIVE_MS = 1_900_000  # For so long, a mere update counts as news. An hour's timer stays up.


def _urgency(note: Note) -> int:
    return STATUSES.index(note.status) + 1 if note.status else 0


class Notes:
    """`standing` holds programs' notes, from the one that has gone longest without news."""

    def __init__(
        self, context: Context, world: World, ambient: Ambient, queue: SoundQueue, face: Face
    ) -> None:
        self._context, self._world, self._ambient = context, world, ambient
        self._queue, self._face = queue, face
        self.standing: list[Note] = []
        self._caption: Note | None = None
        self._fault: Note | None = None
        self._up: Note | None = None
        self._turn: str | int = ""
        self._caption_ms = self._turn_ms = self._swap_ms = 0
        self._news_ms = self._announced_ms = 0
        self._away_until_ms = self._asking_until_ms = -NEVER
        self._is_swapped = self._owes_sound = False

    def handle(self, event: Event, now_ms: int) -> str | None:
        """Takes a `show` or a `hide`, and returns the reason if it is ignored."""
        fields = {"id": UNNAMED_NOTE, "text": ""}
        fields.update({k: v for k, v in event.fields.items() if k not in ("session", "entry")})
        standing, old = self.standing, self._find(fields["id"])
        if event.name == "hide":
            if not old:
                return "no such note"
            standing.remove(old)
            return None

        icon_name = fields.get("icon") or _STATUS_ICONS.get(fields.get("status", ""))
        icon = self._context.library.icons.get(icon_name) if icon_name else None
        if icon_name and not icon:
            return "no such icon"
        note = Note(fields["id"], fields, icon)
        if "seconds" in fields:
            note.until_ms = now_ms + to_ms(event.fields["seconds"])
        if old and old.status == note.status:
            standing[standing.index(old)] = note
            if now_ms < self._announced_ms + _LIVE_MS:
                self._news_ms = now_ms
            # A count that moves on is read from where it was, and other words from their start.
            if note.name == self._turn and abs(len(note.text) - len(old.text)) > 3:
                self._turn_ms = now_ms
            return None
        if not old and len(standing) == MAX_NOTES:
            old = min(standing, key=_urgency)
            if _urgency(old) > _urgency(note):
                return f"{MAX_NOTES} more urgent notes are showing"
        if old:
            standing.remove(old)
        self._announce(note, now_ms)
        standing.append(note)
        return None

    def caption(self, text: str, from_ms: int) -> None:
        """Draws words from that time until `end_caption`. No text takes them off at once."""
        old = self._caption
        if not text:
            self._caption = None
        elif not old or old.fields["text"] != text or old.until_ms != NEVER or old.name != from_ms:
            self._caption, self._caption_ms = Note(from_ms, {"text": text}, None), from_ms

    def end_caption(self, now_ms: int) -> None:
        """The speech is over. Its words stay until they can have been read."""
        caption = self._caption
        if caption and caption.until_ms == NEVER:
            caption.until_ms = max(self._caption_ms + caption.read_ms, now_ms) + _LINGER_MS

    def review(self, is_idle: bool, now_ms: int) -> str | None:
        """Drops what has had its time, calls for attention, and gives the most urgent status."""
        if self._caption and self._caption.until_ms <= now_ms:
            self._caption = None
        mood = None
        if self.standing:
            self.standing = [note for note in self.standing if note.until_ms > now_ms]
            mood = max(self.standing, key=_urgency).status if self.standing else None
        self._ambient.shows_cards = not self.standing
        if self._owes_sound and is_idle:
            self._owes_sound, takes = False, self._queue.takes
            sound = takes.find(ATTENTION) or takes.find(DEFAULT_MODE + "/" + ATTENTION)
            if sound and mood == "waiting" and not self._world.is_quiet(now_ms):
                self._queue.add([sound], sounds.REACTION, now_ms)
        return mood

    def update(self, status: Status, now_ms: int) -> int:
        """Tells the face which note is up, and returns when to ask again."""
        caption = self._caption
        if not (self.standing or caption or status.faults or self._up or self._fault):
            return NEVER
        self._name_fault(status, now_ms)
        if caption and now_ms >= self._caption_ms:
            note: Note | None = caption
            self._is_swapped = self._is_swapped and self._up is not None
            self._away_until_ms, self._swap_ms = now_ms, now_ms + _SWAP_MS
            read_from_ms, due_ms = self._caption_ms + sounds.PAUSE_MS, caption.until_ms
        else:
            if self._up and self._up.name == self._caption_ms:
                self._turn_ms = now_ms  # The note that gave way gets its whole turn again.
            note, due_ms = self._take_turns([self._fault] if self._fault else self.standing, now_ms)
            read_from_ms = self._turn_ms + _LEAD_MS
            if caption:
                due_ms = min(due_ms, self._caption_ms)
        self._up, face = note, self._face
        if note and not face.note:
            face.note = NoteMotion(self._context.library.letters)
        if face.note:
            face.note.show(note, read_from_ms, self._is_swapped, now_ms)
            face.due_ms = min(face.due_ms, now_ms)
        return min([due_ms] + [each.until_ms for each in self.standing])

    def _find(self, name: str | int) -> Note | None:
        for note in self.standing:
            if note.name == name:
                return note
        return None

    def _announce(self, note: Note, now_ms: int) -> None:
        up = self._find(self._turn)
        if not up or _urgency(note) >= _urgency(up):
            self._start(note, now_ms)
            if not note.status:
                self._face.look_at(0, HALF, now_ms, now_ms + 900)
        self._ambient.stir(now_ms)
        if note.status == "waiting":
            self._owes_sound, self._asking_until_ms = True, now_ms + _ASKING_MS
        self._news_ms = self._announced_ms = now_ms

    def _start(self, note: Note, now_ms: int) -> None:
        self._turn, self._turn_ms, self._away_until_ms = note.name, now_ms, now_ms
        if not self._up:
            self._is_swapped, self._swap_ms = False, now_ms + _SWAP_MS

    def _name_fault(self, status: Status, now_ms: int) -> None:
        look, old = self._face.look, self._fault
        text = str((look.values or {}).get("fault", "")).replace("_", " ")
        # A look may have its own place for the name.
        if not status.faults or any(mark.value == "fault" for mark in look.animation.marks):
            self._fault = None
        elif not old or old.fields["text"] != text:
            self._fault = Note(_FAULT, {"text": text}, None)
            self._news_ms = now_ms
            self._start(self._fault, now_ms)

    def _take_turns(self, notes: list[Note], now_ms: int) -> tuple[Note | None, int]:
        """The note to show, and until when."""
        if now_ms < self._asking_until_ms:
            notes = [note for note in notes if note.status == "waiting"] or notes
        notes = [note for note in notes if not note.is_blank]
        if not notes:
            return None, NEVER
        stale_ms = max(self._news_ms, self._world.attended_ms) + _STALE_MS
        if now_ms < self._away_until_ms - ROOM_MS:
            if now_ms >= stale_ms:
                # The face stays small, which lights fewer pixels, until it is time to swap.
                return Note(_AWAY, {"text": ""}, None), self._away_until_ms - ROOM_MS
            self._turn_ms = self._away_until_ms = now_ms + ROOM_MS
        if now_ms < self._away_until_ms:
            return None, self._away_until_ms
        names = [note.name for note in notes]
        if self._turn not in names:
            self._turn, self._turn_ms = max(notes, key=_urgency).name, now_ms
        index = names.index(self._turn)
        length_ms = _LEAD_MS + notes[index].read_ms + _LINGER_MS
        if now_ms < self._turn_ms + length_ms:
            return notes[index], self._turn_ms + length_ms
        self._turn, self._turn_ms = names[(index + 1) % len(names)], now_ms
        if now_ms >= min(stale_ms, self._swap_ms):
            away_ms = _AWAY_TIMES * length_ms if now_ms >= stale_ms else ROOM_MS
            self._turn_ms = self._away_until_ms = now_ms + away_ms
            self._is_swapped, self._swap_ms = not self._is_swapped, now_ms + _SWAP_MS
        return self._take_turns(notes, now_ms)
