"""What the character is saying: the speech, its caption and feeling, and who has the mouth."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .mind.director import FEELING
from .model.effects import Speak, StopSpeech
from .model.events import TALKING
from .model.numbers import NEVER
from .model.sounds import SPEECH, reading_ms

if TYPE_CHECKING:
    from .face.face import Face
    from .mind.director import Director
    from .mind.transitions import Status
    from .model.context import Context
    from .model.events import Event
    from .model.sounds import Line
    from .sound.queue import SoundQueue


class Words:
    """`is_speaking` holds from a `Speak` until the state that it belongs to ends."""

    def __init__(self, context: Context, director: Director, queue: SoundQueue, face: Face) -> None:
        self._context, self._director, self._queue, self._face = context, director, queue, face
        self.is_speaking = False
        self._caption = ""
        self._voiced: tuple[int, int] | None = None

    def stop(self) -> None:
        if self.is_speaking:
            self.is_speaking = False
            self._context.effects.append(StopSpeech())
        self._queue.drop(SPEECH)

    def start(self, event: Event, status: Status, now_ms: int) -> None:
        """Takes the words of the event that led into a state: a text, or a failure's reason."""
        self._caption = event.fields.get("reason", "")
        if status.state == TALKING:
            self.show(event, now_ms)
            if "text" in event.fields:
                self._speak(event.fields["text"], event.fields.get("feeling"), status, now_ms)

    def show(self, event: Event, now_ms: int) -> None:
        self._caption = event.fields.get("text", self._caption)
        if event.fields.get("feeling") in self._context.library.expressions:
            self._director.overlay(FEELING, event.fields["feeling"], now_ms, NEVER)
        else:
            self._director.clear(FEELING)

    def update(self, status: Status, line: Line | None, now_ms: int) -> None:
        """Gives the face its caption, and the mouth to each new speech or line."""
        voiced, playing = None, self._queue.playing
        if status.state == TALKING or line:
            voiced = (status.entry, playing.clip if line and playing else 0)
        if voiced != self._voiced:
            self._voiced = voiced
            self._face.set_talking(voiced is not None, now_ms)
        self._face.say(status.state, line.text if line else self._caption)

    def _speak(self, text: str, feeling: str | None, status: Status, now_ms: int) -> None:
        wordless, duration_ms = bool(self._context.mode.speech), reading_ms(text)
        takes = self._queue.takes.babble(text, feeling) if wordless else ()
        if takes and not self._queue.add(takes, SPEECH, now_ms):
            duration_ms = sum(take.duration_ms for take in takes)
        self.is_speaking = True
        self._context.effects.append(
            Speak(
                text=text,
                feeling=feeling,
                session=status.session,
                entry=status.entry,
                duration_ms=duration_ms,
                wordless=wordless,
            )
        )
