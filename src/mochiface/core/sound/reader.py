"""Reads a text as a caption, posting levels and `audio_finished` as a speaker would."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.events import Event
from ..model.numbers import NEVER

if TYPE_CHECKING:
    from ..model.effects import Speak

_LEVEL_EVERY_MS = 30
_WIDE, _ROUND = "eéèiíyEÉÈIÍYеиэыεηι", "oóöuúüwOÓÖUÚÜWоуюёοω"  # noqa: RUF001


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
        # Whole hundredths come to the same mouth in a board's single precision.
        percent, shape = spelled_mouth(speech.text, into_ms, speech.duration_ms)
        fields = dict(stamps, level=percent / 100, shape=shape, silent=not speech.wordless)
        return Event("audio_level", fields)


def spelled_mouth(text: str, into_ms: int, duration_ms: int) -> tuple[int, int]:
    """A mouth that reads the text at an even pace: its opening in hundredths, and its shape."""
    index, part = divmod(len(text) * into_ms, duration_ms)
    here, after = _openness(text, index), _openness(text, index + 1)
    # The lips take the shape of the more open letter.
    letter = text[index : index + 2][after > here :][:1] or " "
    shape = (letter in _WIDE) - (letter in _ROUND) if ord(letter) < 0x500 else ord(letter) % 3 - 1
    return here + (after - here) * part // duration_ms, shape


def _openness(text: str, index: int) -> int:
    """In hundredths. MicroPython knows the case and kind of ASCII letters only."""
    letter = text[index : index + 1] or " "
    for letters, percent in (("aáàäoAÁÀÄO", 90), ("eéèöEÉÈÖ", 65), ("iuüwyIUÜWY", 45)):
        if letter in letters:
            return percent
    code = ord(letter)
    if code < 128:
        return 25 if letter.isdigit() or (letter.isalpha() and letter not in "mbpMBP") else 0
    is_sign = code < 0xC0 or 0x2000 <= code < 0x3040 or 0xFE00 <= code < 0x20000
    # Other scripts get a lively pattern in place of real vowels.
    return 0 if is_sign else 15 + code % 4 * 25
