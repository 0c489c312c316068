"""Decides when a spoken question has ended, and uses the wait to get the answer ready.

At the first hint of a pause the speech so far is recognised. If the words sound finished the
answer is begun, and the usual pause ends the question. If they trail off, the speaker gets longer.
Speaking again throws all of that away, so an early guess is never heard and never acted on.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

from mochiface.brain.feeds import Feed, Stop
from mochiface.brain.recording import FRAME_MS, Heard, Recording

T = TypeVar("T")

GUESS_AFTER_MS = 4 * FRAME_MS
EXTRA_PAUSE_MS = 1500
_LEAST_SPEECH_MS = 5 * FRAME_MS
_REPORT_EVERY_MS = 8 * FRAME_MS

_NOISES = re.compile(r"\[[^\]]*\]|\([^)]*\)|\*[^*]*\*|[♪♫]")
_TRAILS_OFF = re.compile(
    r"(?:[,:;—–-]|\.\.\.|…|\b(?:a|an|the|of|to|in|at|with|from|and|or|but|because|if|my|your|"
    r"than|between|um+|uh+|er+m?|hmm+|i|plus|minus|times|what|which|(?:what|who|where)(?:'s| is)|"
    r"(?<!how )(?<!who )(?<!what )(?<!where )(?<!thank )(?:can|could|would|do) you|"
    r"tell me(?: about)?|how (?:many|much|do))[.?!]*)$",
    re.IGNORECASE,
)


def words_in(transcript: str) -> str:
    """A transcript without the noises that a recogniser writes down, such as "[BLANK_AUDIO]"."""
    text = " ".join(_NOISES.sub(" ", transcript).split())
    return text if any(character.isalnum() for character in text) else ""


def trails_off(text: str) -> bool:
    """Whisper closes every sentence with a mark, so the last word is the better sign."""
    return bool(_TRAILS_OFF.search(text))


class Listener(Generic[T]):
    """`begin` starts an answer that must have no effect of its own, since it may be stopped."""

    def __init__(
        self,
        transcribe: Callable[[bytes, Stop], str],
        begin: Callable[[str, Stop], T],
        on_speech: Callable[[], None],
        on_end: Callable[[], None],
        pause_ms: int,
    ) -> None:
        self._transcribe, self._begin = transcribe, begin
        self._on_speech, self._on_end, self._pause_ms = on_speech, on_end, pause_ms

    def listen(self, frames: Iterable[Heard], stop: Stop) -> T | None:
        """The answer under way. When the frames end, so does the question: None if it had none."""
        recording = Recording()
        guess: Feed[tuple[str, T | None]] | None = None
        for frame in frames:
            spoken_ms = recording.spoken_ms
            recording.add(frame)
            if recording.spoken_ms > spoken_ms:
                if guess:
                    guess.stop.set()
                guess = None
                if spoken_ms // _REPORT_EVERY_MS != recording.spoken_ms // _REPORT_EVERY_MS:
                    self._on_speech()
            if recording.is_full:
                break
            if recording.silent_ms < GUESS_AFTER_MS:
                continue
            if recording.spoken_ms < _LEAST_SPEECH_MS:
                if recording.silent_ms >= self._pause_ms:
                    recording.discard()
                continue
            guess = guess or self._guess(recording, stop)
            if recording.silent_ms >= self._pause_ms + EXTRA_PAUSE_MS:
                break
            if recording.silent_ms < self._pause_ms or not guess.wait(0, 0):
                continue
            text, answer = next(iter(guess), ("", None))
            if not text:
                # It was a cough, so the question is still to come.
                recording.discard()
                guess = None
            elif answer:
                break
        if stop.is_set() or not recording.spoken_ms:
            return None
        # A slow recogniser may still be at work, and that is thinking rather than listening.
        self._on_end()
        text, answer = next(iter(guess or self._guess(recording, stop)), ("", None))
        return answer or (self._begin(text, stop) if text else None)

    def _guess(self, recording: Recording, parent: Stop) -> Feed[tuple[str, T | None]]:
        stop, pcm = Stop(parent), recording.audio()

        def work() -> Iterator[tuple[str, T | None]]:
            text = words_in(self._transcribe(pcm, stop))
            finished = text and not trails_off(text) and not stop.is_set()
            yield text, self._begin(text, stop) if finished else None

        return Feed(work(), stop)
