"""What the character is saying: the speech, its caption and feeling, and who has the mouth."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .mind.director import FEELING
from .model.effects import Speak, StopSpeech
from .model.events import TALKING
from .model.numbers import NEVER, to_ms
from .model.sounds import SPEECH, reading_ms

if TYPE_CHECKING:
    from .face.face import Face
    from .mind.director import Director
    from .mind.transitions import Status
    from .model.context import Context
    from .model.events import Event
    from .model.sounds import Line
    from .notes import Notes
    from .sound.queue import SoundQueue

_SPEAKER_MS = 400  # A clip that no speaker has started by then is taken to be unheard.


class Words:
    """`is_speaking` holds from a `Speak` until the state that it belongs to ends.

    Set `is_silent` while levels come with no sound, and `has_speaker` when a clip is reported to
    have started. Both say whether the words are heard, and are cleared for each speech or line.
    """

    def __init__(
        self, context: Context, director: Director, queue: SoundQueue, face: Face, notes: Notes
    ) -> None:
        self._context, self._director, self._queue, self._face = context, director, queue, face
        self._notes = notes
        self.is_speaking = self.is_silent = self.has_speaker = self._is_answer = False
        self._caption_ms = 0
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
        self._is_answer = event.name == "reply_ready"
        if status.state == TALKING:
            self.show(event, now_ms)
            if "text" in event.fields:
                self._speak(event, status, now_ms)

    def show(self, event: Event, now_ms: int) -> None:
        if "text" in event.fields:
            self._caption, self._caption_ms = event.fields["text"], now_ms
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
            self._voiced, self._caption_ms = voiced, now_ms
            self.is_silent = self.has_speaker = False
            self._face.set_talking(voiced is not None, now_ms)
        self._face.say(status.state, line.text if line else self._caption)
        if voiced and self._face.caption:
            self._draw(self._face.caption, line is not None)
        else:
            self._notes.end_caption(now_ms)

    def _draw(self, text: str, is_line: bool) -> None:
        """Puts the words on the face if the setting says so, or if they reach no one otherwise."""
        settings, from_ms = self._context.settings, self._caption_ms
        wordless = bool(self._context.mode.speech)
        is_unheard = settings["mute"] or self.is_silent or (wordless and self._is_answer)
        if settings["captions"] == "never":
            text = ""
        elif settings["captions"] != "always" and not is_unheard:
            from_ms += _SPEAKER_MS
            if self.has_speaker or not (wordless or is_line):
                text = ""
        self._notes.caption(text, from_ms)

    def _speak(self, event: Event, status: Status, now_ms: int) -> None:
        text, feeling = event.fields["text"], event.fields.get("feeling")
        own_ms = to_ms(event.fields.get("audio_seconds", 0))
        wordless = bool(self._context.mode.speech) and not own_ms
        duration_ms = own_ms or reading_ms(text)
        takes = self._queue.takes.babble(text, feeling) if wordless else ()
        if takes and not self._queue.add(takes, SPEECH, now_ms):
            duration_ms = sum(take.duration_ms for take in takes)
        self.is_speaking = True
        self._context.effects.append(
            Speak(
                event=event,
                text=text,
                feeling=feeling,
                session=status.session,
                entry=status.entry,
                duration_ms=duration_ms,
                wordless=wordless,
            )
        )
