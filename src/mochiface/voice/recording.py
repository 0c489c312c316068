"""Collects one spoken question from the microphone's frames. It has no clock and no thread."""

from collections import deque
from dataclasses import dataclass

FRAME_MS = 32
FRAME_BYTES = 1024
MOST_MS = 20_000

_BEGINS, _CONTINUES = 0.5, 0.35
_ONSET_FRAMES = 3  # Anything shorter is a click.
_LEAD_FRAMES = 10
_OVERLAP_FRAMES = 50
_TRAIL_FRAMES = 5
_FIRST_WORD_MS = 800


@dataclass(frozen=True)
class Heard:
    """One frame. `speech` is the chance that it is speech. `echo` may hold the robot's sound.

    Speech in one that `interrupts` is someone talking over the robot.
    """

    pcm: bytes
    speech: float
    echo: bool = False
    interrupts: bool = False


class Recording:
    """`spoken_ms` counts the speech so far, and `silent_ms` the time since the last of it.

    `longest_pause_ms` is the longest silence within the speech, but for one after a first word.
    It begins `lead_frames` before the first speech.
    """

    def __init__(self, lead_frames: int = _LEAD_FRAMES) -> None:
        self._lead_frames = lead_frames
        self.spoken_ms = self.silent_ms = self.longest_pause_ms = 0
        self._frames: list[bytes] = []
        self._before: deque[Heard] = deque(maxlen=_OVERLAP_FRAMES)
        self._run = 0

    @property
    def length_ms(self) -> int:
        return len(self._frames) * FRAME_MS

    @property
    def is_full(self) -> bool:
        return self.length_ms >= MOST_MS

    @property
    def may_be_speaking(self) -> bool:
        """Whether the last frame was speech, even if it is too soon to count it."""
        return self._run > 0

    def add(self, frame: Heard) -> None:
        speaks = not frame.echo and frame.speech > (_CONTINUES if self._run else _BEGINS)
        self._run = self._run + 1 if speaks else 0
        self._before.append(frame)
        if self.spoken_ms:
            self._frames.append(bytes(len(frame.pcm)) if frame.echo else frame.pcm)
        if self._run >= _ONSET_FRAMES:
            self._frames = self._frames or self._lead_in()
            if self.spoken_ms > _FIRST_WORD_MS:
                self.longest_pause_ms = max(self.longest_pause_ms, self.silent_ms)
            self.spoken_ms += FRAME_MS * (_ONSET_FRAMES if self._run == _ONSET_FRAMES else 1)
            self.silent_ms = 0
        elif self.spoken_ms:
            self.silent_ms += FRAME_MS

    def discard(self) -> None:
        """Forgets the speech so far, but not the first sound of any that is just beginning."""
        self._frames, self.spoken_ms, self.silent_ms, self.longest_pause_ms = [], 0, 0, 0

    def audio(self) -> bytes:
        """The speech, with a little of the quiet on each side."""
        spare = max(0, self.silent_ms // FRAME_MS - _TRAIL_FRAMES)
        return b"".join(self._frames[: len(self._frames) - spare])

    def _lead_in(self) -> list[bytes]:
        before = list(self._before)
        if any(frame.echo for frame in before[-_ONSET_FRAMES - 4 :]):
            # Someone is speaking as the chime dies away, so they began during it.
            return [frame.pcm for frame in before]
        # What is left of the robot's own words would be taken for the speaker's.
        count = _LEAD_FRAMES if any(frame.interrupts for frame in before) else self._lead_frames
        return [frame.pcm for frame in before[-count - _ONSET_FRAMES :] if not frame.echo]
