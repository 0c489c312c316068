"""Decides when a spoken question has ended, and uses the wait to get the answer ready.

At the first hint of a pause the speech so far is recognised. If the words sound finished the
answer is begun, and the usual pause ends the question. If they trail off, the speaker gets longer.
Speaking again throws all of that away, so an early guess is never heard and never acted on. The one
exception is an answer that can be given twice with no harm, which need not wait out the pause.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Generic, Protocol, TypeVar

from mochiface.voice.recording import FRAME_MS, Heard, Recording


class Closable(Protocol):
    def close(self) -> None: ...


T = TypeVar("T", bound=Closable)

GUESS_AFTER_MS = 3 * FRAME_MS
SHORTEST_PAUSE_MS = 6 * FRAME_MS
EXTRA_PAUSE_MS = 1500
# A microphone that sends nothing for this long, after speech, has ended the question.
_STARVED_SECONDS = 2
LEAST_SPEECH_MS = 5 * FRAME_MS
_REPORT_EVERY_MS = 8 * FRAME_MS
# Someone who has paused this long in mid-question, or has said this much, may well go on.
_HESITATION_MS = 8 * FRAME_MS
_LONGEST_COMMAND_MS = 5000

_NOISES = re.compile(r"\[[^\]]*\]|\([^)]*\)|\*[^*]*\*|[♪♫]")
_TRAILS_OFF = re.compile(
    r"(?:[,:;—–-]|\.\.\.|…|\b(?:a|an|the|of|to|in|at|with|from|and|or|but|because|if|my|your|"
    r"than|between|um+|uh+|er+m?|hmm+|i|plus|minus|times|what|which|(?:what|who|where)(?:'s| is)|"
    r"(?<!how )(?<!who )(?<!what )(?<!where )(?<!thank )(?:can|could|would|do) you|"
    r"tell me(?: about)?|how (?:many|much|do))[.?!]*)$",
    re.IGNORECASE,
)
# Whole sentences whose last word would otherwise be taken for the start of more.
_IS_WHOLE = re.compile(
    r"""\b(?:
        where\b.*\ (?:from|at) | where\b.*ing\ to
        | who\b.*\ (?:you|i|we|he|she|they|it|this|that)(?:\ \w+)?\ (?:with|to|from)
        | (?:what|which|who)\b.*\ (?:
            (?:made|afraid|scared|capable|proud|fond|think|thinking|dream|dreaming)\ of
            | (?:made|come|comes|you|it)\ from | (?:good|bad|best|looking|laughing)\ at
            | (?:interested|believe|live|living)\ in | (?:up|listen|listening|allergic)\ to
            | (?:help|help\ me|play)\ with
        )
        | (?:who|where|what|how\ old|how\ tall)\ (?:am|was)\ i | (?:so|neither|nor)\ (?:do|am)\ i
        | (?:guess|now|like|for)\ what | (?:come|log|sign)\ in | (?:vitamin|plan|letter)\ a
    )[.?!]*$""",
    re.IGNORECASE | re.VERBOSE,
)


def words_in(transcript: str) -> str:
    """A transcript without the noises that a recogniser writes down, such as "[BLANK_AUDIO]"."""
    text = " ".join(_NOISES.sub(" ", transcript).split())
    return text if any(character.isalnum() for character in text) else ""


def trails_off(text: str) -> bool:
    """Whisper closes every sentence with a mark, so the last word is the better sign."""
    return bool(_TRAILS_OFF.search(text)) and (text.endswith("..") or not _IS_WHOLE.search(text))


class Endpointer(Generic[T]):
    """Hears one question. `begin` starts an answer that does nothing yet, as it may be closed.

    `is_quick` says whether an answer may be given before the pause is over. If it was, `is_early`
    is set, and `goes_on` must hear the rest of the pause. Without `guesses_ahead`, nothing is
    recognised until a whole pause has passed.
    """

    def __init__(
        self,
        transcribe: Callable[[bytes], Awaitable[str]],
        begin: Callable[[str], T],
        on_speech: Callable[[], None],
        on_end: Callable[[], Awaitable[None]],
        pause_ms: int,
        is_quick: Callable[[T], bool] = lambda _: False,
        trails_off: Callable[[str], bool] = trails_off,
        guesses_ahead: bool = True,
    ) -> None:
        self._guess_after_ms = GUESS_AFTER_MS if guesses_ahead else pause_ms
        self.is_early = False
        self._is_quick, self._trails_off = is_quick, trails_off
        self._transcribe, self._begin = transcribe, begin
        self._on_speech, self._on_end, self._pause_ms = on_speech, on_end, pause_ms
        self._recording = Recording()
        self._words: asyncio.Task[str] | None = None
        self._answer: T | None = None
        self._known: tuple[int, str] | None = None

    async def listen(
        self, frames: AsyncIterator[Heard], known: tuple[int, str] | None = None
    ) -> T | None:
        """The answer under way. When the frames end, so does the question: None if it had none.

        `known` is the milliseconds of speech that have been recognised already, with their words.
        """
        self._known = known
        try:
            while (frame := await self._next(frames)) and not self._is_last(frame):
                pass
            if not self._recording.spoken_ms:
                return None
            # A slow recogniser may still be at work, and that is thinking rather than listening.
            await self._on_end()
            text = await self._guess()
            answer, self._answer = self._answer, None
            return answer or (self._begin(text) if text else None)
        finally:
            self._drop_guess()

    async def goes_on(self, frames: AsyncIterator[Heard]) -> bool:
        """Whether the speaker begins again within the pause that an early answer cut short."""
        recording, spoken_ms = self._recording, self._recording.spoken_ms
        while recording.silent_ms < self._pause_ms or recording.may_be_speaking:
            if not (frame := await self._next(frames)):
                return False
            recording.add(frame)
            if recording.spoken_ms > spoken_ms:
                return True
        return False

    async def _next(self, frames: AsyncIterator[Heard]) -> Heard | None:
        try:
            async with asyncio.timeout(_STARVED_SECONDS if self._recording.spoken_ms else None):
                return await anext(frames, None)
        except TimeoutError:
            return None

    def _is_last(self, frame: Heard) -> bool:
        recording, spoken_ms = self._recording, self._recording.spoken_ms
        recording.add(frame)
        if recording.spoken_ms > spoken_ms:
            self._drop_guess()
            if (spoken_ms - 1) // _REPORT_EVERY_MS != (recording.spoken_ms - 1) // _REPORT_EVERY_MS:
                self._on_speech()
        if recording.is_full or recording.silent_ms < self._guess_after_ms:
            return recording.is_full
        has_paused = recording.silent_ms >= self._pause_ms
        if recording.spoken_ms >= LEAST_SPEECH_MS:
            words = self._guess()
            if recording.silent_ms >= self._pause_ms + EXTRA_PAUSE_MS:
                return True
            if not has_paused and self._answer and self._is_brisk():
                self.is_early = self._is_quick(self._answer)
                return self.is_early
            if not (has_paused and words.done()):
                return False
            if words.result():
                return self._answer is not None
        if has_paused:
            # It was a cough, so the question is still to come.
            recording.discard()
            self._drop_guess()
        return False

    def _is_brisk(self) -> bool:
        recording = self._recording
        return (
            recording.silent_ms >= SHORTEST_PAUSE_MS
            and not recording.may_be_speaking
            and recording.longest_pause_ms < _HESITATION_MS
            and recording.length_ms <= _LONGEST_COMMAND_MS
        )

    def _guess(self) -> asyncio.Task[str]:
        """Recognises the speech so far, once, and begins the answer if it sounds finished."""

        async def guess(samples: bytes) -> str:
            known, self._known = self._known, None
            is_known = known and known[0] == self._recording.spoken_ms
            text = known[1] if known and is_known else await self._transcribe(samples)
            if text and not self._trails_off(text):
                self._answer = self._begin(text)
            return text

        self._words = self._words or asyncio.create_task(guess(self._recording.audio()))
        return self._words

    def _drop_guess(self) -> None:
        if self._words:
            self._words.cancel()  # This also keeps a failure that nobody asked for out of the log.
        if self._answer:
            self._answer.close()
        self._words = self._answer = None
