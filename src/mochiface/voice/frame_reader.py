"""Turns a microphone's samples into frames, marked for speech and for the robot's own sound."""

from collections.abc import Callable, Iterator
from importlib.util import find_spec
from typing import TYPE_CHECKING

from mochiface.audio.wav import SAMPLES_PER_MS
from mochiface.bodies.body import Microphone
from mochiface.core.model.events import TALKING
from mochiface.runtime.playback import Sound
from mochiface.runtime.runtime import Runtime
from mochiface.voice.recording import FRAME_BYTES, FRAME_MS, Heard
from mochiface.voice.speech_detector import has_speech

if TYPE_CHECKING:
    from mochiface.voice.chime_filter import ChimeFilter
    from mochiface.voice.echo import EchoCanceller

# How long a sound takes to leave the buffers, cross the room and come back through a microphone.
ECHO_MS = 256
_LEAST_PROOF_MS, _MOST_PROOF_MS = 768, 30_000
_LONGEST_CHIME_MS = 3000
_LEAST_PEAK = 300


class EchoTrust:
    """Whether speech that is heard over the robot's own is someone else's.

    It is once the robot has talked for a while with no speech left in the microphone. Each false
    alarm doubles that while, so a room where cancelling fails, or a television, soon stops them.
    """

    def __init__(self, is_trusted: bool) -> None:
        self.is_trusted = is_trusted
        self._clean_ms, self._proof_ms = 0, _LEAST_PROOF_MS

    def note(self, is_speech: bool) -> None:
        """Takes a frame in which the robot is heard."""
        self._clean_ms = 0 if is_speech else self._clean_ms + FRAME_MS
        self.is_trusted = self.is_trusted or self._clean_ms >= self._proof_ms
        if self._clean_ms >= _MOST_PROOF_MS:
            self._proof_ms = _LEAST_PROOF_MS

    def doubt(self) -> None:
        self.is_trusted, self._clean_ms = False, 0
        self._proof_ms = min(2 * self._proof_ms, _MOST_PROOF_MS)


class FrameReader:
    """For one microphone, on its thread. It counts time in frames."""

    def __init__(
        self, runtime: Runtime, microphone: Microphone, detector: Callable[[bytes], float]
    ) -> None:
        self._runtime, self._microphone, self._detector = runtime, microphone, detector
        self.trust = EchoTrust(self.cancels_echo)
        self.wakes_itself = wakes_itself(microphone)
        self._can_cancel = not self.wakes_itself and bool(find_spec("pywebrtc_audio"))
        self._canceller: EchoCanceller | None = None
        self._odd_byte = self._clear = self._silenced = b""
        self._sound = runtime.playback.sound
        self._chime: ChimeFilter | None = None
        self._last_frame = bytes(FRAME_BYTES)
        self._echo_ms = self._chime_ms = self._unknown_ms = self._played_ms = 0

    @property
    def hears_over_itself(self) -> bool:
        return self.cancels_echo or self.trust.is_trusted

    @property
    def is_always_listening(self) -> bool:
        """Whether the body wants any talk over the robot taken as a new question."""
        return bool(getattr(self._microphone, "is_always_listening", False))

    @property
    def cancels_echo(self) -> bool:
        """Whether the body, or the user, says that this microphone does not hear the robot."""
        says_so = getattr(self._microphone, "cancels_echo", False)
        return bool(says_so or self._runtime.settings.hearing.while_speaking)

    def read(self, samples: bytes) -> Iterator[Heard]:
        if (sound := self._runtime.playback.sound) and sound is not self._sound:
            self._begin(sound)
        samples = self._odd_byte + samples
        samples, self._odd_byte = samples[: len(samples) & ~1], samples[len(samples) & ~1 :]
        clear, silenced = self._canceller.clean(samples) if self._canceller else (samples, samples)
        clear, silenced = self._clear + clear, self._silenced + silenced
        whole = len(clear) - len(clear) % FRAME_BYTES
        self._clear, self._silenced = clear[whole:], silenced[whole:]
        for at in range(0, whole, FRAME_BYTES):
            yield self._mark(clear[at : at + FRAME_BYTES], silenced[at : at + FRAME_BYTES])

    def _begin(self, sound: Sound) -> None:
        self._sound, self._chime, self._played_ms = sound, None, 0
        if self.cancels_echo:
            return
        # A chime is never taken for speech, and cancelling it would damage the words under it.
        is_short = sound.is_clip and sound.audible_ms <= _LONGEST_CHIME_MS
        if is_short and not has_speech(sound.samples):
            from mochiface.voice.chime_filter import ChimeFilter

            self._chime = ChimeFilter(sound.samples)
        elif self._can_cancel and sound.samples:
            from mochiface.voice.echo import EchoCanceller

            self._canceller = self._canceller or EchoCanceller()
            self._canceller.expect(sound)

    def _mark(self, clear: bytes, silenced: bytes) -> Heard:
        """Speech is found where no echo is left, and its words are taken from the clearer sound."""
        sound, now = self._sound, self._runtime.snapshot()
        speech = self._detector(self._without_chime(silenced))
        if self._canceller and self._canceller.is_only_echo:
            speech = 0
        is_audible = bool(sound and sound.is_audible and not self._chime)
        # A program or a body that talks by itself makes a sound that cannot be cancelled.
        is_played = sound and sound.samples and sound.entry == now.entry
        is_unknown = now.state == TALKING and not (is_played or now.settings["mute"])
        if is_unknown or (is_audible and not (sound and sound.samples)):
            self._unknown_ms = ECHO_MS
        self._echo_ms = ECHO_MS if is_audible else max(0, self._echo_ms - FRAME_MS)
        self._unknown_ms = max(0, self._unknown_ms - FRAME_MS)
        self._played_ms += FRAME_MS
        if is_audible and not self._unknown_ms and (speech > 0.5 or self._has_echo_due()):
            self.trust.note(speech > 0.5)
        is_over = bool(self._echo_ms or (self._canceller and self._canceller.is_busy))
        echo = bool(self._unknown_ms) or (is_over and not self.trust.is_trusted)
        interrupts = is_audible and self.trust.is_trusted and not self._unknown_ms
        return Heard(
            silenced if echo else clear, speech, echo and not self.cancels_echo, interrupts
        )

    def _without_chime(self, frame: bytes) -> bytes:
        before, self._last_frame = self._last_frame, frame
        is_audible = self._sound and self._sound.is_audible
        self._chime_ms = ECHO_MS if is_audible else max(0, self._chime_ms - FRAME_MS)
        return self._chime.clean(before, frame) if self._chime and self._chime_ms else frame

    def _has_echo_due(self) -> bool:
        """A silent stretch of a sound proves nothing about the cancelling."""
        samples = self._sound.samples if self._sound else b""
        start, end = (2 * SAMPLES_PER_MS * max(0, self._played_ms - ms) for ms in (ECHO_MS, 0))
        recent = memoryview(samples)[start : min(end, len(samples) & ~1)].cast("h")
        return any(sample > _LEAST_PEAK for sample in recent)


def wakes_itself(microphone: Microphone | None) -> bool:
    return bool(getattr(microphone, "wakes_itself", False))
