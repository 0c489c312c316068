"""One speaker, one clip at a time: mute > fault cue > speech > asked for > reaction > chatter."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.effects import Play, StopClip
from ..model.numbers import NEVER
from ..model.sounds import ASKED, REACTION, SPEECH, Line, QueuedSound, reading_ms
from .takes import Takes

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..model.chance import Chance
    from ..model.context import Context
    from ..model.sounds import Take

CAPACITY = 16
PATIENCE_MS = 2000
REPEAT_MS = 8000
SPEAKER_GRACE_MS = 10_000  # How long past a clip's end a speaker may take to report it.


class SoundQueue:
    """`playing` is the clip at the speaker, and `due_ms` when it will be taken to have ended."""

    def __init__(self, context: Context, chance: Chance) -> None:
        self._context = context
        self.takes = Takes(context, chance)
        self.playing: Play | None = None
        self.due_ms = NEVER
        self._waiting: list[QueuedSound] = []
        self._turn: QueuedSound | None = None
        self._rest: list[str | Take | Line] = []
        self._clips_played = 0
        self._length_ms = 0
        self._started_ms: dict[str, int] = {}

    @property
    def line(self) -> Line | None:
        what = self.playing and self.playing.what
        return what if isinstance(what, Line) else None

    def add(
        self,
        clips: Sequence[str | Take | Line],
        priority: int,
        now_ms: int,
        volume: float | None = None,
    ) -> str | None:
        """Queues clips as one turn, and returns the reason if it cannot."""
        if self._context.settings["mute"]:
            return "muted"
        waiting = self._waiting = [turn for turn in self._waiting if not _expired(turn, now_ms)]
        place = len([turn for turn in waiting if turn.priority <= priority])
        if place == CAPACITY:
            return f"{CAPACITY} sounds are already waiting"
        waiting.insert(
            place, QueuedSound(clips=clips, priority=priority, asked_ms=now_ms, volume=volume)
        )
        del waiting[CAPACITY:]
        return None

    def drop(self, priority: int | None = None) -> None:
        """Forgets what has not started, or only that of one priority. The clip playing plays on."""
        self._waiting = [turn for turn in self._waiting if priority not in (None, turn.priority)]
        if self._turn and priority in (None, self._turn.priority):
            self._rest = []

    def cut(self) -> None:
        self.drop()
        if self.playing:
            self._context.effects.append(StopClip())
            self.playing, self.due_ms = None, NEVER

    def report(self, finished: bool, clip: int | None, now_ms: int) -> str | None:
        """A speaker has started or finished a clip. Returns the reason if that is old news."""
        if self.playing is None or clip not in (None, self.playing.clip):
            return "that clip is not playing"
        if finished:
            self.playing, self.due_ms = None, NEVER
        else:
            self.due_ms = now_ms + self._length_ms + SPEAKER_GRACE_MS
        return None

    def update(self, now_ms: int, talking: bool) -> None:
        """Ends a clip whose time is up, and starts the next. Speech keeps the speaker to itself."""
        if now_ms >= self.due_ms:
            self.playing, self.due_ms = None, NEVER
        while self.playing is None:
            if self._turn and self._rest:
                self._start(self._rest.pop(0), self._turn, now_ms)
            elif self._waiting and not (talking and self._waiting[0].priority > SPEECH):
                turn = self._turn = self._waiting.pop(0)
                if not _expired(turn, now_ms):
                    self._rest = [c for c in turn.clips if not self._too_soon(c, turn, now_ms)]
            else:
                return

    def _too_soon(self, clip: str | Take | Line, turn: QueuedSound, now_ms: int) -> bool:
        if turn.priority != REACTION or not isinstance(clip, str):
            return False
        return now_ms - self._started_ms.get(clip, -NEVER) < REPEAT_MS

    def _start(self, clip: str | Take | Line, turn: QueuedSound, now_ms: int) -> None:
        context = self._context
        if isinstance(clip, str):
            if not self.takes.exists(clip):
                return
            clip = self.takes.pick(clip, self.takes.last)
        if isinstance(clip, Line):
            self._length_ms = reading_ms(clip.text)
            context.trace(now_ms, "line", clip.about, text=clip.text)
        else:
            self._length_ms = clip.duration_ms
            self.takes.last[clip.sound], self._started_ms[clip.sound] = clip.name, now_ms
            context.trace(now_ms, "sound", clip.sound, take=clip.name, duration_ms=clip.duration_ms)
        self._clips_played += 1
        volume = context.settings["volume"] if turn.volume is None else turn.volume
        self.playing = Play(clip=self._clips_played, what=clip, volume=volume)
        self.due_ms = now_ms + max(self._length_ms, 1)
        context.effects.append(self.playing)


def _expired(turn: QueuedSound, now_ms: int) -> bool:
    return turn.priority > ASKED and now_ms - turn.asked_ms >= PATIENCE_MS
