"""Reads a text as a caption, posting levels and `audio_finished` as a speaker would."""

from mochiface.core.model.effects import Speak
from mochiface.core.model.events import Event
from mochiface.core.model.numbers import NEVER

_LEVEL_EVERY_MS = 30
_OPENNESS = dict.fromkeys("aáàäo", 0.9) | dict.fromkeys("eéèö", 0.65) | dict.fromkeys("iuüwy", 0.45)


class Reader:
    """It has no thread and no clock. `due_ms` is when `poll` next has an event."""

    def __init__(self) -> None:
        self.due_ms = NEVER
        self._speech: Speak | None = None
        self._started_ms = 0

    def start(self, speech: Speak, now_ms: int) -> None:
        self._speech, self._started_ms, self.due_ms = speech, now_ms, now_ms + 1

    def stop(self) -> None:
        self._speech, self.due_ms = None, NEVER

    def poll(self, now_ms: int) -> Event | None:
        speech = self._speech
        if speech is None or now_ms < self.due_ms:
            return None
        stamps = {"session": speech.session, "entry": speech.entry}
        into_ms = now_ms - self._started_ms
        if into_ms >= speech.duration_ms:
            self.stop()
            return Event("audio_finished", stamps)
        self.due_ms = min(now_ms + _LEVEL_EVERY_MS, self._started_ms + speech.duration_ms)
        index, part = divmod(len(speech.text) * into_ms, speech.duration_ms)
        here, after = _openness(speech.text, index), _openness(speech.text, index + 1)
        level = here + (after - here) * part / speech.duration_ms
        return Event("audio_level", {"level": round(level, 2), **stamps})


def _openness(text: str, index: int) -> float:
    letter = text[index : index + 1].lower()
    if not letter.isalnum() or letter in "mbp":
        return 0.0
    # Other scripts get a lively pattern in place of real vowels.
    return _OPENNESS.get(letter, 0.25 if letter.isascii() else 0.15 + ord(letter[0]) % 4 * 0.25)
