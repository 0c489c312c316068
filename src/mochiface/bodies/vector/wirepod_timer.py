"""Estimates until when wire-pod may be using Vector. Times are in seconds, and are handed in.

His engine has one behaviour control for all programs. It grants a second request at once, and
anyone's release ends it for everyone, so taking control would cut wire-pod's reply short. Neither
he nor wire-pod says who has control, so every allowance here is generous.
"""

from math import inf

from mochiface.core.model.effects import Outcome
from mochiface.core.model.events import THINKING
from mochiface.core.model.sounds import reading_ms

# He listens for up to 9 s, and after "I have a question" he first gives a prompt.
_LISTENING_SECONDS = 15.0
# For wire-pod to pass the question to us, or to answer a command of its own.
_COMMAND_SECONDS = 5.0
# From our first piece to his first word: two pauses, the grant and an opening animation.
_START_SECONDS = 4.0
# He synthesises each sentence before he says it, and may be slower than our captions.
_SENTENCE_SECONDS = 1.0
_SLOWNESS = 1.5
_DIGIT_SECONDS = 0.5
# The closing animation and the release.
_END_SECONDS = 2.0
# For words that wire-pod has but no caption has shown: an apology, or the rest of a reply.
_APOLOGY_SECONDS = 8.0
_UNSHOWN_SECONDS = 20.0
# A question that fails this long after his wake word was not put through him.
_QUESTION_SECONDS = 60.0


class WirePodTimer:
    """Follows his wake word, and the events of a reply that wire-pod speaks."""

    def __init__(self) -> None:
        self._woken_at = self._listening_until = self._speaking_until = -inf
        # The entry of the state machine that wire-pod's question may hold, and whether it talks.
        self._entry: int | None = None
        self._is_talking = False

    def is_busy(self, now: float) -> bool:
        """Whether he may be listening for wire-pod, or speaking for it."""
        return self._is_talking or now < max(self._listening_until, self._speaking_until)

    def wake_word_began(self, now: float) -> None:
        # wire-pod gives up its reply at a wake word.
        self._entry, self._is_talking, self._speaking_until = None, False, -inf
        self._woken_at, self._listening_until = now, now + _LISTENING_SECONDS

    def wake_word_ended(self, intent_json: str, now: float) -> None:
        listens_again = "knowledge_question" in intent_json
        self._listening_until = now + (_LISTENING_SECONDS if listens_again else _COMMAND_SECONDS)

    def follow(self, outcome: Outcome, now: float, *, is_wordless: bool) -> None:
        """`is_wordless` says that the mode speaks in sounds, so that wire-pod only animates."""
        if not outcome.accepted:
            return
        name, fields = outcome.event.name, outcome.event.fields
        if self._entry is not None:
            if name == "reply_ready" and not fields.get("text"):
                self._add(_START_SECONDS, now)
                self._entry, self._is_talking = outcome.entry, True
            elif name == "sentence" and self._is_talking:
                self._add(_speaking_seconds(fields.get("text", "")), now)
            elif outcome.entry != self._entry:
                self._add(self._remaining_seconds(name, is_wordless, now), now)
                self._entry, self._is_talking = None, False
        # A program's own thinking() block gives `seconds`, and its reply is ours to say.
        if name == "activity" and fields["state"] == THINKING and "seconds" not in fields:
            self._entry = outcome.entry

    def _remaining_seconds(self, last_event: str, is_wordless: bool, now: float) -> float:
        """How much more wire-pod has to do, now that our side of the turn is over."""
        if self._is_talking:
            return _END_SECONDS if last_event == "audio_finished" else _UNSHOWN_SECONDS
        if last_event == "reply_ready":
            return _START_SECONDS + _END_SECONDS if is_wordless else 0
        if now - self._woken_at < _QUESTION_SECONDS:
            return _START_SECONDS + _APOLOGY_SECONDS
        return 0

    def _add(self, seconds: float, now: float) -> None:
        self._speaking_until = max(self._speaking_until, now) + seconds


def _speaking_seconds(text: str) -> float:
    digits = sum(map(str.isdigit, text))
    return _SENTENCE_SECONDS + _SLOWNESS * reading_ms(text) / 1000 + _DIGIT_SECONDS * digits
