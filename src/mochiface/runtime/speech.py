"""Says replies, `say`s and lines, and keeps the mouth and the caption in step with the sound.

Each sentence is said by a body that has a voice of its own, else by the brain's voice through the
speaker, else as a caption. What has no voice at all from the start is left to the engine's reader.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from mochiface.bodies.body import SAMPLE_RATE, Post
from mochiface.brain.feeds import Feed, Stop
from mochiface.brain.sentences import is_unfinished
from mochiface.brain.utterances import Spoken, Utterance, caption, sentences_of
from mochiface.core.model.effects import Play, Speak, StopClip, StopSpeech
from mochiface.core.model.sounds import Line, reading_ms
from mochiface.core.sound.reader import mouth_percent
from mochiface.runtime.engine import Engine
from mochiface.runtime.playback import Playback, Progress

if TYPE_CHECKING:
    from mochiface.brain.brain import Brain
    from mochiface.core.model.effects import Effect

# The face eases to each level and then waits for a frame, so levels are sent that much early.
_LEAD_MS = 30
_BREATH_SECONDS = 0.15
_TICK_SECONDS = 0.03
# The core gives up on a silent speaker, so it is told this often that more is coming.
_REASSURE_SECONDS = 0.25


@runtime_checkable
class Talker(Protocol):
    """A body with a voice of its own. While open, it says all words, brain or no brain.

    While it sets `is_resting`, lines and chatter are only captions, so that they never wake it.
    """

    def talk(self, text: str, volume: float, progress: Progress) -> None:
        """Says one sentence of plain words, and returns when it has been heard.

        As with `Speaker.play`: it never overlaps a clip, calls `progress` about every 20 ms with
        the milliseconds so far, and stops if that returns False. If it raises, the caption stands.
        """


class Speech:
    """`talker` gives the body that talks just now, if any. Set `brain` to lend it a voice."""

    def __init__(
        self, engine: Engine, playback: Playback, talker: Callable[[], Talker | None], post: Post
    ) -> None:
        self.brain: Brain | None = None
        self._engine, self._playback, self._talker, self._post = engine, playback, talker, post
        self._speech_stop, self._line_stop = Stop(), Stop()

    def hear(self, effect: "Effect") -> None:
        if isinstance(effect, StopSpeech):
            self._speech_stop.set()
        elif isinstance(effect, Speak) and not effect.wordless:
            self._speak(effect)
        elif isinstance(effect, StopClip | Play):
            self._line_stop.set()
            if isinstance(effect, Play) and isinstance(effect.what, Line):
                self._remark(effect.clip, effect.what.text)

    def close(self) -> None:
        self._speech_stop.set()
        self._line_stop.set()

    def _speak(self, speech: Speak) -> None:
        reply = self.brain.prepared(speech) if self.brain else None
        if utterance := reply or self._utter(speech.text):
            self._engine.hand_over(speech)
            self._speech_stop = utterance.stop
            stamps = {"session": speech.session, "entry": speech.entry}
            self._begin(utterance, stamps, "audio_finished", captions=reply is not None)

    def _remark(self, clip: int, text: str) -> None:
        if getattr(self._talker(), "is_resting", False):
            return
        if utterance := self._utter(text):
            self._line_stop = utterance.stop
            self._post("sound_started", clip=clip)
            self._begin(utterance, {"clip": clip}, "sound_finished", captions=False)

    def _utter(self, text: str) -> Utterance | None:
        """None if there is no voice, or nothing to pronounce."""
        brain = self.brain if self.brain and self.brain.has_voice else None
        can_talk = self._talker() and not self._is_muted()
        if not ((brain or can_talk) and (sentences := sentences_of(text))):
            return None
        return brain.utter(sentences, Stop()) if brain else Feed(map(Spoken, sentences), Stop())

    def _begin(
        self, utterance: Utterance, stamps: dict[str, int], end: str, captions: bool
    ) -> None:
        threading.Thread(
            target=self._deliver,
            args=(utterance, stamps, end, captions),
            name="mochiface speech",
            daemon=True,
        ).start()

    def _deliver(
        self, utterance: Utterance, stamps: dict[str, int], end: str, captions: bool
    ) -> None:
        stop, index = utterance.stop, 0

        def move(level: float) -> None:
            if not stop.is_set():
                self._post("audio_level", level=round(level, 2), **stamps)

        while not stop.is_set():
            # The first of these waits for the loop's step, so its cue gets the speaker before us.
            move(0)
            if not utterance.wait(index, _REASSURE_SECONDS):
                continue
            if index == len(utterance.items):
                break
            breathes = index and not is_unfinished(utterance.items[index - 1].sentence.text)
            if stop.wait(_BREATH_SECONDS if breathes else 0):
                break
            part = utterance.items[index]
            if index and captions:
                self._post("sentence", **caption(part.sentence), **stamps)
            self._say(part, move, stop)
            index += 1
        if utterance.error and not stop.is_set():
            self._post("failed", reason=utterance.error, **stamps)
        elif not stop.is_set():
            self._post(end, **stamps)

    def _say(self, part: Spoken, move: Callable[[float], None], stop: Stop) -> None:
        text, heard_ms, cut = part.sentence.text, None, False
        length_ms = len(part.samples) * 500 // SAMPLE_RATE or reading_ms(text)
        level = _levels(part, length_ms)

        def progress(at_ms: int) -> bool:
            nonlocal heard_ms, cut
            heard_ms, cut = at_ms, cut or stop.is_set() or self._is_muted()
            move(level(at_ms + _LEAD_MS))
            return not cut

        if sound := self._sound(part, progress, stop):
            while not (wait([sound], _REASSURE_SECONDS).done or stop.is_set()):
                if heard_ms is None:
                    move(0)
            if stop.is_set() or (sound.result() and not cut):
                return
        # Whatever was not heard is shown, at the pace of speech.
        began = time.monotonic() - (heard_ms or 0) / 1000
        while (at_ms := round((time.monotonic() - began) * 1000)) < length_ms:
            move(level(at_ms))
            if stop.wait(_TICK_SECONDS):
                return

    def _sound(self, part: Spoken, progress: Progress, stop: Stop) -> Future[bool] | None:
        if self._is_muted():
            return None
        volume = self._engine.character.context.settings["volume"]
        if talker := self._talker():
            text = part.sentence.text
            return self._playback.queue(lambda: talker.talk(text, volume, progress), stop)
        if part.samples and (speaker := self._playback.speaker()):
            return self._playback.queue(lambda: speaker.play(part.samples, volume, progress), stop)
        return None

    def _is_muted(self) -> bool:
        return bool(self._engine.character.context.settings["mute"])


def _levels(part: Spoken, length_ms: int) -> Callable[[int], float]:
    """The mouth at each moment: from the sound where there is one, else from the spelling."""
    if not part.samples:
        return lambda at_ms: mouth_percent(part.sentence.text, at_ms % length_ms, length_ms) / 100
    from mochiface.brain.samples import Envelope

    return Envelope(part.samples).at
